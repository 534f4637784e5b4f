package dev.penstock.pipeline;

import dev.penstock.error.Place;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One entry of {@code sources}.
 *
 * @param skip tables that a {@code schema.*} entry leaves out
 * @param retention how long {@code tracking enable} has SQL Server keep changes
 */
public record SourceSpec(
        String name,
        Store store,
        List<TableSpec> tables,
        List<String> skip,
        NewColumns newColumns,
        Reread reread,
        int maxConnections,
        Duration retention,
        boolean allowUnnoticedRestore,
        Optional<WakeSpec> wakeOn,
        Place place) {

    /** Where the source's rows are kept. */
    public sealed interface Store permits DatabaseSpec, Files, InWarehouse {}

    /**
     * Tables that other tools write in the pipeline's own warehouse.
     *
     * @param readyWhen a query for one value; the tables are read only when that is new
     * @param alwaysReady whether the file says that the tool leaves them whole at every commit
     * @param inPlace whether they are gated where they stand, with no copy
     * @param allowUnaudited the other tables that a snapshot may show, as {@code schema.table} or {@code schema.*}; {@code *} is all
     */
    public record InWarehouse(
            Optional<String> readyWhen, boolean alwaysReady, boolean inPlace, List<String> allowUnaudited)
            implements Store {}

    /**
     * @param settle how long a file must have been left alone before it is read
     * @param marker the ending of a second file, whose presence says that the first is complete
     */
    public record Files(Optional<Duration> settle, Optional<String> marker, Optional<AzureSpec> azure)
            implements Store {}

    /** Whether one of its {@code schema.*} entries would take such a table, if the source had it. */
    public boolean wouldTake(String schema, String table) {
        return tables.stream()
                        .anyMatch(entry -> entry.origin() instanceof TableSpec.WholeSchema whole
                                && whole.schema().equalsIgnoreCase(schema))
                && skip.stream()
                        .noneMatch(
                                typed -> typed.equalsIgnoreCase(table) || typed.equalsIgnoreCase(schema + "." + table));
    }

    public SourceSpec withTables(List<TableSpec> others) {
        return new SourceSpec(
                name,
                store,
                others,
                List.of(),
                newColumns,
                reread,
                maxConnections,
                retention,
                allowUnnoticedRestore,
                wakeOn,
                place);
    }

    public boolean isInPlace() {
        return store instanceof InWarehouse settings && settings.inPlace();
    }

    /** For code that only a database source reaches. */
    public DatabaseSpec database() {
        if (store instanceof DatabaseSpec database) {
            return database;
        }
        throw new IllegalStateException("The source " + name + " is not a database");
    }

    /** What to do about a column that a loaded table has gained. */
    public enum NewColumns {
        ADD,
        IGNORE,
        STOP
    }

    /** What to do when a tracked table's changes are not enough to bring it up to date. */
    public enum Reread {
        /** Read it whole. */
        AUTO,
        /** Stop, until a person asks with {@code --reload}. */
        MANUAL
    }
}
