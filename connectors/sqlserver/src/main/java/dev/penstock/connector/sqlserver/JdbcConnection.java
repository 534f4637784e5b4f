package dev.penstock.connector.sqlserver;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Checksums;
import dev.penstock.store.RowChecksums;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.sqlserver.SqlServerSql;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends the statements of {@link CatalogQuery}, {@link TableSql} and {@link Alteration}, and no others of its own. */
record JdbcConnection(Session session) implements ServerConnection {
    private static final int SNAPSHOTS_ON = 1;

    @Override
    public Settings settings() {
        return session.one(
                CatalogQuery.SETTINGS.sql(),
                row -> new Settings(
                        row.text(1),
                        row.text(2),
                        row.text(3),
                        row.number(4) == SNAPSHOTS_ON,
                        (int) row.number(5),
                        row.text(6),
                        row.text(7),
                        row.flag(8)));
    }

    @Override
    public Now now() {
        return session.one(CatalogQuery.NOW.sql(), row -> new Now(row.number(1), row.text(2)));
    }

    @Override
    public Map<Long, Long> commits(Set<Long> versions) {
        try {
            return session
                    .list(
                            CatalogQuery.COMMITS.about(List.copyOf(versions)),
                            row -> Map.entry(row.number(1), row.number(2)))
                    .stream()
                    .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Math::max));
        } catch (DatabaseException e) {
            if (e.isTransient()) {
                throw e;
            }
            // The view needs a right on some servers. Without it a restart proves nothing, and the tables are compared.
            return Map.of();
        }
    }

    @Override
    public List<Listed> list() {
        return session.list(CatalogQuery.TABLES.sql(), row -> {
            TableName name = new TableName(row.text(1), row.text(2));
            long id = row.number(3);
            return new Listed(
                    name, id, row.flag(4) ? Sort.VIEW : row.flag(5) ? Sort.MEMORY_OPTIMIZED : Sort.TABLE, row.flag(6));
        });
    }

    @Override
    public Map<Long, Relation> describe(List<Listed> tables) {
        return new JdbcRelations(session)
                .describe(tables.stream().map(Listed::id).toList());
    }

    @Override
    public List<Attribute> describeQuery(String sql) {
        return new JdbcRelations(session).describeQuery(sql);
    }

    @Override
    public Optional<Duration> retention() {
        return session.first(CatalogQuery.RETENTION_MINUTES.sql(), row -> Duration.ofMinutes(row.number(1)));
    }

    @Override
    public Map<Long, Tracked> trackedTables() {
        Map<Long, Tracked> tracked = new HashMap<>();
        session.list(
                        CatalogQuery.TRACKED_TABLES.sql(),
                        row -> Map.entry(
                                row.number(1),
                                new Tracked(
                                        row.number(2),
                                        requireNonNullElse(row.textOrNull(3), ""),
                                        optional(row.numberOrNull(4)))))
                .forEach(table -> tracked.put(table.getKey(), table.getValue()));
        return tracked;
    }

    @Override
    public boolean mayViewChanges(TableName table) {
        return session.count(CatalogQuery.MAY_VIEW_CHANGES.sql(), SqlServerSql.quote(table)) > 0;
    }

    @Override
    public Optional<Recovery> recovery() {
        return session.count(CatalogQuery.HAS_RECOVERY_STATUS.sql()) == 0
                ? Optional.empty()
                : session.first(
                        CatalogQuery.RECOVERY_STATUS.sql(), row -> new Recovery(row.text(1), row.text(2), row.text(3)));
    }

    @Override
    public Optional<List<Protection>> protections(String database) {
        String run = CatalogQuery.runIn(database);
        return session.count(run, CatalogQuery.MAY_VIEW_DEFINITIONS.sql(), "") == 0
                ? Optional.empty()
                : Optional.of(session.list(
                        run,
                        row -> new Protection(
                                new TableName(row.text(1), row.text(2)),
                                row.word(3, Protection.Kind.class),
                                row.text(4),
                                row.flag(5)),
                        CatalogQuery.PROTECTIONS.sql(),
                        ""));
    }

    @Override
    public List<Definition> definitions(String database, Set<String> names) {
        return session.list(
                CatalogQuery.runIn(database),
                row -> new Definition(
                        new TableName(row.text(1), row.text(2)), row.flag(3), Optional.ofNullable(row.textOrNull(4))),
                CatalogQuery.DEFINITIONS.sql(),
                SqlServerSql.quoteAll(List.copyOf(names)));
    }

    @Override
    public Map<String, Boolean> otherDatabases() {
        return session.list(CatalogQuery.OTHER_DATABASES.sql(), row -> Map.entry(row.text(1), row.flag(2))).stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public Map<Long, Set<String>> claims() {
        return session.list(CatalogQuery.CLAIMS.sql(), row -> Map.entry(row.number(1), row.text(2))).stream()
                .collect(Collectors.groupingBy(Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, toSet())));
    }

    @Override
    public Streaming streaming(boolean wanted) {
        if (session.count(CatalogQuery.CAN_STREAM.sql()) == 0) {
            return Streaming.UNKNOWN_TO_SERVER;
        }
        Streaming database = session.one(
                CatalogQuery.STREAMING.sql(),
                row -> new Streaming(
                        row.flag(1),
                        Optional.ofNullable(row.textOrNull(2)).map(Streaming.Obstacle::valueOf),
                        Set.of(),
                        Map.of()));
        if (!wanted && !database.enabled()) {
            return database;
        }
        Set<Long> streamed = new HashSet<>();
        Map<Long, Streaming.Unfit> unfit = new HashMap<>();
        session.list(CatalogQuery.STREAMED_TABLES.sql(), row -> {
            long id = row.number(1);
            if (row.flag(2)) {
                streamed.add(id);
            }
            Optional.ofNullable(row.textOrNull(3)).ifPresent(why -> unfit.put(id, Streaming.Unfit.valueOf(why)));
            return id;
        });
        return new Streaming(database.enabled(), database.obstacle(), streamed, unfit);
    }

    @Override
    public Streaming.Health streamHealth() {
        record State(boolean holdsLog, long percent, boolean showsErrors, CatalogQuery errors) {}
        State state = session.one(
                CatalogQuery.STREAM_STATE.sql(),
                row -> new State(
                        row.flag(1),
                        row.number(2),
                        row.flag(3),
                        row.flag(4) ? CatalogQuery.STREAM_ERROR : CatalogQuery.FEED_ERROR));
        return new Streaming.Health(
                state.holdsLog(),
                state.percent(),
                state.showsErrors(),
                state.showsErrors() ? session.first(state.errors().sql(), row -> row.text(1)) : Optional.empty());
    }

    @Override
    public void alter(Alteration alteration) {
        try {
            session.execute(alteration.sql());
        } catch (DatabaseException e) {
            // The batch may have ended before it put a setting back.
            session.hangUp();
            throw e;
        }
    }

    @Override
    public void beginSnapshot() {
        session.beginSnapshot();
    }

    @Override
    public void endSnapshot() {
        session.rollBack();
    }

    @Override
    public void inTransaction(Runnable reads) {
        session.useTransaction(reads);
    }

    @Override
    public OptionalLong currentVersion() {
        return session.one(CatalogQuery.CURRENT_VERSION.sql(), row -> optional(row.numberOrNull(1)));
    }

    @Override
    public void readAll(Selection table, Consumer<Rows> reader) {
        stream(new TableSql(table).all(), table.columns(), reader);
    }

    @Override
    public Optional<List<String>> endOfRange(Selection table, List<String> after, int rows) {
        return keys(new TableSql(table).endOfRange(after, rows), table).stream().findFirst();
    }

    @Override
    public Rows range(Selection table, List<String> after, int rows) {
        TableSql.Bound query = new TableSql(table).range(after, rows);
        ColumnType.Kind[] kinds = kindsOf(table.columns());
        ResultSet result = session.jdbc(open -> {
            PreparedStatement statement = open.prepareStatement(query.sql());
            statement.closeOnCompletion();
            for (int i = 0; i < query.parameters().size(); i++) {
                statement.setObject(i + 1, query.parameters().get(i));
            }
            return statement.executeQuery();
        });
        return () -> next(result, kinds);
    }

    @Override
    public void hangUp() {
        session.hangUp();
    }

    @Override
    public void readChanges(Selection table, long since, Consumer<Rows> reader) {
        stream(
                new TableSql(table).changes(since),
                Stream.concat(table.keyAttributes().stream(), table.columns().stream())
                        .toList(),
                reader);
    }

    @Override
    public boolean hasRowUnchangedSince(Selection table, long since) {
        return read(new TableSql(table).unchangedKey(since), ResultSet::next);
    }

    @Override
    public List<List<String>> findKeys(Selection table, List<List<String>> keys) {
        return keys(new TableSql(table).keysAmong(keys), table);
    }

    @Override
    public void readHashed(Hashed table, List<Attribute> columns, Checksums.Part part, Consumer<Rows> reader) {
        ColumnType.Kind[] kinds = Arrays.copyOf(kindsOf(columns), columns.size() + 2);
        Arrays.fill(kinds, columns.size(), kinds.length, ColumnType.Kind.BIGINT);
        stream(new ChecksumSql(table).rows(columns, part), kinds, reader);
    }

    @Override
    public Map<Integer, RowChecksums.Sum> sums(Hashed table, int buckets) {
        return RowChecksums.Sum.byBucket(
                session, new ChecksumSql(table).sums(buckets).sql());
    }

    @Override
    public Optional<String> highest(Selection table, Attribute column) {
        return read(
                new TableSql(table).highest(column),
                result -> result.next()
                        ? Optional.ofNullable(
                                WireValues.read(result, 1, column.type().kind()))
                        : Optional.empty());
    }

    @Override
    public List<BigDecimal> totals(Selection table, List<Attribute> summed) {
        return read(new TableSql(table).totals(summed), result -> {
            result.next();
            List<BigDecimal> totals = new ArrayList<>();
            for (int i = 1; i <= summed.size() + 1; i++) {
                totals.add(result.getBigDecimal(i));
            }
            return totals;
        });
    }

    @Override
    public void close() {
        session.close();
    }

    private List<List<String>> keys(TableSql.Bound query, Selection table) {
        List<List<String>> keys = new ArrayList<>();
        stream(query, table.keyAttributes(), rows -> {
            for (@Nullable String[] row = rows.next(); row != null; row = rows.next()) {
                keys.add(Arrays.stream(row).map(Objects::requireNonNull).toList());
            }
        });
        return keys;
    }

    private void stream(TableSql.Bound query, List<Attribute> columns, Consumer<Rows> reader) {
        stream(query, kindsOf(columns), reader);
    }

    private void stream(TableSql.Bound query, ColumnType.Kind[] kinds, Consumer<Rows> reader) {
        read(query, result -> {
            feed(reader, () -> next(result, kinds));
            return result;
        });
    }

    private static ColumnType.Kind[] kindsOf(List<Attribute> columns) {
        return columns.stream().map(column -> column.type().kind()).toArray(ColumnType.Kind[]::new);
    }

    private @Nullable String @Nullable [] next(ResultSet result, ColumnType.Kind[] kinds) {
        try {
            if (result.isClosed() || !result.next()) {
                result.close();
                return null;
            }
            @Nullable String[] row = new String[kinds.length];
            for (int i = 0; i < kinds.length; i++) {
                row[i] = WireValues.read(result, i + 1, kinds[i]);
            }
            return row;
        } catch (SQLException e) {
            throw session.explain(e);
        }
    }

    private <T> T read(TableSql.Bound query, Session.Work<ResultSet, T> reader) {
        return session.read(query.sql(), reader, query.parameters().toArray());
    }

    private static OptionalLong optional(@Nullable Long value) {
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }
}
