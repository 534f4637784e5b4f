package dev.penstock.ledger;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * {@code dq.confirmation}: when a load last found nothing new since a run. It is apart from {@code dq.run}, so that
 * an idle loader writes to no table that the audit and the publisher write to.
 */
public record Confirmations(Records records) {
    /** Stands for "no run yet": its time is when someone first expected one. */
    public static final long NO_RUN = 0;

    public Optional<Instant> of(long run) {
        return records.rows(Part.CONFIRMATIONS)
                .filter(row -> row.number("run_id") == run)
                .findFirst()
                .map(row -> row.instant("current_at"));
    }

    /** A load that began at that time has found nothing new. */
    public void confirmNewest(Instant began) {
        records.runs().newest().ifPresent(run -> save(run.id(), began));
    }

    /** The run is no more current than the one before it, though it is newer. */
    public void keepAsBefore(long run) {
        records.runs().find(run - 1).ifPresent(before -> save(run, currentAsOf(before)));
    }

    /** A run's sources are read after it starts, so its start is the latest time that holds for all of them. */
    public Instant currentAsOf(Run run) {
        return of(run.id()).orElse(run.startedAt());
    }

    public void save(long run, Instant currentAt) {
        save(run, currentAt, Map.of());
    }

    /** @param quiet how far the load has read its sources, where this one statement is to record that too */
    public void save(long run, Instant currentAt, Map<String, Positions.Position> quiet) {
        @Nullable
        Object[] values = {
            currentAt, quiet.isEmpty() ? null : records.positions().toJson(quiet), run
        };
        if (of(run).isPresent()) {
            records.execute(
                    "update dq.confirmation set current_at = ?, positions = ? where run_id = ? and pipeline = ?",
                    values);
        } else {
            records.execute(
                    "insert into dq.confirmation (current_at, positions, run_id, pipeline) values (?, ?, ?, ?)",
                    values);
        }
    }
}
