package dev.penstock.connector.sqlserver;

import static dev.penstock.connector.sqlserver.StandInServer.require;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.penstock.connector.Checksums;
import dev.penstock.error.TransientException;
import dev.penstock.store.RowChecksums;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.Rows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A connection to a {@link StandInServer}. Rows and versions come from its snapshot; the catalog is never versioned. */
final class StandInConnection implements ServerConnection {
    private static final int MOST_PARAMETERS = 2098;

    private final StandInServer server;
    private final String schema;
    private final int fork;
    private boolean inSnapshot;
    private boolean inTransaction;
    private StandInServer.State snapshot;
    private boolean unreadRows;
    private long rowsInSnapshot;

    StandInConnection(StandInServer server, String schema) {
        this.server = server;
        this.schema = schema;
        this.fork = server.fork;
    }

    @Override
    public Settings settings() {
        return new Settings(
                server.name,
                "penstock",
                schema,
                live().allowsSnapshots(),
                server.edition,
                server.host,
                "day " + fork,
                server.showsServerState);
    }

    @Override
    public Now now() {
        return new Now(server.second, "second " + server.started);
    }

    @Override
    public Map<Long, Long> commits(Set<Long> versions) {
        require(!inSnapshot, "A refusal would end the snapshot");
        require(!versions.isEmpty(), "Error 102: an empty list");
        return versions.stream()
                .filter(version -> server.showsCommits
                        && version > 0
                        && version <= (server.showsServerState ? live().version() : server.checkpointed))
                .collect(toMap(version -> version, server.committedAt::get));
    }

    @Override
    public List<Listed> list() {
        return live().tables().values().stream()
                .map(table -> new Listed(
                        table.name,
                        table.id,
                        sortOf(table.name.name()),
                        !server.unreadable.contains(table.name.name())))
                .toList();
    }

    private Sort sortOf(String table) {
        return server.views.containsKey(table)
                ? Sort.VIEW
                : server.memoryOptimized.contains(table) ? Sort.MEMORY_OPTIMIZED : Sort.TABLE;
    }

    @Override
    public Map<Long, Relation> describe(List<Listed> tables) {
        return live().tables().values().stream()
                .filter(table -> tables.stream().anyMatch(wanted -> wanted.id() == table.id))
                .collect(Collectors.toMap(table -> table.id, table -> table.relation));
    }

    @Override
    public List<Attribute> describeQuery(String sql) {
        throw new UnsupportedOperationException("The stand-in reads no T-SQL");
    }

    @Override
    public Optional<Duration> retention() {
        return Optional.ofNullable(live().retention());
    }

    @Override
    public Map<Long, Tracked> trackedTables() {
        return live().tables().values().stream()
                .filter(table -> table.tracking != null)
                .collect(Collectors.toMap(
                        table -> table.id,
                        table -> server.grantsViewChanges
                                ? table.tracking
                                : new Tracked(table.tracking.beginVersion(), "", OptionalLong.empty())));
    }

    @Override
    public boolean mayViewChanges(TableName table) {
        return server.grantsViewChanges;
    }

    @Override
    public Optional<Recovery> recovery() {
        live();
        return server.showsFork
                ? Optional.of(new Recovery(server.guid, server.family, "fork" + fork))
                : Optional.empty();
    }

    @Override
    public Optional<List<Protection>> protections(String database) {
        return Optional.of(server.protections.getOrDefault(database, List.of()))
                .filter(all -> server.grantsViewDefinition);
    }

    @Override
    public List<Definition> definitions(String database, Set<String> names) {
        return list().stream()
                .filter(table -> database.isEmpty()
                        && table.sort() != Sort.TABLE
                        && names.stream().anyMatch(table.name().name()::equalsIgnoreCase))
                .map(table -> new Definition(
                        table.name(),
                        table.sort() == Sort.MEMORY_OPTIMIZED,
                        Optional.ofNullable(server.views.get(table.name().name()))))
                .toList();
    }

    @Override
    public Map<String, Boolean> otherDatabases() {
        return server.otherDatabases;
    }

