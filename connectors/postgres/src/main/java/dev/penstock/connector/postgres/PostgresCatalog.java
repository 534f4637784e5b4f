package dev.penstock.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Catalog;
import dev.penstock.connector.SourceTable;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.UserTables;
import dev.penstock.warehouse.jdbc.Row;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.postgres.ForeignKeys;
import dev.penstock.warehouse.postgres.PostgresTypes;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's catalog. It remembers what it has described, for the queries that then read those tables. */
final class PostgresCatalog implements Catalog {
    /**
     * @param declaredType as the source spells it, for casting keys
     * @param streamed false for what the stream leaves out (generated columns) or prints by the server's locale (money)
     */
    record Attribute(String name, long number, String declaredType, PostgresTypes.Mapping mapping, boolean streamed) {}

    /** @param storage changes when rows are truncated or rewritten, and when a partition comes or goes */
    record Relation(long oid, Map<String, Attribute> attributes, String storage, boolean holdsRows) {}

    private record RawColumn(
            long relation,
            String name,
            String declaredType,
            PostgresTypes.Reference type,
            long number,
            boolean streamed) {}

    /** Keys are column numbers. */
    private record Traits(
            long oid,
            List<String> primaryKey,
            List<String> identity,
            @Nullable String untrackable,
            boolean wholeRows,
            String storage,
            boolean holdsRows) {}

    private static final String TRAITS = """
            with recursive tree(root, oid) as (
                select oid, oid from unnest(cast(? as oid[])) as oid
              union all
                select root, inhrelid from tree join pg_catalog.pg_inherits on inhparent = tree.oid),
            family as (
                select root, count(*) as members,
                       bool_and(m.relkind in ('r', 'p') and m.relpersistence = 'p') as logged,
                       bool_and(m.relreplident in ('d', 'f')) as by_primary_key,
                       bool_or(m.relreplident = 'f') as whole_rows,
                       string_agg(m.oid || ':' || m.relfilenode || ':' || m.relreplident::text, ',' order by m.oid) as storage
                from tree join pg_catalog.pg_class m on m.oid = tree.oid group by root)
            select c.oid,
                   coalesce((select conkey::text[] from pg_catalog.pg_constraint where conrelid = c.oid and contype = 'p'), '{}'),
                   coalesce((select (indkey::int2[])[0:indnkeyatts - 1]::text[] from pg_catalog.pg_index
                             where indrelid = c.oid and indimmediate
                               and case c.relreplident when 'i' then indisreplident else indisprimary end), '{}'),
                   case when c.relkind not in ('r', 'p') then 'it is a view or a foreign table'
                        when c.relispartition then 'it is a partition; list its parent to have it tracked'
                        when c.relkind = 'r' and members > 1 then 'other tables inherit from it'
                        when not logged then 'it is not logged'
                        when not by_primary_key and not (c.relkind = 'r' and c.relreplident = 'i')
                            then 'its replica identity is not its key'
                   end,
                   whole_rows, storage, c.relkind in ('r', 'p', 'm')
            from family join pg_catalog.pg_class c on c.oid = root""";

    private final Session session;
    private final Map<TableName, Long> oids = new HashMap<>();
    private final Map<TableName, Relation> relations = new HashMap<>();
    private final Map<String, Map<String, Attribute>> queries = new HashMap<>();

    PostgresCatalog(Session session) {
        this.session = session;
    }

    Relation relation(SourceTable table) {
        return requireNonNull(relations.get(table.relation().orElseThrow()));
    }

    Attribute attribute(SourceTable table, String sourceName) {
        Map<String, Attribute> attributes = table.spec().origin() instanceof TableSpec.Query query
                ? requireNonNull(queries.get(query.sql()))
                : relation(table).attributes();
        return requireNonNull(attributes.get(sourceName));
    }

    @Override
    public String defaultSchema() {
        return session.one("select coalesce(current_schema(), 'public')", row -> row.text(1));
    }

    @Override
    public List<Entry> entries() {
        return session.list("""
                select nspname, relname, relkind in ('r', 'p') and not relispartition, c.oid
                from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = relnamespace
                where relkind in ('r', 'p', 'v', 'm', 'f') and nspname !~ '^pg_' and nspname <> 'information_schema'
                order by 1, 2""", row -> {
            TableName name = new TableName(row.text(1), row.text(2));
            oids.put(name, row.number(4));
            return new Entry(name, row.flag(3));
        });
    }

