package dev.penstock.store;

import static dev.penstock.store.VersionedTable.ADDED;
import static dev.penstock.store.VersionedTable.REMOVED;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** What an erasure or a mask needs to know of a raw table, in which it changes versions where they stand. */
public record Amendment(Session session, VersionedTable table) {
    /** That many versions are in the runs from one up to, and without, another. */
    public record Span(long from, long until, long rows) {
        public boolean includes(long run) {
            return from <= run && run < until;
        }
    }

    public List<Span> spans(String condition) {
        return session.list(
                "select %s, %s, %s from %s where %s group by %1$s, %2$s"
                        .formatted(ADDED, REMOVED, table.dialect().count("*"), table.sqlName(), condition),
                row -> new Span(row.number(1), requireNonNullElse(row.numberOrNull(2), Long.MAX_VALUE), row.number(3)));
    }

    /** True of the versions that this run or a later one holds. */
    public static String since(long run) {
        return "(" + REMOVED + " is null or " + REMOVED + " > " + run + ")";
    }

    /** Empties the columns in which a key stands as the source spelled it. */
    public void forgetSpellings() {
        if (table.dialect()
                .tables()
                .missing(session, table.name(), Respelling.COLUMNS)
                .isEmpty()) {
            session.execute("update %s set %s = null, %s = null"
                    .formatted(table.sqlName(), Respelling.COLUMN_NAMES.get(0), Respelling.COLUMN_NAMES.get(1)));
        }
    }

    /**
     * Empties the table, so that its runs can be written again, oldest first.
     *
     * @param stage copies a query's rows to a scratch table, and returns its name as SQL
     * @return a query for the rows that a run had, in that run's shape
     */
    public BiFunction<Shape, Long, String> setAside(UnaryOperator<String> stage) {
        String aside = stage.apply("select * from " + table.sqlName());
        session.execute("delete from " + table.sqlName());
        return (shape, run) -> "select %s from %s where %s"
                .formatted(
                        new VersionedTable(table.dialect(), table.schema(), shape, table.layout()).visibleColumns(),
                        aside,
                        VersionedTable.inRun(run.toString()));
    }

    /** Empties a column in the versions that these runs hold and the newest does not. */
    public long blankClosed(StoredColumn column, long first, long last) {
        return session.execute("update %1$s set %2$s = null where %2$s is not null and %3$s <= %4$d and %5$s > %6$d"
                .formatted(table.sqlName(), table.dialect().quote(column.storedAs()), ADDED, last, REMOVED, first));
    }
}
