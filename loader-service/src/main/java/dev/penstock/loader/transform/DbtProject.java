package dev.penstock.loader.transform;

import dev.penstock.check.CheckSpec;
import dev.penstock.check.FreeChecks;
import dev.penstock.check.Severity;
import dev.penstock.check.Tolerance;
import dev.penstock.check.kind.DbtTest;
import dev.penstock.error.Place;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.pipeline.DbtSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.pipeline.history.HistorySpec;
import dev.penstock.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What dbt built, and how it is to be checked. The ledger keeps it, since any loader may make the next run. */
public record DbtProject(List<Model> models, List<Test> tests) {
    public static final DbtProject NONE = new DbtProject(List.of(), List.of());

    /**
     * @param name in the pipeline
     * @param keyIsTested whether its tests already check the key
     */
    public record Model(
            String id,
            TableName relation,
            boolean view,
            String name,
            List<String> key,
            boolean keyIsTested,
            Map<String, String> comments,
            List<String> inputs) {}

    public record Test(String table, String name, Severity severity, DbtTest rule) {}

    /** A model that a {@code warehouse} source takes is left to that source. */
    public Pipeline addTo(Pipeline pipeline) {
        Place place = pipeline.transform().orElseThrow().place();
        List<TableSpec> tables = models.stream()
                .filter(model -> entryOf(model.relation(), pipeline).isEmpty()
                        && (model.view()
                                || pipeline.warehouseSources().stream()
                                        .noneMatch(source -> source.wouldTake(
                                                model.relation().schema(),
                                                model.relation().name()))))
                .map(model -> new TableSpec(
                        new TableSpec.Relation(
                                Optional.of(model.relation().schema()),
                                model.relation().name()),
                        Optional.of(model.name()),
                        List.of(),
                        Map.of(),
                        Optional.empty(),
                        Map.of(),
                        Map.of(),
                        TableSpec.Load.AUTO,
                        Optional.empty(),
                        model.key(),
                        HistorySpec.NONE,
                        model.keyIsTested()
                                ? new FreeChecks(Map.of(FreeChecks.Kind.KEYS, FreeChecks.Level.OFF))
                                : FreeChecks.UNCHANGED,
                        new TableSpec.Rounding(false, List.of()),
                        place))
                .toList();
        return pipeline.with(
                pipeline.sources().stream()
                        .map(source -> source.name().equals(DbtSpec.SOURCE) ? source.withTables(tables) : source)
                        .filter(source -> !source.tables().isEmpty())
                        .toList(),
                Stream.concat(
                                pipeline.checks().stream(),
                                tests.stream()
                                        .map(test -> new CheckSpec(
                                                test.table(),
                                                Optional.of("dbt " + test.name()),
                                                test.rule(),
                                                Optional.empty(),
                                                Tolerance.NONE,
                                                test.severity(),
                                                Optional.empty(),
                                                place)))
                        .toList());
    }

    static Optional<TableSpec> entryOf(TableName relation, Pipeline pipeline) {
        return pipeline.warehouseSources().stream()
                .flatMap(source -> source.tables().stream())
                .filter(table -> table.origin() instanceof TableSpec.Relation named
                        && named.name().equalsIgnoreCase(relation.name())
                        && named.schema()
                                .map(relation.schema()::equalsIgnoreCase)
                                .orElse(true))
                .findFirst();
    }

    /** Adds what dbt knows of a table. */
    public Provenance describe(String table, Provenance known) {
        return models.stream()
                .filter(model -> model.name().equals(table))
                .findFirst()
                .map(model -> known.withComments(model.comments().isEmpty() ? null : model.comments())
                        .madeFrom(model.inputs()))
                .orElse(known);
    }
}
