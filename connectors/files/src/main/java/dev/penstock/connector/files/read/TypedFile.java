package dev.penstock.connector.files.read;

import dev.penstock.connector.files.value.BadValue;
import dev.penstock.connector.files.value.FileColumn;
import dev.penstock.connector.files.value.TypedColumn;
import dev.penstock.connector.files.value.TypedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file whose values have types and whose columns have none. Opening it reads it through, so that no type is guessed from a sample. */
public abstract class TypedFile implements DataFile {
    /** @param values by the position of their column; shorter if the last are missing */
    public record TypedRow(long number, List<@Nullable TypedValue> values) {
        public @Nullable TypedValue at(int position) {
            return position >= 0 && position < values.size() ? values.get(position) : null;
        }
    }

    /** The rows of data, from the first. */
    public interface TypedRows extends AutoCloseable {
        @Nullable
        TypedRow next();

        @Override
        void close();
    }

    protected final Input input;
    private final List<TypedColumn> columns = new ArrayList<>();
    private final boolean byHand;
    private long rows;

    /** @param byHand whether people type its values */
    protected TypedFile(Input input, boolean byHand) {
        this.byHand = byHand;
        this.input = input;
    }

    protected abstract TypedRows rows();

    /** Where the column with this index in the header stands in a row. */
    protected abstract int positionOf(int index);

    /** For a message. */
    protected abstract String placeOf(long row, int position, String column);

    protected final void see(TypedRow row) {
        rows++;
        for (int i = 0; i < row.values().size(); i++) {
            TypedValue value = row.at(i);
            if (value != null) {
                column(i).see(value);
            }
        }
    }

    protected final TypedColumn column(int position) {
        while (columns.size() <= position) {
            columns.add(new TypedColumn(Optional.of(input.format()).filter(any -> byHand)));
        }
        return columns.get(position);
    }

    protected final int width() {
        return columns.size();
    }

    protected final long rowCount() {
        return rows;
    }

    @Override
    public final boolean hasRows() {
        return rows > 0;
    }

    @Override
    public final FileColumn describe(int index, String name, boolean key) {
        return column(positionOf(index)).infer(name);
    }

    @Override
    public final FileColumn revise(int index, FileColumn known, boolean key) {
        return column(positionOf(index)).widen(known);
    }

    @Override
    public final Cursor open(List<Wanted> wanted) {
        int[] from = wanted.stream()
                .mapToInt(column -> column.index() < 0 ? -1 : positionOf(column.index()))
                .toArray();
        List<Function<TypedValue, @Nullable String>> readers = IntStream.range(0, from.length)
                .mapToObj(i -> column(Math.max(0, from[i])).reader(wanted.get(i).column(), input.format()))
                .toList();
        TypedRows rest = rows();
        return new Cursor() {
            private long position;

            @Override
            public @Nullable String @Nullable [] next() {
                TypedRow typed = rest.next();
                if (typed == null) {
                    return null;
                }
                position = typed.number();
                @Nullable String[] row = new String[from.length];
                for (int i = 0; i < from.length; i++) {
                    TypedValue value = typed.at(from[i]);
                    if (value == null) {
                        continue;
                    }
                    try {
                        row[i] = readers.get(i).apply(value);
                    } catch (BadValue e) {
                        String place = placeOf(
                                position, from[i], wanted.get(i).column().name());
                        throw value.sort() == TypedValue.Sort.FAULT
                                ? input.error(place, e.problem(), null, e.fix())
                                : input.error(place, e, value.text());
                    }
                }
                return row;
            }

            @Override
            public long position() {
                return position;
            }

            @Override
            public void close() {
                rest.close();
            }
        };
    }
}
