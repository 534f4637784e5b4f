package dev.penstock.loader;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Loss;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.loader.run.OpenRowViews;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.WarehouseLoad;
import dev.penstock.loader.transform.Transform;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TransformSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The part of a run that other tools write: the transform, then the tables of the {@code warehouse} sources. */
public record OtherTools(Pipeline pipeline, Ledger ledger, Lease lease, RunDraft draft, Progress progress) {
    /** @param plan with their tables in it, unless there is a failure */
    public record Outcome(LoadPlan plan, Optional<Manifest.Failure> failure) {}

    /** Empty if no run can be made until a source is ready. */
    public Optional<Outcome> run(LoadPlan plan, Set<String> reload, List<Loss> allowed) {
        Optional<Outcome> outcome = build(plan, reload, allowed);
        outcome.map(Outcome::plan).filter(LoadPlan::isWhole).ifPresent(this::hideRetiredTables);
        return outcome;
    }

    private Optional<Outcome> build(LoadPlan plan, Set<String> reload, List<Loss> allowed) {
        if (plan.isWhole()) {
            return Optional.of(new Outcome(plan, Optional.empty()));
        }
        WarehouseLoad tables = new WarehouseLoad(pipeline, draft, progress);
        try {
            Optional<Manifest.Failure> failure =
                    pipeline.transform().flatMap(spec -> transform(spec, plan, tables.loadsAny(reload)));
            return failure.isPresent()
                    ? Optional.of(new Outcome(plan, failure))
                    : tables.run(plan, reload, allowed).map(whole -> new Outcome(whole, Optional.empty()));
        } catch (PenstockException e) {
            if (!draft.isMadeIncompleteBy(e)) {
                throw e;
            }
            String sources =
                    pipeline.warehouseSources().stream().map(SourceSpec::name).collect(joining(", "));
            return Optional.of(new Outcome(plan, Optional.of(new Manifest.Failure(sources, e.getMessage()))));
        }
    }

    private Optional<Manifest.Failure> transform(TransformSpec spec, LoadPlan plan, boolean forced) {
        List<LoadedTable> inputs = plan.tableNames().stream()
                .flatMap(name -> draft.find(name).stream())
                .toList();
        Manifest.Failure before = draft.previous().failure();
        return new Transform(pipeline, spec, ledger.warehouse().database().spec(), next(), progress)
                .runIfOwed(draft.id(), inputs, forced)
                .map(failure -> !draft.hasChanges() && Transform.repeats(failure, before) ? before : failure);
    }

    /** Also where the transform itself has left the pipeline file. */
    private void hideRetiredTables(LoadPlan plan) {
        Set<String> stored = plan.storedNames();
        next().dropViewsOf(draft.tables().stream()
                .map(LoadedTable::name)
                .filter(name -> !stored.contains(name))
                .collect(toSet()));
    }

    private OpenRowViews next() {
        return new OpenRowViews(pipeline.nextSchema(), draft.raw(), lease, progress);
    }
}