    @Override
    public Map<TableName, Table> describe(Set<TableName> tables) {
        Map<Long, TableName> byOid =
                tables.stream().collect(Collectors.toMap(table -> requireNonNull(oids.get(table)), table -> table));
        String list = byOid.keySet().stream().map(String::valueOf).collect(joining(",", "{", "}"));
        Map<Long, Map<String, Attribute>> attributes = attributes(list);
        Map<TableName, List<UserTables.Reference>> references = ForeignKeys.of(session, tables);

        boolean columnLists = Publication.supportsColumnLists(session);
        Map<TableName, Table> described = new HashMap<>();
        for (Traits traits : session.list(TRAITS, PostgresCatalog::traits, list)) {
            TableName name = requireNonNull(byOid.get(traits.oid()));
            Map<String, Attribute> columns = attributes.getOrDefault(traits.oid(), Map.of());
            relations.put(name, new Relation(traits.oid(), columns, traits.storage(), traits.holdsRows()));
            List<Attribute> identity = numbered(traits.identity(), columns);
            Optional<String> untrackable = Optional.ofNullable(traits.untrackable())
                    .or(() -> Optional.of("it has no primary key, or only a deferrable one")
                            .filter(why -> identity.isEmpty()))
                    .or(() -> Optional.of("its key is generated, or of type money")
                            .filter(why -> !identity.stream().allMatch(Attribute::streamed)));
            described.put(
                    name,
                    new Table(
                            columnsOf(columns.values()),
                            numbered(traits.primaryKey(), columns).stream()
                                    .map(Attribute::name)
                                    .toList(),
                            identity.stream().map(Attribute::name).toList(),
                            references.getOrDefault(name, List.of()).stream()
                                    .map(key -> new Reference(
                                            key.columns(), key.table(), key.to(), key.validated(), key.match()))
                                    .toList(),
                            untrackable,
                            traits.wholeRows() || !columnLists));
        }
        return described;
    }

    @Override
    public List<Column> describeQuery(String sql) {
        List<Attribute> attributes = PostgresTypes.describe(session, sql).stream()
                .map(column -> new Attribute(column.getKey(), 0, "", column.getValue(), false))
                .toList();
        attributes.forEach(attribute ->
                queries.computeIfAbsent(sql, query -> new HashMap<>()).put(attribute.name(), attribute));
        return columnsOf(attributes);
    }

    private static List<Attribute> numbered(List<String> numbers, Map<String, Attribute> columns) {
        return numbers.stream()
                .map(Long::valueOf)
                .flatMap(number -> columns.values().stream().filter(column -> column.number() == number))
                .toList();
    }

    private static List<Column> columnsOf(Collection<Attribute> attributes) {
        return attributes.stream()
                .map(attribute ->
                        new Column(attribute.name(), attribute.mapping().type()))
                .toList();
    }

    private static Traits traits(Row row) throws SQLException {
        return new Traits(
                row.number(1), row.texts(2), row.texts(3), row.textOrNull(4), row.flag(5), row.text(6), row.flag(7));
    }

    private Map<Long, Map<String, Attribute>> attributes(String list) {
        List<RawColumn> columns = session.list(
                """
                select attrelid, attname, pg_catalog.format_type(atttypid, atttypmod), atttypid, atttypmod, attnum,
                       attgenerated = '' and atttypid <> 'money'::regtype
                from pg_catalog.pg_attribute
                where attrelid = any (cast(? as oid[])) and attnum > 0 and not attisdropped order by attrelid, attnum""",
                row -> new RawColumn(
                        row.number(1),
                        row.text(2),
                        row.text(3),
                        new PostgresTypes.Reference(row.number(4), (int) row.number(5)),
                        row.number(6),
                        row.flag(7)),
                list);
        Map<PostgresTypes.Reference, PostgresTypes.Mapping> types = PostgresTypes.resolve(
                session, columns.stream().map(RawColumn::type).toList());
        Map<Long, Map<String, Attribute>> attributes = new HashMap<>();
        for (RawColumn column : columns) {
            attributes
                    .computeIfAbsent(column.relation(), oid -> new LinkedHashMap<>())
                    .put(
                            column.name(),
                            new Attribute(
                                    column.name(),
                                    column.number(),
                                    column.declaredType(),
                                    requireNonNull(types.get(column.type())),
                                    column.streamed()));
        }
        return attributes;
    }
}
