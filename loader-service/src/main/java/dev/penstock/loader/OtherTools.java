package dev.penstock.loader;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Loss;
import dev.penstock.error.PenstockException;
import dev.penstock.evaluation.AuditPlan;
import dev.penstock.evaluation.Evaluation;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.loader.plan.Reconciliation;
import dev.penstock.loader.run.OpenRowViews;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.WarehouseLoad;
import dev.penstock.loader.transform.DbtProject;
import dev.penstock.loader.transform.Transform;
import dev.penstock.loader.transform.TransformState;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TransformSpec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The part of a run that other tools write: the transform, then the tables of the {@code warehouse} sources. */
public record OtherTools(
        Pipeline pipeline, Ledger ledger, Lease lease, RunDraft draft, Reconciliation totals, Progress progress) {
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
        try {
            Optional<Manifest.Failure> failure = pipeline.transform()
                    .flatMap(spec -> transform(
                            spec, plan, new WarehouseLoad(pipeline, draft, progress).ownAmong(reload), allowed));
            if (failure.isPresent()) {
                return Optional.of(new Outcome(plan, failure));
            }
            Optional<DbtProject> dbt = pipeline.transform()
                    .map(any -> TransformState.of(draft.records()).project());
            return new WarehouseLoad(dbt.map(project -> project.addTo(pipeline)).orElse(pipeline), draft, progress)
                    .run(plan, reload, allowed, dbt.orElse(DbtProject.NONE)::describe)
                    .map(whole -> new Outcome(whole, Optional.empty()));
        } catch (PenstockException e) {
            if (!draft.isMadeIncompleteBy(e)) {
                throw e;
            }
            String sources =
                    pipeline.warehouseSources().stream().map(SourceSpec::name).collect(joining(", "));
            return Optional.of(new Outcome(plan, Optional.of(new Manifest.Failure(sources, e.getMessage()))));
        }
    }

    private Optional<Manifest.Failure> transform(
            TransformSpec spec, LoadPlan plan, Set<String> reload, List<Loss> allowed) {
        List<LoadedTable> inputs = plan.tableNames().stream()
                .flatMap(name -> draft.find(name).stream())
                .toList();
        Manifest.Failure before = draft.previous().failure();
        return new Transform(pipeline, spec, ledger.warehouse().database().spec(), draft, next(), progress)
                .runIfOwed(inputs, reload, () -> sourcesPass(plan), allowed)
                .map(failure -> !draft.hasChanges() && Transform.repeats(failure, before) ? before : failure);
    }

    /** Asks the checks that need no later table, so that a tool which keeps state never reads rows that fail them. */
    private boolean sourcesPass(LoadPlan plan) {
        Manifest manifest = draft.soFar(totals.attach(plan.checks(draft.tables())));
        Instant now = draft.records().now();
        Run run = new Run(draft.id(), RunState.LOADED, null, now, now, null);
        AuditPlan audit =
                AuditPlan.read(draft.records(), draft.raw(), run, manifest, AuditPlan.Reading.CHANGED_ROWS, now);
        return new Evaluation(audit, ledger.warehouse())
                .results().stream().noneMatch(result -> result.status().holds());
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
