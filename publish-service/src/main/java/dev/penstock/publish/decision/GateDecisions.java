package dev.penstock.publish.decision;

import static java.util.Objects.requireNonNull;

import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.publish.gate.Gatekeeper;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Carries out the decisions that move or hold the gate. */
record GateDecisions(Gatekeeper keeper, DecisionOutcome decided) {
    private static final String RELEASED = "released";

    void release() {
        Records records = keeper.lease().records();
        Run run = records.runs().kept(requireNonNull(decided.decision().run()));
        long shown = keeper.shown().orElse(0L);
        if (run.id() == shown) {
            keeper.lease().write(writing -> decided.done(writing, shown, "readers already see run " + shown));
            return;
        }
        if (run.id() < shown) {
            throw DecisionOutcome.refusal(
                    run,
                    "it is older than run " + shown + ", which readers see",
                    "To go back, use `penstock rollback`.");
        }
        if (run.state() == RunState.LOADING) {
            throw DecisionOutcome.refusal(
                    run, "it is still loading", "Wait for its verdict, or finish it with `penstock run`.");
        }
        if (records.runs().manifest(run.id()).stoppedBeforeTransform() && run.state() != RunState.LOADED) {
            Rebuilding.requireNewest(records, run);
            keeper.lease()
                    .write(writing -> decided.done(writing, run.id(), Rebuilding.ask(writing, decided.decision())));
            return;
        }
        if (!records.runs().manifest(run.id()).stoppedBeforeTransform()) {
            requireComplete(records, run);
        }
        if (records.audits().verdict(run.id()).isEmpty()) {
            if (run.state() == RunState.SUPERSEDED) {
                keeper.lease()
                        .write(writing ->
                                writing.runs().auditAgain(run, writing.runs().manifest(run.id()), Step.PUBLISH));
            }
            throw DecisionOutcome.refusal(
                    run,
                    "it has no verdict, so it is audited first",
                    "Look at the verdict. If the run is held and you still want it, release it again.");
        }
        String stillHeld = records.decisions().holdingRollback().isPresent()
                ? "; the gate stays held until `penstock resume`"
                : "";
        keeper.move(run, decided.by(run, RELEASED, "readers now see run " + run.id() + stillHeld), false);
    }

    /** False if it has to wait. */
    boolean rollBack(BooleanSupplier mayMove) {
        Records records = keeper.lease().records();
        long shown = keeper.shown().orElse(0L);
        if (Objects.equals(decided.decision().run(), shown)
                && records.decisions().holdingRollback().isPresent()) {
            keeper.lease()
                    .write(writing -> decided.done(
                            writing,
                            shown,
                            "readers see run " + shown + ", and the gate stays there until `penstock resume`"));
            return true;
        }
        Set<Long> earlier = records.publishLog().goodRunsBefore(shown);
        Optional<Run> named = Optional.ofNullable(decided.decision().run()).map(records.runs()::kept);
        if (earlier.isEmpty()) {
            throw new PenstockException(
                    records.pipeline(),
                    "no earlier published run is kept, so there is nothing to go back to",
                    "Fix the source, and load again.");
        }
        Run run = named.orElseGet(() -> records.runs().kept(Collections.max(earlier)));
        if (!earlier.contains(run.id())) {
            throw DecisionOutcome.refusal(
                    run,
                    run.id() >= shown
                            ? "it is not older than run " + shown + ", which readers see"
                            : "it was never published, or was rolled back",
                    "Name an earlier published run, such as " + Collections.max(earlier) + ".");
        }
        requireComplete(records, run);
        if (!mayMove.getAsBoolean()) {
            return false;
        }
        String outcome = "readers now see run " + run.id() + " instead of " + shown
                + ", and the gate stays there until `penstock resume`";
        keeper.move(
                run,
                decided.by(run, records.publishLog().of(run.id()).orElseThrow().verdict(), outcome),
                false);
        return true;
    }

    private static void requireComplete(Records records, Run run) {
        Manifest.Failure failure = records.runs().manifest(run.id()).failure();
        if (failure != null) {
            throw DecisionOutcome.refusal(
                    run,
                    "it is incomplete, since it lacks " + failure.table(),
                    "`penstock show` says why. Fix that, and load a new run.");
        }
    }

    void resume() {
        Long shown = keeper.shown().orElse(null);
        keeper.lease().write(records -> {
            if (records.decisions().holdingRollback().isPresent()) {
                records.decisions().resumption().begin(decided.decision());
            }
            decided.done(
                    records,
                    shown,
                    records.decisions().holdGate()
                            ? "the gate moves again after the next load; the loader service has been asked for one, and without it `penstock run` makes one"
                            : "the gate was not held");
        });
    }
}
