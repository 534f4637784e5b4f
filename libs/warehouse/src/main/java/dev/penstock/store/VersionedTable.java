package dev.penstock.store;

import static java.util.stream.Collectors.joining;

import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A table in the raw schema. Each row carries the run that added it and the run that removed it, and no version is
 * ever changed, so the table at any run is a filter.
 */
public record VersionedTable(Dialect dialect, String schema, Shape shape, Layout layout) {
    /** Names that begin so are Penstock's own. */
    public static final String RESERVED_PREFIX = "_penstock";

    static final String ADDED = RESERVED_PREFIX + "_added";
    static final String REMOVED = RESERVED_PREFIX + "_removed";

    /** Of a current row: the last run that gave it its place in the table, and did not only rewrite it there. */
    static final String INSERTED = RESERVED_PREFIX + "_inserted";

    static final String CURRENT_PREFIX = RESERVED_PREFIX + "_current_";

    private static final String SHOWN = RESERVED_PREFIX + "_shown";

    public TableName name() {
        return new TableName(schema, shape.name());
    }

    public String sqlName() {
        return dialect.quote(name());
    }

    boolean isSplit() {
        return layout == Layout.CURRENT_AND_PAST;
    }

    static TableName currentOf(TableName raw) {
        return new TableName(
                raw.schema(), CURRENT_PREFIX + Digest.of(raw.name()).substring(0, 16));
    }

    /** The table that holds the open rows, as SQL. */
    String openName() {
        return dialect.quote(isSplit() ? currentOf(name()) : name());
    }

    /** A column, for the condition of {@link TableWriter#close}. */
    public String ofOpenRow(String column) {
        return openName() + "." + stored(column);
    }

    public ChangedVersions changes() {
        return new ChangedVersions(this, false);
    }

    /** A column's quoted name in this table. */
    public String stored(String column) {
        return dialect.quote(shape.column(column).storedAs());
    }

    /** An item for FROM: the table as it now stands, in the words that its partial indexes use. */
    public String openRows() {
        return shape.columnNames().stream()
                .map(name -> stored(name) + " as " + dialect.quote(name))
                .collect(joining(", ", "(select ", " from " + openName() + " where " + REMOVED + " is null)"));
    }

    /** A query for a column's distinct values as {@code taken}, each with {@code is_open}: 1 if a row still has it. */
    public String valuesOf(String column) {
        return "select %s as taken, 1 as is_open from %s where %s is null group by %1$s"
                .formatted(stored(column), openName(), REMOVED);
    }

    /** A query for the run that added each version of a key, and the one that removed it; the newest first. */
    public String versionsOf(List<String> key) {
        return "select %s, %s from %s where %s order by 1 desc".formatted(ADDED, REMOVED, sqlName(), hasKey(key));
    }

    /** A query for a key's rows in a run. */
    public String rowsAt(long run, List<String> key) {
        return rowsAt(run) + " and " + hasKey(key);
    }

    private String hasKey(List<String> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> {
                    StoredColumn column = shape.column(shape.key().get(i));
                    return dialect.equal(
                            dialect.quote(column.storedAs()),
                            dialect.literal(values.get(i), column.type()),
                            column.type());
                })
                .collect(joining(" and "));
    }

    /** A query for the versions that any of these runs holds. */
    public String rowsInAny(NavigableSet<Long> runs) {
        StringBuilder condition = new StringBuilder(ADDED + " <= " + runs.last());
        long before = 0;
        for (long run : runs) {
            if (run > before + 1) {
                condition.append(
                        " and (%1$s <= %2$d or %3$s is null or %3$s > %4$d)".formatted(ADDED, before, REMOVED, run));
            }
            before = run;
        }
        return "select " + visibleColumns() + " from " + sqlName() + " where " + condition;
    }

    /** Indexes every version, so that a look-up is as quick in an old run as in the newest. */
    public void index(Session session, List<String> columns, Optional<String> only) {
        dialect.tables().index(session, name(), shape.storedAs(columns), only);
        if (isSplit()) {
            dialect.tables().index(session, currentOf(name()), shape.storedAs(columns), only);
        }
    }

    /** Indexes the open rows that meet a condition. */
    public void indexOpenRows(Session session, List<String> columns, String condition) {
        dialect.tables()
                .index(
                        session,
                        isSplit() ? currentOf(name()) : name(),
                        shape.storedAs(columns),
                        Optional.of(REMOVED + " is null and " + condition));
    }

    /** A query for the rows of a run, with the columns that readers see. */
    public String rowsAt(long run) {
        return "select " + visibleColumns() + " from " + sqlName() + " where " + inRun(Long.toString(run));
    }

    /** @param run an SQL expression, whose value the planner may not see */
    public String rowsAt(String run) {
        // The needless upper bound makes it expect few closed versions, and find them by their index.
        return !dialect.views().hasBarriers()
                ? masked(run)
                : "select %1$s from %2$s where %3$s and (%4$s is null or (%4$s > %5$s and %4$s < %6$d))"
                        .formatted(
                                visibleColumns(),
                                sqlName(),
                                dialect.nearlyAlways(ADDED + " <= " + run),
                                REMOVED,
                                run,
                                Long.MAX_VALUE);
    }

    /**
     * The planner may try a reader's condition on any row, and a conversion that fails quotes the value. So other runs'
     * values are NULL to it, but for the keys that hold no text, which joins need to find by index.
     */
    private String masked(String run) {
        String shown = inRun(SHOWN);
        String columns = shape.columns().stream()
                .map(column ->
                        (shape.key().contains(column.name()) && column.type().isSpelledOneWay()
                                        ? dialect.quote(column.storedAs())
                                        : "case when " + shown + " then " + dialect.quote(column.storedAs()) + " end")
                                + " as " + dialect.quote(column.name()))
                .collect(joining(", "));
        return "select " + columns + " from " + sqlName() + " cross join (select " + run + " as " + SHOWN + ") as "
                + SHOWN + " where " + shown;
    }

    /** Compares raw columns, so both aliases must stand for this table or its staging. */
    String sameKey(String left, String right, List<String> key) {
        return key.stream()
                .map(shape::column)
                .map(column -> dialect.equal(
                        left + "." + dialect.quote(column.storedAs()),
                        right + "." + dialect.quote(column.storedAs()),
                        column.type()))
                .collect(joining(" and "));
    }

    /** The select list that gives the columns the names that readers see. */
    String visibleColumns() {
        return shape.columns().stream()
                .map(column -> dialect.quote(column.storedAs())
                        + (column.storedAs().equals(column.name()) ? "" : " as " + dialect.quote(column.name())))
                .collect(joining(", "));
    }

    String rawColumns() {
        return shape.columns().stream()
                .map(column -> dialect.quote(column.storedAs()))
                .collect(joining(", "));
    }

    static String inRun(String run) {
        return ADDED + " <= " + run + " and (" + REMOVED + " is null or " + REMOVED + " > " + run + ")";
    }
}
