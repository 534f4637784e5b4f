package dev.penstock.connector.files.xlsx;

import static java.util.stream.Collectors.joining;

import dev.penstock.connector.files.read.Input;
import dev.penstock.connector.files.read.TypedFile;
import dev.penstock.connector.files.value.TypedValue;
import dev.penstock.error.PenstockException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet that have a value, as they stream from the workbook. */
final class SheetRows implements TypedFile.TypedRows {
    private final Input input;
    private final ReadableWorkbook workbook;
    private final String name;
    private final Cells cells;
    private final Iterator<Row> rows;

    /** @param wanted absent for the only one that people see anything on */
    SheetRows(Input input, Optional<String> wanted, UnsavedFormulas unsaved) {
        this.input = input;
        this.workbook = reading(
                () -> new ReadableWorkbook(input.path().toFile(), new ReadingOptions(Archive.hasStyles(input), false)));
        this.cells = new Cells(workbook.isDate1904(), input.format().nullValues(), unsaved);
        try {
            Sheet sheet = wanted.map(this::named).orElseGet(this::only);
            this.name = sheet.getName();
            this.rows = reading(sheet::openStream).iterator();
        } catch (PenstockException e) {
            close();
            throw e;
        }
    }

    private Sheet named(String wanted) {
        return workbook.getSheets()
                .filter(sheet -> sheet.getName().strip().equalsIgnoreCase(wanted.strip()))
                .findFirst()
                .orElseThrow(() -> input.error(
                        "it has no sheet " + Input.shown(wanted),
                        "Name one of " + namesOf(workbook.getSheets().toList()) + " with `sheet`."));
    }

    private Sheet only() {
        List<Sheet> filled = workbook.getSheets()
                .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE && hasValues(sheet))
                .toList();
        if (filled.size() != 1) {
            throw filled.isEmpty()
                    ? input.error("it is empty, and has not even a header", "Deliver it again, or remove it.")
                    : input.error("it has several sheets: " + namesOf(filled), "Name the table's with `sheet`.");
        }
        return filled.get(0);
    }

    private boolean hasValues(Sheet sheet) {
        return reading(() -> {
            try (Stream<Row> all = sheet.openStream()) {
                return all.anyMatch(row -> typed(row) != null);
            }
        });
    }

    private static String namesOf(List<Sheet> sheets) {
        return sheets.stream()
                .limit(20)
                .map(sheet -> Input.shown(sheet.getName()))
                .collect(joining(", "));
    }

    String name() {
        return name;
    }

    @Override
    public TypedFile.@Nullable TypedRow next() {
        return reading(() -> {
                    TypedFile.TypedRow row = null;
                    while (row == null && rows.hasNext()) {
                        row = typed(rows.next());
                    }
                    return Optional.ofNullable(row);
                })
                .orElse(null);
    }

    private TypedFile.@Nullable TypedRow typed(Row row) {
        List<@Nullable TypedValue> values = new ArrayList<>(row.getCellCount());
        int width = 0;
        for (int i = 0; i < row.getCellCount(); i++) {
            TypedValue value = cells.valueOf(row.getCell(i));
            values.add(value);
            width = value == null || value.isBlank() ? width : i + 1;
        }
        return width == 0 ? null : new TypedFile.TypedRow(row.getRowNum(), values);
    }

    /** The library has no one kind of error for a workbook that it cannot follow. */
    private <T> T reading(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw input.unreadable(e);
        }
    }

    @Override
    public void close() {
        reading(() -> {
            workbook.close();
            return workbook;
        });
    }
}
