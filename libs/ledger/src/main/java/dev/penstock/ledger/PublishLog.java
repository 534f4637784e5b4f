package dev.penstock.ledger;

import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code dq.publish_log}: every move of the gate that happened, kept for ever. */
public record PublishLog(Records records) {
    private static final String SELECT =
            "select run_id, audit_ts, published_at, verdict, previous_run from dq.publish_log l";

    /** @param verdict as {@code _freshness} shows it */
    public record Entry(
            long run,
            @Nullable Instant auditedAt,
            Instant publishedAt,
            String verdict,
            @Nullable Long previousRun) {}

    /** Only the holder of the publisher's lease calls it, so the count orders entries whatever the clocks say. */
    public void add(Entry entry) {
        long last = records.first(
                        "select coalesce(max(ordinal), 0) from dq.publish_log where pipeline = ?", row -> row.number(1))
                .orElseThrow();
        records.execute(
                """
                insert into dq.publish_log (ordinal, run_id, audit_ts, published_at, verdict, previous_run, pipeline)
                values (?, ?, ?, ?, ?, ?, ?)""",
                last + 1,
                entry.run(),
                entry.auditedAt(),
                entry.publishedAt(),
                entry.verdict(),
                entry.previousRun());
    }

    /** The last time that the run was published. */
    public Optional<Entry> of(long run) {
        return records.first(
                SELECT + " where run_id = ? and pipeline = ? order by ordinal desc",
                row -> new Entry(row.number(1), row.instantOrNull(2), row.instant(3), row.text(4), row.numberOrNull(5)),
                run);
    }

    /** The runs that are still kept, have been published, and have not been rolled back since. */
    public Set<Long> goodRuns() {
        // Only a decision moves the gate back, so neither query reads more as the log grows.
        List<Position> decided = positions("select d.run_id from dq.decision d where d.pipeline = ?");
        return positions("select r.run_id from dq.run r where r.state <> 'expired' and r.pipeline = ?").stream()
                .filter(own ->
                        decided.stream().noneMatch(other -> other.ordinal() > own.ordinal() && other.run() < own.run()))
                .map(Position::run)
                .collect(toSet());
    }

    private record Position(long run, long ordinal) {}

    private List<Position> positions(String runs) {
        return records.list(
                "select run_id, ordinal from dq.publish_log where run_id in (" + runs + ") and pipeline = ?",
                row -> new Position(row.number(1), row.number(2)),
                records.pipeline());
    }
}
