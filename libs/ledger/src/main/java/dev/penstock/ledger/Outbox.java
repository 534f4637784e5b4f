package dev.penstock.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.contracts.CloudEvents;
import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code dq.outbox}. An event is written with the change that it tells of. It stays until it has been both sent to
 * the bus and noticed by the alerts, or its run has expired.
 */
public record Outbox(Records records) {
    /** How long an event of no run waits for a bus that may never come. */
    private static final Duration KEPT = Duration.ofDays(7);

    private static final int AT_ONCE = 500;

    public void add(Step step, @Nullable Long run, Payload payload) {
        add(UUID.randomUUID(), step, run, payload);
    }

    void add(UUID id, Step step, @Nullable Long run, Payload payload) {
        Instant now = records.now();
        Event event = new Event(id.toString(), records.pipeline(), now.truncatedTo(ChronoUnit.MILLIS), payload);
        records.execute(
                "insert into dq.outbox (event_id, step, run_id, occurred_at, body, pipeline) values (?, ?, ?, ?, ?, ?)",
                event.id(),
                step,
                run,
                now,
                CloudEvents.write(event));
        if (records.ledger().isMetered()) {
            records.session().tidy(() -> records.ledger().written().add(event));
        }
    }

    /** The given steps' events, oldest first. */
    public List<Event> unsent(Set<Step> steps) {
        return events(records.rows(Part.UNSENT).filter(row -> steps.contains(row.word("step", Step.class))));
    }

    /** Oldest first. */
    public List<Event> unnoticed() {
        return events(records.rows(Part.UNNOTICED));
    }

    public void markSent(List<Event> events) {
        mark("sent_at", events);
        records.ledger().written().removeAll(events);
    }

    public void markNoticed(List<Event> events) {
        mark("noticed_at", events);
    }

    /** @param heard the ids of events that the alerts have had from the bus, which proves that they were sent */
    public void markNoticed(List<Event> events, Set<String> heard) {
        markNoticed(events.stream().filter(event -> !heard.contains(event.id())).toList());
        forEachBatch(
                heard,
                (marks, some) -> records.execute(
                        "delete from dq.outbox where event_id in (" + marks + ") and pipeline = ?", some.toArray()));
    }

    public void trim() {
        records.execute(
                "delete from dq.outbox where run_id is null and occurred_at < ? and pipeline = ?",
                records.now().minus(KEPT));
    }

    private static List<Event> events(Stream<Cells> rows) {
        return rows.sorted(Comparator.comparing(row -> row.instant("occurred_at")))
                .map(row -> CloudEvents.read(row.text("body").getBytes(UTF_8)))
                .toList();
    }

    private void mark(String column, List<Event> events) {
        forEachBatch(events.stream().map(Event::id).toList(), (marks, some) -> {
            records.execute(
                    "update dq.outbox set " + column + " = ? where event_id in (" + marks + ") and pipeline = ?",
                    Stream.<Object>concat(Stream.of(records.now()), some.stream())
                            .toArray());
            records.execute(
                    "delete from dq.outbox where sent_at is not null and noticed_at is not null and event_id in ("
                            + marks + ") and pipeline = ?",
                    some.toArray());
        });
    }

    private static void forEachBatch(Collection<String> ids, BiConsumer<String, List<String>> statement) {
        List<String> all = List.copyOf(ids);
        for (int from = 0; from < all.size(); from += AT_ONCE) {
            List<String> some = all.subList(from, Math.min(all.size(), from + AT_ONCE));
            statement.accept(String.join(", ", Collections.nCopies(some.size(), "?")), some);
        }
    }
}
