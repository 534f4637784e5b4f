package dev.penstock.connector.sqlserver;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.Cut;
import dev.penstock.connector.Landing;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.TableSelection;
import dev.penstock.connector.sqlserver.SqlServerPosition.Copy;
import dev.penstock.connector.sqlserver.SqlServerPosition.Mark;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.warehouse.jdbc.DatabaseException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One load. A large table that must be read whole goes first, in key ranges, each in a snapshot of
 * its own. The ranges disagree with each other only in rows that changed after the first one, so the last snapshot
 * fixes them as it reads every table's changes, and all tables end at its version.
 */
final class SqlServerCut implements Cut {
    /** A request takes 2,100 parameters, and the driver needs a few. */
    private static final int MOST_PARAMETERS = 2000;

    private static final int MOST_KEYS_AT_ONCE = 200;

    private final Server server;
    private final ServerConnection connection;
    private final Identity identity;
    private final String place;
    private final SourceSpec spec;
    private final int rangeRows;
    private final List<SourceTable> tables;
    private final List<SourceTable> tracked;
    private final Map<String, Selection> selections;
    private final Map<String, ReadAccess> accesses;
    private final Map<String, RunningTotals> runningTotals = new HashMap<>();

    /** The tables whose copy this load has begun or taken up, which answers the loader's wish to read them whole. */
    private final Set<String> copied = new HashSet<>();

    private final Set<String> small = new HashSet<>();
    private SqlServerPosition position;
    private @Nullable TrackingState open;

    SqlServerCut(
            Server server,
            ServerConnection connection,
            SourceSpec spec,
            int rangeRows,
            SqlServerPosition stored,
            List<SourceTable> planned) {
        this.connection = connection;
        this.server = server;
        this.place = server.place();
        this.identity = Identity.of(connection, spec.database().address());
        this.spec = spec;
        this.rangeRows = rangeRows;
        this.tables = planned;
        this.tracked = planned.stream().filter(SourceTable::isTracked).toList();
        this.position = stored;
        ServerConnection.Settings settings = connection.settings();
        if (!settings.allowsSnapshots()) {
            throw TrackingState.notReady(place, "the database does not allow snapshot isolation");
        }
        if (!tracked.isEmpty() && settings.wouldMissAnImage() && !spec.allowUnnoticedRestore()) {
            throw new PenstockException(
                    place,
                    "this login cannot see the newest commits, so a virtual machine that is put back with its memory would go unnoticed for a while",
                    "Grant it VIEW SERVER STATE. If this server is never restored that way, set `allow_unnoticed_restore: true` on the source.");
        }
        this.selections = describe();
        this.accesses = clear();
        moment();
    }

    @Override
    public Optional<Step> nextStep(Map<String, String> reread, Landing landing) {
        TrackingState moment = moment();
        Optional<String> lost = moment.whyLost(position);
        if (lost.isPresent()) {
            // Stored before all else: soon the version passes the old one again, and the only sign may be gone.
            return step(() -> moment.position(lost.get(), Map.of()));
        }
        Map<String, String> whole = wholeReads(reread);
        landing.requireConsent(whole);
        for (SourceTable table : tracked) {
            String reason = whole.get(table.name());
            Optional<Mark> copying = position.markOf(table).filter(mark -> mark.copy() != null);
            if (reason == null && copying.isPresent()) {
                copied.add(table.name());
                return step(() -> position.with(table, goOn(table, copying.get(), landing), moment));
            }
            if (reason != null && isLarge(table)) {
                return step(() -> position.with(table, beginCopy(table, reason, landing), moment));
            }
        }
        return Optional.empty();
    }

    @Override
    public String read(Map<String, String> reread, Landing landing) {
        readApart(reread, landing);
        TrackingState moment = moment();
        if (!describe().equals(selections) || !clear().equals(accesses)) {
            throw new TransientException(place, "its tables were altered during the load", "Try again.");
        }
        Map<String, String> whole = wholeReads(reread);
        landing.requireConsent(whole);
        Map<String, Mark> marks = new HashMap<>();
        for (SourceTable table : tables) {
            String reason = whole.get(table.name());
            Selection selection = selectionOf(table);
            if (runningTotals.containsKey(table.name())) {
                continue;
            }
            if (reason != null) {
                landing.mirror(table, reason, () -> compare(table, reason, landing));
            } else {
                delta(table, position.markOf(table).orElseThrow().since(), landing);
            }
            if (table.isTracked()) {
                marks.put(table.name(), moment.mark(selection));
            }
        }
        return moment.position(null, marks).toJson();
    }