    @Override
    public Map<Long, Set<String>> claims() {
        return server.claims.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> Set.copyOf(entry.getValue())));
    }

    @Override
    public Streaming streaming(boolean wanted) {
        return server.streaming;
    }

    @Override
    public Streaming.Health streamHealth() {
        return server.health;
    }

    @Override
    public void inTransaction(Runnable reads) {
        require(!inSnapshot, "The transaction would nest");
        inTransaction = true;
        reads.run();
        inTransaction = false;
    }

    @Override
    public void hangUp() {
        unreadRows = false;
    }

    @Override
    public void alter(Alteration alteration) {
        require(!inSnapshot, "ALTER is not allowed in a transaction");
        server.apply(alteration);
    }

    @Override
    public void beginSnapshot() {
        require(!inSnapshot, "The transaction would nest");
        inSnapshot = true;
        rowsInSnapshot = 0;
    }

    @Override
    public void endSnapshot() {
        require(inSnapshot, "There is no transaction");
        require(!unreadRows, "The reader left rows unread");
        inSnapshot = false;
        snapshot = null;
    }

    @Override
    public OptionalLong currentVersion() {
        StandInServer.State now = live();
        require(snapshot != null, "No table has been read, so no snapshot holds this version");
        return now.retention() == null ? OptionalLong.empty() : OptionalLong.of(snapshot.version());
    }

    @Override
    public void readAll(Selection selection, Consumer<Rows> reader) {
        StandInTable table = table(selection);
        send(selected(table, selection, table.rows.values().stream()), reader);
    }

    @Override
    public Optional<List<String>> endOfRange(Selection selection, List<String> after, int rows) {
        StandInTable table = table(selection);
        return following(table, after).skip(rows - 1L).findFirst().map(table::keyOf);
    }

    @Override
    public Rows range(Selection selection, List<String> after, int rows) {
        StandInTable table = table(selection);
        return sending(selected(table, selection, following(table, after).limit(rows)));
    }

    @Override
    public void readChanges(Selection selection, long since, Consumer<Rows> reader) {
        StandInTable table = table(selection);
        send(
                changes(table, since).map(change -> {
                    List<String> row = new ArrayList<>(change.key());
                    row.addAll(selected(table, selection, Stream.ofNullable(table.rows.get(change.key())))
                            .findFirst()
                            .orElse(Collections.nCopies(selection.columns().size(), null)));
                    return row;
                }),
                reader);
    }

    @Override
    public boolean hasRowUnchangedSince(Selection selection, long since) {
        StandInTable table = table(selection);
        return changes(table, since)
                        .filter(change -> table.rows.containsKey(change.key()))
                        .count()
                < table.rows.size();
    }

    @Override
    public List<List<String>> findKeys(Selection selection, List<List<String>> keys) {
        require(keys.size() * selection.key().size() <= MOST_PARAMETERS, "Error 8003: too many parameters");
        StandInTable table = table(selection);
        return keys.stream()
                .flatMap(key -> Stream.ofNullable(table.rows.get(key)))
                .map(table::keyOf)
                .toList();
    }

    @Override
    public void readHashed(Hashed hashed, List<Attribute> columns, Checksums.Part part, Consumer<Rows> reader) {
        StandInTable table = table(hashed.table());
        send(
                rowsOf(table, hashed.table())
                        .filter(row -> part instanceof Checksums.After after
                                ? valueOf(table, row, hashed.cursor().orElseThrow())
                                        .filter(value ->
                                                order(hashed.cursor().get()).compare(value, after.cursor()) > 0)
                                        .isPresent()
                                : !(part instanceof Checksums.InBuckets some)
                                        || some.numbers().contains(bucketOf(table, row, hashed) % some.buckets()))
                        .map(row -> {
                            List<String> sent = new ArrayList<>(table.project(row, columns));
                            sent.add(Integer.toString(bucketOf(table, row, hashed)));
                            sent.add(Long.toString(
                                    hashOf(table.project(row, hashed.table().columns()), hashed)));
                            return sent;
                        }),
                reader);
    }

    @Override
    public Map<Integer, RowChecksums.Sum> sums(Hashed hashed, int buckets) {
        StandInTable table = table(hashed.table());
        return rowsOf(table, hashed.table())
                .collect(toMap(
                        row -> bucketOf(table, row, hashed) % buckets,
                        row -> new RowChecksums.Sum(
                                1,
                                BigInteger.valueOf(
                                        hashOf(table.project(row, hashed.table().columns()), hashed))),
                        (one, other) -> new RowChecksums.Sum(
                                one.rows() + other.rows(), one.hashes().add(other.hashes()))));
    }

    @Override
    public Optional<String> highest(Selection selection, Attribute column) {
        StandInTable table = table(selection);
        return rowsOf(table, selection)
                .flatMap(row -> valueOf(table, row, column).stream())
                .max(order(column));
    }

    private Stream<List<String>> rowsOf(StandInTable table, Selection selection) {
        return table.rows.values().stream().filter(server.condition(selection.where()));
    }

    private static Optional<String> valueOf(StandInTable table, List<String> row, Attribute column) {
        return Optional.ofNullable(table.project(row, List.of(column)).get(0));
    }

    private static Comparator<String> order(Attribute column) {
        return column.type().isNumber() ? Comparator.comparing(BigDecimal::new) : Comparator.naturalOrder();
    }

    private static int bucketOf(StandInTable table, List<String> row, Hashed hashed) {
        return Math.floorMod(hashOf(table.project(row, hashed.key()), hashed), Checksums.MOST_BUCKETS);
    }

    private static long hashOf(List<String> values, Hashed hashed) {
        return HexFormat.fromHexDigitsToLong(
                Digest.of(values.stream()
                        .map(value -> value == null ? "" : hashed.salt() + "=" + value)
                        .toList()),
                0,
                16);
    }

    @Override
    public List<BigDecimal> totals(Selection selection, List<Attribute> summed) {
        StandInTable table = table(selection);
        List<List<String>> rows = table.rows.values().stream()
                .filter(server.condition(selection.where()))
                .toList();
        return Stream.concat(
                        Stream.of(BigDecimal.valueOf(rows.size())),
                        summed.stream()
                                .map(column -> rows.stream()
                                        .map(row -> table.project(row, List.of(column))
                                                .get(0))
                                        .filter(Objects::nonNull)
                                        .map(BigDecimal::new)
                                        .reduce(BigDecimal.ZERO, BigDecimal::add)))
                .toList();
    }

    @Override
    public void close() {
        synchronized (server) {
            server.connections--;
        }
    }

    private StandInServer.State live() {
        require(!unreadRows, "The driver would buffer the unread rows in memory");
        if (inSnapshot) {
            synchronized (server) {
                server.meanwhile.run();
            }
        }
        if (fork != server.fork) {
            throw new TransientException(server.place(), "the connection was lost", "Try again.");
        }
        return server.state();
    }

    /** The first read fixes the snapshot. */
    private StandInTable table(Selection selection) {
        StandInServer.State now = live();
        String name = selection.stored().name().name();
        require(
                selection.columns().stream().noneMatch(column -> column.nature() == Attribute.Nature.INTERNAL),
                "Error 13908: cannot access an internal graph column");
        if (server.refusedInSnapshots.containsKey(name)) {
            require(!inSnapshot, server.refusedInSnapshots.get(name));
            require(inTransaction == selection.isMemoryOptimized(), "Only memory-optimized tables share a transaction");
            return now.tables().get(name);
        }
        require(inSnapshot, "Outside a snapshot, two reads need not agree");
        require(now.allowsSnapshots(), "Error 3952: snapshot isolation is not allowed");
        snapshot = requireNonNullElse(snapshot, now);
        StandInTable seen = snapshot.tables().get(name);
        StandInTable current = now.tables().get(name);
        if (seen.id != current.id || seen.definition != current.definition) {
            throw new TransientException(server.place(), "error 3961: DDL since the snapshot began", "Try again.");
        }
        return seen;
    }

    private static Stream<StandInTable.Change> changes(StandInTable table, long since) {
        require(table.tracking != null, "Error 22105: change tracking is not enabled on the table");
        return table.changes.values().stream().filter(change -> change.version() > since);
    }

    private static Stream<List<String>> following(StandInTable table, List<String> after) {
        return (after.isEmpty() ? table.rows : table.rows.tailMap(after, false)).values().stream();
    }

    private Stream<List<String>> selected(StandInTable table, Selection selection, Stream<List<String>> rows) {
        Stream<List<String>> shown = rows.filter(server.condition(selection.where()));
        for (Protection protection : server.protections.getOrDefault("", List.of())) {
            if (protection.table().equals(table.name) && !protection.lifted()) {
                shown = protection.kind() == Protection.Kind.POLICY
                        ? shown.skip(1)
                        : shown.map(row -> masked(row, table, protection.name()));
            }
        }
        return shown.map(row -> table.project(row, selection.columns()));
    }

    private static List<String> masked(List<String> row, StandInTable table, String column) {
        List<String> masked = new ArrayList<>(row);
        masked.set(
                table.relation.attributes().stream()
                        .map(Attribute::name)
                        .toList()
                        .indexOf(column),
                "xxxx");
        return masked;
    }

    private void send(Stream<List<String>> rows, Consumer<Rows> reader) {
        reader.accept(sending(rows));
        require(!unreadRows, "The reader left rows unread");
    }

    private Rows sending(Stream<List<String>> rows) {
        Iterator<List<String>> rest = rows.iterator();
        unreadRows = true;
        return () -> {
            unreadRows = rest.hasNext();
            if (!unreadRows) {
                return null;
            }
            synchronized (server) {
                server.rowsSent++;
                server.mostRowsInOneSnapshot = Math.max(server.mostRowsInOneSnapshot, ++rowsInSnapshot);
            }
            return rest.next().toArray(String[]::new);
        };
    }
}
