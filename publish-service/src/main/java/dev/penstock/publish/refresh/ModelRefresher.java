package dev.penstock.publish.refresh;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.azure.DeltaLogs;
import dev.penstock.azure.powerbi.RefreshStatus;
import dev.penstock.azure.powerbi.SemanticModel;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.PublishLog;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Refresh;
import dev.penstock.ledger.Refresh.State;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.RefreshSpec;
import dev.penstock.text.Durations;
import dev.penstock.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes one model's refreshes a step at a time. It never sleeps: it says when it wants its next turn. */
final class ModelRefresher {
    private static final Duration FASTEST_POLL = Duration.ofMillis(500);
    private static final Duration SLOWEST_POLL = Duration.ofSeconds(30);

    /** Power BI counts a refresh's time from when it leaves the queue, and then takes a while to stop it. */
    private static final Duration OVERTIME = Duration.ofMinutes(15);

    /** Power BI drops some requests of a burst, and never lists them. */
    private static final Duration UNLISTED_LIMIT = Duration.ofMinutes(10);

    private static final int LONGEST_REASON = 1500;
    private static final String OR_AT_ONCE = "; `penstock rollback --now` goes ahead without it";

    private final RefreshSpec spec;
    private final SemanticModel model;
    private final Optional<DeltaLogs> logs;
    private final Ledger ledger;
    private final Progress progress;

    private long current;
    private Instant firstTried = Instant.MIN;
    private Instant notBefore = Instant.MIN;
    private String lastReport = "";
    private @Nullable Instant unansweredSince;

    /** @param logs for a Direct Lake model */
    ModelRefresher(RefreshSpec spec, SemanticModel model, Optional<DeltaLogs> logs, Ledger ledger, Progress progress) {
        this.logs = logs;
        this.spec = spec;
        this.model = model;
        this.ledger = ledger;
        this.progress = progress;
    }

    String name() {
        return spec.name();
    }

    /** Oldest first: at most one that is under way, and then at most one that is owed. */
    List<Refresh> openAmong(List<Refresh> open) {
        return open.stream()
                .filter(refresh -> refresh.model().equals(spec.name()))
                .toList();
    }

    /** A delay holds the gate too, or a busy pipeline's every publish would begin it anew. */
    boolean holdsGate(Refresh open) {
        return open.state().isUnderWay() || logs.isPresent() || now().isBefore(dueAt(open));
    }

    /**
     * Asks Power BI whether someone else's refresh is reading the model. With no answer, one may be.
     *
     * @return when to ask again, if the gate is to wait
     */
    Optional<Instant> busyElsewhere() {
        return busy("the gate waits, since %s");
    }

    private Optional<Instant> busy(String report) {
        Optional<Instant> since;
        String why = "the model is busy with another refresh";
        Duration pause = Duration.ZERO;
        try {
            model.lookUp();
            since = model.runningSince();
            unansweredSince = null;
        } catch (PenstockException e) {
            // A lasting refusal fails the refresh that follows the publish, and is alerted there.
            unansweredSince = e.isTransient() ? requireNonNullElse(unansweredSince, now()) : null;
            since = Optional.ofNullable(unansweredSince);
            why = e.summary();
            pause = NotNow.pauseAskedBy(e);
        }
        if (since.isEmpty() || now().isAfter(since.get().plus(spec.timeout()))) {
            return Optional.empty();
        }
        say(report.formatted(why));
        return Optional.of(turnAfter(since.get(), pause));
    }

    Instant nextTurn(Refresh open) {
        return Collections.max(List.of(dueAt(open), open.ordinal() == current ? notBefore : Instant.MIN));
    }

    private Instant dueAt(Refresh open) {
        return open.state() == State.OWED && !spec.delay().isZero()
                ? open.since().plus(spec.delay())
                : Instant.MIN;
    }

    /** @param overtaken whether the gate has moved since this refresh began */
    void step(Refresh refresh, boolean overtaken) {
        take(refresh);
        if (overtaken) {
            cancelOvertaken(refresh);
        } else if (refresh.state() == State.RUNNING) {
            poll(refresh);
        } else {
            whileStill(refresh, lease -> start(lease, refresh));
        }
    }

