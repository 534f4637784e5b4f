package dev.penstock.store;

import static dev.penstock.store.VersionedTable.ADDED;
import static dev.penstock.store.VersionedTable.INSERTED;
import static dev.penstock.store.VersionedTable.REMOVED;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Inheritance;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Optional;

/**
 * Gives a raw table the layout {@link Layout#CURRENT_AND_PAST}. Each step is a transaction of its own, after which every
 * run reads as before, and each is safe to repeat.
 */
public record Splitting(Session session, Dialect dialect, TableName table) {
    public static final long PAGES_AT_ONCE = 5_000;

    private Inheritance inheritance() {
        return dialect.inheritance().orElseThrow();
    }

    private TableName current() {
        return VersionedTable.currentOf(table);
    }

    public boolean hasBegun() {
        return !dialect.tables().columns(session, current()).isEmpty();
    }

    /** The index that {@link #end} makes is the sign. */
    public boolean isDone() {
        return hasBegun()
                && inheritance().indexesOf(session, table).stream()
                        .anyMatch(index -> index.columns().equals(List.of(REMOVED)) && isOurs(index));
    }

    void addCurrent() {
        inheritance()
                .addChild(session, table, current(), new Column(INSERTED, ColumnType.BIGINT), REMOVED + " is null");
    }

    /** The indexes come first, so that readers' look-ups stay quick while rows move. */
    public void begin() {
        addCurrent();
        for (Inheritance.Index index : inheritance().indexesOf(session, table)) {
            if (!index.columns().contains(ADDED) && !index.columns().contains(REMOVED)) {
                dialect.tables().index(session, current(), index.columns(), index.only());
            } else if (isOurs(index)) {
                session.execute("drop index " + dialect.quote(index.name()));
            }
        }
    }

    private static boolean isOurs(Inheritance.Index index) {
        return index.name().name().startsWith(VersionedTable.RESERVED_PREFIX);
    }

    public long pages() {
        return inheritance().pages(session, table);
    }

    /** Moves the open rows of {@link #PAGES_AT_ONCE} pages. */
    public void moveFrom(long page) {
        String columns = dialect.tables().columns(session, table).keySet().stream()
                .map(dialect::quote)
                .collect(joining(", "));
        session.execute("""
            with moved as (delete from only %1$s where ctid >= '(%3$d,0)' and ctid < '(%4$d,0)' and %5$s is null returning *)
            insert into %2$s (%6$s, %7$s) select %6$s, %8$s from moved""".formatted(
                        dialect.quote(table),
                        dialect.quote(current()),
                        page,
                        page + PAGES_AT_ONCE,
                        REMOVED,
                        columns,
                        INSERTED,
                        ADDED));
    }

    /** An open row that someone put there by hand would show to readers, and no load would find it. */
    public void refuseOpenRows() {
        inheritance().restrict(session, table, REMOVED + " is not null");
    }

    public void end() {
        indexRuns(1);
        dialect.tables().analyze(session, dialect.quote(current()));
        dialect.tables().analyze(session, dialect.quote(table));
    }

    /** Nobody asks what changed since before the first load, so its rows stay out of the index. */
    void indexRuns(long firstLoad) {
        dialect.tables().index(session, current(), List.of(INSERTED), Optional.of(INSERTED + " > " + firstLoad));
        dialect.tables().index(session, table, List.of(REMOVED), Optional.empty());
    }
}
