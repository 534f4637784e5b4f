package dev.penstock.ledger;

import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;

/**
 * A short transaction outside any lease. Nobody can take over from its process, so if that freezes or vanishes, the
 * server itself must end it, or its rows would stay locked against every other writer.
 */
record Unfenced(Dialect dialect, Duration idleLimit) {
    Unfenced(Dialect dialect) {
        this(dialect, Lease.Timing.USUAL.frozenAfter());
    }

    void run(Session session, Runnable work) {
        session.useTransaction(() -> {
            dialect.locks().ifPresent(locks -> locks.endIfLeftIdle(session, idleLimit));
            work.run();
        });
    }
}
