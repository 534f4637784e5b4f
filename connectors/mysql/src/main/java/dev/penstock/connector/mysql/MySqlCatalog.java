package dev.penstock.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.jdbc.Attribute;
import dev.penstock.connector.jdbc.QueriedCatalog;
import dev.penstock.connector.jdbc.TableQuery;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.Column;
import dev.penstock.table.KeyMatch;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Row;
import dev.penstock.warehouse.jdbc.Session;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** MySQL's information_schema, as a login with only SELECT sees it. Its databases are the schemas. */
final class MySqlCatalog implements QueriedCatalog {
    private static final String SNAPSHOT_ENGINE = "InnoDB";

    /** @param engine empty for a view */
    private record Listed(TableName name, String engine) {
        boolean isView() {
            return engine.isEmpty();
        }
    }

    private record ColumnRow(TableName table, MySqlTypes.Declared declared, String collation) {}

    private record KeyRow(TableName table, String constraint, String column, TableName parent, String to) {}

    private final Session session;
    private final MySqlTypes types;
    private final Map<TableName, Listed> listed = new LinkedHashMap<>();
    private final Map<TableName, Map<String, Attribute>> relations = new HashMap<>();
    private final Map<String, Map<String, Attribute>> queries = new HashMap<>();

    MySqlCatalog(Session session, MySqlTypes types) {
        this.session = session;
        this.types = types;
        session.list("""
            select table_schema, table_name, coalesce(engine, '') from information_schema.tables
            where table_type in ('BASE TABLE', 'SYSTEM VERSIONED', 'VIEW')
              and table_schema not in ('information_schema', 'mysql', 'performance_schema', 'sys')
            order by 1, 2""", row -> new Listed(tableAt(row, 1), row.text(3)))
                .forEach(table -> listed.put(table.name(), table));
    }

    @Override
    public String defaultSchema() {
        return session.one("select coalesce(database(), '')", row -> row.text(1));
    }

    @Override
    public List<Entry> entries() {
        return listed.values().stream()
                .map(table -> new Entry(table.name(), !table.isView()))
                .toList();
    }

    @Override
    public Map<TableName, Table> describe(Set<TableName> tables) {
        Map<TableName, List<ColumnRow>> columns = inSchemasOf(
                        tables,
                        """
            select table_schema, table_name, column_name, data_type, column_type like '%unsigned%',
              coalesce(character_maximum_length, numeric_precision, 0), coalesce(numeric_scale, datetime_precision, 0),
              coalesce(collation_name, '')
            from information_schema.columns where table_schema = ? order by ordinal_position""",
                        row -> new ColumnRow(
                                tableAt(row, 1),
                                new MySqlTypes.Declared(
                                        row.text(3), row.text(4), row.flag(5), row.number(6), (int) row.number(7)),
                                row.text(8)))
                .collect(groupingBy(ColumnRow::table));
        Map<TableName, List<KeyRow>> keys = inSchemasOf(
                        tables,
                        """
            select table_schema, table_name, constraint_name, column_name, coalesce(referenced_table_schema, ''),
              coalesce(referenced_table_name, ''), coalesce(referenced_column_name, '')
            from information_schema.key_column_usage where table_schema = ? order by constraint_name, ordinal_position""",
                        row -> new KeyRow(tableAt(row, 1), row.text(3), row.text(4), tableAt(row, 5), row.text(7)))
                .collect(groupingBy(KeyRow::table));
        return tables.stream()
                .filter(columns::containsKey)
                .collect(toMap(
                        table -> table,
                        table -> toTable(
                                table, requireNonNull(columns.get(table)), keys.getOrDefault(table, List.of()))));
    }

    /** One schema at a time, since for anything else MariaDB opens every table on the server. */
    private <T> Stream<T> inSchemasOf(Set<TableName> tables, String sql, Session.Work<Row, T> mapper) {
        return tables.stream()
                .map(TableName::schema)
                .distinct()
                .flatMap(schema -> session.list(sql, mapper, schema).stream());
    }

