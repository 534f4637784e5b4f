package dev.penstock.loader.history;

import static dev.penstock.table.HistoryNames.*;

import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.warehouse.dialect.Rows;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The history of a table whose snapshots bring their own dates, in any order, and the list of those snapshots.
 * Dates are canonical text, which sorts as they do.
 */
final class DatedHistory {
    private final RunDraft draft;
    private final HistoryTable table;
    private final Sql sql;
    private final History history;
    private final Target list;

    /** Makes room in the warehouse, so call it outside a transaction. */
    DatedHistory(RunDraft draft, HistoryTable table) {
        this.draft = draft;
        this.table = table;
        this.sql = new Sql(draft.raw().dialect());
        this.history = new History(draft, table, current());
        this.list = Target.prepare(
                draft,
                snapshots(table.name()),
                List.of(new Column(SNAPSHOT_DATE, history.dateType()), new Column(ROW_COUNT, ColumnType.BIGINT)),
                List.of(SNAPSHOT_DATE),
                new Recipe("snapshots", ""));
    }

    private Optional<LoadedTable> current() {
        return draft.find(table.historyName()).filter(Recipe::isOne);
    }

    String settings() {
        return history.settings();
    }

    ColumnType dateType() {
        return history.dateType();
    }

    boolean hasTodaysSettings() {
        return current().filter(history::hasSettingsOf).isPresent();
    }

    /** Creates the history, or gives it today's columns. */
    void applySettings() {
        if (!hasTodaysSettings()) {
            NavigableMap<String, String> sizes = sizes();
            history.carryOn(current(), draft.id());
            save(sizes);
        }
    }

    /** The number of rows in each snapshot, by its date. */
    NavigableMap<String, String> sizes() {
        return sizesIn(current().flatMap(kept -> draft.find(list.shape().name())), draft.id());
    }

    NavigableMap<String, String> sizesIn(PassedRun run) {
        return sizesIn(run.manifest().find(list.shape().name()), run.id());
    }

    private NavigableMap<String, String> sizesIn(Optional<LoadedTable> snapshots, long run) {
        NavigableMap<String, String> sizes = new TreeMap<>();
        snapshots.map(LoadedTable::shape).ifPresent(shape -> {
            String date = sql.converted(
                    "l." + SNAPSHOT_DATE, shape.column(SNAPSHOT_DATE).type(), dateType());
            String query = "select %s, l.row_count from (%s) l"
                    .formatted(
                            sql.dialect().hashing().canonicalText(date, dateType()),
                            draft.raw().table(shape).rowsAt(run));
            draft.records()
                    .session()
                    .list(query, row -> Map.entry(row.text(1), Long.toString(row.number(2))))
                    .forEach(size -> sizes.put(size.getKey(), size.getValue()));
        });
        return sizes;
    }

    private void save(Map<String, String> sizes) {
        list.become(Rows.of(sizes.entrySet().stream()
                .<@Nullable String[]>map(size -> new String[] {Sql.spelled(size.getKey(), dateType()), size.getValue()})
                .toList()));
    }

    /** @return whether no snapshot is newer */
    boolean put(Scratch scratch, String date, Staged snapshot) {
        new KeyGuard(sql, table, scratch.session()).require(snapshot, "the snapshot of " + date);
        applySettings();
        NavigableMap<String, String> sizes = sizes();
        splice(scratch, date, snapshot, sizes);
        sizes.put(date, Long.toString(snapshot.rows()));
        save(sizes);
        return sizes.higherKey(date) == null;
    }

    /** Whether a snapshot of that date need only be held against the one before it. */
    boolean goesOnWith(String date) {
        if (!hasTodaysSettings()) {
            return false;
        }
        NavigableMap<String, String> sizes = sizes();
        return !sizes.isEmpty() && sizes.ceilingKey(date) == null;
    }

    /** Adds a snapshot that it {@linkplain #goesOnWith goes on with}, given as its difference from the one before. */
    void putNewest(Scratch scratch, String date, long rows, Staged changed, Staged goneKeys) {
        NavigableMap<String, String> sizes = sizes();
        new Splice(history, history.target(), scratch, Splice.Period.newest(date))
                .apply(changed, Optional.of(goneKeys));
        sizes.put(date, Long.toString(rows));
        save(sizes);
    }

    /** Corrects the newest snapshot to what quarantine has left of it. */
    void followQuarantine() {
        Optional<String> newest = Optional.ofNullable(sizes().lastEntry()).map(Map.Entry::getKey);
        newest.filter(any -> draft.hasChanged(table.name()) || draft.hasChanged(table.historyName()))
                .ifPresent(date -> Scratch.commit(draft, scratch -> {
                    Shape shape = draft.find(table.name()).orElseThrow().shape();
                    put(
                            scratch,
                            date,
                            scratch.stage(
                                    shape.visibleColumns(),
                                    draft.raw().table(shape).rowsAt(draft.id())));
                }));
    }

    private void splice(Scratch scratch, String date, Staged snapshot, NavigableMap<String, String> sizes) {
        var period =
                new Splice.Period(date, Optional.ofNullable(sizes.higherKey(date)), sizes.ceilingKey(date) == null);
        new Splice(history, history.target(), scratch, period).apply(snapshot, Optional.empty());
    }

    /** Those of the dates whose snapshots have been in a run, but only in ones that were held or rolled back. */
    List<String> unpublished(Collection<String> dates) {
        if (dates.isEmpty()) {
            return List.of();
        }

        String name = list.shape().name();
        Set<String> held = new HashSet<>(
                sizesIn(draft.previous().find(name), draft.id() - 1).keySet());
        held.removeAll(sizesIn(PassedRun.of(draft.records())).keySet());
        held.retainAll(sizes().keySet());
        return dates.stream().filter(held::contains).toList();
    }

    /**
     * Makes it as if the snapshot had never come: the one before it holds until the one after it.
     *
     * @return whether it was the newest
     */
    boolean withdraw(Scratch scratch, String date) {
        applySettings();
        NavigableMap<String, String> sizes = sizes();
        String at = sql.date(date, dateType());
        String justBefore = "select %s from %s h where h.validfrom < %s and (h.validto is null or h.validto >= %s)"
                .formatted(sql.list("h", history.values()), history.target().openRows(), at, at);
        splice(scratch, date, scratch.stage(history.values(), justBefore), sizes);
        sizes.remove(date);
        save(sizes);
        return sizes.higherKey(date) == null;
    }

    /** A query for the newest snapshot as the history has it, for when the source no longer does. */
    String newestSnapshot() {
        String date = Optional.ofNullable(sizes().lastEntry())
                .map(newest -> sql.date(newest.getKey(), dateType()))
                .orElseGet(() -> sql.nothing(dateType()));
        return "select %s from %s h where h.validto is null"
                .formatted(
                        sql.each(
                                history.values(),
                                column -> table.isSnapshotColumn(column.name()) ? date : sql.of("h", column.name())),
                        history.target().openRows());
    }
}
