package dev.penstock.connector;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.error.PenstockException;
import dev.penstock.error.Place;
import dev.penstock.error.TransientException;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Matches a source's {@code tables} and {@code skip} against its catalog. */
public final class TableSelection {
    private final SourceSpec source;
    private final Catalog catalog;
    private final Map<String, List<Catalog.Entry>> bySchema;

    private record Choice(TableSpec spec, Optional<TableName> relation) {}

    private TableSelection(SourceSpec source, Catalog catalog) {
        this.source = source;
        this.catalog = catalog;
        this.bySchema = catalog.entries().stream()
                .collect(Collectors.groupingBy(entry -> entry.name().schema(), TreeMap::new, Collectors.toList()));
    }

    public static List<SourceTable> select(SourceSpec source, Catalog catalog) {
        List<Choice> choices = new TableSelection(source, catalog).choose();
        Map<TableName, Catalog.Table> described = catalog.describe(
                choices.stream().flatMap(choice -> choice.relation().stream()).collect(toSet()));
        List<TableMapping> mappings = choices.stream()
                .map(choice -> new TableMapping(
                        choice.spec(),
                        choice.relation(),
                        choice.relation().map(described::get).orElseGet(() -> describeQuery(choice.spec(), catalog)),
                        catalog.respellsKeys()))
                .toList();
        List<SourceTable> tables = mappings.stream()
                .map(mapping -> mapping.toSourceTable(mappings))
                .toList();
        requireCursorInUse(source, tables);
        return tables;
    }

    /** One that no table has is misspelt. */
    private static void requireCursorInUse(SourceSpec source, List<SourceTable> tables) {
        Set<TableSpec.Cursor> unused =
                tables.stream().flatMap(table -> table.spec().cursor().stream()).collect(toSet());
        tables.stream()
                .filter(table -> table.cursor().isPresent())
                .forEach(table -> table.spec().cursor().ifPresent(unused::remove));
        unused.stream().findFirst().ifPresent(cursor -> {
            throw source.place()
                    .error(
                            "no table of " + source.name() + " has both a key and a column " + cursor.column()
                                    + " that can be a cursor",
                            "Name a timestamp, a number or a rowversion that is loaded and not masked.");
        });
    }

    /** A table of files that have these columns. Only an upsert's rows are matched by their key. */
    public static SourceTable ofFiles(TableSpec spec, List<Column> columns) {
        Catalog.Table files =
                new Catalog.Table(columns, List.of(), List.of(), List.of(), Optional.of("it comes from files"), false);
        SourceTable table = new TableMapping(spec, Optional.empty(), files, false).toSourceTable(List.of());
        return spec.origin() instanceof TableSpec.FileSet set && set.mode() == TableSpec.Mode.UPSERT
                ? new SourceTable(
                        table.name(),
                        spec,
                        table.relation(),
                        table.fields(),
                        table.key(),
                        table.key(),
                        List.of(),
                        Optional.empty())
                : table;
    }

    /** @throws TransientException if the catalog has changed since the tables were selected */
    public static void requireCurrent(SourceSpec source, Catalog catalog, List<SourceTable> planned) {
        requireCurrent(source, select(source, catalog), planned);
    }

    public static void requireCurrent(SourceSpec source, List<SourceTable> tables, List<SourceTable> planned) {
        Map<String, SourceTable> current = new HashMap<>();
        tables.forEach(table -> current.put(table.name(), table));
        for (SourceTable table : planned) {
            SourceTable now = current.get(table.name());
            if (now == null || !now.only(table.columnNames()).equals(table)) {
                throw new TransientException(
                        "source " + source.name(), "its tables were altered as the load began", "Try again.");
            }
        }
    }

    private static Catalog.Table describeQuery(TableSpec spec, Catalog catalog) {
        if (!(spec.origin() instanceof TableSpec.Query query)) {
            throw new TransientException(
                    spec.place().toString(), "the table was dropped while it was read", "Try again.");
        }
        try {
            return new Catalog.Table(
                    catalog.describeQuery(query.sql()),
                    List.of(),
                    List.of(),
                    List.of(),
                    Optional.of("it is a query"),
                    false);
        } catch (PenstockException e) {
            throw e.within(spec.place().toString());
        }
    }

    /** A table's own entry overrides a {@code schema.*}, wherever it stands. */
    private List<Choice> choose() {
        List<Choice> choices = new ArrayList<>();
        Map<TableName, TableSpec> wildcards = new LinkedHashMap<>();
        for (TableSpec spec : source.tables()) {
            if (spec.origin() instanceof TableSpec.WholeSchema whole) {
                entriesOf(whole.schema(), spec.place()).stream()
                        .filter(Catalog.Entry::ordinary)
                        .forEach(entry -> wildcards.put(entry.name(), spec));
            } else if (spec.origin() instanceof TableSpec.Relation relation) {
                choices.add(new Choice(spec, Optional.of(find(relation, spec.place()))));
            } else {
                choices.add(new Choice(spec, Optional.empty()));
            }
        }
        skip(wildcards.keySet());
        choices.forEach(choice -> choice.relation().ifPresent(wildcards::remove));
        wildcards.forEach((table, spec) -> choices.add(new Choice(spec, Optional.of(table))));
        if (choices.isEmpty()) {
            throw source.place()
                    .error(
                            "the source " + source.name() + " selects no table",
                            "Check `tables` and `skip`, and this user's rights.");
        }
        return choices;
    }

    /** A misspelt entry is refused, since it would load the very table that it was meant to keep out. */
    private void skip(Set<TableName> tables) {
        List<TableName> all = List.copyOf(tables);
        for (String typed : source.skip()) {
            Function<TableName, String> spelling = typed.contains(".") ? TableName::toString : TableName::name;
            String exact = Names.resolve(
                    typed, all.stream().map(spelling).distinct().toList(), "table to skip", source.place());
            tables.removeIf(table -> spelling.apply(table).equals(exact));
        }
    }

    private TableName find(TableSpec.Relation relation, Place place) {
        List<Catalog.Entry> entries = entriesOf(relation.schema().orElseGet(catalog::defaultSchema), place);
        String schema = entries.get(0).name().schema();
        List<String> names = entries.stream().map(entry -> entry.name().name()).toList();
        return new TableName(
                schema,
                Names.resolve(relation.name(), names, "table in " + source.name() + "'s schema " + schema, place));
    }

    private List<Catalog.Entry> entriesOf(String schema, Place place) {
        return requireNonNull(bySchema.get(
                Names.resolve(schema, bySchema.keySet(), "schema with tables in " + source.name(), place)));
    }
}
