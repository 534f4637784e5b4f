package dev.penstock.warehouse.dialect;

import dev.penstock.sql.Expressions;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What differs between warehouses. Loading, auditing and publishing never ask which one they are talking to. */
public interface Dialect extends Expressions {

    default String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    /** Why the warehouse cannot keep this name whole, if it cannot. */
    Optional<String> objectionTo(String name);

    /**
     * Why the warehouse cannot hold this value exactly, if it cannot. The answer never quotes the value.
     *
     * @param value in the spelling that its type's kind states
     */
    Optional<String> objectionTo(String value, ColumnType type);

    /** True where the two aliases' rows hold the same bytes in these columns. NULL equals NULL. */
    String identical(String left, String right, List<Column> columns);

    /**
     * A statement that sets columns of a table's rows from the one row of another that each matches.
     *
     * @param rows an item for FROM, with its alias
     */
    default String update(String table, String assignments, String rows, String condition) {
        return "update " + table + " set " + assignments + " from " + rows + " where " + condition;
    }

    /** The query's first rows, with all its columns. */
    String limit(String query, int rows);

    /** Until the open transaction ends, keeps a join from scanning a table again for each row of the other side. */
    void scanOnce(Session session);

    /** As {@link #scanOnce}, for these statements alone. */
    default <T> T scanning(Session session, Supplier<T> statements) {
        return statements.get();
    }

    /** Runs, in the open transaction, statements that look a change's rows up in large tables by an index. */
    default <T> T lookingUp(Session session, Supplier<T> statements) {
        return statements.get();
    }

    /** The same condition, spelled so that the planner expects nearly every row to meet it. */
    default String nearlyAlways(String condition) {
        return condition;
    }

    /** Until the open transaction ends, cancels a statement that runs longer. */
    void limitTime(Session session, Duration limit);

    /**
     * Readies a person's query for the open snapshot, so that it only reads, and finds the schema's views by their
     * bare names. Returns the text to run.
     */
    String asReader(Session session, String schema, String query);

    /** As {@link #asReader}, where these queries go by their names, and no schema's tables do. */
    String withTables(Session session, Map<String, String> tables, String query);

    Hashing hashing();

    Tables tables();

    Views views();

    Alterations alterations();

    /** Empty on Fabric, where writers wait for nothing, and conflict table by table when they commit. */
    Optional<Locks> locks();

    UserTables userTables();

    /** Present where rows are rewritten within their pages, and one name can stand for two tables. */
    default Optional<Inheritance> inheritance() {
        return Optional.empty();
    }

    @Override
    default String convert(String expression, ColumnType type) {
        return tables().convert(expression, type);
    }
}
