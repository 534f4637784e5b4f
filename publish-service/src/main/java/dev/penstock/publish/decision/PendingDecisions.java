package dev.penstock.publish.decision;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Lease;
import dev.penstock.publish.gate.Gatekeeper;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Carries out the decisions that wait in the ledger, in the order they were made. */
public record PendingDecisions(Gatekeeper keeper, PinnedSchemas pins) {
    /**
     * One that cannot be carried out is refused for good, so that it never takes effect by surprise later.
     *
     * @param gateWaits then a release stays pending with those after it, unless a rollback is among them
     * @return whether none is left waiting
     */
    public boolean carryOutPending(boolean gateWaits) {
        Lease lease = keeper.lease();
        List<Decision> pending = lease.records().decisions().pending();
        List<Decision> rollbacks = pending.stream()
                .filter(decision -> decision.kind() == Decision.Kind.ROLLBACK)
                .toList();
        boolean atOnce = rollbacks.stream().anyMatch(rollback -> Decision.NOW.equals(rollback.subject()));
        BooleanSupplier mayMove = () ->
                rollbacks.isEmpty() ? !gateWaits : atOnce || keeper.listener().makeWay(lease);
        for (Decision decision : pending) {
            DecisionOutcome decided = new DecisionOutcome(decision);
            try {
                if (!carryOut(decided, mayMove)) {
                    return false;
                }
            } catch (PenstockException e) {
                // A move that has begun will be finished, so it is too late to refuse it.
                if (e.isTransient() || lease.records().moves().open().isPresent()) {
                    throw e;
                }
                lease.write(records -> decided.refused(records, e));
            }
        }
        return true;
    }

    /** False if it has to wait. */
    private boolean carryOut(DecisionOutcome decided, BooleanSupplier mayMove) {
        decided.decision().requireUnmoved(keeper.shown().orElse(0L));
        GateDecisions gate = new GateDecisions(keeper, decided);
        switch (decided.decision().kind()) {
            case RELEASE -> {
                if (!mayMove.getAsBoolean()) {
                    return false;
                }
                gate.release();
            }
            case ROLLBACK -> {
                return gate.rollBack(mayMove);
            }
            case RESUME -> gate.resume();
            case ACCEPT -> new Acceptance(keeper.lease(), pins.raw().dialect(), decided).accept();
            case WITHDRAW -> new Acceptance(keeper.lease(), pins.raw().dialect(), decided).withdraw();
            case PIN -> pins.pin(decided);
            case UNPIN -> pins.unpin(decided);
            case MIGRATE, ERASE ->
                throw new PenstockException(
                        decided.decision().kind().word(),
                        "it needs the sources, which only the loader reads",
                        "Use the command of that name.");
        }
        return true;
    }
}
