package dev.penstock.loader.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.SourceTable;
import dev.penstock.error.Place;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.warehouse.dialect.Dialect;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The pipeline file held against the sources' catalogs. Making one finds the file's faults before anything is written.
 * Tables that other tools write may not exist by then, so a plan that lacks them has no models, and few checks.
 */
public final class LoadPlan {
    private final Pipeline pipeline;
    private final Map<String, Outline> outlines = new LinkedHashMap<>();
    private final List<ModelSpec> models;
    private final List<Check> plannedChecks;

    private final List<SourceTable> sourceTables;
    private final Dialect dialect;
    private final boolean whole;
    private final boolean hasWritten;
    private final HistoryPlan history;
    private final QuarantinePlan ofSources;
    private final QuarantinePlan ofWritten;

    public LoadPlan(Pipeline pipeline, List<SourceTable> sourceTables, Dialect dialect) {
        this(pipeline, sourceTables, List.of(), dialect);
    }

    /** @param written the tables of the {@code warehouse} sources */
    private LoadPlan(Pipeline pipeline, List<SourceTable> sourceTables, List<SourceTable> written, Dialect dialect) {
        this.pipeline = pipeline;
        this.sourceTables = sourceTables;
        this.dialect = dialect;
        this.whole = pipeline.warehouseSources().isEmpty() || !written.isEmpty();
        List<ModelSpec> declared = whole ? pipeline.models() : List.of();
        NameRules names = new NameRules(dialect);
        names.requireUsable(
                "schema", pipeline.publish().schema(), new Place(pipeline.file().toString(), 1));
        List<SourceTable> landing =
                Stream.concat(sourceTables.stream(), written.stream()).toList();
        this.history = HistoryPlan.of(pipeline, landing, whole);
        Stream.of(
                        landing.stream().map(Outline::of),
                        history.outlines().stream(),
                        declared.stream().map(Outline::of))
                .flatMap(Function.identity())
                .forEach(table -> {
                    names.requireTable(table.name(), table.place());
                    table.columns().ifPresent(columns -> names.requireColumns(table.name(), columns, table.place()));
                    add(table);
                });
        this.models = ModelOrder.of(declared, outlines.keySet());
        this.plannedChecks = CheckList.of(pipeline, List.copyOf(outlines.values()), whole);
        Reconciliation.requirePossible(plannedChecks, sourceTables, pipeline);
        this.ofSources = QuarantinePlan.of(sourceTables, plannedChecks);
        this.ofWritten = QuarantinePlan.of(written, plannedChecks);
        ofSources.requireParentsAmong(
                sourceTables.stream().map(SourceTable::name).collect(toSet()), pipeline);
        ofWritten.requireParentsAmong(landing.stream().map(SourceTable::name).collect(toSet()), pipeline);
        this.hasWritten = !written.isEmpty();
    }

    /** The whole plan, once the tables of the {@code warehouse} sources are known. */
    public LoadPlan with(Pipeline withModels, List<SourceTable> written) {
        return new LoadPlan(withModels, sourceTables, written, dialect);
    }

    /** Those of the sources outside the warehouse. */
    public List<SourceTable> sourceTables() {
        return sourceTables;
    }

    public boolean isWhole() {
        return whole;
    }

    private void add(Outline table) {
        Outline other = outlines.putIfAbsent(table.name(), table);
        if (other != null) {
            throw table.place()
                    .error(
                            "two tables are named " + table.name() + "; the other comes from line "
                                    + other.place().line(),
                            "Give one of them another `name`, or `skip` it.");
        }
    }

    public Set<String> tableNames() {
        return outlines.keySet();
    }

    /** The tables, then the copies that some of them land in. */
    public Set<String> storedNames() {
        Set<String> names = new LinkedHashSet<>(tableNames());
        history.tables().forEach(table -> names.add(table.table().landsAs()));
        names.addAll(ofSources.storedNames());
        names.addAll(ofWritten.storedNames());
        return names;
    }

    /** Of the tables that this plan knows and the one before it did not. */
    public QuarantinePlan quarantine() {
        return hasWritten ? ofWritten : ofSources;
    }

    public HistoryPlan history() {
        return history;
    }

    /** Each after those that it refers to, with refs spelled exactly. */
    public List<ModelSpec> models() {
        return models;
    }

    /** The checks as far as they can be known beforehand: a model's columns are spelled as they were typed. */
    public List<Check> plannedChecks() {
        return plannedChecks;
    }

    /** The free and the declared checks, for the tables as they were really loaded; of a plan that is not whole, those that need no others. */
    public List<Check> checks(List<LoadedTable> tables) {
        return CheckList.of(
                pipeline,
                tables.stream()
                        .filter(table -> outlines.containsKey(table.name()))
                        .map(table -> requireNonNull(outlines.get(table.name())).as(table))
                        .toList(),
                whole);
    }

    /** @throws PenstockException if they refer to each other in a circle. It takes any other name for a source's table */
    public static void requireOrderable(List<ModelSpec> models) {
        ModelOrder.of(
                models,
                Stream.concat(
                                models.stream().map(ModelSpec::name),
                                models.stream()
                                        .flatMap(model -> model.sql().calls().stream())
                                        .map(SqlTemplate.Call::table))
                        .collect(toSet()));
    }
}
