package dev.penstock.ledger;

import dev.penstock.contracts.Step;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** One pipeline's part of the {@code dq} schema. Anyone may read it; writing takes a {@link Lease}. */
public final class Ledger {
    private final Warehouse warehouse;
    private final String pipeline;
    private final Clock clock;
    private final Map<Step, Fence> fences = new ConcurrentHashMap<>();
    private volatile boolean created;

    public Ledger(Warehouse warehouse, String pipeline, Clock clock) {
        this.warehouse = warehouse;
        this.pipeline = pipeline;
        this.clock = clock;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public Dialect dialect() {
        return warehouse.dialect();
    }

    public Clock clock() {
        return clock;
    }

    /** Whether anything has ever run on this warehouse. Unlike the other methods, it creates nothing. */
    public boolean exists() {
        return created || warehouse.database().with(session -> LedgerSchema.exists(session, dialect()));
    }

    /** Reads the ledger as it stood at one moment. */
    public <T> T read(Function<Records, T> reader) {
        try (Session session = open()) {
            session.beginSnapshot();
            return reader.apply(on(session));
        }
    }

    /**
     * A transaction with no fence, for notes that cannot change what readers see: failures and sent events. After a
     * write conflict it is run again.
     */
    public void note(Consumer<Records> writer) {
        note(new Unfenced(dialect()), writer);
    }

    void note(Unfenced transaction, Consumer<Records> writer) {
        try (Session session = open()) {
            Races.retrying(() -> {
                transaction.run(session, () -> writer.accept(on(session)));
                return session;
            });
        }
    }

    /** Waits to become the only writer of a step. */
    public Lease lease(Step step, Progress progress) {
        return Lease.acquire(
                this, step, progress, dialect().locks().isPresent() ? Lease.Timing.USUAL : Lease.Timing.FRUGAL);
    }

    Fence fence(Step step) {
        return fences.computeIfAbsent(
                step,
                key -> dialect()
                        .locks()
                        .<Fence>map(locks -> new LockedFence(locks, pipeline, step))
                        .orElseGet(() -> new TableFence(this, step)));
    }

    String pipeline() {
        return pipeline;
    }

    Records on(Session session) {
        return new Records(session, pipeline, clock);
    }

    Session open() {
        Session session = warehouse.database().open();
        try {
            if (!created) {
                LedgerSchema.createIfMissing(session, dialect());
                LedgerFormat.CURRENT.upgrade(session, dialect());
                created = true;
            }
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }
}
