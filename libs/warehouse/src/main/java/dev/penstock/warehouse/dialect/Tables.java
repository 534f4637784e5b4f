package dev.penstock.warehouse.dialect;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Creating, describing and filling tables. */
public interface Tables {
    void createSchemaIfMissing(Session session, String schema);

    /** The names of the schema's tables. */
    List<String> namesIn(Session session, String schema);

    /** Each column's {@link Dialect#typeName}, by its name; empty if there is no such table. */
    Map<String, String> columns(Session session, TableName table);

    /** Those of the columns that the table does not have. */
    default List<Column> missing(Session session, TableName table, List<Column> wanted) {
        Map<String, String> present = columns(session, table);
        return wanted.stream()
                .filter(column -> !present.containsKey(column.name()))
                .toList();
    }

    /** The columns of a query's result, with types that a table can have. The query is not run. */
    List<Column> describe(Session session, String query);

    /** An expression that gives a {@linkplain #describe described} column's value as that type. */
    String convert(String expression, ColumnType type);

    void create(Session session, TableName table, List<Column> columns);

    void addColumn(Session session, TableName table, Column column);

    /**
     * Creates the index if it is missing, and if the warehouse has indexes. Readers do not wait for it.
     *
     * @param only a condition on the rows worth indexing
     */
    void index(Session session, TableName table, List<String> columns, Optional<String> only);

    /** Has the warehouse refuse rows that repeat the key, or have NULL in a required column.
     *
     * @param key may be empty; its columns are among the required ones */
    void constrain(Session session, TableName table, List<String> key, List<String> required);

    /** Whether {@link #constrain} does anything. */
    default boolean enforcesConstraints() {
        return true;
    }

    /** Creates a scratch table for the results of queries, which no other session can touch, and returns its name as SQL. */
    String createStaging(Session session, String name, List<Column> columns);

    /**
     * Room for rows from outside the warehouse, on their way to {@code target}.
     *
     * @param name as for {@link #createStaging}
     */
    default Staging stage(Session session, TableName target, String name, List<Column> columns) {
        return Staging.temporary(this, session, name, columns);
    }

    /** Outside a transaction, makes what {@link #stage} would otherwise have to make inside one. */
    default void prepareStaging(Session session, TableName target, List<Column> columns) {}

    /** Present where a transaction would not see what other sessions commit while it is open. */
    default Optional<RangeWriter> rangeWriter() {
        return Optional.empty();
    }

    /** Appends by the warehouse's bulk path, inside the open transaction, and returns the number of rows. */
    long write(Session session, String table, List<Column> columns, Rows rows);

    /** Tells the planner that a table has changed greatly. */
    void analyze(Session session, String table);

    /** The same, for a staging table that is joined by these columns alone. */
    default void analyze(Session session, String table, List<String> columns) {
        analyze(session, table);
    }
}
