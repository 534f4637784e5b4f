package dev.penstock.cli.doctor.selftest;

import dev.failsafe.RetryPolicy;
import dev.penstock.error.Retry;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import java.util.function.Supplier;

/** A publish that swaps tables can collide with a reader. Whichever gives way tries again, as it would in real use. */
final class Collisions {
    private static final RetryPolicy<Object> POLICY = RetryPolicy.builder()
            .handleIf(fault -> fault instanceof DatabaseException e && e.fault() == Fault.CONFLICT)
            .withMaxAttempts(5)
            .build();

    private Collisions() {}

    static <T> T outlast(Supplier<T> work) {
        return Retry.by(POLICY, work);
    }
}
