package dev.penstock.connector.files.csv;

import dev.penstock.connector.files.read.DataFile;
import dev.penstock.connector.files.read.Ending;
import dev.penstock.connector.files.read.Input;
import dev.penstock.connector.files.read.Text;
import dev.penstock.text.Digest;
import dev.penstock.text.Words;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A text file's header and rows, in the file's own columns. Every row must have the shape of the first. */
final class Records implements AutoCloseable {
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");

    private final Input input;
    private final Text text;
    private final Lines lines;
    private final Set<String> nullValues;
    private final int heldBack;
    private final Deque<Line> ahead = new ArrayDeque<>();
    private final List<String> names;
    private final @Nullable Line header;
    private @Nullable Line first;
    private boolean allQuoted = true;

    /** @param statedNames the columns of a file that has no header */
    Records(Input input, Layout layout, List<String> statedNames) throws IOException {
        this.input = input;
        this.text = Text.of(input);
        this.nullValues = Set.copyOf(input.format().nullValues());
        this.heldBack = input.format().skipLastRows().orElse(0);
        // One more than the limit, for a delimiter at the end of each row.
        this.lines = new Lines(input, text, layout, DataFile.MOST_COLUMNS + 1);
        try {
            boolean hasHeader = input.format().header().orElse(true);
            this.header = hasHeader ? lines.next() : null;
            if (hasHeader && header == null) {
                throw input.error("it is empty, and has not even a header", "Deliver it again, or remove it.");
            }
            this.names = header == null ? statedNames : namesIn(header);
        } catch (RuntimeException e) {
            lines.close();
            throw e;
        }
    }

    private List<String> namesIn(Line line) {
        requireDecoded(line);
        allQuoted = line.allQuoted();
        return IntStream.range(0, line.filledWidth())
                .mapToObj(i -> SPACES.matcher(line.cell(i)).replaceAll(" "))
                .toList();
    }

    /** Some may be empty. */
    List<String> names() {
        return names;
    }

    long headerLine() {
        return header == null ? 0 : header.number();
    }

    /** Whether every field so far was in quotes. */
    boolean allQuoted() {
        return allQuoted;
    }

    /** Once all rows have been read. */
    Ending ending(long rows, @Nullable Line last) {
        return new Ending(
                text.endsInLineEnd(),
                lines.lastWasQuoted(),
                rows,
                last == null ? "" : Digest.of(Arrays.toString(last.fields())));
    }

    /** The next row, with null for what the settings call NULL; null at the end. */
    @Nullable
    Line next() {
        while (ahead.size() <= heldBack) {
            Line line = lines.next();
            if (line == null) {
                return null;
            }
            // Files that were joined end to end repeat their header.
            if (header == null || names.size() == 1 || !Arrays.equals(line.fields(), header.fields())) {
                ahead.add(line);
            }
        }
        Line line = ahead.remove();
        requireDecoded(line);
        requireShape(line);
        allQuoted &= line.allQuoted();
        for (int i = 0; !nullValues.isEmpty() && i < line.width(); i++) {
            if (nullValues.contains(line.cell(i))) {
                line.fields()[i] = null;
            }
        }
        return line;
    }

    /** Even an empty field too many is refused unless all rows have it: a stray delimiter would shift the values. */
    private void requireShape(Line line) {
        first = first == null ? line : first;
        boolean fitsHeader =
                line.width() == names.size() || (line.width() > names.size() && line.filledWidth() <= names.size());
        if (fitsHeader && line.width() == first.width()) {
            return;
        }
        String expected = fitsHeader
                ? "line " + first.number() + " has " + first.width()
                : (header == null ? "`columns` names " : "the header on line " + header.number() + " has ")
                        + names.size();
        throw input.error(
                "line " + line.number() + ", column "
                        + (line.width() < names.size() ? names.get(line.width()) : "" + (names.size() + 1)),
                "the row has " + Words.count(line.width(), "field") + ", and " + expected,
                null,
                "Correct the row; a value that holds the delimiter needs quotes. If the file is laid out otherwise, set `delimiter`, `skip_lines` or `skip_last_rows` under `format`.");
    }

    private void requireDecoded(Line line) {
        for (int i = 0; i < line.width(); i++) {
            String field = line.fields()[i];
            if (field != null && field.indexOf(Text.UNDECODABLE) >= 0) {
                throw text.undecodable("line " + line.number() + ", column " + (i + 1));
            }
        }
    }

    @Override
    public void close() {
        lines.close();
    }
}
