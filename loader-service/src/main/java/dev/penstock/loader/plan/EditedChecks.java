package dev.penstock.loader.plan;

import dev.penstock.check.FreeChecks;
import dev.penstock.error.Place;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TableSpec;
import java.util.List;
import java.util.Optional;

/** Holds the pipeline file's checks against a run that exists, without asking the sources anything. */
public final class EditedChecks {
    private EditedChecks() {}

    /** The run's manifest with the file's checks in place of its own. */
    public static Manifest on(Manifest run, Pipeline pipeline) {
        List<Outline> tables =
                run.tables().stream().map(table -> outline(table, pipeline)).toList();
        return run.failure() == null
                ? run.withChecks(new Reconciliation(run).attach(CheckList.of(pipeline, tables, true)))
                : run;
    }

    private static Outline outline(LoadedTable table, Pipeline pipeline) {
        Optional<TableSpec> entry = entryOf(table, pipeline);
        return new Outline(
                table.name(),
                Optional.of(table.shape().columnNames()),
                table.shape().key(),
                table.foreignKeys(),
                pipeline.models().stream()
                        .filter(model -> model.name().equals(table.name()))
                        .map(ModelSpec::freeChecks)
                        .findFirst()
                        .or(() -> entry.map(TableSpec::freeChecks))
                        .orElse(FreeChecks.UNCHANGED),
                entry.filter(spec -> !spec.readsClock()).isPresent(),
                entry.isPresent() || !table.mayBeDerived(),
                new Place(pipeline.file().toString(), 1));
    }

    /** A source's table that no entry names came in through a {@code schema.*}. */
    private static Optional<TableSpec> entryOf(LoadedTable table, Pipeline pipeline) {
        List<TableSpec> specs = pipeline.sources().stream()
                .flatMap(source -> source.tables().stream())
                .toList();
        return specs.stream()
                .filter(spec -> names(spec, table.name()))
                .findFirst()
                .or(() -> specs.stream()
                        .filter(spec ->
                                spec.origin() instanceof TableSpec.WholeSchema && !LossGuard.isDerived(table, pipeline))
                        .findFirst());
    }

    public static boolean names(TableSpec spec, String table) {
        return spec.name()
                .map(table::equals)
                .orElseGet(() -> spec.origin() instanceof TableSpec.Relation relation
                        && relation.name().equalsIgnoreCase(table));
    }
}
