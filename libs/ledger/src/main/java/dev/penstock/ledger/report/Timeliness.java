package dev.penstock.ledger.report;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.ledger.Confirmations;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.pipeline.Deadlines;
import dev.penstock.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a pipeline is on time, by the ledger.
 *
 * @param currentAsOf when what readers see was last known to be current; empty if they see nothing
 * @param deadlines what will be late and when, if nothing happens; the earliest first
 */
public record Timeliness(Instant now, Optional<Instant> currentAsOf, List<Deadline> deadlines) {
    /** @param lapse what is the case once {@code at} has passed */
    public record Deadline(Instant at, Payload.Late lapse) {}

    public static Timeliness unknown(Instant now) {
        return new Timeliness(now, Optional.empty(), List.of());
    }

    public static Timeliness of(Deadlines rules, Records records) {
        Optional<Run> published = records.runs().published();
        Long shown = published.map(Run::id).orElse(null);
        Optional<Instant> current = published.map(records.confirmations()::currentAsOf);
        List<Deadline> deadlines = new ArrayList<>();
        current.or(() -> records.confirmations().of(Confirmations.NO_RUN))
                .ifPresent(since ->
                        rules.overdueAt(since).ifPresent(at -> deadlines.add(deadline(at, Step.LOAD, shown, since))));
        records.runs()
                .longestWaiting(published.map(Run::id).orElse(0L))
                .ifPresent(run -> deadlines.add(
                        deadline(run.since().plus(rules.stuckAfter()), run.step(), run.id(), run.since())));
        deadlines.sort(Comparator.comparing(Deadline::at));
        return new Timeliness(records.now(), current, List.copyOf(deadlines));
    }

    private static Deadline deadline(Instant at, Step step, @Nullable Long run, Instant since) {
        return new Deadline(at, new Payload.Late(step, run, since.toString()));
    }

    /** Why the pipeline is late, if it is. */
    public Optional<Payload.Late> late() {
        return deadlines.stream()
                .findFirst()
                .filter(first -> !first.at().isAfter(now))
                .map(Deadline::lapse);
    }

    /** When it became late, or will. */
    public Optional<Instant> lateAt() {
        return deadlines.stream().findFirst().map(Deadline::at);
    }

    /** Why it is late, as the rest of a sentence. */
    public static String describe(Payload.Late late, Instant now) {
        String since = Words.timeAndAge(Instant.parse(late.since()), now);
        if (late.waitsFor() != Step.LOAD) {
            return "run %d has waited for the %s since %s"
                    .formatted(late.run(), late.waitsFor().word(), since);
        }
        return late.run() == null
                ? "nothing has been published since the first look at " + since
                : "what readers see was last known to be current at " + since;
    }
}