    private void take(Refresh refresh) {
        if (refresh.ordinal() != current) {
            current = refresh.ordinal();
            firstTried = now();
        }
        notBefore = Instant.MIN;
    }

    /** The intent commits first, so that after a crash the gate still waits, and the refresh is started again. */
    private void start(Lease lease, Refresh refresh) {
        lease.write(records -> records.refreshes().save(refresh.into(State.STARTING, now())));
        Refresh outcome = request(refresh);
        lease.write(records -> records.refreshes().save(outcome));
        if (outcome.state() == State.RUNNING) {
            later(outcome.since(), Duration.ZERO);
        }
        report(outcome);
    }

    private Refresh request(Refresh refresh) {
        Refresh ifUnanswered = refresh;
        try {
            Optional<String> behind = logs.filter(any -> refresh.state() == State.OWED)
                    .flatMap(delta -> delta.firstBehind(tablesWrittenFor(refresh.run()), refresh.since()));
            if (behind.isPresent()) {
                return putOff(refresh, "Fabric has not written the Delta log of " + behind.get(), Duration.ZERO);
            }
            model.lookUp();
            ifUnanswered = refresh.into(State.STARTING, now());
            return model.startRefresh()
                    .map(id -> refresh.running(id, now()))
                    .orElseGet(() -> putOff(refresh, "the model is busy with another refresh", Duration.ZERO));
        } catch (NotNow e) {
            return putOff(refresh, e.summary(), NotNow.pauseAskedBy(e));
        } catch (PenstockException e) {
            return e.isTransient() ? putOff(ifUnanswered, e.summary(), Duration.ZERO) : failed(refresh, explain(e));
        }
    }

    private List<String> tablesWrittenFor(long run) {
        return ledger.read(records -> {
            Manifest before = records.publishLog()
                    .of(run)
                    .map(PublishLog.Entry::previousRun)
                    .map(records.runs()::manifest)
                    .orElse(Manifest.EMPTY);
            return records.runs().manifest(run).tables().stream()
                    .filter(table -> before.find(table.name())
                            .map(was -> !was.revision().equals(table.revision()) && was.rows() + table.rows() > 0)
                            .orElse(table.rows() > 0))
                    .map(LoadedTable::name)
                    .toList();
        });
    }

    private Refresh putOff(Refresh refresh, String why, Duration atLeast) {
        if (now().isAfter(firstTried.plus(spec.timeout()))) {
            return failed(refresh, "it could not be started in " + Durations.describe(spec.timeout()) + ": " + why);
        }
        say("waiting, since " + why);
        later(firstTried, atLeast);
        return refresh;
    }

    private void poll(Refresh refresh) {
        report(refresh);
        Refresh outcome = ask(refresh);
        if (!outcome.equals(refresh)) {
            whileStill(refresh, lease -> {
                lease.write(records -> records.refreshes().save(outcome));
                report(outcome);
            });
        }
    }

    private Refresh ask(Refresh refresh) {
        Duration age = Duration.between(refresh.since(), now());
        boolean overdue = age.compareTo(spec.timeout().plus(OVERTIME)) > 0;
        try {
            RefreshStatus status = model.statusOf(requireNonNull(refresh.requestId()));
            later(refresh.since(), Duration.ZERO);
            return switch (status.phase()) {
                case COMPLETED -> refresh.into(State.COMPLETED, now());
                case FAILED -> failed(refresh, status.reason());
                case UNLISTED ->
                    age.compareTo(UNLISTED_LIMIT) > 0
                            ? failed(refresh, "Power BI accepted it, but does not list it")
                            : refresh;
                case RUNNING -> overdue ? giveUp(refresh) : refresh;
            };
        } catch (PenstockException e) {
            // After an outage of our own, one failed call is no proof of a long one.
            if (!e.isTransient() || (overdue && now().isAfter(firstTried.plus(OVERTIME)))) {
                return failed(refresh, "it could not be followed to its end. " + explain(e));
            }
            later(refresh.since(), NotNow.pauseAskedBy(e));
            return refresh;
        }
    }

