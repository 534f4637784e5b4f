package dev.penstock.ledger;

import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table of one row, for a warehouse with no locks, where of two transactions that update one table only the first
 * commits. So a takeover and the old holder's write cannot both succeed, and no other fence can come between.
 */
final class TableFence implements Fence {
    private static final List<Column> COLUMNS = Stream.of("token", "held", "writes")
            .map(name -> new Column(name, ColumnType.BIGINT))
            .toList();

    private record State(long token, boolean held, long writes, long beats) {}

    private final Ledger ledger;
    private final Dialect dialect;
    private final String pipeline;
    private final Step step;
    private final TableName name;
    private final String table;
    private volatile boolean created;

    TableFence(Ledger ledger, Step step) {
        this.ledger = ledger;
        this.dialect = ledger.dialect();
        this.pipeline = ledger.pipeline();
        this.step = step;
        this.name = nameOf(pipeline, step);
        this.table = dialect.quote(name);
    }

    static TableName nameOf(String pipeline, Step step) {
        return new TableName("dq", "fence_" + pipeline + "_" + step.word());
    }

    @Override
    public long take(Session session, FenceWait wait) {
        createIfMissing(session);
        while (true) {
            State state = read(session);
            if ((!state.held() || wait.findsFrozen(List.of(state.token(), state.writes(), state.beats())))
                    && raise(session, state)) {
                return state.token() + 1;
            }
            wait.pause();
        }
    }

    @Override
    public List<List<Cells>> readWith(
            Session session, List<Selection> others, Function<List<Selection>, List<List<Cells>>> read) {
        List<Selection> all = Stream.concat(others.stream(), Stream.of(new Selection(table, COLUMNS, "held = 0")))
                .toList();
        try {
            return read.apply(all);
        } catch (DatabaseException e) {
            // It is missing once in a pipeline's life, which is not worth a question from every process.
            if (created || e.isTransient()) {
                throw e;
            }
            createIfMissing(session);
            return read.apply(all);
        }
    }

    @Override
    public boolean takeIfStill(Session session, Cells free) {
        return raise(session, new State(free.number("token"), false, free.number("writes"), 0));
    }

    private void createIfMissing(Session session) {
        if (!created) {
            WriteConflicts.create(
                    () -> !dialect.tables().columns(session, name).isEmpty(),
                    () -> session.useTransaction(() -> {
                        dialect.tables().create(session, name, COLUMNS);
                        session.execute("insert into " + table + " (token, held, writes) values (0, 0, 0)");
                    }));
            created = true;
        }
    }

    private State read(Session session) {
        return session.first(
                        """
                select f.token, f.held, f.writes,
                       (select count(*) from dq.heartbeat h where h.pipeline = ? and h.step = ? and h.token = f.token)
                from %s f""".formatted(table),
                        row -> new State(row.number(1), row.number(2) == 1, row.number(3), row.number(4)),
                        pipeline,
                        step)
                .orElseThrow(() -> new PenstockException(
                        name.toString(),
                        "its one row has been deleted",
                        "Stop Penstock, drop that table, and start again."));
    }

    /** False if anyone has taken it or written since that state was read. */
    private boolean raise(Session session, State state) {
        try {
            return session.inTransaction(() -> session.execute(
                            "update " + table + " set token = token + 1, held = 1 where token = ? and writes = ?",
                            state.token(),
                            state.writes()))
                    > 0;
        } catch (DatabaseException e) {
            if (e.fault() != Fault.CONFLICT) {
                throw e;
            }
            return false;
        }
    }

    /** It changes a value, since nothing says that an update which changes none would conflict. */
    @Override
    public boolean touch(Session session, long token) {
        return touch(session, token, 1);
    }

    @Override
    public boolean touchLast(Session session, long token) {
        return touch(session, token, 0);
    }

    private boolean touch(Session session, long token, int held) {
        return session.execute("update " + table + " set writes = writes + 1, held = ? where token = ?", held, token)
                > 0;
    }

    /** No lock ends with a lost connection, so a new one is worth trying: the next holder would wait for nothing. */
    @Override
    public void release(Session session, long token, boolean touchedLast) {
        if (touchedLast) {
            return;
        }
        try {
            free(session, token);
        } catch (DatabaseException lost) {
            session.hangUp();
            ledger.warehouse().database().use(fresh -> free(fresh, token));
        }
    }

    private void free(Session session, long token) {
        WriteConflicts.retrying(() -> session.execute("update " + table + " set held = 0 where token = ?", token));
    }
}
