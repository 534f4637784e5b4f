package dev.penstock.store;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Session;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The bucket and the hash that a source worked out for each row of a table, by the row's key. They cannot be worked out
 * here, where values are retyped, normalized and masked. They have no versions, and hold for one revision of the table.
 */
public record RowChecksums(RawSchema raw, Shape shape) {
    private static final String PREFIX = VersionedTable.RESERVED_PREFIX + "_checksums_";
    private static final String STATES = VersionedTable.RESERVED_PREFIX + "_checksummed";
    private static final Column BUCKET =
            new Column(VersionedTable.RESERVED_PREFIX + "_bucket", ColumnType.of(ColumnType.Kind.INTEGER));
    private static final Column HASH = new Column(VersionedTable.RESERVED_PREFIX + "_hash", ColumnType.BIGINT);

    /** How many rows a bucket has, and the sum of their hashes. */
    public record Sum(long rows, BigInteger hashes) {
        /** From a query for the bucket's number and these two. */
        public static Map<Integer, Sum> byBucket(Session session, String query) {
            return session
                    .list(
                            query,
                            row -> Map.entry(
                                    (int) row.number(1),
                                    new Sum(row.number(2), new BigDecimal(row.text(3)).toBigIntegerExact())))
                    .stream()
                    .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
        }
    }

    /**
     * @param revision of the table, when the checksums were last those of its rows
     * @param recipe differs if the same rows would have other hashes, or the cursor is another column
     */
    public record State(String revision, String recipe, Optional<String> cursor) {}

    /** The table's columns, then the bucket and the hash. */
    public List<Column> stagedColumns() {
        return withHashes(shape.visibleColumns());
    }

    public String name() {
        return PREFIX
                + Digest.of(
                                shape.name(),
                                Digest.list(key().stream()
                                        .map(column -> column.name() + " " + column.type())
                                        .toList()))
                        .substring(0, 16);
    }

    public boolean exists(Session session) {
        return !dialect().tables().columns(session, in(raw, name())).isEmpty();
    }

    /** Run it in a short transaction of its own. */
    public void create(Session session) {
        Tables tables = dialect().tables();
        if (tables.columns(session, in(raw, STATES)).isEmpty()) {
            ColumnType text = ColumnType.of(ColumnType.Kind.VARCHAR, 400);
            tables.create(
                    session,
                    in(raw, STATES),
                    Stream.of("table_name", "revision", "recipe", "highest_cursor")
                            .map(name -> new Column(name, text))
                            .toList());
        }
        forgetState(session, raw, name());
        tables.create(session, in(raw, name()), withHashes(key()));
    }

    public void prepareStaging(Session session) {
        dialect().tables().prepareStaging(session, in(raw, name()), stagedColumns());
    }

    public Optional<State> state(Session session) {
        return session.first(
                "select revision, recipe, highest_cursor from " + states(raw) + " where table_name = ?",
                row -> new State(
                        row.text(1), row.text(2), Optional.of(row.text(3)).filter(cursor -> !cursor.isEmpty())),
                name());
    }

    public void save(Session session, State state) {
        forgetState(session, raw, name());
        session.execute(
                "insert into " + states(raw) + " (table_name, revision, recipe, highest_cursor) values (?, ?, ?, ?)",
                name(),
                state.revision(),
                state.recipe(),
                state.cursor().orElse(""));
    }

    /** @param keys the key's columns in the table's order, then the bucket and the hash */
    public void replaceAll(Session session, Rows keys) {
        session.execute("delete from " + table());
        dialect().tables().write(session, table(), withHashes(key()), keys);
        dialect().tables().analyze(session, table());
    }

    /** @param staged a table of {@link #stagedColumns} */
    public void replaceAll(Session session, String staged) {
        session.execute("delete from " + table());
        insert(session, staged);
        dialect().tables().analyze(session, table());
    }

    /** Puts the staged rows' checksums in place of those of their keys, and of those that meet the condition. Returns how many it removed. */
    public long replace(Session session, String staged, Optional<UnaryOperator<String>> inBuckets) {
        long removed = inBuckets
                .map(condition ->
                        session.execute("delete from " + table() + " where " + condition.apply(BUCKET.name())))
                .orElse(0L);
        removed += session.execute("delete from %s where %s".formatted(table(), isStaged(table(), staged)));
        insert(session, staged);
        return removed;
    }

