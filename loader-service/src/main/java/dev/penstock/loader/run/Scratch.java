package dev.penstock.loader.run;

import dev.penstock.store.RawSchema;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.Staging;
import dev.penstock.warehouse.jdbc.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The staging tables of one piece of work, inside one transaction. Every intermediate result is staged and analyzed,
 * since a planner takes a run's new rows for one, and would join them by a loop within a loop.
 */
public final class Scratch {
    /** @param name an item for FROM */
    public record Staged(String name, List<Column> columns, long rows) {}

    private final Session session;
    private final Dialect dialect;
    private final String prefix;
    private final String schema;
    private final List<Runnable> made = new ArrayList<>();

    private Scratch(Session session, RawSchema raw, long fence) {
        this.session = session;
        this.dialect = raw.dialect();
        this.schema = raw.name();
        this.prefix = VersionedTable.RESERVED_PREFIX + "_scratch_" + fence + "_";
    }

    /** After an error, the transaction's rollback drops the tables. */
    public static void use(RunDraft draft, Consumer<Scratch> work) {
        with(draft.records().session(), draft.raw(), draft.fence(), scratch -> {
            work.accept(scratch);
            return scratch;
        });
    }

    /** For work that is part of no run. */
    public static <T> T with(Session session, RawSchema raw, long fence, Function<Scratch, T> work) {
        Scratch scratch = new Scratch(session, raw, fence);
        T result = work.apply(scratch);
        scratch.made.forEach(Runnable::run);
        return result;
    }

    /** The same, in a transaction of its own. */
    public static void commit(RunDraft draft, Consumer<Scratch> work) {
        draft.commit(records -> {
            use(draft, work);
            return records;
        });
    }

    public Session session() {
        return session;
    }

    public Staged stage(List<Column> columns, String query) {
        return add(empty(columns), query);
    }

    public Staged empty(List<Column> columns) {
        String table = dialect.tables().createStaging(session, prefix + made.size(), columns);
        made.add(() -> session.execute("drop table " + table));
        return new Staged(table, columns, 0);
    }

    /** Returns it with the number of rows that the query added. */
    public Staged add(Staged table, String query) {
        return filled(table.name(), table.columns(), session.execute("insert into " + table.name() + "\n" + query));
    }

    /** @param target the raw table that the rows are for */
    public Staged stage(String target, List<Column> columns, Rows rows) {
        Staging staging = dialect.tables().stage(session, new TableName(schema, target), prefix + made.size(), columns);
        made.add(staging::discard);
        long count = staging.add(columns, rows);
        return filled(staging.table(), columns, count);
    }

    private Staged filled(String table, List<Column> columns, long rows) {
        dialect.tables().analyze(session, table);
        return new Staged(table, columns, rows);
    }
}
