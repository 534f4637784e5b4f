package dev.penstock.ledger.explore;

import static java.util.Objects.requireNonNull;

import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.store.ChangedVersions;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.warehouse.jdbc.Session;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one table differs between two runs.
 *
 * @param notes on the table as a whole, and on the columns that only one run has
 * @param changedColumns in how many of the changed rows each column differs
 * @param sums by how much the sum of each number column has moved, where it has
 */
public record TableDiff(
        String name,
        List<String> key,
        List<String> columns,
        RowChanges changes,
        List<String> notes,
        Map<String, Long> changedColumns,
        Map<String, BigDecimal> sums,
        List<Change> samples) {
    /** A row that was added has nothing before, and one that was removed nothing after. */
    public record Change(
            @Nullable List<@Nullable String> before,
            @Nullable List<@Nullable String> after) {
        public List<@Nullable String> either() {
            return after != null ? after : requireNonNull(before);
        }

        public boolean differsIn(int column) {
            return before != null && after != null && !Objects.equals(before.get(column), after.get(column));
        }

        public String word() {
            return before == null ? "added" : after == null ? "removed" : "changed";
        }
    }

    /** @param kept false for tables that are gated in place */
    record Versions(Session session, RawSchema raw, long from, long to, boolean kept) {}

    static TableDiff of(String name, Optional<LoadedTable> before, Optional<LoadedTable> after, Versions versions) {
        RowChanges net = RowChanges.net(
                before.map(LoadedTable::rows).orElse(0L),
                after.map(LoadedTable::rows).orElse(0L));
        if (before.isEmpty() || after.isEmpty()) {
            return counted(name, net, List.of(before.isEmpty() ? "the table is new" : "the table leaves"));
        }
        if (before.get().revision().equals(after.get().revision())) {
            return counted(name, RowChanges.NONE, List.of());
        }
        if (!versions.kept()) {
            return counted(name, net, List.of("it is gated in place, so only the net change in rows is known"));
        }
        Shape earlier = before.get().shape();
        Shape later = after.get().shape();
        List<StoredColumn> shared =
                later.columns().stream().filter(earlier.columns()::contains).toList();
        List<String> notes = columnNotes(earlier, later);
        if (shared.isEmpty()) {
            return counted(
                    name, new RowChanges(after.get().rows(), 0, before.get().rows()), notes);
        }
        boolean sameKey = earlier.key().equals(later.key())
                && shared.stream().map(StoredColumn::name).toList().containsAll(later.key());
        Shape shape = new Shape(name, shared, sameKey ? later.key() : List.of());
        // Rows that were rewritten in place are found by their key, or else by a scan.
        ChangedVersions changed = new ChangedVersions(versions.raw().table(shape), !sameKey);
        ChangeTally tally = new ChangeTally(shape);
        versions.session().read(changed.sideBySide(versions.from(), versions.to()), tally::addAll);
        return tally.toDiff(notes);
    }

    private static List<String> columnNotes(Shape earlier, Shape later) {
        return Stream.concat(
                        later.columns().stream()
                                .filter(column -> !earlier.columns().contains(column))
                                .map(column -> "the column " + column.name()
                                        + (earlier.columnNames().contains(column.name())
                                                ? " becomes " + column.type()
                                                : " is new")
                                        + ", and is not compared"),
                        earlier.columnNames().stream()
                                .filter(column -> !later.columnNames().contains(column))
                                .map(column -> "the column " + column + " leaves"))
                .toList();
    }

    private static TableDiff counted(String name, RowChanges changes, List<String> notes) {
        return new TableDiff(name, List.of(), List.of(), changes, notes, Map.of(), Map.of(), List.of());
    }

    /** Those that changed in a row, or whose sum moved. */
    public List<String> movedColumns() {
        return columns.stream()
                .filter(column -> changedColumns.containsKey(column) || sums.containsKey(column))
                .toList();
    }

    /** With its sign; nothing if it has not. */
    public String sumMoved(String column) {
        BigDecimal moved = sums.get(column);
        return moved == null
                ? ""
                : String.format(Locale.ROOT, "%+,." + Math.max(0, Math.min(moved.scale(), 10)) + "f", moved);
    }

    boolean differs() {
        return !changes.equals(RowChanges.NONE) || !notes.isEmpty();
    }

    TableDiff withoutValues() {
        return new TableDiff(name, key, columns, changes, notes, changedColumns, Map.of(), List.of());
    }
}
