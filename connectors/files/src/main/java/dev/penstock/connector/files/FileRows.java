package dev.penstock.connector.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Sieve;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.files.read.DataFile;
import dev.penstock.connector.files.read.Input;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.Column;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.DatabaseException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of some files, one file after another. If it guards keys, it ends in a fault when one is missing or occurs twice. */
final class FileRows implements Rows, AutoCloseable {
    private final SourceTable table;
    private final TableColumns columns;
    private final OpenFiles open;
    private final List<Arrival> files;
    private final Consumer<String> notes;
    private final Sieve sieve;
    private final int[] key;
    /** Where a row has the {@code snapshot_column}, or -1. */
    private final int dated;

    private final KeyHashes hashes = new KeyHashes();
    private int nextFile;
    private DataFile.@Nullable Cursor cursor;
    private String unit = "";
    private Instant madeAt = Instant.MAX;
    private boolean handedOver;
    private boolean ended;

    FileRows(
            SourceTable table,
            TableColumns columns,
            OpenFiles open,
            List<Arrival> files,
            Consumer<String> notes,
            Sieve sieve,
            boolean guardsKeys) {
        this.sieve = sieve;
        this.table = table;
        this.columns = columns;
        this.open = open;
        this.files = files;
        this.notes = notes;
        List<String> names = table.columnNames();
        this.dated = table.snapshotColumn()
                .map(column -> names.indexOf(column.name()))
                .orElse(-1);
        Stream<String> snapshot = table.snapshotColumn().map(Column::name).stream();
        this.key = table.key().isEmpty() || !guardsKeys
                ? new int[0]
                : Stream.concat(table.key().stream(), snapshot)
                        .mapToInt(names::indexOf)
                        .distinct()
                        .toArray();
    }

    /** Hands the rows to the warehouse. What it refuses of a row is told with the row's place in its file. */
    void into(Consumer<Rows> landing) {
        try {
            landing.accept(this);
        } catch (PenstockException e) {
            throw handedOver && !(e instanceof DatabaseException) ? e.within(place()) : e;
        } finally {
            close();
        }
    }

    @Override
    public @Nullable String @Nullable [] next() {
        handedOver = false;
        @Nullable String[] row = read();
        while (row != null && !passes(row)) {
            row = read();
        }
        if (row != null && key.length > 0) {
            hashes.add(KeyHashes.hash(keyOf(row)));
        } else if (row == null && !ended) {
            ended = true;
            refuseRepeatedKey(hashes.repeated());
        }
        String date = row == null || dated < 0 ? null : row[dated];
        if (date != null) {
            open.noteSnapshot(files.get(nextFile - 1), date);
        }
        handedOver = row != null;
        return row;
    }

    private boolean passes(@Nullable String[] row) {
        try {
            return sieve.passes(row, madeAt);
        } catch (PenstockException e) {
            throw e.within(place());
        }
    }

    private @Nullable String @Nullable [] read() {
        while (true) {
            @Nullable String[] row = cursor == null ? null : cursor.next();
            if (row != null || nextFile == files.size()) {
                return row;
            }
            closeCursor();
            begin(files.get(nextFile++));
        }
    }

    private void begin(Arrival file) {
        DataFile data = open.open(file);
        List<DataFile.Wanted> wanted = columns.wanted(table, data);
        List<String> lacking = wanted.stream()
                .filter(column -> column.index() < 0)
                .map(column -> column.column().name())
                .toList();
        if (lacking.size() == wanted.size()) {
            throw open.input(file)
                    .error("it has none of the columns of " + table.name(), "Correct its header, or remove the file.");
        }
        if (!lacking.isEmpty()) {
            notes.accept(open.shown(file) + " has no " + String.join(", ", lacking) + ", so its rows have NULL there");
        }
        unit = data.unit();
        madeAt = file.madeAt();
        cursor = data.open(wanted);
    }

    /** As the warehouse will have it. */
    private List<String> keyOf(@Nullable String[] row) {
        List<String> values = new ArrayList<>(key.length);
        for (int index : key) {
            SourceTable.Field field = table.fields().get(index);
            String value = row[index];
            for (TableSpec.Normalization step : field.normalize()) {
                value = value == null ? null : step.apply(value);
            }
            if (value == null || value.isBlank()) {
                throw new PenstockException(
                        place() + ", column " + field.sourceName(),
                        "the key is missing",
                        "Give the row its key, or take the row out.");
            }
            values.add(value);
        }
        return values;
    }

    /** Reads the files again, to name the key and its two places. Equal hashes alone prove nothing. */
    private void refuseRepeatedKey(Set<Long> suspects) {
        if (suspects.isEmpty()) {
            return;
        }
        Map<List<String>, String> firstAt = new HashMap<>();
        try (FileRows again = new FileRows(table, columns, open, files, note -> {}, Sieve.NONE, true)) {
            for (@Nullable String[] row = again.read(); row != null; row = again.read()) {
                List<String> values = again.keyOf(row);
                String first =
                        suspects.contains(KeyHashes.hash(values)) ? firstAt.putIfAbsent(values, again.place()) : null;
                if (first != null) {
                    throw repeated(values, first, again.place());
                }
            }
        }
    }

    private PenstockException repeated(List<String> values, String first, String second) {
        List<String> names = IntStream.of(key)
                .mapToObj(index -> table.fields().get(index).sourceName())
                .toList();
        return new PenstockException(
                second + ", column " + String.join(" and ", names),
                "duplicate key, first at " + first,
                IntStream.range(0, key.length)
                        .mapToObj(i -> names.get(i) + " = "
                                + (values.get(i).matches("[\\w.-]{1,50}") ? values.get(i) : Input.shown(values.get(i))))
                        .collect(joining(", ", "The key is ", "")),
                "Keep one row for each key, or add columns to `key`."
                        + (files.size() > 1
                                ? " If each file is the whole table on its date, write {date} in `from`."
                                : ""),
                null);
    }

    private String place() {
        return open.shown(files.get(nextFile - 1)) + ": " + unit + " "
                + requireNonNull(cursor).position();
    }

    private void closeCursor() {
        if (cursor != null) {
            cursor.close();
        }
    }

    @Override
    public void close() {
        hashes.close();
        closeCursor();
    }
}
