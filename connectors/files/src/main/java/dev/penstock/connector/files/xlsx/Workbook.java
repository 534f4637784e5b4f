package dev.penstock.connector.files.xlsx;

import static java.util.Objects.requireNonNull;

import dev.penstock.connector.files.read.DataFile;
import dev.penstock.connector.files.read.Expected;
import dev.penstock.connector.files.read.Input;
import dev.penstock.connector.files.read.TypedFile;
import dev.penstock.connector.files.value.TypedValue;
import dev.penstock.connector.files.value.ValueReader;
import dev.penstock.text.HeaderNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.reader.CellAddress;
import org.jspecify.annotations.Nullable;

/** One sheet of an .xlsx workbook, as a table under a header. */
public final class Workbook extends TypedFile {
    /** The header is looked for among this many rows. */
    private static final int FIRST_ROWS = 30;

    private final String sheet;
    private final UnsavedFormulas unsaved;

    /** The last row above the data. */
    private final long headerRow;

    private final List<String> header = new ArrayList<>();
    private final List<Integer> positions = new ArrayList<>();

    public Workbook(Input input, Optional<String> wanted, Expected expected) {
        super(input, true);
        Archive.requireSound(input);
        this.unsaved = new UnsavedFormulas(input);
        long skipped = input.format().skipLines().orElse(0);
        List<TypedRow> first = new ArrayList<>();
        try (SheetRows rows = new SheetRows(input, wanted, unsaved)) {
            this.sheet = rows.name();
            for (TypedRow row = rows.next(); row != null && first.size() < FIRST_ROWS; row = rows.next()) {
                if (row.number() > skipped) {
                    first.add(row);
                }
            }
        }
        if (first.isEmpty()) {
            throw input.error(
                    "sheet " + Input.shown(sheet),
                    "it is empty, and has not even a header",
                    null,
                    "Deliver it again, or remove it.");
        }
        TypedRow names =
                input.format().header().orElse(true) ? headerAmong(first, expected) : stated(skipped, expected);
        this.headerRow = names.number();
        survey();
        name(names);
    }

    private static TypedRow stated(long skipped, Expected expected) {
        return new TypedRow(
                skipped,
                expected.stated().stream()
                        .<@Nullable TypedValue>map(name -> new TypedValue(TypedValue.Sort.TEXT, name))
                        .toList());
    }

    /** What stands above it, such as a title, fills at most half as many cells as the table's rows. */
    private TypedRow headerAmong(List<TypedRow> first, Expected expected) {
        long widest = first.stream().mapToLong(row -> filled(row).count()).max().orElseThrow();
        TypedRow row = first.stream()
                .filter(candidate -> input.format().skipLines().isPresent()
                        || filled(candidate).count() > widest / 2)
                .findFirst()
                .orElseThrow();
        List<String> names =
                filled(row).mapToObj(position -> nameAt(row, position)).toList();
        if (input.format().header().isEmpty()
                && HeaderNames.match(expected.names(), names).stream().allMatch(index -> index < 0)) {
            filled(row)
                    .filter(position -> requireNonNull(row.at(position)).sort() != TypedValue.Sort.TEXT
                            && !nameAt(row, position).matches("(19|20)\\d\\d"))
                    .findFirst()
                    .ifPresent(position -> {
                        throw input.error(
                                cell(row.number(), position),
                                "the header looks like a row of data",
                                "It has " + Input.shown(nameAt(row, position)),
                                "If the names are on a later row, set `format: {skip_lines: " + row.number()
                                        + "}`. If there are none, set `format: {header: false}` and list the `columns`; if this is the header, `format: {header: true}`.");
                    });
        }
        return row;
    }

    private static IntStream filled(TypedRow row) {
        return IntStream.range(0, row.values().size())
                .filter(position -> !nameAt(row, position).isEmpty());
    }

    /** A name that is wrapped within its cell is one line. */
    private static String nameAt(TypedRow row, int position) {
        TypedValue value = row.at(position);
        return value == null ? "" : ValueReader.strip(value.text()).replaceAll("\\h*+\\R\\s*+", " ");
    }

    private void survey() {
        TypedRow last;
        try (TypedRows rows = rows()) {
            TypedRow first = rows.next();
            last = first;
            for (TypedRow row = rows.next(); row != null; row = rows.next()) {
                see(row);
                last = row;
            }
            if (first != null) {
                requireNoUnits(first);
                see(first);
            }
        }
        TypedRow end = last;
        if (end != null
                && width() > 1
                && input.format().skipLastRows().isEmpty()
                && filled(end).limit(1).anyMatch(position -> DataFile.isTotal(nameAt(end, position)))) {
            throw input.error(
                    "sheet " + Input.shown(sheet) + ", row " + end.number(),
                    "the last row looks like a row of totals",
                    null,
                    "Leave it out with `format: {skip_last_rows: 1}`, or load it with `format: {skip_last_rows: 0}`.");
        }
    }

    /** Such a row has only words, and some stand above figures. */
    private void requireNoUnits(TypedRow first) {
        if (input.format().header().isEmpty()
                && filled(first)
                        .allMatch(position -> requireNonNull(first.at(position)).sort() == TypedValue.Sort.TEXT)
                && filled(first)
                        .anyMatch(position -> column(position).isFigures()
                                && nameAt(first, position).chars().noneMatch(Character::isDigit))) {
            throw input.error(
                    "sheet " + Input.shown(sheet) + ", row " + first.number(),
                    "the first row looks like units or a second header",
                    null,
                    "Set `format: {header: false, skip_lines: " + first.number()
                            + "}` and list the `columns`; or, if it is data, `format: {header: true}`.");
        }
    }

    /** A first column without a name is how data frames write their index. */
    private void name(TypedRow names) {
        int width = Math.max(width(), names.values().size());
        for (int i = 0; i < width; i++) {
            String name = nameAt(names, i);
            if (name.isEmpty() && !column(i).hasValues()) {
                continue;
            }
            if ((name.isEmpty() && i > 0) || header.contains(name)) {
                throw input.error(
                        cell(Math.max(1, headerRow), i),
                        name.isEmpty() ? "the column has values and no name" : "the header has a name twice",
                        name.isEmpty() ? null : "It is " + Input.shown(name),
                        "Correct the header. If the names are on a later row, set `format: {skip_lines: " + headerRow
                                + "}`.");
            }
            header.add(name.isEmpty() ? "column_1" : name);
            positions.add(i);
        }
    }

    @Override
    protected TypedRows rows() {
        SheetRows all = new SheetRows(input, Optional.of(sheet), unsaved);
        Deque<TypedRow> ahead = new ArrayDeque<>();
        int heldBack = input.format().skipLastRows().orElse(0);
        return new TypedRows() {
            @Override
            public @Nullable TypedRow next() {
                while (ahead.size() <= heldBack) {
                    TypedRow row = all.next();
                    if (row == null) {
                        return null;
                    }
                    if (row.number() > headerRow) {
                        ahead.add(row);
                    }
                }
                return ahead.remove();
            }

            @Override
            public void close() {
                all.close();
            }
        };
    }

    @Override
    protected int positionOf(int index) {
        return positions.get(index);
    }

    @Override
    protected String placeOf(long row, int position, String column) {
        return cell(row, position) + ", column " + column;
    }

    private String cell(long row, int position) {
        return "sheet " + Input.shown(sheet) + ", cell " + new CellAddress((int) row - 1, position);
    }

    @Override
    public String unit() {
        return "sheet " + Input.shown(sheet) + ", row";
    }

    @Override
    public List<String> header() {
        return List.copyOf(header);
    }
}