    /** A query for {@link TableWriter#delta(String)}: the staged rows, and as gone the other keys in those buckets. */
    public String delta(String staged, Optional<UnaryOperator<String>> inBuckets) {
        String gone = shape.visibleColumns().stream()
                .map(column -> key().contains(column) ? dialect().quote(column.name()) : "null")
                .collect(joining(", "));
        return "select %s, %s from %s".formatted(names(shape.visibleColumns()), flag(TableWriter.PRESENT), staged)
                + inBuckets
                        .map(condition -> "\nunion all\nselect %s, %s from %s k where %s and not %s"
                                .formatted(
                                        gone,
                                        flag(TableWriter.GONE),
                                        table(),
                                        condition.apply(BUCKET.name()),
                                        isStaged("k", staged)))
                        .orElse("");
    }

    /** A query for the staged rows without their checksums. */
    public String rowsOf(String staged) {
        return "select " + names(shape.visibleColumns()) + " from " + staged;
    }

    /** How many different keys the staged rows have, leaving out those with a NULL. */
    public long keysIn(Session session, String staged) {
        return session.count("select %s from %s s where %s"
                .formatted(
                        dialect().count("distinct " + dialect().rowHash("s", key())),
                        staged,
                        key().stream()
                                .map(column -> "s." + dialect().quote(column.name()) + " is not null")
                                .collect(joining(" and "))));
    }

    public Map<Integer, Sum> sums(Session session, int buckets) {
        return Sum.byBucket(
                session,
                "select %1$s %% %2$d, %3$s, sum(%4$s) from %5$s group by %1$s %% %2$d"
                        .formatted(
                                BUCKET.name(),
                                buckets,
                                dialect().count("*"),
                                dialect().widened(HASH.name(), HASH.type()),
                                table()));
    }

    /** @param all the tables of the schema */
    static void dropStale(Session session, RawSchema raw, List<String> all, Set<String> revisions) {
        List<String> tables =
                all.stream().filter(table -> table.startsWith(PREFIX)).toList();
        if (tables.isEmpty()) {
            return;
        }
        Map<String, String> held = session
                .list("select table_name, revision from " + states(raw), row -> Map.entry(row.text(1), row.text(2)))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
        tables.stream()
                .filter(table -> !revisions.contains(held.getOrDefault(table, "")))
                .forEach(table -> {
                    forgetState(session, raw, table);
                    session.execute("drop table " + raw.dialect().quote(in(raw, table)));
                });
    }

    private static void forgetState(Session session, RawSchema raw, String table) {
        session.execute("delete from " + states(raw) + " where table_name = ?", table);
    }

    private void insert(Session session, String staged) {
        session.execute(
                "insert into %1$s (%2$s) select %2$s from %3$s".formatted(table(), names(withHashes(key())), staged));
    }

    private String isStaged(String alias, String staged) {
        return key().stream()
                .map(column -> dialect()
                        .equal(
                                "s." + dialect().quote(column.name()),
                                alias + "." + dialect().quote(column.name()),
                                column.type()))
                .collect(joining(" and ", "exists (select 1 from " + staged + " s where ", ")"));
    }

    private String flag(String value) {
        return dialect().convert(dialect().literal(value, ColumnType.BOOLEAN), ColumnType.BOOLEAN);
    }

    private List<Column> key() {
        return shape.visibleColumns().stream()
                .filter(column -> shape.key().contains(column.name()))
                .toList();
    }

    private static List<Column> withHashes(List<Column> columns) {
        return Stream.concat(columns.stream(), Stream.of(BUCKET, HASH)).toList();
    }

    private String names(List<Column> columns) {
        return columns.stream().map(column -> dialect().quote(column.name())).collect(joining(", "));
    }

    private String table() {
        return dialect().quote(in(raw, name()));
    }

    private static String states(RawSchema raw) {
        return raw.dialect().quote(in(raw, STATES));
    }

    private static TableName in(RawSchema raw, String table) {
        return new TableName(raw.name(), table);
    }

    private Dialect dialect() {
        return raw.dialect();
    }
}
