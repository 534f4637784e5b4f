package dev.penstock.warehouse.postgres;

import static dev.penstock.warehouse.postgres.PostgresSql.quote;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

final class PostgresTables implements Tables {

    /** CREATE SCHEMA IF NOT EXISTS would need the right to create even where a DBA has made the schema. */
    @Override
    public void createSchemaIfMissing(Session session, String schema) {
        if (session.count("select count(*) from pg_catalog.pg_namespace where nspname = ?", schema) == 0) {
            session.execute("create schema " + quote(schema));
        }
    }

    @Override
    public List<String> namesIn(Session session, String schema) {
        return session.list(
                "select tablename from pg_catalog.pg_tables where schemaname = ?", row -> row.text(1), schema);
    }

    @Override
    public Map<String, String> columns(Session session, TableName table) {
        return columnsOf(session, table);
    }

    static Map<String, String> columnsOf(Session session, TableName relation) {
        Map<String, String> columns = new LinkedHashMap<>();
        session.list("""
                        select attname, pg_catalog.format_type(atttypid, atttypmod)
                        from pg_catalog.pg_attribute a
                        join pg_catalog.pg_class c on c.oid = attrelid
                        join pg_catalog.pg_namespace n on n.oid = relnamespace
                        where nspname = ? and relname = ? and attnum > 0 and not attisdropped
                        order by attnum""", row -> Map.entry(row.text(1), row.text(2)), relation.schema(), relation.name())
                .forEach(column -> columns.put(column.getKey(), column.getValue()));
        return columns;
    }

    @Override
    public List<Column> describe(Session session, String query) {
        return PostgresTypes.describe(session, query).stream()
                .map(column -> new Column(column.getKey(), column.getValue().type()))
                .toList();
    }

    @Override
    public String convert(String expression, ColumnType type) {
        return "cast(" + expression + " as " + PostgresTypes.nameOf(type) + ")";
    }

    @Override
    public void create(Session session, TableName table, List<Column> columns) {
        session.execute("create table " + quote(table) + definitions(columns));
    }

    @Override
    public void addColumn(Session session, TableName table, Column column) {
        session.execute("alter table " + quote(table) + " add column " + definition(column));
    }

    @Override
    public void index(Session session, TableName table, List<String> columns, Optional<String> only) {
        // A name of its own making: one derived from a long table name would be cut, and collide.
        TableName index = new TableName(table.schema(), "_penstock_" + Digest.of(table.name(), Digest.of(columns)));
        if (session.count("select count(pg_catalog.to_regclass(?))", quote(index)) == 0) {
            session.execute("create index %s on %s (%s)%s"
                    .formatted(
                            quote(index.name()),
                            quote(table),
                            PostgresSql.quoteAll(columns),
                            only.map(condition -> " where " + condition).orElse("")));
        }
    }

    @Override
    public String createStaging(Session session, String name, List<Column> columns) {
        session.execute("create temporary table " + quote(name) + definitions(columns));
        return "pg_temp." + quote(name);
    }

    @Override
    public long write(Session session, String table, List<Column> columns, Rows rows) {
        return rows.shortCutTo(new PostgresDialect(), () -> {})
                .map(unparsed -> unparsed.write(session, table, columns, OptionalLong.empty()))
                .orElseGet(() -> copyIn(session, table, columns, "", to -> CopyText.write(rows, to)));
    }

    interface Feed {
        void into(OutputStream copy) throws IOException;
    }

    static long copyIn(Session session, String table, List<Column> columns, String options, Feed feed) {
        String names = PostgresSql.quoteAll(columns.stream().map(Column::name).toList());
        return session.jdbc(open -> {
            PGCopyOutputStream copy = new PGCopyOutputStream(
                    open.unwrap(PGConnection.class), "copy " + table + " (" + names + ") from stdin" + options);
            try {
                feed.into(copy);
                return copy.endCopy();
            } catch (IOException e) {
                throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getMessage(), "08006", e);
            } finally {
                if (copy.isActive()) {
                    session.hangUp();
                }
            }
        });
    }

    @Override
    public void analyze(Session session, String table) {
        session.execute("analyze " + table);
    }

    @Override
    public void analyze(Session session, String table, List<String> columns) {
        analyze(session, table + " (" + PostgresSql.quoteAll(columns) + ")");
    }

    private static String definitions(List<Column> columns) {
        return columns.stream().map(PostgresTables::definition).collect(joining(", ", " (", ")"));
    }

    private static String definition(Column column) {
        return quote(column.name()) + " " + PostgresTypes.nameOf(column.type());
    }

    @Override
    public void constrain(Session session, TableName table, List<String> key, List<String> required) {
        session.execute("alter table " + quote(table)
                + required.stream()
                        .map(column -> " alter " + quote(column) + " set not null")
                        .collect(joining(","))
                + (key.isEmpty() ? "" : ", add primary key (" + PostgresSql.quoteAll(key) + ")"));
    }
}