    @Override
    public Optional<Checksums> checksums(SourceTable table, String salt) {
        return accessTo(table).apart()
                ? Optional.empty()
                : Optional.of(SqlServerChecksums.of(connection, table, selectionOf(table), salt));
    }

    @Override
    public Optional<Spellings> spellings() {
        return Optional.of((table, keys) -> {
            int atOnce = Math.min(
                    MOST_KEYS_AT_ONCE, MOST_PARAMETERS / table.identity().size());
            Set<List<String>> found = new HashSet<>();
            for (int from = 0; from < keys.size(); from += atOnce) {
                found.addAll(connection.findKeys(
                        selectionOf(table), keys.subList(from, Math.min(keys.size(), from + atOnce))));
            }
            return found;
        });
    }

    @Override
    public List<BigDecimal> totals(SourceTable table, List<String> columns) {
        Selection selection = selectionOf(table);
        List<Attribute> summed = selection.attributesOf(columns.stream()
                .map(column -> table.fields().get(table.columnNames().indexOf(column)))
                .toList());
        RunningTotals running = runningTotals.get(table.name());
        return running == null ? connection.totals(selection, summed) : running.totals(summed);
    }

    @Override
    public void close() {
        connection.close();
    }

    private Map<String, Selection> describe() {
        SqlServerCatalog catalog = new SqlServerCatalog(connection);
        TableSelection.requireCurrent(spec, catalog, tables);
        return tables.stream().collect(Collectors.toMap(SourceTable::name, catalog::selection));
    }

    private Map<String, ReadAccess> clear() {
        Map<String, ReadAccess> found = ReadAccess.of(connection, tables, this::selectionOf);
        ReadAccess.require(found.values(), place);
        return found;
    }

    /** Just before the last snapshot, what it may not read. The memory-optimized tables share a moment. */
    private void readApart(Map<String, String> reread, Landing landing) {
        Map<Boolean, List<SourceTable>> apart = tables.stream()
                .filter(table -> accessTo(table).apart())
                .collect(Collectors.groupingBy(table -> selectionOf(table).isMemoryOptimized()));
        if (apart.isEmpty()) {
            return;
        }
        landing.requireConsent(wholeReads(reread));
        endSnapshot();
        Consumer<SourceTable> read = table -> {
            RunningTotals running = new RunningTotals(selectionOf(table).columns());
            runningTotals.put(table.name(), running);
            String reason = table.comparedBecause().orElseThrow() + ", and is read outside the snapshot";
            about(
                    table,
                    () -> connection.readAll(
                            selectionOf(table), rows -> landing.compare(table, reason, running.of(rows))));
        };
        apart.getOrDefault(false, List.of()).forEach(read);
        connection.inTransaction(() -> apart.getOrDefault(true, List.of()).forEach(read));
    }

    private void compare(SourceTable table, String reason, Landing landing) {
        about(table, () -> connection.readAll(selectionOf(table), rows -> landing.compare(table, reason, rows)));
    }

    private TrackingState moment() {
        if (open == null) {
            open = TrackingState.begin(
                    connection,
                    identity,
                    place,
                    tracked.stream().map(this::selectionOf).toList(),
                    requireNonNullElse(position.trail(), CommitTimes.NONE));
        }
        return open;
    }

    /** The step ends its snapshot, so that the source can clean up while the warehouse commits. */
    private Optional<Step> step(Supplier<SqlServerPosition> work) {
        return Optional.of(() -> {
            position = work.get();
            endSnapshot();
            return position.toJson();
        });
    }

    private void endSnapshot() {
        if (open != null) {
            connection.endSnapshot();
            open = null;
        }
    }

    /** The tables that must be read whole from the start, each with the reason. */
    private Map<String, String> wholeReads(Map<String, String> reread) {
        Map<String, String> whole = new HashMap<>();
        for (SourceTable table : tables) {
            boolean copying = position.markOf(table).map(Mark::copy).isPresent();
            // Repeating an interrupted `--reload` must not throw away the ranges that it has read.
            Optional.ofNullable(reread.get(table.name()))
                    .filter(reason -> !copied.contains(table.name()) && !(copying && reason.equals(ASKED_FOR)))
                    .or(table::comparedBecause)
                    .or(() -> gapBefore(table))
                    .ifPresent(reason -> whole.put(table.name(), reason));
        }
        return whole;
    }

