package dev.penstock.connector.postgres;

import static java.util.Objects.requireNonNull;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.Cut;
import dev.penstock.connector.Landing;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.TableSelection;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One REPEATABLE READ snapshot. Every row, whether of a whole table or of a changed key, is read from it, so all
 * tables agree, large values that an update left alone arrive whole, and {@code where} sees the full row. It never
 * waits for a transaction that is still open.
 */
final class PostgresCut implements Cut {
    private record Moment(VisibleTransactions snapshot, long end) {}

    private final Session session;
    private final String source;
    private final ReplicationSlot slot;
    private final SourceDatabase origin;
    private final Optional<PostgresPosition> previous;
    private final Optional<ReplicationSlot.State> slotState;
    private final Moment moment;
    private final PostgresCatalog catalog;
    private final TableReader reader;
    private final List<SourceTable> tables;
    private final Map<String, String> fingerprints;

    PostgresCut(
            Database database,
            Session session,
            SourceSpec spec,
            ReplicationSlot slot,
            Optional<PostgresPosition> previous,
            List<SourceTable> planned) {
        this.session = session;
        this.source = spec.name();
        this.slot = slot;
        this.origin = SourceDatabase.of(session, database.spec());
        this.previous = previous;
        // Before the snapshot, so that the snapshot sees all that the slot has left behind.
        this.slotState = slot.state(session);
        session.beginSnapshot();
        // The log's end is read after the snapshot is taken, so every commit that it sees lies before that.
        this.moment = session.one("""
                select pg_catalog.pg_current_snapshot()::text,
                       case when pg_catalog.pg_is_in_recovery() then 0 else pg_catalog.pg_current_wal_insert_lsn() - '0/0' end""", row -> new Moment(VisibleTransactions.parse(row.text(1)), row.number(2)));
        this.catalog = new PostgresCatalog(session);
        this.reader = new TableReader(
                database, session, catalog, new PageRanges(database, session, spec.maxConnections() - 1));
        this.tables = planned;
        TableSelection.requireCurrent(spec, catalog, planned);
        this.fingerprints =
                fingerprints(tables.stream().filter(SourceTable::isTracked).toList());
    }

    @Override
    public String read(Map<String, String> reread, Landing landing) {
        String server = fingerprints.isEmpty() ? "" : server();
        Map<String, String> whole = new HashMap<>();
        tables.forEach(table -> Optional.ofNullable(reread.get(table.name()))
                .or(table::comparedBecause)
                .or(() -> gapBefore(table, server))
                .ifPresent(reason -> whole.put(table.name(), reason)));
        tables.stream().filter(table -> whole.containsKey(table.name())).forEach(reader::reserve);

        PostgresPosition position;
        try (KeyBatches batches = new KeyBatches()) {
            position = fingerprints.isEmpty()
                    ? position(server, moment.end(), Optional.empty())
                    : stream(server, whole, batches, landing);
        }
        landing.requireConsent(whole);
        for (SourceTable table : tables) {
            Optional.ofNullable(whole.get(table.name()))
                    .ifPresent(reason -> landing.mirror(table, reason, () -> reader.compare(table, reason, landing)));
        }
        reader.requireUndisturbed("source " + source);
        return position.toJson();
    }

    @Override
    public Optional<Checksums> checksums(SourceTable table, String salt) {
        return Optional.of(new PostgresChecksums(session, catalog, reader, table, salt));
    }

    @Override
    public List<BigDecimal> totals(SourceTable table, List<String> columns) {
        return reader.totals(table, columns);
    }

    /** Applies the deltas, and adds to {@code whole} the tables for which the stream proves not to be enough. */
    private PostgresPosition stream(String server, Map<String, String> whole, KeyBatches batches, Landing landing) {
        long from = slotState.orElseThrow().confirmed();
        Optional<PostgresPosition.Commit> loaded = previous.flatMap(PostgresPosition::last);
        ChangedKeys keys = new ChangedKeys(
                moment.snapshot(),
                from,
                loaded.filter(commit -> commit.lsn() >= from),
                tables.stream()
                        .filter(table -> !whole.containsKey(table.name()))
                        .collect(Collectors.groupingBy(
                                table -> catalog.relation(table).oid())),
                batches);
        slot.peek(from, moment.end(), keys);
        keys.drain((table, changed) -> reader.delta(table, changed, landing));
        keys.unreadable().forEach(table -> whole.put(table.name(), "a change came without its key"));
        if (keys.historyWasRewritten()) {
            tables.forEach(table -> whole.putIfAbsent(table.name(), "the source was restored to an earlier state"));
        }
        Optional<PostgresPosition.Commit> last =
                keys.last().or(() -> loaded.filter(commit -> !keys.historyWasRewritten()));
        return position(server, keys.resumeAt(moment.end()), last);
    }

    private PostgresPosition position(String server, long lsn, Optional<PostgresPosition.Commit> last) {
        return new PostgresPosition(server, lsn, last, fingerprints, Optional.of(origin), Optional.of(slot.claim()));
    }

    private Optional<String> gapBefore(SourceTable table, String server) {
        if (previous.isEmpty() || !previous.get().tables().containsKey(table.name())) {
            return Optional.of("it has not been tracked before");
        }
        if (!previous.get().server().equals(server)) {
            return Optional.of("the source is another server or database than before, or was restored");
        }
        if (slotState.orElseThrow().confirmed() > previous.get().lsn()) {
            return Optional.of("the replication slot is ahead of the stored position");
        }
        return Objects.equals(previous.get().tables().get(table.name()), fingerprints.get(table.name()))
                ? Optional.empty()
                : Optional.of("it was truncated, rewritten or altered, or its tracking was");
    }

    private Map<String, String> fingerprints(List<SourceTable> tracked) {
        if (tracked.isEmpty()) {
            return Map.of();
        }
        Publication publication = Publication.find(session, slot.name(session))
                .filter(found -> found.complete() && slotState.isPresent())
                .orElseThrow(() -> slot.missingTracking("change tracking is not enabled for this warehouse"));
        if (slotState.orElseThrow().lost()) {
            throw slot.missingTracking(
                    "the replication slot is lost: the source discarded changes that were not loaded yet");
        }
        Map<String, String> byTable = new HashMap<>();
        for (SourceTable table : tracked) {
            TableName name = table.relation().orElseThrow();
            if (!publication.covers(table)) {
                throw slot.missingTracking(
                        "change tracking is not enabled for " + name + " as the pipeline file has it");
            }
            PostgresCatalog.Relation relation = catalog.relation(table);
            List<String> parts = new ArrayList<>(List.of(
                    publication.version(),
                    Long.toString(
                            requireNonNull(publication.members().get(name)).oid()),
                    relation.storage()));
            relation.attributes()
                    .values()
                    .forEach(column -> parts.addAll(List.of(
                            column.name(),
                            Long.toString(column.number()),
                            column.declaredType(),
                            column.mapping().labels())));
            byTable.put(table.name(), Digest.of(parts));
        }
        return byTable;
    }

    private String server() {
        return session.one("""
                select system_identifier || '/' || left(pg_catalog.pg_walfile_name(pg_catalog.pg_current_wal_lsn()), 8) || '/' || d.oid
                from pg_catalog.pg_control_system(), pg_catalog.pg_database d where datname = current_database()""", row -> row.text(1));
    }

    @Override
    public void close() {
        session.close();
    }
}
