package dev.penstock.ledger;

import dev.failsafe.RetryPolicy;
import dev.penstock.error.Retry;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What a writer does when another got there first. On Fabric, any two that update one table race, whatever the rows. */
final class WriteConflicts {
    /** The waits are random, so that the losers do not meet again. */
    private static final RetryPolicy<Object> POLICY = RetryPolicy.builder()
            .handleIf(fault -> fault instanceof DatabaseException e && e.fault() == Fault.CONFLICT)
            .withMaxAttempts(12)
            .withBackoff(Duration.ofMillis(25), Duration.ofMillis(3200))
            .withJitter(0.6)
            .build();

    private WriteConflicts() {}

    /** Runs a whole transaction again. */
    static <T> T retrying(Supplier<T> transaction) {
        return Retry.by(POLICY, transaction);
    }

    /** Creates something with no lock to hold: whatever the error, it is none if the thing now exists. */
    static void create(BooleanSupplier exists, Runnable transaction) {
        retrying(() -> {
            try {
                if (!exists.getAsBoolean()) {
                    transaction.run();
                }
            } catch (DatabaseException e) {
                if (!exists.getAsBoolean()) {
                    throw e;
                }
            }
            return true;
        });
    }
}
