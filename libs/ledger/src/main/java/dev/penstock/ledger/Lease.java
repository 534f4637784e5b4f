package dev.penstock.ledger;

import dev.failsafe.RetryPolicy;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.error.Retry;
import dev.penstock.error.TransientException;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The right to write as one step of one pipeline.
 *
 * <p>Safety comes from the fence: taking over raises a number in one row, and the last statement of every write
 * updates that row if it still holds the writer's number. Liveness comes from heartbeats, whose absence lets a waiter
 * take over, and where there are session locks, from one that a dead holder loses at once.
 */
public final class Lease implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration DDL_TIMEOUT = Duration.ofSeconds(30);

    /** @param frozenAfter how long a waiter must see no heartbeat before it takes over */
    record Timing(Duration poll, Duration beat, Duration frozenAfter) {
        static final Timing USUAL = new Timing(POLL, Duration.ofSeconds(3), Duration.ofSeconds(20));

        /** For Fabric, where every statement is paid for, and may take seconds. */
        static final Timing FRUGAL = new Timing(Duration.ofSeconds(3), Duration.ofSeconds(10), Duration.ofSeconds(45));
    }

    private final Ledger ledger;
    private final Step step;
    private final Progress progress;
    private final Session session;
    private final long token;
    private final Heartbeat heartbeat;
    private final Memory memory;
    private boolean lastWrite;
    private boolean touchedLast;

    private Lease(
            Ledger ledger,
            Step step,
            Progress progress,
            Session session,
            long token,
            Heartbeat heartbeat,
            Memory memory) {
        this.memory = memory;
        this.progress = progress;
        this.ledger = ledger;
        this.step = step;
        this.session = session;
        this.token = token;
        this.heartbeat = heartbeat;
    }

    static Lease acquire(Ledger ledger, Step step, Progress progress, Timing timing) {
        Session session = ledger.open();
        Heartbeat heartbeat = null;
        try {
            heartbeat = new Heartbeat(ledger, step, progress);
            Memory memory = ledger.memory(step).copy();
            Fence fence = ledger.fence(step);
            long token = memory.freeFence()
                    .filter(free -> fence.takeIfStill(session, free))
                    .map(free -> free.number("token") + 1)
                    .orElseGet(() -> {
                        // A later program may have upgraded the ledger since this one started.
                        LedgerFormat.CURRENT.stored(session);
                        long taken = fence.take(session, new FenceWait(ledger.pipeline(), step, progress, timing));
                        memory.forget();
                        ledger.forget(step);
                        return taken;
                    });
            heartbeat.start(token, timing.beat());
            return new Lease(ledger, step, progress, session, token, heartbeat, memory);
        } catch (RuntimeException e) {
            Optional.ofNullable(heartbeat).ifPresent(Heartbeat::close);
            session.hangUp();
            session.close();
            throw e;
        }
    }

    /** Has {@link #records} look again, after another step has written. */
    public void forget() {
        memory.forget();
    }

    public long token() {
        return token;
    }

    /** The ledger on the holder's own connection, for reading between writes. It answers from one look, as {@link Ledger#recall} does. */
    public Records records() {
        return new Records(ledger, session, Optional.of(memory));
    }

    /**
     * One fenced transaction: it commits only if nobody has taken over. It is tried once, so it may read a stream. If it
     * is long it should only insert into the ledger, or on Fabric any other pipeline's update would undo it.
     */
    public <T> T writeAndGet(Function<Records, T> writer) {
        return fenced(records(), writer, false);
    }

    /** As {@link #writeAndGet}, for a writer that may send nothing, and then has nothing to be fenced. */
    public <T> T writeIfAny(Function<Records, T> writer) {
        return fenced(records(), writer, true);
    }

    /** Call it inside a write that is expected to be the last, which then also lets go. A later one is still fenced. */
    public void letGoWithThisWrite() {
        lastWrite = true;
    }

    public boolean takesHelpers() {
        return ledger.fence(step).forHelpers().isPresent();
    }

    /** As {@link #writeAndGet}, on a session of its own, so that several threads can write at once. */
    public <T> T writeAsHelper(Function<Records, T> writer) {
        try (Session helper = ledger.open()) {
            return fenced(
                    ledger.on(helper),
                    records -> {
                        ledger.fence(step).forHelpers().orElseThrow().accept(helper);
                        return writer.apply(records);
                    },
                    false);
        }
    }

    private <T> T fenced(Records records, Function<Records, T> writer, boolean mayBeEmpty) {
        Session writing = records.session();
        Fence fence = ledger.fence(step);
        lastWrite = false;
        touchedLast = false;
        T done = writing.inTransaction(() -> {
            T result = writer.apply(records);
            if ((!mayBeEmpty || writing.hasSentInTransaction())
                    && !(lastWrite ? fence.touchLast(writing, token) : fence.touch(writing, token))) {
                throw new TransientException(
                        ledger.pipeline(),
                        "another process took over the " + step.word(),
                        "None is needed: it does the work.");
            }
            return result;
        });
        touchedLast = lastWrite;
        return done;
    }

    /** A fenced transaction that is run again, from its start, after a write conflict. */
    public void write(Consumer<Records> writer) {
        WriteConflicts.retrying(() -> writeAndGet(records -> {
            writer.accept(records);
            return records;
        }));
    }

    /** A fenced transaction that may hold DDL. Rather than make readers queue, it steps back and tries again. */
    public <T> T alter(Function<Records, T> writer) {
        List<Future<?>> watches = new ArrayList<>();
        try {
            return Retry.by(
                    RetryPolicy.builder()
                            .handleIf(Lease::isLockTimeout)
                            .withMaxAttempts(-1)
                            .withMaxDuration(DDL_TIMEOUT)
                            .withDelay(POLL)
                            .onRetryScheduled(failed -> {
                                if (watches.isEmpty()) {
                                    watches.add(heartbeat.watchClosely());
                                }
                            })
                            .build(),
                    () -> alterAtOnce(writer));
        } catch (DatabaseException e) {
            throw !isLockTimeout(e)
                    ? e
                    : new TransientException(
                            e.place(),
                            e.problem(),
                            heartbeat.blockers().isEmpty() ? e.reason() : String.join("\n", heartbeat.blockers()),
                            "End that transaction, or try again once it has ended. Readers keep the published run meanwhile.",
                            e);
        } finally {
            watches.forEach(watch -> watch.cancel(false));
        }
    }

    private static boolean isLockTimeout(Throwable fault) {
        return fault instanceof DatabaseException e && e.fault() == Fault.LOCK_TIMEOUT;
    }

    private <T> T alterAtOnce(Function<Records, T> writer) {
        return WriteConflicts.retrying(() -> writeAndGet(records -> {
            ledger.dialect().locks().ifPresent(locks -> locks.waitOnlyBriefly(session));
            return writer.apply(records);
        }));
    }

    /** As {@link #alter}, for DDL on what readers query: a warehouse snapshot must be moved on after it. */
    public <T> T reshape(Function<Records, T> writer) {
        AtomicBoolean inSnapshot = new AtomicBoolean();
        T result = alter(records -> {
            inSnapshot.set(records.snapshot().noteAlteration());
            if (inSnapshot.get()) {
                records.outbox().add(step, null, new Payload.TablesAltered(step));
            }
            return writer.apply(records);
        });
        if (inSnapshot.get()) {
            progress.alteredTables();
        }
        return result;
    }

    @Override
    public void close() {
        heartbeat.close();
        try {
            if (heartbeat.hasBeaten()) {
                session.tidy(() -> session.execute(
                        "delete from dq.heartbeat where pipeline = ? and step = ? and token <= ?",
                        ledger.pipeline(),
                        step,
                        token));
            }
            ledger.fence(step).release(session, token, touchedLast);
        } catch (PenstockException e) {
            session.hangUp();
        } finally {
            session.close();
        }
    }
}
