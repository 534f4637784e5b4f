package dev.penstock.publish;

import dev.penstock.contracts.Step;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Dropped;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Moves;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunAges;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Verdict;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.publish.decision.PendingDecisions;
import dev.penstock.publish.decision.PinnedSchemas;
import dev.penstock.publish.gate.CopiedColumn;
import dev.penstock.publish.gate.Gate;
import dev.penstock.publish.gate.Gatekeeper;
import dev.penstock.publish.refresh.Refresher;
import dev.penstock.store.RawSchema;
import dev.penstock.table.StoredColumn;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Carries out decisions, moves the gate forward to runs that the ledger says have passed, and expires old runs. */
public final class Publisher {
    private final Pipeline pipeline;
    private final PublishSpec spec;
    private final Ledger ledger;
    private final RawSchema raw;
    private final Gate gate;
    private final Refresher refresher;
    private final Progress progress;
    private final boolean checksUsePins;

    /** The fence's number when the readers' views were last left as they should be. */
    private long viewsCurrentAt = -1;

    public Publisher(Pipeline pipeline, Ledger ledger, Progress progress) {
        this.pipeline = pipeline;
        this.spec = pipeline.publish();
        this.ledger = ledger;
        this.raw = new RawSchema(ledger.dialect(), pipeline.rawSchema());
        this.gate = Gate.of(spec, raw, ledger.warehouse());
        this.refresher = new Refresher(pipeline, ledger, progress);
        this.progress = progress;
        this.checksUsePins = Baselines.usePins(pipeline);
    }

    /**
     * Calling it again, or from two processes, does nothing twice.
     *
     * @return when to call it again, while a refresh has yet to end
     */
    public Optional<Instant> publishWhatIsOwed() {
        ledger.forget(Step.PUBLISH);
        return publishAfterLook(true);
    }

    /** @param thorough whether it also fixes what nothing in the ledger points to, and expires runs */
    Optional<Instant> publishAfterLook(boolean thorough) {
        refresher.follow();
        Optional<Instant> busy = refresher.busyElsewhere();
        boolean gateWaited = ledger.recall(
                        Step.PUBLISH,
                        records -> !records.runs().inState(RunState.PASSED).isEmpty()
                                || (thorough && anythingElseOwed(records)))
                && publish(thorough, busy.isPresent());
        Optional<Instant> next = refresher.follow();
        if (thorough) {
            gate.requireLasting(ledger);
        }
        return gateWaited && next.isEmpty()
                ? Optional.of(busy.orElse(ledger.clock().instant()))
                : next;
    }

    Optional<Instant> instant() {
        return gate.instant();
    }

    /** Removes a column's values from the gate's plain copies, once the raw table has lost them. */
    public void blankCopies(String table, StoredColumn column) {
        try (Lease lease = ledger.lease(Step.PUBLISH, progress)) {
            lease.write(records -> new CopiedColumn(records, raw, table, column).blank());
        }
    }

    /** Whether the gate had to wait for a refresh. */
    private boolean publish(boolean thorough, boolean modelIsBusy) {
        try (Lease lease = ledger.leaseAfterLook(Step.PUBLISH, progress)) {
            if (thorough) {
                new Dropped(pipeline, lease.records(), ledger.dialect()).rows().ifPresent(fault -> {
                    throw fault;
                });
            }
            boolean viewsCurrent = lease.token() == viewsCurrentAt + 1;
            Gatekeeper keeper = new Gatekeeper(gate, lease, refresher, viewsCurrent && !thorough);
            keeper.finishOpenMove();
            PinnedSchemas pins = new PinnedSchemas(lease, ledger.warehouse(), raw, spec);
            boolean modelWaits = modelIsBusy || refresher.holdsGate(lease.records());
            boolean gateWaits = !new PendingDecisions(keeper, pins).carryOutPending(modelWaits) || modelWaits;
            boolean moved = lease.records().runs().inState(RunState.PASSED).stream()
                    .findFirst()
                    .filter(run -> !gateWaits)
                    .map(run -> advance(keeper, run, !thorough))
                    .orElse(false);
            if (thorough) {
                if (!moved) {
                    keeper.repairIfNeeded();
                }
                pins.bringInStep();
                expire(lease);
            }
            viewsCurrentAt = moved || viewsCurrent ? lease.token() : -1;
            return gateWaits;
        }
    }

    private boolean anythingElseOwed(Records records) {
        return !records.decisions().pending().isEmpty()
                || records.moves().open().isPresent()
                || !gate.isAsConfigured(records)
                || !PinnedSchemas.outOfStep(records, raw, spec).isEmpty()
                || !expirable(records).isEmpty();
    }

    /** Whether the gate moved to the newest passed run. */
    private boolean advance(Gatekeeper keeper, Run run, boolean last) {
        progress.workingOn(run.id());
        Lease lease = keeper.lease();
        long shown = keeper.shown().orElse(0L);
        Decisions decisions = lease.records().decisions();
        if (run.id() < shown || decisions.holdingRollback().isPresent()) {
            lease.write(records -> records.runs().supersedeBefore(Math.max(run.id(), shown), RunState.PASSED));
            return false;
        }
        Verdict verdict = lease.records()
                .audits()
                .verdict(run.id())
                .orElseThrow(
                        () -> new TransientException("run " + run.id(), "it is being audited again", "Try again."));
        boolean rolledBack = verdict.rollbacks() != decisions.rollbacks();
        Baselines baselines = new Baselines(lease.records(), verdict);
        if (rolledBack || baselines.publishedRunWasReplaced(shown) || (checksUsePins && baselines.pinWasReplaced())) {
            lease.write(records -> {
                records.runs().supersedeBefore(run.id(), RunState.PASSED);
                records.runs().auditAgain(run, records.runs().manifest(run.id()), Step.PUBLISH);
            });
            progress.report("run " + run.id() + " passed "
                    + (rolledBack ? "before the rollback" : "against a run that has been replaced")
                    + ", so it is audited again");
            return false;
        }
        // In this order, since the load that ends the wait may also outdate the run.
        if (decisions.holdGate()) {
            return false;
        }
        if (decisions.resumption().outdates(run.id())) {
            lease.write(records -> records.runs().supersedeBefore(run.id() + 1, RunState.PASSED));
            return false;
        }
        String word = lease.records().runs().manifest(run.id()).released() == null
                ? verdict.outcome().word()
                : "released";
        keeper.move(run, new Moves.Move(run.id(), word, null, null), last);
        progress.report("run " + run.id() + " published");
        progress.finished(RunState.PUBLISHED.word());
        return true;
    }

    private void expire(Lease lease) {
        List<Run> expirable = expirable(lease.records());
        if (!expirable.isEmpty()) {

            lease.write(records -> {
                if (!records.runs().expire(expirable)) {
                    throw new TransientException(
                            records.pipeline(), "a run that was to expire is being audited again", "Try again.");
                }
                records.outbox().trim();
            });
        }
    }

    private List<Run> expirable(Records records) {
        Set<Long> inUse = new HashSet<>(gate.runsInUse(records));
        records.pins().all().forEach(pin -> inUse.add(pin.run()));
        return new Retention(spec.keep())
                .expirable(records.runs().all(), records.publishLog().goodRuns(), new RunAges(records).all()).stream()
                        .filter(run -> !inUse.contains(run.id()))
                        .toList();
    }
}
