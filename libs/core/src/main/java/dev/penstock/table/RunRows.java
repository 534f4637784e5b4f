package dev.penstock.table;

import java.time.Instant;
import java.util.Optional;

/** The tables of one run, as queries, wherever the store keeps their rows. */
public interface RunRows {
    long run();

    boolean has(String table);

    Shape shape(String table);

    long rowCount(String table);

    /** The very rows that would be published. */
    String rows(String table);

    /** The table's columns, and no row. */
    String noRows(String table);

    /** The instant that every one of these queries must name, if they need one. */
    Optional<Instant> readAt();

    /** Empty unless the store can tell, without reading the whole table, what came and went between two runs. */
    Optional<Changes> changes(String table);

    /** Each is a query, with this run's columns, on the way from an earlier run to a later one. */
    interface Changes {
        String added(long since, long run);

        /** Some of {@link #added}, among them all whose key no row had in the earlier run. */
        String withNewKeys(long since, long run);

        String removed(long since, long run);

        String unchanged(long since, long run);
    }
}
