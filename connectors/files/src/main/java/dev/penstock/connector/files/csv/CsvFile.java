package dev.penstock.connector.files.csv;

import dev.penstock.connector.files.read.DataFile;
import dev.penstock.connector.files.read.Ending;
import dev.penstock.connector.files.read.Expected;
import dev.penstock.connector.files.read.Input;
import dev.penstock.connector.files.read.Text;
import dev.penstock.connector.files.value.BadValue;
import dev.penstock.connector.files.value.Dates;
import dev.penstock.connector.files.value.FileColumn;
import dev.penstock.connector.files.value.Numbers;
import dev.penstock.connector.files.value.RememberedStyle;
import dev.penstock.connector.files.value.Survey;
import dev.penstock.connector.files.value.ValueReader;
import dev.penstock.pipeline.FileFormat.DecimalMark;
import dev.penstock.text.HeaderNames;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A delimited text file. Opening it reads it through once, so that no type is guessed from a sample. */
public final class CsvFile implements DataFile {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private static final Pattern JSON = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+[\"}]|\\[\\s*+[\"\\[\\d].*+(?<=])");
    private static final Pattern MARKUP = Pattern.compile("(?i)\\s*+<(\\?xml|!doctype|html)");

    private final Input input;

    private final Layout layout;
    private final List<String> statedNames;
    private final Survey survey;
    private final List<String> header = new ArrayList<>();

    /** Where each column of {@link #header} is among the fields, some of which have neither name nor values. */
    private final List<Integer> fields = new ArrayList<>();

    private final boolean allQuoted;
    private final Ending ending;
    private final long headerLine;

    public static CsvFile open(Input input, Expected expected) {
        try {
            return new CsvFile(input, expected);
        } catch (IOException e) {
            throw input.unreadable(e);
        }
    }

    private CsvFile(Input input, Expected expected) throws IOException {
        this.input = input;
        this.statedNames = expected.stated();
        this.layout = Sniffer.layoutOf(input, sample(), expected);
        try (Records records = new Records(input, layout, statedNames)) {
            List<String> names = records.names();
            this.headerLine = records.headerLine();
            if (headerLine > 0) {
                requireHeader(names, headerLine, expected.names());
            }
            this.survey = new Survey(expected.typesOf(names), input.format(), layout.delimiter(), expected.habits());
            Line first = records.next();
            Line last = first;
            long rows = first == null ? 0 : 1;
            for (Line line = records.next(); line != null; line = records.next()) {
                survey.see(line.fields());
                last = line;
                rows++;
            }
            if (first != null) {
                requireNoUnits(first);
                survey.see(first.fields());
            }
            requireNoTotals(last);
            name(names, headerLine);
            this.ending = records.ending(rows, last);
            this.allQuoted = records.allQuoted();
        }
    }

    private String sample() throws IOException {
        CharBuffer sample = CharBuffer.allocate(Sniffer.SAMPLE_CHARS);
        try (Text text = Text.of(input)) {
            for (int read = 0; read >= 0 && sample.hasRemaining(); ) {
                read = text.read(sample);
            }
            String start = sample.flip().toString();
            // UTF-16 without its mark would pass for UTF-8 with a NUL beside each letter.
            if (start.lines().limit(1).anyMatch(line -> line.indexOf(0) >= 0)) {
                throw text.undecodable("line 1");
            }
            requireDelimited(start);
            return start;
        }
    }

    /** Any text can be split at its commas, and would load as nonsense. */
    private void requireDelimited(String start) {
        boolean headed = input.format().header().orElse(true);
        if (input.name().matches("(?is).*\\.json(\\.gz)?")
                || (headed && JSON.matcher(start).lookingAt())) {
            throw input.error(
                    "it is JSON, and not named as JSON Lines",
                    "Deliver one object on each line, in a file whose name ends in .jsonl or .ndjson.");
        }
        if (headed && MARKUP.matcher(start).lookingAt()) {
            throw input.error("it is XML or a web page, which Penstock does not read", "Deliver it as CSV or Parquet.");
        }
    }

