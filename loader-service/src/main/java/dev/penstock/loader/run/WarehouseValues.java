package dev.penstock.loader.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.store.TableWriter;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.ShortCut;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds a table's values against what the warehouse can store. */
public final class WarehouseValues {
    private static final int MICROSECOND_DIGITS = 6;
    private static final int LONGEST_SHOWN = 200;

    private static final Pattern OFFSET = Pattern.compile(":\\d\\d(\\.\\d+)?[+-][0:]*[1-9]");

    private final SourceTable table;
    private final Dialect dialect;
    private final List<Column> columns;
    /** Of a second's fraction, where the warehouse keeps fewer than the column has; else 0. */
    private final int[] keptDigits;

    private final boolean[] dropsOffset;
    private final boolean[] mayRound;

    public WarehouseValues(SourceTable table, Dialect dialect) {
        this.table = table;
        this.dialect = dialect;
        this.columns = table.columns();
        this.keptDigits = new int[columns.size()];
        this.dropsOffset = new boolean[columns.size()];
        this.mayRound = new boolean[columns.size()];
        for (int i = 0; i < columns.size(); i++) {
            ColumnType type = columns.get(i).type();
            dropsOffset[i] = type.kind() == ColumnType.Kind.TIMESTAMPTZ
                    && !dialect.typeName(type).startsWith("datetimeoffset");
            mayRound[i] = table.mayRound(table.fields().get(i));
            keptDigits[i] = IntStream.range(
                            MICROSECOND_DIGITS, isFinerThanMicroseconds(type) ? requireNonNullElse(type.size(), 0) : 0)
                    .filter(digits ->
                            dialect.typeName(type).equals(dialect.typeName(ColumnType.of(type.kind(), digits))))
                    .findFirst()
                    .orElse(0);
        }
    }

    static boolean isFinerThanMicroseconds(ColumnType type) {
        return EnumSet.range(ColumnType.Kind.TIME, ColumnType.Kind.TIMESTAMPTZ).contains(type.kind())
                && requireNonNullElse(type.size(), 0) > MICROSECOND_DIGITS;
    }

    public Rows ofTable(Rows rows) {
        return rows.map(row -> fit(row, false));
    }

    /** A deleted key that the warehouse cannot hold was never there, so it is no reason to stop. */
    Rows ofDelta(Rows changes) {
        Rows fitted = changes.map(row -> fit(row, TableWriter.GONE.equals(row[row.length - 1])));
        return new Rows() {
            @Override
            public @Nullable String @Nullable [] next() {
                return fitted.next();
            }

            /** A warehouse of the source's own kind holds every value. */
            @Override
            public Optional<ShortCut> shortCutTo(Dialect asking, Runnable forEachRow) {
                return changes.shortCutTo(dialect, forEachRow);
            }
        };
    }

    private @Nullable String[] fit(@Nullable String[] row, boolean gone) {
        for (int i = 0; i < keptDigits.length; i++) {
            String value = row[i];
            if (value == null) {
                continue;
            }
            if (keptDigits[i] > 0) {
                value = cut(row, i, value, gone || mayRound[i]);
            }
            if (!gone && !mayRound[i] && dropsOffset[i] && OFFSET.matcher(value).find()) {
                throw wouldChange(row, columns.get(i), "it would keep its instant and lose its offset");
            }

            Optional<String> objection =
                    dialect.objectionTo(value, columns.get(i).type());
            if (objection.isPresent() && !gone) {
                throw refusal(
                        row,
                        columns.get(i),
                        objection.get(),
                        table.spec().origin() instanceof TableSpec.FileSet
                                ? "Correct the value in the file, or `exclude` the column."
                                : "Correct the value in the source, `exclude` the column, or leave the row out with `where`.");
            }
            row[i] = objection.isPresent() ? null : value;
        }
        return row;
    }

    /** Left to itself the warehouse would round, and take 23:59:59.9999999 into the next day. */
    private String cut(@Nullable String[] row, int column, String value, boolean allowed) {
        int fraction = value.indexOf('.') + 1;
        int end = fraction;
        while (fraction > 0 && end < value.length() && Character.isDigit(value.charAt(end))) {
            end++;
        }
        int kept = Math.min(end, fraction + keptDigits[column]);
        if (!allowed && value.substring(kept, end).chars().anyMatch(digit -> digit != '0')) {
            throw wouldChange(
                    row, columns.get(column), "its " + (keptDigits[column] + 1) + "th fraction digit would be cut");
        }
        return value.substring(0, kept) + value.substring(end);
    }

    private PenstockException wouldChange(@Nullable String[] row, Column column, String change) {
        return refusal(
                row,
                column,
                change,
                "If that may be lost, give the table `allow_rounding: [" + column.name()
                        + "]`, or the source `allow_rounding: true`.");
    }

    private PenstockException refusal(@Nullable String[] row, Column column, String objection, String fix) {
        List<String> names = table.columnNames();
        List<String> key = table.key().isEmpty() ? names.subList(0, Math.min(3, names.size())) : table.key();
        return new PenstockException(
                table.spec().place() + ": table " + table.name() + ", column " + column.name(),
                "the warehouse cannot hold a value",
                key.stream()
                        .map(name -> name + " = " + shown(row[names.indexOf(name)]))
                        .collect(joining(", ", "In the row with ", ": " + objection)),
                fix,
                null);
    }

    private static String shown(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return value.codePoints()
                .limit(LONGEST_SHOWN)
                .mapToObj(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE
                        ? "<U+%04X>".formatted(c)
                        : Character.toString(c))
                .collect(joining());
    }
}
