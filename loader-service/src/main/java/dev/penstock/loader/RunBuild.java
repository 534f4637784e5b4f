package dev.penstock.loader;

import dev.penstock.connector.Loss;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.history.HistoryBuild;
import dev.penstock.loader.plan.EditedChecks;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.loader.plan.LossGuard;
import dev.penstock.loader.plan.Reconciliation;
import dev.penstock.loader.quarantine.Quarantine;
import dev.penstock.loader.run.CheckIndexes;
import dev.penstock.loader.run.ErasedRows;
import dev.penstock.loader.run.InPlaceLoad;
import dev.penstock.loader.run.LayoutUpgrade;
import dev.penstock.loader.run.ModelBuild;
import dev.penstock.loader.run.OpenRowViews;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.SourceLoad;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.Layout;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.text.Names;
import dev.penstock.warehouse.jdbc.DatabaseException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one run, in order: sources, history, what other tools write, models, then the seal.
 *
 * @param allowed the losses that a person has agreed to
 * @param note records that agreement, with the run's number
 * @param last whether the lease has nothing more to do afterwards
 * @param recheck whether it has, after all, if no run is sealed
 */
record RunBuild(
        Pipeline pipeline,
        Ledger ledger,
        Lease lease,
        Loader.Request request,
        List<Loss> allowed,
        BiConsumer<Records, Long> note,
        boolean last,
        boolean recheck,
        Progress progress) {
    /** Returns the run that it sealed, if it made one. */
    Optional<Long> from(Map<Source, List<SourceTable>> found) {
        Map<String, Positions.Position> moved = Sources.rewrittenPositions(pipeline, lease.records());
        if (!moved.isEmpty()) {
            lease.write(records -> moved.forEach(records.positions()::save));
        }
        RawSchema raw = new RawSchema(ledger.dialect(), pipeline.rawSchema(), Layout.bestFor(ledger.dialect()));
        RunDraft draft = new RunDraft(lease, raw, request.label());
        if (draft.previous().keepsVersions()
                && (!allowed.isEmpty()
                        || !draft.previous().storage().layOut(raw).equals(raw))) {
            new LayoutUpgrade(lease, raw, progress).run();
        }
        Map<Source, String> reached = new LinkedHashMap<>();
        try {
            return from(found, draft, reached);
        } finally {
            reached.keySet().removeIf(source -> draft.isQuiet(source.spec().name()));
            // Only now, since a source may take long over it, and the audit need not wait for that.
            reached.forEach(SourceLoad::release);
        }
    }

    /** @param reached gets each source's position once its rows have been committed */
    private Optional<Long> from(Map<Source, List<SourceTable>> found, RunDraft draft, Map<Source, String> reached) {
        Instant began = lease.records().now();
        InPlaceLoad.requireSameKind(pipeline, draft.previous());
        progress.workingOn(draft.id());
        Manifest loaded = new Manifest(draft.tables(), List.of(), null);
        Map<Source, List<SourceTable>> catalogs =
                admit(found, new LossGuard(pipeline, lease.records(), loaded, allowed), draft);
        LoadPlan plan = new LoadPlan(
                pipeline, catalogs.values().stream().flatMap(List::stream).toList(), ledger.dialect());
        Set<String> known = new LinkedHashSet<>(plan.tableNames());
        if (!plan.isWhole()) {
            known.addAll(loaded.tableNames());
        }
        Set<String> reload = toReload(known);
        noteAgreement(draft.id());

        Reconciliation totals = new Reconciliation(draft.previous());

        Quarantine quarantine = new Quarantine(
                draft, new OpenRowViews(pipeline.quarantineSchema(), draft.raw(), lease, progress), progress);
        HistoryBuild history = new HistoryBuild(draft, plan, reload, progress);
        if (!plan.isWhole() && reload.isEmpty() && new HeldBeforeTransform(draft, plan).isDecided(catalogs)) {
            Optional<Long> rebuilt =
                    derive(plan, draft, new HistoryBuild(draft, plan, reload, progress), quarantine, totals, reload);
            if (rebuilt.isPresent()) {
                return rebuilt;
            }
        }
        ErasedRows erased = new ErasedRows(pipeline, ledger, lease.records(), allowed);
        List<Boolean> current = new ArrayList<>();
        List<Boolean> lacking = new ArrayList<>();
        catalogs.forEach((source, tables) -> {
            if (reached.size() == catalogs.size() - 1 && endsWithItsSources(plan, draft.previous())) {
                draft.sealWithNextSource(() -> {
                    draft.retainOnly(plan.storedNames());
                    return totals.attach(plan.checks(draft.tables()));
                });
            }
            reached.put(
                    source,
                    new SourceLoad(source, draft, history.takers(), erased, pipeline.maskKey(), progress)
                            .run(tables, reload, cut -> {
                                totals.measure(cut, tables, plan.plannedChecks(), draft.hasChanges());
                                current.add(cut.isCurrent());
                                lacking.add(cut.lacksInput());
                            }));
        });
        erased.settle(lease);
        Optional<Long> sealed = derive(plan, draft, history, quarantine, totals, reload);
        if (sealed.isEmpty()) {
            draft.endUnsealed(
                    Optional.of(began).filter(at -> !draft.hasChanges() && !current.contains(false)), last && !recheck);
        } else if (lacking.contains(true)) {
            ledger.note(records -> records.confirmations().keepAsBefore(draft.id()));
        }
        return sealed;
    }

    /** All that follows the sources. Returns the run that it sealed, if it made one. */
    private Optional<Long> derive(
            LoadPlan plan,
            RunDraft draft,
            HistoryBuild history,
            Quarantine quarantine,
            Reconciliation totals,
            Set<String> reload) {
        Optional<Manifest.Failure> early = history.run(plan, () -> quarantine.run(plan.quarantine()));
        if (!plan.isWhole()) {
            new HeldBeforeTransform(draft, plan).excuse();
        }
        return early.map(failure -> new OtherTools.Outcome(plan, early))
                .or(() -> new OtherTools(pipeline, ledger, lease, draft, totals, progress).run(plan, reload, allowed))
                .flatMap(outcome -> {
                    LoadPlan whole = outcome.plan();
                    Manifest.Failure failure = outcome.failure()
                            .or(() -> history.run(whole, () -> quarantine.run(whole.quarantine())))
                            .or(() -> buildModels(whole, draft, reload))
                            .orElse(null);
                    if (whole.isWhole()) {
                        draft.retainOnly(whole.storedNames());
                        quarantine.hideRetired();
                    }
                    boolean judged = failure == null || failure.equals(Manifest.Failure.BEFORE_TRANSFORM);
                    return seal(draft, judged ? totals.attach(whole.checks(draft.tables())) : List.of(), failure);
                });
    }

    /** Elsewhere than on a metered warehouse, indexes may have to come before the seal. */
    private boolean endsWithItsSources(LoadPlan plan, Manifest previous) {
        return ledger.isMetered()
                && last
                && plan.isWhole()
                && plan.models().isEmpty()
                && plan.quarantine().tables().isEmpty()
                && plan.history().tables().isEmpty()
                && plan.history().vault().isEmpty()
                && plan.storedNames().equals(Set.copyOf(previous.storedNames()));
    }

    /** The tables as they are to be loaded, unless loading them would lose what nobody has agreed to. */
    private Map<Source, List<SourceTable>> admit(
            Map<Source, List<SourceTable>> found, LossGuard guard, RunDraft draft) {
        // A migration also reads tables whole for their columns' sake, which is to lose no row.
        List<String> asked = allowed.isEmpty()
                ? request.reload()
                : allowed.stream()
                        .filter(Loss.Reload.class::isInstance)
                        .flatMap(loss -> loss.reread().stream())
                        .toList();
        guard.requireConsent(guard.lossesOf(
                found, source -> draft.positionOf(source.spec().name()).map(Positions.Position::text), asked));
        Map<Source, List<SourceTable>> catalogs = new LinkedHashMap<>(found);
        catalogs.replaceAll((source, tables) -> guard.narrow(source.spec(), tables));
        catalogs.forEach((source, tables) -> draft.expect(guard.provenanceOf(source.spec(), tables)));
        return catalogs;
    }

    /** Returns the run that it sealed, if it made one. */
    Optional<Long> inPlace() {
        Instant began = lease.records().now();
        InPlaceLoad load = new InPlaceLoad(pipeline, ledger.warehouse(), lease, progress);
        boolean insist =
                !toReload(new LinkedHashSet<>(load.previous().tableNames())).isEmpty();
        Optional<Long> sealed = load.run(request.label(), insist, allowed);
        sealed.ifPresent(this::noteAgreement);
        if (sealed.isEmpty() && !load.previous().tables().isEmpty()) {
            auditAgainIfEdited(EditedChecks.on(load.previous(), pipeline));
            lease.write(records -> records.confirmations().confirmNewest(began));
        }
        return sealed;
    }

    private void noteAgreement(long run) {
        if (!allowed.isEmpty()) {
            lease.write(records -> note.accept(records, run));
        }
    }

    private Set<String> toReload(Set<String> tables) {
        Set<String> reload = new HashSet<>();
        for (String typed : request.reload()) {
            List<String> matches = Names.matches(typed, tables);
            if (matches.size() != 1) {
                throw new PenstockException(
                        "--reload", "the pipeline has no table named " + typed, Names.suggest(typed, tables));
            }
            reload.add(matches.get(0));
        }
        return reload;
    }

    /** The sources' rows are already committed, so a model that fails makes the run incomplete rather than undo it. */
    private Optional<Manifest.Failure> buildModels(LoadPlan plan, RunDraft draft, Set<String> reload) {
        for (ModelSpec model : plan.models()) {
            try {
                new ModelBuild(draft, progress).run(model, reload.contains(model.name()));
            } catch (PenstockException e) {
                if (!draft.isMadeIncompleteBy(e)) {
                    throw e instanceof DatabaseException ? e.within(model.place() + ": model " + model.name()) : e;
                }
                return Optional.of(new Manifest.Failure(model.name(), model.place() + ": " + e.reason()));
            }
        }
        return Optional.empty();
    }

    private Optional<Long> seal(RunDraft draft, List<Check> checks, Manifest.@Nullable Failure failure) {
        new CheckIndexes(lease, draft.raw()).add(draft.previous(), new Manifest(draft.tables(), checks, failure));
        if (!draft.hasChanges() && Objects.equals(failure, draft.previous().failure())) {
            auditAgainIfEdited(draft.previous().withChecks(checks));
            return Optional.empty();
        }
        Manifest sealed = draft.seal(checks, failure, last);
        sealed.departuresSince(draft.previous()).forEach(progress::report);
        RowChanges changes = sealed.changes();
        progress.report(String.format(
                Locale.ROOT,
                "run %d loaded: %,d added, %,d changed, %,d removed",
                draft.id(),
                changes.added(),
                changes.changed(),
                changes.removed()));
        progress.wrote(changes);
        progress.finished(RunState.LOADED.word());
        return Optional.of(draft.id());
    }

    /** A verdict is about one list of checks. Until its run is published, an edit of the list voids it. */
    private void auditAgainIfEdited(Manifest edited) {
        unpublished(lease.records())
                .filter(run -> !edited.checksHash().equals(run.checksHash()))
                // It may have moved on during the load.
                .flatMap(run -> ledger.read(RunBuild::unpublished))
                .ifPresent(run -> {
                    lease.write(records -> records.runs().auditAgain(run, edited, Step.LOAD));
                    progress.report("the checks were edited, so run " + run.id() + " is audited again");
                });
    }

    private static Optional<Run> unpublished(Records records) {
        return records.runs()
                .newest()
                .filter(run -> EnumSet.of(RunState.LOADED, RunState.PASSED, RunState.HELD)
                        .contains(run.state()));
    }
}
