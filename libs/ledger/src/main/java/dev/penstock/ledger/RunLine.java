package dev.penstock.ledger;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A run on the timeline.
 *
 * @param publish the first time that readers saw it
 * @param rolledBack whether readers were taken back to an earlier run, and have not seen this one since
 */
public record RunLine(Run run, Optional<Audit> audit, Optional<Publish> publish, boolean rolledBack) {
    /** A publish's verdict, where a person let the run through. */
    public static final String RELEASED = "released";

    public record Audit(Verdict.Outcome outcome, Instant at) {}

    /** @param verdict as {@code _freshness} shows it */
    public record Publish(String verdict, Instant at) {}

    /** The runs that are kept, newest first. */
    public static List<RunLine> all(Records records) {
        Map<Long, Audit> audits = records.rows(Part.VERDICTS)
                .collect(toMap(
                        row -> row.number("run_id"),
                        row -> new Audit(row.word("verdict", Verdict.Outcome.class), row.instant("audited_at")),
                        (first, later) -> first));
        Map<Long, Publish> publishes = records.publishLog()
                .ofKeptRuns()
                .collect(toMap(
                        PublishLog.Entry::run,
                        entry -> new Publish(entry.verdict(), entry.publishedAt()),
                        (first, later) -> first));
        Set<Long> good = records.publishLog().goodRuns();
        return records.runs().all().stream()
                .filter(run -> run.state() != RunState.EXPIRED)
                .map(run -> new RunLine(
                        run,
                        Optional.ofNullable(audits.get(run.id())),
                        Optional.ofNullable(publishes.get(run.id())),
                        publishes.containsKey(run.id()) && !good.contains(run.id())))
                .toList();
    }

    public long id() {
        return run.id();
    }

    /** Its state, and what a person has done to it. */
    public String word() {
        return rolledBack ? "rolled back" : run.state().word() + (wasReleased() ? ", released" : "");
    }

    public boolean wasReleased() {
        return publish.filter(first -> first.verdict().equals(RELEASED)).isPresent();
    }

    public Optional<Duration> loadTime() {
        return between(Optional.of(run.startedAt()), Optional.ofNullable(run.loadedAt()));
    }

    /** From the seal to the verdict, so any wait for the audit is part of it. */
    public Optional<Duration> auditTime() {
        return between(Optional.ofNullable(run.loadedAt()), audit.map(Audit::at));
    }

    /** From the verdict until readers saw it. For a released run, that is how long it was held. */
    public Optional<Duration> publishTime() {
        return between(audit.map(Audit::at), publish.map(Publish::at));
    }

    /** Services have clocks of their own, so a short step can seem to end before it began. */
    private static Optional<Duration> between(Optional<Instant> from, Optional<Instant> to) {
        return from.flatMap(start -> to.map(end -> end.isBefore(start) ? Duration.ZERO : Duration.between(start, end)));
    }
}
