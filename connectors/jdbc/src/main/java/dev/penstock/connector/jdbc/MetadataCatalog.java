package dev.penstock.connector.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.penstock.connector.SourceTable;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What any JDBC driver tells of its database. */
public final class MetadataCatalog implements QueriedCatalog {
    /** Stands for the schema of a database that has none. */
    private static final String NO_SCHEMA = "main";

    private static final String COMPARED = "its driver gives neither changes nor checksums";

    private record Listed(@Nullable String schema, boolean isTable) {}

    private record Link(int position, String column, TableName table, String to, String name) {}

    private final Session session;
    private final String quote;
    private final boolean givesSnapshots;
    private final Map<TableName, Listed> listed = new LinkedHashMap<>();
    private final Map<TableName, Map<String, Attribute>> relations = new HashMap<>();
    private final Map<String, Map<String, Attribute>> queries = new HashMap<>();

    public MetadataCatalog(Session session) {
        this.session = session;
        this.quote = session.jdbc(
                open -> open.getMetaData().getIdentifierQuoteString().strip());
        this.givesSnapshots = session.jdbc(NamedDriver::givesSnapshots);
        rows(open -> open.getMetaData().getTables(open.getCatalog(), null, "%", null), row -> {
            String type = requireNonNullElse(row.getString("TABLE_TYPE"), "");
            String schema = row.getString("TABLE_SCHEM");
            if (type.matches("(BASE |PARTITIONED )?TABLE|(MATERIALIZED )?VIEW")
                    && !"information_schema".equalsIgnoreCase(schema)) {
                listed.put(nameOf(schema, row.getString("TABLE_NAME")), new Listed(schema, type.endsWith("TABLE")));
            }
            return type;
        });
    }

    @Override
    public String defaultSchema() {
        return session.jdbc(open -> requireNonNullElse(open.getSchema(), NO_SCHEMA));
    }

    @Override
    public List<Entry> entries() {
        return listed.entrySet().stream()
                .map(table -> new Entry(table.getKey(), table.getValue().isTable()))
                .toList();
    }

    @Override
    public Map<TableName, Table> describe(Set<TableName> tables) {
        Map<TableName, Table> described = new HashMap<>();
        for (TableName table : tables) {
            List<Column> columns = remember(relations, table, quote(table));
            described.put(
                    table,
                    new Table(columns, primaryKey(table), List.of(), references(table), Optional.of(COMPARED), false));
        }
        return described;
    }

    @Override
    public List<Column> describeQuery(String sql) {
        return remember(queries, sql, "(\n" + sql + "\n) q");
    }

    private <K> List<Column> remember(Map<K, Map<String, Attribute>> described, K key, String from) {
        List<Attribute> attributes = session.read(
                "select * from " + from + " where 1 = 0", result -> JdbcTypes.attributesOf(result.getMetaData()));
        described.put(
                key,
                attributes.stream()
                        .collect(toMap(
                                attribute -> attribute.column().name(),
                                attribute -> attribute,
                                (first, repeated) -> first)));
        return attributes.stream().map(Attribute::column).toList();
    }

    private List<String> primaryKey(TableName table) {
        return rows(
                        open -> open.getMetaData().getPrimaryKeys(open.getCatalog(), schemaOf(table), table.name()),
                        row -> Map.entry(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")))
                .stream()
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** No driver says whether a key is enforced, and SQLite's are not unless each writer asks. Several keys may have no name. */
    private List<Reference> references(TableName table) {
        Map<List<Object>, List<Link>> keys = rows(
                        open -> open.getMetaData().getImportedKeys(open.getCatalog(), schemaOf(table), table.name()),
                        row -> new Link(
                                row.getInt("KEY_SEQ"),
                                row.getString("FKCOLUMN_NAME"),
                                nameOf(row.getString("PKTABLE_SCHEM"), row.getString("PKTABLE_NAME")),
                                requireNonNullElse(row.getString("PKCOLUMN_NAME"), ""),
                                requireNonNullElse(row.getString("FK_NAME"), "")))
                .stream()
                .collect(groupingBy(
                        link -> List.<Object>of(link.table(), link.name()), LinkedHashMap::new, Collectors.toList()));
        return keys.values().stream()
                .flatMap(links -> links.stream().allMatch(link -> link.position() == 1)
                        ? links.stream().map(List::of)
                        : Stream.of(links))
                .filter(links -> links.stream().map(Link::position).distinct().count() == links.size())
                .map(links -> new Reference(
                        links.stream().map(Link::column).toList(),
                        links.get(0).table(),
                        links.stream().map(Link::to).toList(),
                        true))
                .toList();
    }

    private <T> List<T> rows(Session.Work<Connection, ResultSet> question, Session.Work<ResultSet, T> mapper) {
        return session.jdbc(open -> {
            List<T> found = new ArrayList<>();
            try (ResultSet result = question.apply(open)) {
                while (result.next()) {
                    found.add(mapper.apply(result));
                }
            }
            return found;
        });
    }

    private static TableName nameOf(@Nullable String schema, String table) {
        return new TableName(schema == null || schema.isEmpty() ? NO_SCHEMA : schema, table);
    }

    private @Nullable String schemaOf(TableName table) {
        return requireNonNull(listed.get(table)).schema();
    }

    @Override
    public String quote(String name) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    @Override
    public String quote(TableName table) {
        return (requireNonNullElse(schemaOf(table), "").isEmpty() ? "" : quote(table.schema()) + ".")
                + quote(table.name());
    }

    @Override
    public Map<String, Attribute> attributes(SourceTable table) {
        return requireNonNull(
                table.spec().origin() instanceof TableSpec.Query query
                        ? queries.get(query.sql())
                        : relations.get(table.relation().orElseThrow()));
    }

    @Override
    public Optional<String> outsideSnapshot(SourceTable table) {
        return givesSnapshots ? Optional.empty() : Optional.of("its driver has no serializable transactions");
    }

    /** SQLite adds decimals up as floats. */
    @Override
    public boolean sumsExactly() {
        return false;
    }
}
