package dev.penstock.ledger;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.jdbc.Row;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** {@code dq.request}: loads that someone has asked for. Anyone may add one; the loader serves them. */
public record Requests(Records records) {
    /** How long an id keeps a repeat from asking again. */
    private static final Duration KEPT = Duration.ofDays(30);

    private static final String BUS = "the bus";

    private static final String SELECT =
            "select request_id, requested_by, reason, requested_at, served_at, run_id, failure from dq.request";

    /**
     * @param id the asker's own, unique in the pipeline
     * @param run holds the sources as they stood after the request; an older one if nothing had changed
     * @param failure why the load failed, with no row data
     */
    public record Entry(
            String id,
            String by,
            String reason,
            Instant at,
            @Nullable Instant servedAt,
            @Nullable Long run,
            @Nullable String failure) {
        /** For the run that it brings. One from the bus has its label, if any, as its reason. */
        public Optional<String> label() {
            return Optional.of(by.equals(BUS) ? reason : id).filter(label -> !label.isEmpty());
        }
    }

    /** Records a request and wakes the loader, unless that id has asked before. */
    public void submit(String id, String by, String reason) {
        if (find(id).isPresent()) {
            return;
        }
        add(id, by, reason);
        records.outbox().add(echoOf(id), Step.LOAD, null, new Payload.LoadRequested(id));
    }

    /** Records a request that came over the bus, unless it is the echo of one that was submitted here. */
    public void keep(String eventId, @Nullable String label) {
        if (find(eventId).isEmpty()
                && (label == null || !echoOf(label).toString().equals(eventId))) {
            add(eventId, BUS, Objects.requireNonNullElse(label, ""));
        }
    }

    /** The id of the event that announces a request. */
    private UUID echoOf(String id) {
        return UUID.nameUUIDFromBytes((records.pipeline() + "/" + id).getBytes(StandardCharsets.UTF_8));
    }

    private void add(String id, String by, String reason) {
        records.execute(
                "insert into dq.request (request_key, request_id, requested_by, reason, requested_at, pipeline) values (?, ?, ?, ?, ?, ?)",
                key(id),
                id,
                by,
                reason,
                records.now());
    }

    /** Two replicas may record one id at the same moment, and then the one that was served first counts. */
    public Optional<Entry> find(String id) {
        return records.list(SELECT + " where request_key = ? and pipeline = ?", Requests::entry, key(id)).stream()
                .min(Comparator.comparing(entry -> Objects.requireNonNullElse(entry.servedAt(), Instant.MAX)));
    }

    /** Oldest first. */
    public List<Entry> pending() {
        return records.rows(Part.REQUESTS)
                .map(row -> new Entry(
                        row.text("request_id"),
                        row.text("requested_by"),
                        row.text("reason"),
                        row.instant("requested_at"),
                        null,
                        null,
                        null))
                .sorted(Comparator.comparing(Entry::at))
                .toList();
    }

    /** Those that wait, and those that were made since then, newest first. */
    public List<Entry> pendingOrSince(Instant since) {
        return records.list(
                SELECT + " where (served_at is null or requested_at > ?) and pipeline = ? order by requested_at desc",
                Requests::entry,
                since);
    }

    /** Those that a run was loaded for. The one that gave it its label is known before the load has ended. */
    public List<Entry> behind(Run run) {
        return records.list(
                SELECT
                        + " where ((run_id = ? and requested_at <= ?) or request_key = ?) and pipeline = ? order by requested_at",
                Requests::entry,
                run.id(),
                run.startedAt(),
                key(Objects.requireNonNullElse(run.label(), "")));
    }

    /** @param served those that were pending before the load began */
    public void settle(List<Entry> served, @Nullable Long run, @Nullable String failure) {
        for (Entry request : served) {
            records.execute(
                    "update dq.request set served_at = ?, run_id = ?, failure = ? where served_at is null and request_key = ? and pipeline = ?",
                    records.now(),
                    run,
                    failure,
                    key(request.id()));
        }
        records.execute(
                "delete from dq.request where served_at < ? and pipeline = ?",
                records.now().minus(KEPT));
    }

    /** Short enough to index, and exact under a collation that ignores case. */
    private static String key(String id) {
        return Digest.of(id);
    }

    private static Entry entry(Row row) throws SQLException {
        return new Entry(
                row.text(1),
                row.text(2),
                row.text(3),
                row.instant(4),
                row.instantOrNull(5),
                row.numberOrNull(6),
                row.textOrNull(7));
    }
}
