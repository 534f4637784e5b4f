package dev.penstock.connector;

import dev.penstock.warehouse.dialect.RowRange;
import dev.penstock.warehouse.dialect.Rows;
import java.util.List;
import java.util.Map;

/** The ways into the warehouse. Rows hold the values of a table's {@link SourceTable#fields()}, in order. */
public interface Landing {
    /**
     * Comes before any of these tables is read whole.
     *
     * @param reasons by the table's name
     * @throws PenstockException if that needs a person's consent
     */
    void requireConsent(Map<String, String> reasons);

    /** These are all the table's rows. */
    void compare(SourceTable table, String reason, Rows rows);

    /**
     * Makes the table equal to the source's by its {@linkplain Cut#checksums checksums}, where those serve.
     *
     * @param readWhole gives all its rows to {@link #compare} or {@link #fill}
     */
    default void mirror(SourceTable table, String reason, Runnable readWhole) {
        readWhole.run();
    }

    /** Some of a table's rows, which can be read on any thread. */
    @FunctionalInterface
    interface Range extends RowRange {}

    /** Whether the table can be given to {@link #fill}: it has no rows yet, and the warehouse takes several writers. */
    default boolean takesRanges(SourceTable table) {
        return false;
    }

    /** These ranges together are all the table's rows, and are read side by side. */
    default void fill(SourceTable table, String reason, List<Range> ranges) {
        throw new UnsupportedOperationException("This landing takes no ranges");
    }

    /** A compare whose rows come in parts. Each call may have its own transaction, in this process or a later one. */
    interface Parts {
        /** Forgets the parts of any compare that did not end. */
        void begin();

        /** Rows that no other part holds. */
        void add(Rows rows);

        /** The parts together are all the table's rows. */
        void end();
    }

    Parts inParts(SourceTable table, String reason);

    /**
     * These keys have changed; see {@link TableWriter#delta}. A key that did not really change does no harm, and a
     * table's changes may come in several calls.
     */
    void delta(SourceTable table, Rows changes);

    /** How many rows the table has, after what has landed so far. */
    default long rowsIn(SourceTable table) {
        throw new UnsupportedOperationException("This landing takes only first loads");
    }

    /** These rows join those that the table has. A first load never needs it. */
    default void append(SourceTable table, String reason, Rows rows) {
        throw new UnsupportedOperationException("This landing takes only first loads");
    }

    /**
     * Gives the table its new columns and keeps the rows that it has, for when they cannot be read again.
     *
     * @param earlierNames of the columns that it had, by their new names
     * @return false, with nothing done, if a type has changed so that a value could be lost
     */
    default boolean carryOver(SourceTable table, Map<String, String> earlierNames) {
        return false;
    }

    /** Whether the newest run is held, and has other rows in this table than readers have. */
    default boolean isHeld(SourceTable table) {
        return false;
    }

    /** For a source of files, which alone knows how old each row is. */
    default Sieve sieve(SourceTable table) {
        return Sieve.NONE;
    }

    /** Tells whoever watches the load. */
    default void note(String line) {}

    /** In place of the others, for a table whose timeline is {@link Timeline.DatedFiles} and whose history is kept. */
    default HistoryInput snapshots(SourceTable table) {
        throw new UnsupportedOperationException("This landing keeps no history");
    }
}