    private Table toTable(TableName name, List<ColumnRow> columns, List<KeyRow> keys) {
        Map<String, String> collations =
                columns.stream().collect(toMap(column -> column.declared().name(), ColumnRow::collation));
        List<Reference> references = keys.stream()
                .filter(key -> !key.to().isEmpty())
                .collect(groupingBy(KeyRow::constraint, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(key -> new Reference(
                        key.stream().map(KeyRow::column).toList(),
                        key.get(0).parent(),
                        key.stream().map(KeyRow::to).toList(),
                        true,
                        KeyMatch.of(
                                key.stream()
                                        .map(part -> ignoredBy(collations.getOrDefault(part.column(), "")))
                                        .toList(),
                                false)))
                .toList();
        return new Table(
                remember(
                        relations,
                        name,
                        columns.stream().map(ColumnRow::declared).toList()),
                keys.stream()
                        .filter(key -> key.constraint().equals("PRIMARY"))
                        .map(KeyRow::column)
                        .toList(),
                List.of(),
                references,
                Optional.of("Penstock does not read MySQL's binary log"),
                false);
    }

    /** A collation's name says what it overlooks. A _ci that does not say _as overlooks accents too. */
    private static List<KeyMatch.Difference> ignoredBy(String collation) {
        List<KeyMatch.Difference> ignored = new ArrayList<>();
        if (!collation.isEmpty() && !collation.matches("binary|.*_(0900|nopad)_.*")) {
            ignored.add(KeyMatch.Difference.TRAILING_BLANKS);
        }
        if (collation.endsWith("_ci")) {
            ignored.add(KeyMatch.Difference.CASE);
        }
        if (collation.contains("_ai_") || (collation.endsWith("_ci") && !collation.contains("_as_"))) {
            ignored.add(KeyMatch.Difference.ACCENTS);
        }
        return ignored;
    }

    @Override
    public List<Column> describeQuery(String sql) {
        return remember(
                queries,
                sql,
                session.read("select * from (\n" + sql + "\n) q limit 0", result -> declaredBy(result.getMetaData())));
    }

    /** The sizes that the server works out for an expression are no limits that it keeps to. */
    private static List<MySqlTypes.Declared> declaredBy(ResultSetMetaData columns) throws SQLException {
        List<MySqlTypes.Declared> declared = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            String type = columns.getColumnTypeName(i)
                    .toLowerCase(Locale.ROOT)
                    .replace(" unsigned", "")
                    .replaceFirst("^((var)?char|null)$", "text")
                    .replaceFirst("^(var)?binary$", "blob");
            declared.add(new MySqlTypes.Declared(
                    columns.getColumnLabel(i),
                    type,
                    !columns.isSigned(i),
                    columns.getPrecision(i),
                    columns.getScale(i)));
        }
        return declared;
    }

    private <K> List<Column> remember(
            Map<K, Map<String, Attribute>> described, K key, List<MySqlTypes.Declared> columns) {
        List<Attribute> attributes = columns.stream().map(types::attributeOf).toList();
        described.put(
                key,
                attributes.stream()
                        .collect(toMap(attribute -> attribute.column().name(), attribute -> attribute)));
        return attributes.stream().map(Attribute::column).toList();
    }

    private static TableName tableAt(Row row, int column) throws SQLException {
        return new TableName(row.text(column), row.text(column + 1));
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    @Override
    public Map<String, Attribute> attributes(SourceTable table) {
        return requireNonNull(
                table.spec().origin() instanceof TableSpec.Query query
                        ? queries.get(query.sql())
                        : relations.get(table.relation().orElseThrow()));
    }

    /** SELECT does not show what a view reads, so any table beside it may be behind it. */
    @Override
    public Optional<String> outsideSnapshot(SourceTable table) {
        if (listed.values().stream().noneMatch(MySqlCatalog::lacksSnapshots)) {
            return Optional.empty();
        }
        String sql = (table.spec().origin() instanceof TableSpec.Query query ? query.sql() : "") + " "
                + table.spec().where().orElse("");
        List<Listed> named = listed.values().stream()
                .filter(other -> table.relation().equals(Optional.of(other.name()))
                        || Pattern.compile("(?i)(?<!\\w)"
                                        + Pattern.quote(other.name().name()) + "(?!\\w)")
                                .matcher(sql)
                                .find())
                .toList();
        return listed.values().stream()
                .filter(MySqlCatalog::lacksSnapshots)
                .flatMap(other -> named.stream()
                        .filter(read -> read.equals(other)
                                || (read.isView()
                                        && read.name()
                                                .schema()
                                                .equals(other.name().schema())))
                        .map(read -> (read.isView()
                                        ? "the view " + read.name() + " may read " + other.name() + ", which"
                                        : other.name().toString())
                                + " is stored by " + other.engine() + " and not by " + SNAPSHOT_ENGINE))
                .findFirst();
    }

    private static boolean lacksSnapshots(Listed table) {
        return !table.isView() && !table.engine().equals(SNAPSHOT_ENGINE);
    }

    @Override
    public boolean sumsExactly() {
        return true;
    }

    @Override
    public Optional<Checksums> checksums(TableQuery query, String salt) {
        return Optional.of(new MySqlChecksums(
                query,
                salt,
                query.table()
                        .relation()
                        .map(listed::get)
                        .filter(table -> !table.isView())
                        .isPresent()));
    }
}
