package dev.penstock.store;

import static dev.penstock.store.VersionedTable.ADDED;
import static dev.penstock.store.VersionedTable.REMOVED;
import static java.util.stream.Collectors.toSet;

import dev.penstock.error.PenstockException;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Staging;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The schema that holds a pipeline's versioned tables. Columns are only ever added, so every kept run still reads. */
public record RawSchema(Dialect dialect, String name, Layout layout) {
    /** Reads tables of any layout rightly, but only {@link #as} the right one finds their changes without a scan. */
    public RawSchema(Dialect dialect, String name) {
        this(dialect, name, Layout.ONE_TABLE);
    }

    public RawSchema as(Layout other) {
        return new RawSchema(dialect, name, other);
    }

    /** Tells the tables whose open rows someone has dropped. */
    public Predicate<String> gone(Session session) {
        Set<String> present = Set.copyOf(dialect.tables().namesIn(session, name));
        return table -> {
            TableName raw = new TableName(name, table);
            TableName open = layout == Layout.ONE_TABLE ? raw : VersionedTable.currentOf(raw);
            // Asked again by the warehouse's own way of comparing names, which may ignore case.
            return !present.contains(open.name())
                    && dialect.tables().columns(session, open).isEmpty();
        };
    }

    public VersionedTable table(Shape shape) {
        return new VersionedTable(dialect, name, shape, layout);
    }

    /** Creates or widens a table so that it can hold these columns. Run it in a short transaction of its own. */
    public Shape prepare(Session session, String table, List<Column> columns, List<String> key) {
        return prepare(session, table, columns, key, Set.of());
    }

    /** @param takenOver names under which earlier versions hold another column's values */
    public Shape prepare(Session session, String table, List<Column> columns, List<String> key, Set<String> takenOver) {
        Tables tables = dialect.tables();
        TableName raw = new TableName(name, table);
        Map<String, String> present = tables.columns(session, raw);
        Shape shape = new Shape(
                table,
                columns.stream()
                        .map(column -> takenOver.contains(column.name()) && present.containsKey(column.name())
                                ? apart(column, column.name(), dialect.typeName(column.type()), "taken over")
                                : store(column, present))
                        .toList(),
                key);
        if (present.isEmpty()) {
            // These two come first, so that a scan filters a row without taking the rest of it apart.
            List<Column> all = new ArrayList<>();
            all.add(new Column(ADDED, ColumnType.BIGINT));
            all.add(new Column(REMOVED, ColumnType.BIGINT));
            all.addAll(shape.rawColumns());
            tables.createSchemaIfMissing(session, name);
            tables.create(session, raw, all);
            if (layout == Layout.CURRENT_AND_PAST) {
                Splitting splitting = new Splitting(session, dialect, raw);
                splitting.addCurrent();
                splitting.refuseOpenRows();
            }
        } else if (!present.containsKey(ADDED)) {
            throw new PenstockException(
                    raw.toString(),
                    "Penstock needs that name for the versions of " + table + ", and did not make what has it",
                    "Rename it or move it to another schema, or give the pipeline's table another `name`. It was not touched.");
        } else {
            shape.rawColumns().stream()
                    .filter(column -> !present.containsKey(column.name()))
                    .forEach(column -> tables.addColumn(session, raw, column));
        }
        return shape;
    }

    private StoredColumn store(Column column, Map<String, String> present) {
        String type = dialect.typeName(column.type());
        return present.getOrDefault(column.name(), type).equals(type)
                ? new StoredColumn(column.name(), column.type(), column.name())
                : apart(column, column.name(), type);
    }

    private static StoredColumn apart(Column column, String... what) {
        return new StoredColumn(
                column.name(),
                column.type(),
                VersionedTable.RESERVED_PREFIX + "_" + Digest.of(what).substring(0, 16));
    }

    /** Those of the columns that a table does not have yet. */
    public List<Column> missing(Session session, String table, List<Column> columns) {
        return dialect.tables().missing(session, new TableName(name, table), columns);
    }

