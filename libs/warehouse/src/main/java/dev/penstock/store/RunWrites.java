package dev.penstock.store;

import static dev.penstock.store.VersionedTable.ADDED;
import static dev.penstock.store.VersionedTable.REMOVED;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.StoredColumn;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The two things that a run does to a versioned table: it closes rows, and opens rows. */
record RunWrites(Session session, VersionedTable table, long run) {
    /** Below this many rows, a poor plan costs less than gathering statistics. */
    static final int WORTH_ANALYZING = 1000;

    Dialect dialect() {
        return table.dialect();
    }

    List<Column> columns() {
        return table.shape().rawColumns();
    }

    List<Column> columnsAnd(Column extra) {
        return Stream.concat(columns().stream(), Stream.of(extra)).toList();
    }

    String names(List<Column> some) {
        return some.stream().map(column -> dialect().quote(column.name())).collect(joining(", "));
    }

    /** A column of a user's query, which goes by {@code q}, in the table's type. */
    String converted(StoredColumn column) {
        return dialect().convert("q." + dialect().quote(column.name()), column.type());
    }

    /** Those that a version keeps when it is closed, the ones that only earlier runs show included. */
    List<String> allColumns() {
        return dialect().tables().columns(session, table.name()).keySet().stream()
                .filter(name -> !name.equals(REMOVED))
                .toList();
    }

    /** The columns that take the run's number in a new row. */
    List<Column> stamps() {
        return (table.isSplit() ? Stream.of(ADDED, VersionedTable.INSERTED) : Stream.of(ADDED))
                .map(name -> new Column(name, ColumnType.BIGINT))
                .toList();
    }

    long close(String condition) {
        if (!table.isSplit()) {
            return session.execute("update %s set %s = %d where %s is null and %s"
                    .formatted(table.sqlName(), REMOVED, run, REMOVED, condition));
        }
        String all = allColumns().stream().map(dialect()::quote).collect(joining(", "));
        return session.execute(
                "with closed as (delete from %s where %s returning *) insert into %s (%s, %s) select %4$s, %d from closed"
                        .formatted(table.openName(), condition, table.sqlName(), all, REMOVED, run));
    }

    /** The sums keep a planner, which takes a run's rows for one, from going through them all for each key.
     *
     * @param among a condition on the table of that name */
    TableWriter.Written undo(UnaryOperator<String> among) {
        String raw = table.sqlName();
        String open = table.openName();
        long deleted = session.execute("delete from %s where %s + 0 = %d and %s is null and %s"
                .formatted(open, ADDED, run, REMOVED, among.apply(open)));
        String closed = REMOVED + " + 0 = " + run + " and " + among.apply(raw);
        session.execute("delete from %s where %s + 0 = %d and %s".formatted(raw, ADDED, run, closed));
        String all =
                table.isSplit() ? allColumns().stream().map(dialect()::quote).collect(joining(", ")) : "";
        long reopened = session.execute(
                table.isSplit()
                        ? "with back as (delete from only %s where %s returning *) insert into %s (%s, %s) select %4$s, %s from back"
                                .formatted(raw, closed, open, all, VersionedTable.INSERTED, ADDED)
                        : "update %s set %s = null where %s".formatted(raw, REMOVED, closed));
        return new TableWriter.Written(reopened, deleted);
    }

    /** @param condition on the staging table, which goes by {@code s} */
    long open(String staging, String condition) {
        return insert(names(columns()), staging + " s where " + condition);
    }

    long insert(String values, String from) {
        return session.execute("insert into %s (%s, %s) select %s%s from %s"
                .formatted(
                        table.openName(),
                        names(columns()),
                        stamps().stream().map(Column::name).collect(joining(", ")),
                        values,
                        (", " + run).repeat(stamps().size()),
                        from));
    }

    /** Of a split table, a join's size is estimated from the parent's statistics, and the rest from the child's. */
    void analyze() {
        dialect().tables().analyze(session, table.openName());
        if (table.isSplit()) {
            dialect()
                    .tables()
                    .analyze(
                            session,
                            table.sqlName(),
                            Stream.concat(
                                            Stream.of(REMOVED),
                                            table.shape().storedAs(table.shape().key()).stream())
                                    .toList());
        }
    }

    void analyzeIfLarge(String name, long rows) {
        if (rows >= WORTH_ANALYZING) {
            dialect().tables().analyze(session, name);
        }
    }
}