    private Optional<String> gapBefore(SourceTable table) {
        Optional<Mark> mark = position.markOf(table);
        return mark.isEmpty()
                ? Optional.of(requireNonNullElse(position.lost(), "it has not been tracked before"))
                : moment().gapSince(mark.get(), selectionOf(table), accessTo(table));
    }

    private boolean isLarge(SourceTable table) {
        if (!small.contains(table.name())
                && connection
                        .endOfRange(selectionOf(table), List.of(), rangeRows + 1)
                        .isEmpty()) {
            small.add(table.name());
        }
        return !small.contains(table.name());
    }

    private Mark beginCopy(SourceTable table, String reason, Landing landing) {
        if (!copied.add(table.name())) {
            throw new TransientException(
                    place,
                    table.name() + " must be read again before its load could end: " + reason,
                    "Try again. If its changes expired, raise `retention` above the time that the load takes.");
        }
        Mark mark = moment().mark(selectionOf(table));
        if (spec.maxConnections() > 1 && landing.takesRanges(table)) {
            endSnapshot();
            about(table, () -> landing.fill(table, reason, shares(table)));
            return mark;
        }
        landing.inParts(table, reason).begin();
        return mark.with(new Copy(reason, List.of(), false));
    }

    /** One for each connection, the load's own among them. */
    private List<Landing.Range> shares(SourceTable table) {
        SharedRanges ranges = new SharedRanges(selectionOf(table), rangeRows);
        List<Landing.Range> shares = new ArrayList<>(List.of(reader -> ranges.read(connection, reader)));
        while (shares.size() < spec.maxConnections()) {
            shares.add(reader -> {
                try (ServerConnection helper = server.connect()) {
                    ranges.read(helper, reader);
                }
            });
        }
        return shares;
    }

    private Mark goOn(SourceTable table, Mark mark, Landing landing) {
        Copy copy = requireNonNull(mark.copy());
        Landing.Parts parts = landing.inParts(table, copy.reason());
        if (copy.complete()) {
            // The warehouse may take long over this, and needs nothing of the source.
            endSnapshot();
            parts.end();
            return mark.with(null);
        }
        Selection selection = selectionOf(table);
        Optional<List<String>> end = connection.endOfRange(selection, copy.after(), rangeRows);
        about(table, () -> connection.feed(parts::add, connection.range(selection, copy.after(), rangeRows)));
        return mark.with(new Copy(copy.reason(), end.orElse(copy.after()), end.isEmpty()));
    }

    /** The operation is not read: a key has a row at this version or it has none, whatever happened on the way. */
    private void delta(SourceTable table, long since, Landing landing) {
        if (since == moment().version()) {
            return;
        }
        AtomicBoolean changed = new AtomicBoolean();
        about(
                table,
                () -> connection.readChanges(selectionOf(table), since, changes -> {
                    DeltaRows rows = new DeltaRows(table, changes);
                    changed.set(!rows.isEmpty());
                    if (changed.get()) {
                        landing.delta(table, rows);
                    }
                }));
        if (changed.get() && keepsAnOldSpelling(table, landing)) {
            String reason = "a key was respelled in a way that only its collation knows";
            landing.requireConsent(Map.of(table.name(), reason));
            compare(table, reason, landing);
        }
    }

    /** Such a row is one more than the source has. */
    private boolean keepsAnOldSpelling(SourceTable table, Landing landing) {
        return selectionOf(table).keyAttributes().stream().anyMatch(Attribute::hasUnknownSpellings)
                && landing.rowsIn(table) != totals(table, List.of()).get(0).longValueExact();
    }

    private ReadAccess accessTo(SourceTable table) {
        return requireNonNull(accesses.get(table.name()));
    }

    private Selection selectionOf(SourceTable table) {
        return requireNonNull(selections.get(table.name()));
    }

    private static void about(SourceTable table, Runnable work) {
        try {
            work.run();
        } catch (DatabaseException e) {
            throw e.within(table.spec().place() + ": table " + table.name());
        }
    }
}
