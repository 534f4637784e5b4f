package dev.penstock.loader;

import static java.util.stream.Collectors.toSet;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.BackOff;
import dev.penstock.ledger.Erasures;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.OwedWork;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Requests;
import dev.penstock.ledger.RunState;
import dev.penstock.loader.history.VerdictAwaited;
import dev.penstock.loader.wake.ChangeWatch;
import dev.penstock.pipeline.Schedule;
import dev.penstock.service.Job;
import dev.penstock.service.Turn;
import dev.penstock.service.Wake;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Decides when the loader service loads: on request, on schedule, after change events, and to finish what was left undone. */
final class LoaderJob implements Job {
    /** Purging costs a statement for each table, so a busy pipeline lets expired runs gather. */
    private static final int PURGE_BATCH = 20;

    private static final Duration CLOCK_SLACK = Duration.ofMinutes(1);
    private static final Duration SHORTEST_BUSY_TURN = Duration.ofMillis(100);
    private static final Duration VERDICT_POLL = Duration.ofMillis(500);
    private static final BackOff METERED_VERDICT_POLL = new BackOff(Duration.ofSeconds(5), Duration.ofHours(1));
    private static final BackOff ERASURE_POLL = new BackOff(Duration.ofSeconds(1), Duration.ofHours(1));

    /** Change events get lost, so a pipeline that has them is never without a schedule. */
    private static final Schedule SAFETY_NET = new Schedule.Every(Duration.ofMinutes(15));

    /** On a metered warehouse, how often a load is followed by what a sweep does elsewhere. It suits a daily schedule. */
    private static final Duration TIDY_EVERY = Duration.ofHours(23);

    /** There, with no schedule to bring another look, how long after a run it is seen whether that has arrived. */
    private static final Duration FOLLOW_UP = Duration.ofMinutes(5);

    private final Loader loader;
    private final Ledger ledger;
    private final Optional<Schedule> schedule;
    private final ChangeWatch changes;
    private boolean owed;
    private Instant tidyAt;
    private int verdictPolls;
    private int erasurePolls;

    /** Of this job's last load, which it dates by its start, so as to know the next without a look. */
    private Instant began = Instant.MAX;

    private Instant ended = Instant.MIN;

    /** Of the load that is owed. */
    private Optional<String> label = Optional.empty();

    LoaderJob(Loader loader, Ledger ledger, Optional<Schedule> schedule, ChangeWatch changes) {
        this.loader = loader;
        this.ledger = ledger;
        this.schedule = changes.isEmpty() ? schedule : Optional.of(schedule.orElse(SAFETY_NET));
        this.changes = changes;
        this.tidyAt = ledger.clock().instant().plus(TIDY_EVERY);
        // A restart must not make a nightly pipeline load at noon.
        this.owed = schedule.filter(Schedule.Cron.class::isInstance).isEmpty();
    }

    @Override
    public void listen(Runnable wakeUp) {
        changes.start(wakeUp);
    }

    @Override
    public Turn work(Wake wake) {
        ledger.forget(Step.LOAD);
        try {
            boolean erasing = ledger.recall(
                    Step.LOAD, records -> !new Erasures(records).open().isEmpty());
            owed |= erasing
                    && ledger.recall(
                            Step.LOAD,
                            records -> !new Erasures(records).pending().isEmpty());
            Turn turn = loadIfOwed(wake);
            return erasing ? erase(turn) : turn;
        } catch (VerdictAwaited e) {
            return awaitVerdict();
        } finally {
            loader.watchTracking();
        }
    }

    /** No event tells the loader of a publish, so it looks ever more rarely while an erasure waits for one. */
    private Turn erase(Turn turn) {
        boolean erased = loader.hasErasures();
        owed |= erased && loader.erase();
        boolean waits = loader.completeErasures();
        erasurePolls = waits ? erasurePolls + 1 : 0;
        Stream<Instant> again = Stream.of(
                        ledger.clock().instant().plus(owed ? Duration.ZERO : ERASURE_POLL.after(erasurePolls)))
                .filter(any -> waits || owed);
        return new Turn(
                Stream.concat(turn.next().stream(), again).min(Comparator.naturalOrder()),
                Stream.concat(turn.toWake().stream(), Stream.of(Step.PUBLISH).filter(any -> erased))
                        .collect(toSet()));
    }

    /** On a metered warehouse the audit may never have heard of the run, and is asked ever more rarely. */
    private Turn awaitVerdict() {
        Instant now = ledger.clock().instant();
        if (!ledger.isMetered()) {
            return new Turn(Optional.of(now.plus(VERDICT_POLL)));
        }
        return new Turn(Optional.of(now.plus(METERED_VERDICT_POLL.after(verdictPolls++))), Set.of(Step.AUDIT));
    }

