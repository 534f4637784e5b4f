package dev.penstock.connector.files.read;

import dev.penstock.connector.files.value.FileColumn;
import dev.penstock.connector.files.value.RememberedStyle;
import dev.penstock.warehouse.dialect.Rows;
import java.util.List;
import java.util.Optional;

/** One file of rows, in any format. */
public interface DataFile {
    int MOST_COLUMNS = 1000;
    int LONGEST_ROW = 4_000_000;

    /** A column of the table, and where this file has it: -1 if it has not. */
    record Wanted(int index, FileColumn column) {}

    /** The file's rows, each with a value for every wanted column, spelled as its type states. */
    interface Cursor extends Rows, AutoCloseable {
        /** The line or row that was read last. */
        long position();

        @Override
        void close();
    }

    /** Whether a last row that begins with this is no data. */
    static boolean isTotal(String text) {
        return text.matches("(?i)((grand )?totals?|sum|summe|gesamt|totaal|totale):?");
    }

    /** "line" or "row": what {@link Cursor#position} counts. */
    String unit();

    List<String> header();

    /** False where a column that is NULL in every row may be left out, so that its absence takes it from no table. */
    default boolean namesAllColumns() {
        return true;
    }

    boolean hasRows();

    /** What it shows of how it was written. */
    default RememberedStyle habits() {
        return RememberedStyle.NONE;
    }

    /** Empty if the format itself shows that a file is whole. */
    default Optional<Ending> ending() {
        return Optional.empty();
    }

    /** The column that the table gets, if this file is the first to have it. */
    FileColumn describe(int index, String name, boolean key);

    /** What a column whose type was not declared must become to hold this file's values. */
    FileColumn revise(int index, FileColumn known, boolean key);

    Cursor open(List<Wanted> columns);
}
