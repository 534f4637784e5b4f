package dev.penstock.connector.sqlserver;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Catalog;
import dev.penstock.connector.SourceTable;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.Column;
import dev.penstock.table.KeyMatch;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.sqlserver.Collations;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The source's catalog. It remembers what it described, so that the same tables can then be read. */
final class SqlServerCatalog implements Catalog {
    private final ServerConnection connection;
    private final String defaultSchema;
    private final Map<TableName, ServerConnection.Listed> listed = new LinkedHashMap<>();
    private final Map<Long, ServerConnection.Relation> described = new HashMap<>();
    private final Map<String, List<Attribute>> queries = new HashMap<>();

    SqlServerCatalog(ServerConnection connection) {
        this.connection = connection;
        this.defaultSchema = connection.settings().defaultSchema();
        connection.list().forEach(table -> listed.put(table.name(), table));
    }

    @Override
    public String defaultSchema() {
        return defaultSchema;
    }

    @Override
    public List<Entry> entries() {
        return listed.values().stream()
                .map(table -> new Entry(table.name(), table.sort() != ServerConnection.Sort.VIEW && table.readable()))
                .toList();
    }

    @Override
    public Map<TableName, Table> describe(Set<TableName> tables) {
        List<ServerConnection.Listed> wanted = tables.stream().map(this::entry).toList();
        described.putAll(connection.describe(wanted));
        Map<TableName, Table> byName = new HashMap<>();
        for (ServerConnection.Listed table : wanted) {
            ServerConnection.Relation relation = described.get(table.id());
            if (relation != null) {
                byName.put(table.name(), toTable(table, relation));
            }
        }
        return byName;
    }

    @Override
    public List<Column> describeQuery(String sql) {
        return columns(queries.computeIfAbsent(sql, connection::describeQuery));
    }

    Map<Long, TableName> namesById() {
        Map<Long, TableName> names = new LinkedHashMap<>();
        listed.values().forEach(table -> names.put(table.id(), table.name()));
        return names;
    }

    long idOf(TableName table) {
        return entry(table).id();
    }

    /** For a table that was selected from this catalog. */
    Selection selection(SourceTable table) {
        if (table.spec().origin() instanceof TableSpec.Query query) {
            return selection(
                    table, new Selection.Query(query.sql()), requireNonNull(queries.get(query.sql())), List.of());
        }
        ServerConnection.Listed entry = entry(table.relation().orElseThrow());
        ServerConnection.Relation relation = requireNonNull(described.get(entry.id()));
        return selection(
                table,
                new Selection.Stored(entry.name(), entry.id(), entry.sort()),
                relation.attributes(),
                table.isTracked() ? relation.key() : List.of());
    }

    private static Selection selection(
            SourceTable table, Selection.Origin origin, List<Attribute> all, List<Selection.KeyColumn> key) {
        Set<String> loaded =
                table.fields().stream().map(SourceTable.Field::sourceName).collect(toSet());
        return new Selection(
                origin,
                all.stream().filter(column -> loaded.contains(column.name())).toList(),
                key,
                table.spec().where());
    }

    private ServerConnection.Listed entry(TableName table) {
        return requireNonNull(listed.get(table));
    }

    private static Table toTable(ServerConnection.Listed table, ServerConnection.Relation relation) {
        List<String> key =
                relation.key().stream().map(column -> column.attribute().name()).toList();
        Map<String, List<KeyMatch.Difference>> ignored = relation.attributes().stream()
                .collect(toMap(
                        Attribute::name,
                        column -> column.collation().map(Collations::ignoredBy).orElse(List.of())));
        // A key's columns must have the collations of its parent's.
        List<Reference> references = relation.references().stream()
                .map(reference -> new Reference(
                        reference.columns(),
                        reference.table(),
                        reference.to(),
                        reference.validated(),
                        KeyMatch.of(
                                reference.columns().stream()
                                        .map(column -> ignored.getOrDefault(column, List.of()))
                                        .toList(),
                                false)))
                .toList();
        return new Table(
                columns(relation.attributes()),
                key,
                key,
                references,
                whyUntrackable(table, relation),
                false,
                untrackedChanges(relation));
    }

    private static Map<String, String> untrackedChanges(ServerConnection.Relation relation) {
        Map<String, String> byColumn = new LinkedHashMap<>();
        relation.attributes()
                .forEach(column -> column.untrackedChange().ifPresent(how -> byColumn.put(column.name(), how)));
        return byColumn;
    }

    private static Optional<String> whyUntrackable(ServerConnection.Listed table, ServerConnection.Relation relation) {
        if (relation.attributes().stream().anyMatch(column -> column.nature() == Attribute.Nature.INTERNAL)) {
            return Optional.of("it is a graph table");
        }
        return switch (table.sort()) {
            case VIEW -> Optional.of("it is a view");
            case MEMORY_OPTIMIZED -> Optional.of("it is memory-optimized");
            case TABLE ->
                relation.key().isEmpty()
                        ? Optional.of("it has no primary key")
                        : relation.key().stream()
                                .map(Selection.KeyColumn::attribute)
                                .filter(column -> !column.canBeParameter())
                                .findFirst()
                                .map(column -> "its key holds a " + column.typeName());
        };
    }

    private static List<Column> columns(List<Attribute> attributes) {
        return attributes.stream()
                .filter(attribute -> attribute.nature() != Attribute.Nature.INTERNAL)
                .map(attribute -> new Column(attribute.name(), attribute.type()))
                .toList();
    }

    @Override
    public boolean respellsKeys() {
        return true;
    }
}
