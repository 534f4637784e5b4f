package dev.penstock.warehouse.fabric;

import static dev.penstock.warehouse.sqlserver.SqlServerSql.quote;
import static java.util.stream.Collectors.joining;

import dev.penstock.error.PenstockException;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.RangeWriter;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.Staging;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.sqlserver.ResultColumns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tables have no indexes, keys or defaults: Fabric has none that it enforces, and its optimizer would trust a key. */
final class FabricTables implements Tables {
    private static final int MOST_COLUMNS = 1024;

    private final Tables catalog;
    private final RowWriter writer;
    private volatile @Nullable String collation;

    FabricTables(Tables catalog, RowWriter writer) {
        this.catalog = catalog;
        this.writer = writer;
    }

    @Override
    public void createSchemaIfMissing(Session session, String schema) {
        catalog.createSchemaIfMissing(session, schema);
    }

    @Override
    public List<String> namesIn(Session session, String schema) {
        return catalog.namesIn(session, schema);
    }

    @Override
    public Map<String, String> columns(Session session, TableName table) {
        return catalog.columns(session, table);
    }

    @Override
    public List<Column> describe(Session session, String query) {
        return ResultColumns.of(session, query, FabricTypes::described);
    }

    @Override
    public String convert(String expression, ColumnType type) {
        String name = FabricTypes.nameOf(type);
        return switch (type.kind()) {
            case UUID -> "lower(cast(" + expression + " as " + name + "))";
            case TIMESTAMPTZ -> "cast(switchoffset(" + expression + ", '+00:00') as " + name + ")";
            default -> "cast(" + expression + " as " + name + ")";
        };
    }

    @Override
    public void create(Session session, TableName table, List<Column> columns) {
        if (columns.size() > MOST_COLUMNS) {
            throw new PenstockException(
                    table.toString(),
                    "with Penstock's own it would have " + columns.size() + " columns, and Fabric takes "
                            + MOST_COLUMNS,
                    "Leave some out with `exclude`.");
        }
        session.execute("create table " + quote(table) + definitions(columns, column -> ""));
    }

    @Override
    public void addColumn(Session session, TableName table, Column column) {
        session.execute("alter table " + quote(table) + " add " + definition(column, ""));
    }

    @Override
    public void index(Session session, TableName table, List<String> columns, Optional<String> only) {}

    /**
     * Only a distributed one can be filled from other tables. Creating an ordinary table would lock the catalog
     * against readers until the load commits.
     */
    @Override
    public String createStaging(Session session, String name, List<Column> columns) {
        String table = quote("#" + name);
        session.execute("create table " + table + definitions(columns, column -> collateClause(session, column))
                + " with (distribution = round_robin)");
        return table;
    }

    /** A temporary table takes tempdb's collation, and its text could then not be joined (error 468). */
    private String collateClause(Session session, Column column) {
        if (!FabricTypes.nameOf(column.type()).startsWith("varchar")) {
            return "";
        }
        if (collation == null) {
            collation =
                    session.one("select collation_name from sys.databases where name = db_name()", row -> row.text(1));
        }
        return " collate " + collation;
    }

    @Override
    public Staging stage(Session session, TableName target, String name, List<Column> columns) {
        return writer.stage(session, target, columns);
    }

    @Override
    public void prepareStaging(Session session, TableName target, List<Column> columns) {
        writer.prepareStaging(session, target, columns);
    }

    @Override
    public Optional<RangeWriter> rangeWriter() {
        return Optional.of(writer);
    }

    @Override
    public long write(Session session, String table, List<Column> columns, Rows rows) {
        return writer.write(session, table, columns, rows);
    }

    /** Fabric gathers statistics when a query needs them. */
    @Override
    public void analyze(Session session, String table) {}

    private static String definitions(List<Column> columns, Function<Column, String> collate) {
        return columns.stream()
                .map(column -> definition(column, collate.apply(column)))
                .collect(joining(",\n  ", " (\n  ", ")"));
    }

    private static String definition(Column column, String collate) {
        return quote(column.name()) + " " + FabricTypes.nameOf(column.type()) + collate + " null";
    }

    @Override
    public void constrain(Session session, TableName table, List<String> key, List<String> required) {}

    @Override
    public boolean enforcesConstraints() {
        return false;
    }
}
