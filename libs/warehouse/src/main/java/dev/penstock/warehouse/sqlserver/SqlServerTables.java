package dev.penstock.warehouse.sqlserver;

import static dev.penstock.warehouse.sqlserver.SqlServerSql.quote;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class SqlServerTables implements Tables {
    private static final int MOST_KEY_COLUMNS = 32;
    private static final int MOST_KEY_BYTES = 1700;
    private static final int MOST_CLUSTERED_KEY_BYTES = 900;

    /** @param bytes the most that a value takes; -1 for max */
    private record CatalogColumn(String name, String baseType, int bytes, int precision, int scale) {
        /** Text is declared twice as long as it is in all but the rarest keys. */
        int keyBytes() {
            return baseType.equals("nvarchar") ? bytes / 2 : bytes;
        }
    }

    @Override
    public void createSchemaIfMissing(Session session, String schema) {
        if (session.catalog("select count(*) from sys.schemas where name = ?", row -> row.number(1), schema)
                        .get(0)
                == 0) {
            session.execute("create schema " + quote(schema));
        }
    }

    @Override
    public List<String> namesIn(Session session, String schema) {
        return session.catalog(
                "select name from sys.tables where schema_id = schema_id(?)", row -> row.text(1), schema);
    }

    @Override
    public Map<String, String> columns(Session session, TableName table) {
        Map<String, String> columns = new LinkedHashMap<>();
        for (CatalogColumn column : catalog(session, table)) {
            columns.put(
                    column.name(),
                    SqlServerTypes.nameOf(column.baseType(), column.bytes(), column.precision(), column.scale()));
        }
        return columns;
    }

    private static List<CatalogColumn> catalog(Session session, TableName table) {
        return session.catalog(
                """
                select c.name, coalesce(type_name(c.user_type_id), ''), c.max_length, c.precision, c.scale
                from sys.columns c where c.object_id = object_id(?) order by c.column_id""",
                row -> new CatalogColumn(
                        row.text(1), row.text(2), (int) row.number(3), (int) row.number(4), (int) row.number(5)),
                quote(table));
    }

    @Override
    public List<Column> describe(Session session, String query) {
        return ResultColumns.of(session, query, SqlServerTypes::of);
    }

    @Override
    public String convert(String expression, ColumnType type) {
        return "cast(" + expression + " as " + SqlServerTypes.nameOf(type) + ")";
    }

    @Override
    public void create(Session session, TableName table, List<Column> columns) {
        session.execute("create table " + quote(table) + definitions(columns));
    }

    @Override
    public void addColumn(Session session, TableName table, Column column) {
        session.execute("alter table " + quote(table) + " add " + definition(column));
    }

    /** Columns that an index cannot hold are left out of it. */
    @Override
    public void index(Session session, TableName table, List<String> columns, Optional<String> only) {
        String name = "_penstock_" + Digest.of(columns).substring(0, 16);
        List<String> present = session.catalog(
                "select name from sys.indexes where object_id = object_id(?) and name is not null",
                row -> row.text(1),
                quote(table));
        if (present.stream().anyMatch(index -> index.startsWith(name))) {
            return;
        }
        List<String> key = new ArrayList<>();
        int bytes = 0;
        List<CatalogColumn> catalog = catalog(session, table);
        for (String wanted : columns) {
            int size = catalog.stream()
                    .filter(column -> column.name().equals(wanted))
                    .mapToInt(CatalogColumn::keyBytes)
                    .sum();
            if (size > 0 && bytes + size <= MOST_KEY_BYTES && key.size() < MOST_KEY_COLUMNS) {
                key.add(wanted);
                bytes += size;
            }
        }
        if (key.isEmpty()) {
            return;
        }
        // An update that scans a heap waits for every row that others are writing. Clustering locks readers out
        // and rewrites the rows, so it is only for a table that is still new.
        boolean clustered = present.isEmpty()
                && only.isEmpty()
                && bytes <= MOST_CLUSTERED_KEY_BYTES / 2
                && session.first("select top (1) 1 from " + quote(table), row -> true)
                        .isEmpty();
        session.execute("create %s index %s on %s (%s)%s"
                .formatted(
                        clustered ? "clustered" : "nonclustered",
                        quote(name),
                        quote(table),
                        SqlServerSql.quoteAll(key),
                        only.map(condition -> " where " + condition).orElse("")));
    }

    @Override
    public String createStaging(Session session, String name, List<Column> columns) {
        String table = quote("#" + name);
        session.execute("create table " + table + definitions(columns));
        return table;
    }

    @Override
    public long write(Session session, String table, List<Column> columns, Rows rows) {
        return session.jdbc(open -> new BulkRows(columns, rows).copyInto(table, open));
    }

    /** The server does so by itself, and UPDATE STATISTICS would hold up readers' plans until the load commits. */
    @Override
    public void analyze(Session session, String table) {}

    private static String definitions(List<Column> columns) {
        return columns.stream().map(SqlServerTables::definition).collect(joining(",\n  ", " (\n  ", ")"));
    }

    /** Staging would otherwise take tempdb's collation, and could not be joined. */
    private static String definition(Column column) {
        return quote(column.name()) + " " + SqlServerTypes.nameOf(column.type())
                + (SqlServerTypes.isStoredAsText(column.type()) ? " collate database_default" : "") + " null";
    }

    /** A primary key would need ALTER COLUMN, which an index on the column forbids. */
    @Override
    public void constrain(Session session, TableName table, List<String> key, List<String> required) {
        session.execute("alter table " + quote(table)
                + required.stream()
                        .map(column -> quote(column) + " is not null")
                        .collect(joining(" and ", " add check (", ")"))
                + (key.isEmpty() ? "" : ", unique nonclustered (" + SqlServerSql.quoteAll(key) + ")"));
    }
}
