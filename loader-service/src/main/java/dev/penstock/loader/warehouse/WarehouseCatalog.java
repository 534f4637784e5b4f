package dev.penstock.loader.warehouse;

import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Catalog;
import dev.penstock.connector.SourceTable;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.UserTables;
import dev.penstock.warehouse.jdbc.Session;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The warehouse's own catalog, for a source whose tables other tools write there. */
public final class WarehouseCatalog implements Catalog {
    /** What dbt makes on its way to a table, and leaves behind when it is interrupted. */
    private static final Pattern SCAFFOLDING = Pattern.compile("(?is).*__dbt_(tmp|backup).*");

    private static final int MOST_NAMED = 10;

    private final Session session;
    private final Dialect dialect;
    private final List<UserTables.Entry> entries;

    public WarehouseCatalog(Session session, Dialect dialect) {
        this.session = session;
        this.dialect = dialect;
        this.entries = dialect.userTables().entries(session);
    }

    /** The entries that these tables were selected from. */
    public List<UserTables.Entry> entriesOf(List<SourceTable> tables) {
        Set<TableName> names =
                tables.stream().flatMap(table -> table.relation().stream()).collect(toSet());
        return entries.stream().filter(entry -> names.contains(entry.name())).toList();
    }

    /** The views in the schemas that these sources take whole. */
    public List<TableName> viewsLeftOut(List<SourceSpec> sources, List<SourceTable> taken) {
        Set<UserTables.Entry> listed = Set.copyOf(entriesOf(taken));
        return entries.stream()
                .filter(entry -> entry.kind() == UserTables.Kind.VIEW && !listed.contains(entry))
                .map(UserTables.Entry::name)
                .filter(view -> sources.stream().anyMatch(source -> source.wouldTake(view.schema(), view.name())))
                .toList();
    }

    /** A snapshot shows every table of the warehouse, so each must be audited, Penstock's own, or named in the file. */
    public void requireNoneUnaudited(Pipeline pipeline, SourceSpec source, List<SourceTable> audited) {
        List<String> allowed = ((SourceSpec.InWarehouse) source.store()).allowUnaudited();
        Set<UserTables.Entry> listed = Set.copyOf(entriesOf(audited));
        // A readers' schema or a pin's, of any pipeline, holds only verified runs.
        Set<String> own = entries.stream()
                .map(UserTables.Entry::name)
                .filter(name -> name.name().equals("_freshness"))
                .map(TableName::schema)
                .collect(Collectors.toCollection(HashSet::new));
        own.addAll(List.of("dq", pipeline.rawSchema()));
        List<String> others = entries.stream()
                .filter(entry -> entry.kind() == UserTables.Kind.TABLE && !listed.contains(entry))
                .map(UserTables.Entry::name)
                .filter(name -> !own.contains(name.schema()) && !name.schema().startsWith("penstock_selftest_"))
                .filter(name -> Collections.disjoint(allowed, List.of("*", name.schema() + ".*", name.toString())))
                .map(TableName::toString)
                .sorted()
                .toList();
        if (!others.isEmpty()) {
            throw source.place()
                    .error(
                            "the snapshot would also show " + Words.count(others.size(), "table")
                                    + " that this pipeline does not audit: "
                                    + String.join(", ", others.subList(0, Math.min(others.size(), MOST_NAMED)))
                                    + (others.size() > MOST_NAMED ? ", ..." : ""),
                            "List them under `tables`, or use `gate: tables`. Name those that no reader uses under `allow_unaudited`, as schema.table or schema.*.");
        }
    }

    @Override
    public String defaultSchema() {
        return dialect.userTables().defaultSchema(session);
    }

    @Override
    public List<Entry> entries() {
        return entries.stream()
                .map(entry -> new Entry(
                        entry.name(),
                        entry.kind() == UserTables.Kind.TABLE
                                && !SCAFFOLDING.matcher(entry.name().name()).matches()))
                .toList();
    }

    @Override
    public Map<TableName, Table> describe(Set<TableName> tables) {
        Map<TableName, Table> described = new HashMap<>();
        dialect.userTables().describe(session, tables).forEach((name, table) -> described.put(name, table(table)));
        return described;
    }

    private static Table table(UserTables.Description table) {
        return new Table(
                table.columns(),
                table.key(),
                List.of(),
                table.references().stream()
                        .map(key -> new Reference(key.columns(), key.table(), key.to(), key.validated(), key.match()))
                        .toList(),
                Optional.of("another tool writes it"),
                false);
    }

    @Override
    public List<Column> describeQuery(String sql) {
        return dialect.tables().describe(session, sql);
    }
}
