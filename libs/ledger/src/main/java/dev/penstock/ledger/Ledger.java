package dev.penstock.ledger;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Step;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;

/** One pipeline's part of the {@code dq} schema. Anyone may read it; writing takes a {@link Lease}. */
public final class Ledger {
    private final Warehouse warehouse;
    private final String pipeline;
    private final Clock clock;
    private final Map<Step, Fence> fences = new ConcurrentHashMap<>();
    private final Map<Step, Memory> memories = new ConcurrentHashMap<>();
    private final Queue<Event> written = new ConcurrentLinkedQueue<>();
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

    /** Whether any statement wakes the warehouse, at a price. */
    public boolean isMetered() {
        return warehouse.database().isMetered();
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

    /** As {@link #read}, for a reader that wants the pipeline's state, which then takes one statement. */
    public <T> T survey(Function<Records, T> reader) {
        return read(records -> reader.apply(
                new Records(this, records.session(), Optional.of(Memory.ofSnapshot(this, records.session())))));
    }

    /** Reads what a step needs to know, in one statement, and keeps that for {@link #recall}. */
    public <T> T look(Step step, Function<Records, T> reader) {
        forget(step);
        return recall(step, reader);
    }

    /** Answers from the step's last look. It looks again only for a part that this process has written to since. */
    public <T> T recall(Step step, Function<Records, T> reader) {
        try (Session session = created ? warehouse.database().openIfUsed() : open()) {
            return reader.apply(new Records(this, session, Optional.of(memory(step))));
        }
    }

    public void forget(Step step) {
        memory(step).forget();
    }

    public void forgetIfBefore(Step step, Instant change) {
        memory(step).forgetIfBefore(change);
    }

    /** On a metered warehouse, the events that this process has committed since the last call, which spares a read. */
    public List<Event> takeWritten() {
        List<Event> events = List.copyOf(written);
        written.removeAll(events);
        return events;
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
            WriteConflicts.retrying(() -> {
                transaction.run(session, () -> writer.accept(on(session)));
                return session;
            });
        }
    }

    /** Waits to become the only writer of a step. */
    public Lease lease(Step step, Progress progress) {
        forget(step);
        return leaseAfterLook(step, progress);
    }

    /** As {@link #lease}. If no writer has come between, the holder goes on from the step's last {@link #look}. */
    public Lease leaseAfterLook(Step step, Progress progress) {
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

    Memory memory(Step step) {
        return memories.computeIfAbsent(step, key -> new Memory(this, step));
    }

    void changed(String table) {
        memories.values().forEach(memory -> memory.forget(table));
    }

    Queue<Event> written() {
        return written;
    }

    String pipeline() {
        return pipeline;
    }

    Records on(Session session) {
        return new Records(this, session, Optional.empty());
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