    private Refresh giveUp(Refresh refresh) {
        tryToCancel(refresh);
        return failed(refresh, "it was still running after its `timeout` of " + Durations.describe(spec.timeout()));
    }

    private void cancelOvertaken(Refresh refresh) {
        if (tryToCancel(refresh) || now().isAfter(firstTried.plus(spec.timeout()))) {
            whileStill(refresh, lease -> lease.write(records -> markCancelled(records, refresh)));
        }
    }

    /**
     * Cancels Penstock's own refresh for a rollback, or follows it if it cannot be cancelled.
     *
     * @return when to ask again, while any refresh may be reading the model
     */
    Optional<Instant> stop(Lease lease, List<Refresh> open) {
        for (Refresh refresh : open) {
            if (refresh.state() == State.STARTING || (refresh.state() == State.RUNNING && isCancelled(refresh))) {
                oweAgain(lease, refresh);
            } else if (refresh.state() == State.RUNNING) {
                take(refresh);
                Refresh outcome = ask(refresh);
                if (outcome.state().isOpen()) {
                    say("the rollback waits, since Power BI has not cancelled this refresh" + OR_AT_ONCE);
                    return Optional.of(notBefore);
                }
                lease.write(records -> records.refreshes().save(outcome));
                report(outcome);
            }
        }
        return busy("the rollback waits, since %s" + OR_AT_ONCE);
    }

    private boolean isCancelled(Refresh refresh) {
        try {
            return model.cancel(requireNonNull(refresh.requestId()));
        } catch (PenstockException e) {
            return false;
        }
    }

    /** If Power BI is out of reach, the move goes ahead. */
    void cancelBeforeMove(Lease lease, Refresh refresh) {
        if (tryToCancel(refresh)) {
            oweAgain(lease, refresh);
        }
    }

    /** Should the move fail after all, the model is refreshed all the same. */
    private void oweAgain(Lease lease, Refresh refresh) {
        lease.write(records -> {
            markCancelled(records, refresh);
            records.refreshes().owe(spec.name(), refresh.run());
        });
    }

    private void markCancelled(Records records, Refresh refresh) {
        Refresh cancelled = refresh.into(State.CANCELLED, now());
        records.refreshes().save(cancelled);
        report(cancelled);
    }

    /** False if it is worth trying again. */
    private boolean tryToCancel(Refresh refresh) {
        try {
            Optional.ofNullable(refresh.requestId()).ifPresent(model::cancel);
            return true;
        } catch (PenstockException e) {
            later(refresh.since(), NotNow.pauseAskedBy(e));
            return !e.isTransient();
        }
    }

    /** Another publisher may have taken the same step meanwhile, or have begun to move the gate. */
    private void whileStill(Refresh refresh, Consumer<Lease> work) {
        try (Lease lease = ledger.lease(Step.PUBLISH, progress)) {
            if (lease.records().refreshes().open().contains(refresh)) {
                work.accept(lease);
            }
        }
    }

    /** The longer it has taken, the less often it is asked after. */
    private Instant turnAfter(Instant since, Duration atLeast) {
        Duration pause = Collections.min(List.of(Duration.between(since, now()).dividedBy(5), SLOWEST_POLL));
        return now().plus(Collections.max(List.of(pause, FASTEST_POLL, atLeast)));
    }

    private void later(Instant since, Duration atLeast) {
        notBefore = turnAfter(since, atLeast);
    }

    private Refresh failed(Refresh refresh, String reason) {
        return refresh.failed(Words.cut(reason, LONGEST_REASON), now());
    }

    private static String explain(PenstockException fault) {
        return fault.getMessage().replaceAll("\\s*\\n\\s*", ". ");
    }

    private void report(Refresh refresh) {
        if (refresh.state() != State.OWED && refresh.state() != State.STARTING) {
            say(refresh.state().word() + " for run " + refresh.run());
        }
    }

    private void say(String line) {
        if (!line.equals(lastReport)) {
            progress.report("refresh of " + spec.name() + ": " + line);
        }
        lastReport = line;
    }

    private Instant now() {
        return ledger.clock().instant();
    }
}
