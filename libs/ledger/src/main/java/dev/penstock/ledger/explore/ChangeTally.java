package dev.penstock.ledger.explore;

import dev.penstock.ledger.Sample;
import dev.penstock.store.RowChanges;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.warehouse.jdbc.Row;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds up the versions that went and came, as they stream by. A row that was changed and changed back is no difference. */
final class ChangeTally {
    private static final int SAMPLES_OF_A_KIND = 5;
    private static final int LONGEST_VALUE = 500;

    private final Shape shape;
    private final long[] changedColumns;
    private final BigDecimal[] sums;
    private final Map<String, Long> counts = new HashMap<>();
    private final List<TableDiff.Change> samples = new ArrayList<>();

    ChangeTally(Shape shape) {
        this.shape = shape;
        this.changedColumns = new long[shape.columns().size()];
        this.sums = new BigDecimal[changedColumns.length];
        Arrays.fill(sums, BigDecimal.ZERO);
    }

    /** @param versions the result of {@link ChangedVersions#sideBySide} */
    ChangeTally addAll(ResultSet versions) throws SQLException {
        Map<List<@Nullable String>, Long> copies = new LinkedHashMap<>();
        String row = null;
        while (versions.next()) {
            String next = versions.getString(1);
            if (!Objects.equals(row, next)) {
                addRow(copies);
                copies.clear();
                row = next;
            }
            long side = versions.getLong(2);
            List<@Nullable String> values = new ArrayList<>(sums.length);
            for (int i = 0; i < sums.length; i++) {
                values.add(Row.shown(versions, i + 3));
            }
            copies.merge(values, side, Long::sum);
        }
        addRow(copies);
        return this;
    }

    /** @param copies of each version: how many more there are than there were */
    private void addRow(Map<List<@Nullable String>, Long> copies) {
        Iterator<List<@Nullable String>> went = repeated(copies, -1);
        Iterator<List<@Nullable String>> came = repeated(copies, 1);
        while (went.hasNext() || came.hasNext()) {
            List<@Nullable String> before = went.hasNext() ? went.next() : null;
            add(new TableDiff.Change(
                    before, came.hasNext() && (before == null || !shape.key().isEmpty()) ? came.next() : null));
        }
    }

    private static Iterator<List<@Nullable String>> repeated(Map<List<@Nullable String>, Long> copies, int side) {
        List<List<@Nullable String>> all = new ArrayList<>(1);
        copies.forEach((version, more) -> all.addAll(Collections.nCopies((int) Math.max(0, side * more), version)));
        return all.iterator();
    }

    private void add(TableDiff.Change change) {
        List<@Nullable String> before = change.before();
        List<@Nullable String> after = change.after();
        if (counts.merge(change.word(), 1L, Long::sum) <= SAMPLES_OF_A_KIND) {
            samples.add(new TableDiff.Change(shortened(before), shortened(after)));
        }
        for (int i = 0; i < sums.length; i++) {
            String was = before == null ? null : before.get(i);
            String now = after == null ? null : after.get(i);
            if (!Objects.equals(was, now)) {
                changedColumns[i] += before != null && after != null ? 1 : 0;
                sums[i] = isSummed(shape.columns().get(i))
                        ? sums[i].add(number(now)).subtract(number(was))
                        : sums[i];
            }
        }
    }

    /** A sum of keys means nothing. */
    private boolean isSummed(StoredColumn column) {
        return column.type().isNumber()
                && !shape.key().contains(column.name())
                && !Suggestions.isReference(column.name());
    }

    /** NaN and infinity add nothing. */
    private static BigDecimal number(@Nullable String value) {
        return value == null || !Character.isDigit(value.charAt(value.length() - 1))
                ? BigDecimal.ZERO
                : new BigDecimal(value);
    }

    private @Nullable List<@Nullable String> shortened(@Nullable List<@Nullable String> row) {
        return row == null
                ? null
                : new Sample(shape.columnNames(), List.of(row))
                        .shortened(LONGEST_VALUE)
                        .rows()
                        .get(0);
    }

    TableDiff toDiff(List<String> notes) {
        Map<String, Long> columns = new LinkedHashMap<>();
        Map<String, BigDecimal> moved = new LinkedHashMap<>();
        List<String> names = shape.columnNames();
        for (int i = 0; i < names.size(); i++) {
            if (changedColumns[i] > 0) {
                columns.put(names.get(i), changedColumns[i]);
            }
            if (sums[i].signum() != 0) {
                moved.put(names.get(i), sums[i]);
            }
        }
        return new TableDiff(
                shape.name(),
                shape.key(),
                names,
                new RowChanges(
                        counts.getOrDefault("added", 0L),
                        counts.getOrDefault("changed", 0L),
                        counts.getOrDefault("removed", 0L)),
                notes,
                columns,
                moved,
                samples.stream()
                        .sorted(Comparator.comparing(TableDiff.Change::word))
                        .toList());
    }
}
