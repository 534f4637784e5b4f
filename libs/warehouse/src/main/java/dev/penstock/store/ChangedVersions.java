package dev.penstock.store;

import static dev.penstock.store.VersionedTable.ADDED;
import static dev.penstock.store.VersionedTable.INSERTED;
import static dev.penstock.store.VersionedTable.REMOVED;

import dev.penstock.table.Column;
import dev.penstock.table.RunRows;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;

/**
 * What came and went between two kept runs. Each query costs as much as the change, not as much as the table.
 *
 * @param sweeping whether so many rows changed that one pass over the table beats a look-up for each
 */
public record ChangedVersions(VersionedTable table, boolean sweeping) implements RunRows.Changes {
    private static final long FEWEST_SWEEPING = 20_000;
    private static final long SWEEPING_SHARE = 50;

    /** For a change that is known to include that many of a table's rows. */
    public ChangedVersions ofAtLeast(long changed, long rows) {
        return new ChangedVersions(table, changed >= Math.max(FEWEST_SWEEPING, rows / SWEEPING_SHARE));
    }

    /** A query for the rows of {@code run} that were not there, as they now are, in the earlier run {@code since}. */
    @Override
    public String added(long since, long run) {
        return added(table.visibleColumns(), since, run);
    }

    @Override
    public String withNewKeys(long since, long run) {
        return table.isSplit() ? inserted(table.visibleColumns(), since, run) : added(since, run);
    }

    /** A query for the rows of the earlier run {@code since} that are gone, or changed, by {@code run}. */
    @Override
    public String removed(long since, long run) {
        return removed(table.visibleColumns(), since, run);
    }

    @Override
    public String unchanged(long since, long run) {
        return inBoth(table.visibleColumns(), since, run);
    }

    /** A query for the raw columns of the versions that one run holds and the other, earlier or later, does not. */
    String onlyIn(long run, long other) {
        return run > other ? added(table.rawColumns(), other, run) : removed(table.rawColumns(), run, other);
    }

    String inBoth(String columns, long run, long other) {
        return "select %s from %s where %s <= %d and (%s is null or %5$s > %d)"
                .formatted(columns, table.sqlName(), ADDED, Math.min(run, other), REMOVED, Math.max(run, other));
    }

    /** A query for a column's distinct values among the versions that the newest run added or removed, as {@link VersionedTable#valuesOf}. */
    public String valuesOf(String column, long newest) {
        String value = table.stored(column) + " as taken";
        return "select taken, max(is_open) as is_open from (%s union all select %s, 0 from %s where %s >= %d) as versions group by taken"
                .formatted(
                        added(value + ", 1 as is_open", newest - 1, newest), value, table.sqlName(), REMOVED, newest);
    }

    public boolean isEmpty(Session session, long since, long run) {
        String any = removed("1 as one", since, run) + " union all "
                + (table.isSplit() ? inserted("1 as one", since, run) : added("1 as one", since, run));
        return session.first(table.dialect().limit(any, 1), row -> true).isEmpty();
    }

    public RowChanges count(Session session, long since, long run) {
        return count(session, table.shape().key(), since, run);
    }

    /**
     * A row is changed if a version came and one went with the same values in these columns. It pairs them by grouping:
     * a planner takes the newest run's rows for one, and would make a join of the two sides a loop within a loop.
     */
    public RowChanges count(Session session, List<String> pairedBy, long since, long run) {
        Dialect dialect = table.dialect();
        List<Column> key =
                pairedBy.stream().map(name -> table.shape().column(name).raw()).toList();
        String side = "select %s as key_hash, %d as opened, %d as closed from (%s) v";
        String hash = pairing(key);
        String versions = side.formatted(hash, 1, 0, onlyIn(run, since)) + " union all "
                + side.formatted(hash, 0, 1, onlyIn(since, run));
        String totals = """
            select coalesce(sum(opened), 0), coalesce(sum(closed), 0),
                   coalesce(sum(case when opened < closed then opened else closed end), 0)
            from (select %s as opened, %s as closed from (%s) as versions group by key_hash) as by_key""".formatted(dialect.count("nullif(opened, 0)"), dialect.count("nullif(closed, 0)"), versions);
        return session.one(totals, row -> {
            long changed = key.isEmpty() ? 0 : row.number(3);
            return new RowChanges(row.number(1) - changed, changed, row.number(2) - changed);
        });
    }

    /**
     * A query for the versions that went and came: a value that is equal for those of one row, then -1 or 1, then the
     * columns. Those of one row follow each other.
     */
    public String sideBySide(long since, long run) {
        List<String> key = table.shape().key().isEmpty()
                ? table.shape().columnNames()
                : table.shape().key();
        String pairing = pairing(
                key.stream().map(name -> table.shape().column(name).raw()).toList());
        return "select %1$s as _penstock_row, -1 as _penstock_side, %2$s from (%3$s) v union all select %1$s, 1, %2$s from (%4$s) v order by 1"
                .formatted(pairing, table.rawColumns(), onlyIn(since, run), onlyIn(run, since));
    }

    /** A row that was rewritten in place is found by its key, from the version of it that the earlier run keeps. */
    private String added(String columns, long since, long run) {
        if (!table.isSplit() || sweeping) {
            return "select %s from %s where %s > %d and %s"
                    .formatted(columns, table.sqlName(), ADDED, since, VersionedTable.inRun(Long.toString(run)));
        }
        List<String> key = table.shape().key();
        return inserted(columns, since, run)
                + (key.isEmpty()
                        ? ""
                        : """

            union all select %1$s from %2$s c where %3$s <= %6$d and %4$s > %6$d and %4$s <= %7$d
              and exists (select 1 from only %8$s p where p.%5$s > %6$d and p.%5$s <= %7$d and %9$s)""".formatted(
                                        columns,
                                        table.openName(),
                                        INSERTED,
                                        ADDED,
                                        REMOVED,
                                        since,
                                        run,
                                        table.sqlName(),
                                        table.sameKey("p", "c", key)));
    }

    /** With those that a later run has closed, however they came. */
    private String inserted(String columns, long since, long run) {
        return """
            select %1$s from %2$s where %3$s > %6$d and %4$s <= %7$d
            union all select %1$s from only %8$s where %4$s > %6$d and %4$s <= %7$d and %5$s > %7$d""".formatted(columns, table.openName(), INSERTED, ADDED, REMOVED, since, run, table.sqlName());
    }

    private String removed(String columns, long since, long run) {
        return "select %1$s from %2$s where %3$s <= %5$d and %4$s > %5$d and %4$s <= %6$d"
                .formatted(columns, table.sqlName(), ADDED, REMOVED, since, run);
    }

    /** What is equal for two versions, which go by {@code v}, of one row. */
    private String pairing(List<Column> key) {
        if (key.size() == 1 && key.get(0).type().isSpelledOneWay()) {
            return "v." + table.dialect().quote(key.get(0).name());
        }
        return key.isEmpty() ? "0" : table.dialect().rowHash("v", key);
    }
}
