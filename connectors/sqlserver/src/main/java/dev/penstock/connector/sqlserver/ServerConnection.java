package dev.penstock.connector.sqlserver;

import dev.penstock.connector.Catalog;
import dev.penstock.connector.Checksums;
import dev.penstock.store.RowChecksums;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Rows;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What only SQL Server can do, on one connection. Values and keys are text, as {@link Rows} has it. Rows stream, so a
 * reader must reach their end before it asks anything else.
 */
interface ServerConnection extends AutoCloseable {
    /** @param edition the server property EngineEdition */
    record Settings(
            String database,
            String user,
            String defaultSchema,
            boolean allowsSnapshots,
            int edition,
            String server,
            String createdAt,
            boolean seesServerState) {
        private static final int MANAGED_INSTANCE = 8;
        private static final int AZURE_SQL_DATABASE = 5;
        private static final int FABRIC_SQL_DATABASE = 12;

        /** An image with the machine's memory comes back with no restart, and only the newest commits show it. */
        boolean wouldMissAnImage() {
            return !seesServerState && !isHostedDatabase() && edition != MANAGED_INSTANCE;
        }

        boolean isHostedDatabase() {
            return edition == AZURE_SQL_DATABASE || edition == FABRIC_SQL_DATABASE;
        }
    }

    /**
     * @param guid differs on each replica
     * @param family is shared by all that were restored from one database
     * @param fork differs after a restore, and after a fail-over that lost data
     */
    record Recovery(String guid, String family, String fork) {}

    /** @param sql absent for a memory-optimized table, and where the server does not show it */
    record Definition(TableName name, boolean memoryOptimized, Optional<String> sql) {}

    enum Sort {
        TABLE,
        MEMORY_OPTIMIZED,
        VIEW
    }

    /** @param id differs once the table has been dropped and made again */
    record Listed(TableName name, long id, Sort sort, boolean readable) {}

    record Relation(List<Attribute> attributes, List<Selection.KeyColumn> key, List<Catalog.Reference> references) {}

    /**
     * @param beginVersion moves with TRUNCATE and with enabling, but only if a tracked change has committed since
     * @param enabledAt when the server made its side table; empty if this user cannot see that
     * @param minValidVersion absent where a right is missing
     */
    record Tracked(long beginVersion, String enabledAt, OptionalLong minValidVersion) {}

    /**
     * @param second of the server's clock, since 1970 in UTC
     * @param startedAt differs after a restart or a fail-over; empty for a hosted database, which has no disk to put back
     */
    record Now(long second, String startedAt) {}

    Settings settings();

    Now now();

    /** Outside a snapshot: when each of these versions committed, as {@link Now#second}, where this user is shown it. */
    Map<Long, Long> commits(Set<Long> versions);

    /** The tables and views that this user can see. */
    List<Listed> list();

    /** By id, without those that have been dropped meanwhile. */
    Map<Long, Relation> describe(List<Listed> tables);

    List<Attribute> describeQuery(String sql);

    /** Absent if the database is not tracked. */
    Optional<Duration> retention();

    /** By id. */
    Map<Long, Tracked> trackedTables();

    boolean mayViewChanges(TableName table);

    /** Absent where the server does not tell this user. */
    Optional<Recovery> recovery();

    /**
     * Absent without VIEW DEFINITION, since the server then shows no policy.
     *
     * @param database empty for the connection's own
     */
    Optional<List<Protection>> protections(String database);

    /** The views, functions, synonyms and memory-optimized tables that have these names, in any schema. */
    List<Definition> definitions(String database, Set<String> names);

    /** Whether each of the server's other databases allows snapshot isolation. */
    Map<String, Boolean> otherDatabases();

    /** The names of Penstock's extended properties, by the table's id; 0 stands for the database. */
    Map<Long, Set<String>> claims();

    /** Its tables are looked at only if it streams, or is to. */
    Streaming streaming(boolean wanted);

    /** For a database that streams. */
    Streaming.Health streamHealth();

    void alter(Alteration alteration);

    /** The snapshot's moment is fixed by the first read of a table, not by this call. */
    void beginSnapshot();

    void endSnapshot();

    /** For memory-optimized tables, which a snapshot may not read. */
    void inTransaction(Runnable reads);

    /** Absent if the database is not tracked. */
    OptionalLong currentVersion();

    void readAll(Selection table, Consumer<Rows> reader);

    /**
     * The last key of a range, if the table has enough rows to fill it. Ranges follow the server's order of keys, and
     * count the rows that {@code where} leaves out too.
     *
     * @param after the key that the range follows; empty for the table's start
     */
    Optional<List<String>> endOfRange(Selection table, List<String> after, int rows);

    /** Whoever does not reach their end must {@link #hangUp}. */
    Rows range(Selection table, List<String> after, int rows);

    /** Ending a result in good order would first read the rest of it. */
    void hangUp();

    default void feed(Consumer<Rows> reader, Rows rows) {
        try {
            reader.accept(rows);
        } catch (RuntimeException e) {
            hangUp();
            throw e;
        }
    }

    /**
     * One row for each key changed after a version: the key, then the table's columns, which are null if no row with
     * that key passes {@code where}. For an expired version the answer is incomplete, and there is no error.
     */
    void readChanges(Selection table, long since, Consumer<Rows> reader);

    boolean hasRowUnchangedSince(Selection table, long since);

    /** The keys of the rows that these keys find. Every value is a parameter, and a request takes 2,100 at most. */
    List<List<String>> findKeys(Selection table, List<List<String>> keys);

    /** Each row holds these columns, then its bucket and its hash. */
    void readHashed(Hashed table, List<Attribute> columns, Checksums.Part part, Consumer<Rows> reader);

    Map<Integer, RowChecksums.Sum> sums(Hashed table, int buckets);

    /** Absent if the column has only NULL. */
    Optional<String> highest(Selection table, Attribute column);

    /** The number of rows, then the sum of each column. */
    List<BigDecimal> totals(Selection table, List<Attribute> summed);

    @Override
    void close();
}
