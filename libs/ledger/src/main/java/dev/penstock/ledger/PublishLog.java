package dev.penstock.ledger;

import static java.util.stream.Collectors.toSet;

import dev.penstock.warehouse.jdbc.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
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
        records.execute(
                """
    insert into dq.publish_log (run_id, audit_ts, published_at, verdict, previous_run, pipeline, ordinal)
    select ?, ?, ?, ?, ?, ?, coalesce(max(ordinal), 0) + 1 from dq.publish_log where pipeline = ?""",
                entry.run(),
                entry.auditedAt(),
                entry.publishedAt(),
                entry.verdict(),
                entry.previousRun(),
                records.pipeline());
    }

    /** The last time that the run was published. */
    public Optional<Entry> of(long run) {
        return inOrder(records.known(Part.PUBLISHES))
                .filter(entry -> entry.run() == run)
                .reduce((earlier, later) -> later)
                .or(() -> records.first(
                        SELECT + " where run_id = ? and pipeline = ? order by ordinal desc", PublishLog::entry, run));
    }

    /** Those of the runs that are kept, and some others, in the order in which they happened. */
    Stream<Entry> ofKeptRuns() {
        return inOrder(records.rows(Part.PUBLISHES));
    }

    private static Stream<Entry> inOrder(Stream<Cells> rows) {
        return rows.sorted(Comparator.comparingLong(row -> row.number("ordinal")))
                .map(row -> new Entry(
                        row.number("run_id"),
                        row.instantOrNull("audit_ts"),
                        row.instant("published_at"),
                        row.text("verdict"),
                        row.numberOrNull("previous_run")));
    }

    /** In the order in which they happened. */
    public List<Entry> all() {
        return records.list(SELECT + " where pipeline = ? order by ordinal", PublishLog::entry);
    }

    private static Entry entry(Row row) throws SQLException {
        return new Entry(row.number(1), row.instantOrNull(2), row.instant(3), row.text(4), row.numberOrNull(5));
    }

    /** Every run that readers were shown, in that order. */
    public List<Long> runs() {
        return records.list(
                "select run_id from dq.publish_log where pipeline = ? order by ordinal", row -> row.number(1));
    }

    /** The runs that are still kept, have been published, and have not been rolled back since. */
    public Set<Long> goodRuns() {
        List<Entry> log = new ArrayList<>(ofKeptRuns().toList());
        Collections.reverse(log);
        Set<Long> good = new HashSet<>();
        long lowestSince = Long.MAX_VALUE;
        for (Entry entry : log) {
            if (entry.run() <= lowestSince) {
                good.add(entry.run());
                lowestSince = entry.run();
            }
        }
        good.retainAll(records.runs().all().stream()
                .filter(run -> run.state() != RunState.EXPIRED)
                .map(Run::id)
                .collect(toSet()));
        return good;
    }

    /** Those that a rollback can go back to. */
    public SortedSet<Long> goodRunsBefore(long run) {
        return new TreeSet<>(goodRuns()).headSet(run);
    }
}