    @Override
    public boolean suspectsWork() {
        return loader.trackingHasNews();
    }

    private Turn loadIfOwed(Wake wake) {
        boolean asked = wake.events().stream().anyMatch(event -> event.data() instanceof Payload.LoadRequested);
        owed |= hasCome(changes.due())
                || ((asked || wake.sweep() || ledger.isMetered()) && ledger.recall(Step.LOAD, LoaderJob::leftUndone));
        Set<Step> waiting = ledger.isMetered()
                ? ledger.recall(Step.LOAD, records -> new OwedWork(records).waiting())
                : EnumSet.noneOf(Step.class);
        Instant now = ledger.clock().instant();
        if (!now.isBefore(tidyAt)) {
            loader.distrust();
        }
        AtomicBoolean loaded = new AtomicBoolean(owed);
        Optional<Long> sealed = Optional.empty();
        if (owed) {
            PendingRequests pending = PendingRequests.pending(ledger);
            label = pending.label().or(() -> label);
            // Before the load, since a change that is announced while it runs may have missed its cut.
            changes.forget();
            sealed = pending.answerWith(() -> loader.loadIf(new Loader.Request(label, List.of()), records -> true));
            owed = false;
            label = Optional.empty();
        } else if (hasCome(ledger.recall(Step.LOAD, this::nextScheduled))) {
            owed = true;
            // Every replica finds the same load due, and only the first may read the sources for it.
            sealed = loader.loadIf(Loader.Request.PLAIN, records -> {
                loaded.set(hasCome(nextScheduled(records)) || leftUndone(records));
                return loaded.get();
            });
            owed = false;
        } else if (wake.sweep() && !ledger.isMetered()) {
            loader.skipAhead();
        }
        verdictPolls = 0;
        if (loaded.get()) {
            began = now;
            ended = ledger.clock().instant();
        }
        Optional<Instant> scheduled = loaded.get()
                ? schedule.map(when -> when.nextAfter(now))
                : ledger.recall(Step.LOAD, this::nextScheduled);
        if (sealed.isPresent()
                && schedule.filter(Schedule.Continuous.class::isInstance).isPresent()) {
            // Where changes have just come, more are on their way.
            owed = true;
            scheduled = Optional.of(now.plus(SHORTEST_BUSY_TURN));
        }
        Turn turn = new Turn(
                Stream.concat(scheduled.stream(), changes.due().stream()).min(Comparator.naturalOrder()));
        if (ledger.isMetered()) {
            return inPlaceOfSweeps(turn, waiting, wake.sweep(), loaded.get(), sealed.isPresent());
        }
        loader.purge(wake.sweep() ? 1 : PURGE_BATCH);
        return turn;
    }

    /** Nobody else looks in a metered warehouse unasked, so the loader wakes whoever a lost event has left waiting. */
    private Turn inPlaceOfSweeps(Turn turn, Set<Step> waiting, boolean swept, boolean loaded, boolean sealed) {
        Instant now = ledger.clock().instant();
        if (sealed) {
            // The new run wakes each in its turn.
            waiting.retainAll(Set.of(Step.LOAD));
        } else if (loaded) {
            waiting.add(Step.ALERT);
        }
        if (swept) {
            // This sweep sends them.
            waiting.remove(Step.LOAD);
        }
        boolean tidy = !now.isBefore(tidyAt);
        if (tidy) {
            tidyAt = now.plus(TIDY_EVERY);
            waiting.add(Step.PUBLISH);
        }
        if (tidy || swept) {
            loader.purge(1);
        }
        return new Turn(turn.next().or(() -> Optional.of(now.plus(sealed ? FOLLOW_UP : Duration.ofDays(1)))), waiting);
    }

    private static boolean leftUndone(Records records) {
        return !records.runs().inState(RunState.LOADING).isEmpty()
                || !new Requests(records).pending().isEmpty()
                || records.decisions().resumption().awaitingLoad().isPresent()
                || records.failures().has(Step.LOAD);
    }

    private boolean hasCome(Optional<Instant> due) {
        return due.filter(time -> !time.isAfter(ledger.clock().instant())).isPresent();
    }

    /** From the ledger, so that replicas share one schedule and a load that fell due while none ran is made up. */
    private Optional<Instant> nextScheduled(Records records) {
        Instant now = ledger.clock().instant();
        return schedule.map(when -> records.positions()
                .lastRead()
                .filter(last -> last.isBefore(now.plus(CLOCK_SLACK)))
                .map(last -> last.isBefore(began) || last.isAfter(ended) ? last : began)
                .map(when::nextAfter)
                .orElse(now));
    }

    @Override
    public void close() {
        changes.close();
        loader.close();
    }
}