    private void requireHeader(List<String> names, long line, Collection<String> knownNames) {
        if (names.stream().anyMatch(name -> name.chars().anyMatch(Character::isISOControl))) {
            throw input.error(
                    "it is neither delimited text nor Parquet",
                    "Save it as CSV. If it is, name its encoding with `format: {encoding: ...}`.");
        }
        if (input.format().header().isPresent()
                || HeaderNames.match(List.copyOf(knownNames), names).stream().anyMatch(index -> index >= 0)) {
            return;
        }
        Dates dates = new Dates(List.of());
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            boolean number = Stream.of(DecimalMark.values()).anyMatch(mark -> Numbers.read(name, mark) != null);
            if ((number && !YEAR.matcher(name).matches())
                    || Stream.of(Dates.Order.values()).anyMatch(order -> dates.read(name, order) != null)) {
                throw input.error(
                        "line " + line + ", column " + (i + 1),
                        "the header looks like a row of data",
                        "It has " + Input.shown(name),
                        "If the file has no header, set `format: {header: false}` and list its `columns`; if this is the header, `format: {header: true}`.");
            }
        }
    }

    private void requireNoUnits(Line first) {
        if (input.format().header().isEmpty() && survey.looksLikeUnits(first.fields())) {
            throw input.error(
                    "line " + first.number(),
                    "the first row looks like units or a second header",
                    null,
                    "Set `format: {header: false, skip_lines: " + first.number()
                            + "}` and list the `columns`; or, if it is data, `format: {header: true}`.");
        }
    }

    private void requireNoTotals(@Nullable Line last) {
        if (last != null
                && last.width() > 1
                && input.format().skipLastRows().isEmpty()
                && last.filled().limit(1).anyMatch(DataFile::isTotal)) {
            throw input.error(
                    "line " + last.number(),
                    "the last row looks like a row of totals",
                    null,
                    "Leave it out with `format: {skip_last_rows: 1}`, or load it with `format: {skip_last_rows: 0}`.");
        }
    }

    /** A first column without a name is how data frames write their index. */
    private void name(List<String> names, long line) {
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (name.isEmpty() && survey.isEmpty(i)) {
                continue;
            }
            if ((name.isEmpty() && i > 0) || header.contains(name)) {
                throw input.error(
                        "line " + line + ", column " + (i + 1),
                        name.isEmpty() ? "the column has values and no name" : "the header has a name twice",
                        name.isEmpty() ? null : "It is " + Input.shown(name),
                        "Correct the header. If the names are on a later line, set `format: {skip_lines: " + line
                                + "}`.");
            }
            header.add(name.isEmpty() ? "column_1" : name);
            fields.add(i);
        }
    }

    @Override
    public String unit() {
        return "line";
    }

    @Override
    public List<String> header() {
        return List.copyOf(header);
    }

    @Override
    public boolean hasRows() {
        return ending.rows() > 0;
    }

    @Override
    public RememberedStyle habits() {
        return survey.habits(headerLine);
    }

    @Override
    public Optional<Ending> ending() {
        return Optional.of(ending);
    }

    @Override
    public FileColumn describe(int index, String name, boolean key) {
        return survey.infer(fields.get(index), name, key);
    }

    @Override
    public FileColumn revise(int index, FileColumn known, boolean key) {
        return survey.widen(fields.get(index), known, key);
    }

    @Override
    public Cursor open(List<Wanted> columns) {
        try {
            return new CsvCursor(new Records(input, layout, statedNames), columns);
        } catch (IOException e) {
            throw input.unreadable(e);
        }
    }

    private final class CsvCursor implements Cursor {
        private final Records records;
        private final int[] from;
        private final ValueReader[] readers;
        private long line;

        CsvCursor(Records records, List<Wanted> columns) {
            this.records = records;
            this.from = columns.stream()
                    .mapToInt(wanted -> wanted.index() < 0 ? -1 : fields.get(wanted.index()))
                    .toArray();
            this.readers = IntStream.range(0, from.length)
                    .mapToObj(i ->
                            survey.reader(Math.max(from[i], 0), columns.get(i).column()))
                    .toArray(ValueReader[]::new);
        }

        @Override
        public @Nullable String @Nullable [] next() {
            Line record = records.next();
            if (record == null) {
                return null;
            }
            line = record.number();
            @Nullable String[] row = new String[from.length];
            for (int i = 0; i < from.length; i++) {
                String text = from[i] < 0 ? null : record.fields()[from[i]];
                // A program that quotes every field has no other way to write NULL than "".
                if (text != null && !(allQuoted && text.isEmpty())) {
                    try {
                        row[i] = readers[i].read(text);
                    } catch (BadValue e) {
                        throw input.error(
                                "line " + line + ", column "
                                        + readers[i].column().name(),
                                e,
                                text);
                    }
                }
            }
            return row;
        }

        @Override
        public long position() {
            return line;
        }

        @Override
        public void close() {
            records.close();
        }
    }
}