    /** The columns that hold, or once held, users' values, by table. */
    public Map<String, List<String>> valueColumns(Session session) {
        Map<String, List<String>> tables = new TreeMap<>();
        session.catalog(
                        "select TABLE_NAME, COLUMN_NAME from INFORMATION_SCHEMA.COLUMNS where TABLE_SCHEMA = ?",
                        row -> Map.entry(row.text(1), row.text(2)),
                        name)
                .forEach(column -> tables.computeIfAbsent(column.getKey(), table -> new ArrayList<>())
                        .add(column.getValue()));
        tables.values().removeIf(columns -> !columns.contains(ADDED) || columns.contains(VersionedTable.INSERTED));
        tables.values()
                .forEach(columns -> columns.removeIf(column ->
                        column.equals(ADDED) || column.equals(REMOVED) || Respelling.COLUMN_NAMES.contains(column)));
        return tables;
    }

    /** Removes a column's values from a raw table or a copy of one. Dropping it would make readers wait, and leave its bytes. */
    public long blank(Session session, TableName table, String column) {
        return session.execute("update %1$s set %2$s = null where %2$s is not null"
                .formatted(dialect.quote(table), dialect.quote(column)));
    }

    /** Drops what compares in parts have gathered, for when none will be finished, and the staging of tables that are gone. */
    public void dropLeftovers(Session session) {
        dropLeftovers(session, dialect.tables().namesIn(session, name));
    }

    /** Also the checksums that hold for none of these revisions, since they may have keys that no row has any more. */
    public void dropLeftovers(Session session, Set<String> revisions) {
        List<String> tables = dialect.tables().namesIn(session, name);
        RowChecksums.dropStale(session, this, tables, revisions);
        dropLeftovers(session, tables);
    }

    private void dropLeftovers(Session session, List<String> tables) {
        Set<String> served = tables.stream().map(Staging::prefixFor).collect(toSet());
        tables.stream()
                .filter(table -> table.startsWith(TableWriter.PARTS_PREFIX)
                        || (table.startsWith(Staging.PREFIX)
                                && !served.contains(table.substring(0, table.lastIndexOf('_')))))
                .forEach(table -> drop(session, table));
    }

    /** The tables that Penstock made here. */
    public List<String> tableNames(Session session, Predicate<String> among) {
        return dialect.tables().namesIn(session, name).stream()
                .filter(table -> among.test(table)
                        && !table.startsWith(Staging.PREFIX)
                        && !table.startsWith(VersionedTable.CURRENT_PREFIX))
                .filter(table -> dialect.tables()
                        .columns(session, new TableName(name, table))
                        .containsKey(ADDED))
                .toList();
    }

    /**
     * Deletes the versions that only a stretch of consecutive expired runs held.
     *
     * @param keptBefore the last kept run before the stretch, or 0
     * @param keptAfter the first kept run after it
     */
    public long deleteVersionsBetween(Session session, String table, long keptBefore, long keptAfter) {
        return session.execute("delete from %s where %s > %d and %s > %d and %s <= %d"
                .formatted(
                        dialect.quote(new TableName(name, table)),
                        ADDED,
                        keptBefore,
                        REMOVED,
                        keptBefore,
                        REMOVED,
                        keptAfter));
    }

    public boolean hasVersionsAfter(Session session, String table, long run) {
        String later = "select 1 as one from %s where %s > %d or %s > %d"
                .formatted(dialect.quote(new TableName(name, table)), ADDED, run, REMOVED, run);
        return session.first(dialect.limit(later, 1), row -> true).isPresent();
    }

    public void drop(Session session, String table) {
        TableName raw = new TableName(name, table);
        session.execute(
                dialect.inheritance().isPresent()
                        ? "drop table if exists %s, %s"
                                .formatted(dialect.quote(VersionedTable.currentOf(raw)), dialect.quote(raw))
                        : "drop table " + dialect.quote(raw));
    }
}
