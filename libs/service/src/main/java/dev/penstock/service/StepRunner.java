package dev.penstock.service;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs one step's work, and keeps the ledger's record of whether that step is failing. The services and the commands share it. */
public final class StepRunner {
    /** A fault that may pass is met this often before anyone is told. */
    public static final int QUIET_ATTEMPTS = 3;

    private final String pipeline;
    private final Ledger ledger;
    private final Step step;
    private final Predicate<Event> pastTheLedger;
    private boolean toldPastTheLedger;

    /** @param pastTheLedger tells of a warehouse that cannot be reached, and returns whether that worked */
    public StepRunner(String pipeline, Ledger ledger, Step step, Predicate<Event> pastTheLedger) {
        this.pipeline = pipeline;
        this.ledger = ledger;
        this.step = step;
        this.pastTheLedger = pastTheLedger;
    }

    /** If the work returns, whoever was told that the step fails is told that it has recovered. */
    public <T> T run(Supplier<T> work) {
        T result = work.get();
        if (ledger.recall(step, records -> records.failures().has(step))) {
            ledger.note(records -> records.failures().clear(step));
        } else if (toldPastTheLedger) {
            ledger.note(records -> records.outbox().add(step, null, new Payload.StepRecovered(step)));
        }
        toldPastTheLedger = false;
        return result;
    }

    public void announce(PenstockException fault) {
        try {
            ledger.note(records -> records.failures().record(step, fault));
        } catch (PenstockException unreachable) {
            toldPastTheLedger = toldPastTheLedger
                    || pastTheLedger.test(Event.of(
                            pipeline,
                            ledger.clock().instant(),
                            new Payload.WarehouseUnreachable(step, unreachable.summary())));
        }
    }

    /** The runner of an edited pipeline still owes the word that an outage has ended. */
    void succeed(StepRunner predecessor) {
        toldPastTheLedger = predecessor.toldPastTheLedger;
    }
}
