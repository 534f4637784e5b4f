package dev.penstock.loader.quarantine;

import static dev.penstock.table.QuarantineNames.CAUSE;
import static dev.penstock.table.QuarantineNames.CHECK;
import static dev.penstock.table.QuarantineNames.DELETED;
import static dev.penstock.table.QuarantineNames.SINCE;
import static java.util.stream.Collectors.joining;

import dev.penstock.check.RunTables;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.Respelling;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.RunRows;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table from which rows are taken back, and the raw table that then holds them. Together they equal the source. */
final class QuarantinedTable {
    private final RunDraft draft;
    private final Sql sql;
    private final RunDraft.Definition shown;

    /** The same, with the columns that only the source's deltas need. */
    private final RunDraft.Definition whole;

    private final List<Column> wholeColumns;
    private final RunDraft.Definition held;
    private final boolean byChanges;
    private final PassedRun passed;

    /** The source's rows that have been taken out so far. */
    private @Nullable Staged taken;

    /** Makes room in the warehouse, so call it outside a transaction.
     *
     * @param recipe of its rows in quarantine
     * @param byChanges whether it was in step with the run before, so that only the rows that change can fail */
    QuarantinedTable(RunDraft draft, String name, String recipe, boolean byChanges, PassedRun passed) {
        this.draft = draft;
        this.passed = passed;
        this.byChanges = byChanges;
        this.sql = new Sql(draft.raw().dialect());
        LoadedTable table = draft.find(name).orElseThrow();
        Shape shape = table.shape();
        boolean respelled = draft.raw()
                .missing(draft.records().session(), name, Respelling.COLUMNS)
                .isEmpty();
        this.shown = new RunDraft.Definition(shape, List.of(), table.foreignKeys(), table.recipe());
        this.whole = new RunDraft.Definition(shape, List.of(), table.foreignKeys(), table.recipe(), respelled);
        this.wholeColumns = Sql.joined(columns(), respelled ? Respelling.COLUMNS : List.of());
        this.held = new RunDraft.Definition(
                draft.prepare(
                        QuarantineNames.held(name),
                        Sql.joined(wholeColumns, List.of(CHECK, CAUSE, SINCE, DELETED)),
                        shape.key()),
                List.of(),
                List.of(),
                recipe);
    }

    String name() {
        return shown.shape().name();
    }

    List<Column> columns() {
        return shown.shape().visibleColumns();
    }

    List<Column> key() {
        return Sql.columns(shown.shape(), shown.shape().key());
    }

    boolean goesByChanges() {
        return byChanges;
    }

    /** An item for FROM. Under a key that is not held back, these are the source's. */
    String openRows() {
        return table().openRows();
    }

    private VersionedTable table() {
        return draft.raw().table(whole.respelled() ? Respelling.addedTo(whole.shape()) : whole.shape());
    }

    /** An item for FROM: the source's rows under the keys that are held back. */
    String takenRows(Scratch scratch) {
        return taken(scratch).name();
    }

    private Staged taken(Scratch scratch) {
        if (taken == null) {
            taken = scratch.empty(wholeColumns);
        }
        return taken;
    }

    /** An item for FROM: the last verified rows, in today's columns. Those of another key cannot be matched. */
    String verifiedRows() {
        RunRows now = draft.soFar(List.of()).rows(draft.raw(), draft.id());
        RunRows then = passed.manifest()
                .find(name())
                .map(this::withTodaysNames)
                .map(passed.manifest()::with)
                .orElse(passed.manifest())
                .rows(draft.raw(), passed.id());
        return "("
                + (then.has(name())
                                && then.shape(name()).key().equals(shown.shape().key())
                        ? new RunTables(sql.dialect(), now, Optional.empty(), Map.of())
                                .asToday(then, name(), then.rows(name()))
                        : now.noRows(name()))
                + ")";
    }

    private LoadedTable withTodaysNames(LoadedTable verified) {
        Shape then = verified.shape();
        Map<String, String> renamed = new HashMap<>();
        for (String column : shown.shape().columnNames()) {
            if (!then.columnNames().contains(column)) {
                draft.formerNames(name(), column).stream()
                        .filter(then.columnNames()::contains)
                        .findFirst()
                        .ifPresent(former -> renamed.put(former, column));
            }
        }
        return verified.amended(
                new Shape(
                        name(),
                        then.columns().stream()
                                .map(column -> new StoredColumn(
                                        renamed.getOrDefault(column.name(), column.name()),
                                        column.type(),
                                        column.storedAs()))
                                .toList(),
                        then.key().stream()
                                .map(column -> renamed.getOrDefault(column, column))
                                .toList()),
                verified.recipe(),
                verified.revision(),
                verified.rows());
    }

    String sameKey(String left, String right) {
        return sql.equal(left, right, key());
    }

    String lacksKey(String alias) {
        return sql.anyNull(alias, key());
    }

    /** A query for the open rows of those keys. */
    String rowsOf(Staged keys) {
        return rowsAmong(openRows(), columns(), keys);
    }

    private String rowsAmong(String rows, List<Column> columns, Staged keys) {
        return "select %s from %s r where %s"
                .formatted(sql.list("r", columns), rows, Sql.exists(keys.name(), "k", sameKey("k", "r")));
    }

    /** Takes out the rows with a NULL in their key, which no key could take back later. Returns whether it had any. */
    boolean takeKeyless(Scratch scratch) {
        String suspects =
                byChanges ? "(" + table().changes().withNewKeys(draft.id() - 1, draft.id()) + ")" : openRows();
        if (!sql.finds(scratch.session(), suspects + " r where " + lacksKey("r"))) {
            return false;
        }
        scratch.add(taken(scratch), "select r.* from " + openRows() + " r where " + lacksKey("r"));
        draft.write(shown, null, TableWriter::undoKeyless);
        String keyless = key().stream()
                .map(column -> table().ofOpenRow(column.name()) + " is null")
                .collect(joining(" or ", "(", ")"));
        draft.write(shown, null, writer -> new TableWriter.Written(0, writer.close(keyless)));
        return true;
    }

    /** Sets aside the source's rows of some keys, before they are first {@linkplain #takeBack taken back}. */
    void setAside(Scratch scratch, Staged keys) {
        sql.dialect()
                .lookingUp(
                        scratch.session(),
                        () -> scratch.add(taken(scratch), rowsAmong(openRows(), wholeColumns, keys)));
    }

    /** Gives these keys their verified version, or no row if they are among {@code leftOut}. */
    void takeBack(Scratch scratch, Staged keys, Staged leftOut) {
        String kept = "(select v.* from %s v where not %s)"
                .formatted(verifiedRows(), Sql.exists(leftOut.name(), "o", sameKey("o", "v")));
        rewrite(scratch, shown, keys, stage(scratch, columns(), rowsAmong(kept, columns(), keys)));
    }

    /** A row that comes out of quarantine may be the one that readers have had all along, and is then no change. */
    void settleReturned(Scratch scratch, Optional<Staged> stillHeld) {
        if (draft.find(held.shape().name())
                .filter(rows -> rows.rows() > 0 && rows.shape().equals(held.shape()))
                .isPresent()) {
            Staged keys = scratch.stage(
                    key(),
                    "select %s from %s h where not %s%s"
                            .formatted(
                                    sql.list("h", key()),
                                    heldRows(),
                                    lacksKey("h"),
                                    stillHeld
                                            .map(some -> " and not " + Sql.exists(some.name(), "k", sameKey("k", "h")))
                                            .orElse("")));
            if (keys.rows() > 0) {
                rewrite(scratch, whole, keys, stage(scratch, wholeColumns, rowsAmong(openRows(), wholeColumns, keys)));
            }
        }
    }

    private Staged stage(Scratch scratch, List<Column> columns, String lookUp) {
        return sql.dialect().lookingUp(scratch.session(), () -> scratch.stage(columns, lookUp));
    }

    /** Gives some keys these rows, as if the run had written nothing else under them. A key that has just that row stays as it is. */
    private void rewrite(Scratch scratch, RunDraft.Definition definition, Staged keys, Staged rows) {
        sql.dialect().lookingUp(scratch.session(), () -> draft.write(shown, null, writer -> writer.undo(keys.name())));

        Staged unchanged = stage(
                scratch,
                key(),
                "select %1$s from %2$s r join %3$s w on %4$s group by %1$s having %5$s = 1 and min(case when %6$s then 1 else 0 end) = 1"
                        .formatted(
                                sql.list("r", key()),
                                openRows(),
                                rows.name(),
                                sameKey("r", "w"),
                                sql.dialect().count("*"),
                                sql.dialect().identical("r", "w", rows.columns())));
        UnaryOperator<String> differs = alias -> "not " + Sql.exists(unchanged.name(), "u", sameKey("u", alias));
        sql.dialect()
                .lookingUp(
                        scratch.session(),
                        () -> draft.write(definition, null, writer -> {
                            long closed = writer.close(Sql.exists(
                                    keys.name(), "k", sql.equal(table(), "k", key()) + " and " + differs.apply("k")));
                            return new TableWriter.Written(
                                    writer.open(
                                            rows.columns().stream()
                                                    .map(column -> sql.of("r", column.name()))
                                                    .toList(),
                                            rows.name() + " r where " + differs.apply("r")),
                                    closed);
                        }));
    }

    private String heldRows() {
        return draft.raw().table(held.shape()).openRows();
    }

    /** The keys that are held back.
     *
     * @param reasons an item for FROM: each with its check and its cause
     * @param leftOut those that get no row */
    record Outcome(String reasons, Staged leftOut) {}

    /** Records what is held back: the source's rows, and where a delete has to wait, the row that stays.
     *
     * @param keyless the check that rows with a NULL in their key fail, if there are any */
    void record(Scratch scratch, Optional<Outcome> outcome, Optional<String> keyless) {
        if (outcome.isEmpty()
                && keyless.isEmpty()
                && draft.find(held.shape().name())
                        .filter(rows -> rows.rows() == 0)
                        .isPresent()) {
            draft.write(held, null, writer -> TableWriter.Written.NOTHING);
            return;
        }
        String since = "(select %s, min(%s) as %2$s from %s q group by %1$s)"
                .formatted(sql.list("q", key()), SINCE.name(), heldRows());
        List<String> parts = new ArrayList<>(List.of("select q.* from " + heldRows() + " q where 1 = 0"));
        outcome.ifPresent(keys -> {
            String reasons =
                    "h.%s, h.%s, coalesce(s.%s, %d)".formatted(CHECK.name(), CAUSE.name(), SINCE.name(), draft.id());
            UnaryOperator<String> joined = rows -> "%s h join %s r on %s left join %s s on %s"
                    .formatted(keys.reasons(), rows, sameKey("h", "r"), since, sameKey("h", "s"));
            parts.add("select r.*, " + reasons + ", 0 from " + joined.apply(takenRows(scratch)));
            parts.add("select "
                    + sql.each(
                            wholeColumns,
                            column -> columns().contains(column)
                                    ? sql.of("r", column.name())
                                    : sql.nothing(column.type()))
                    + ", " + reasons + ", 1 from " + joined.apply(verifiedRows())
                    + " where not %s and not %s"
                            .formatted(
                                    Sql.exists(takenRows(scratch), "l", sameKey("l", "h")),
                                    Sql.exists(keys.leftOut().name(), "o", sameKey("o", "h"))));
        });
        keyless.map(check -> sql.constant(check, ColumnType.TEXT))
                .ifPresent(check -> parts.add(
                        "select r.*, %s, %1$s, coalesce((select min(s.%s) from %s s where %s), %d), 0 from %s r where %s"
                                .formatted(
                                        check,
                                        SINCE.name(),
                                        heldRows(),
                                        lacksKey("s"),
                                        draft.id(),
                                        takenRows(scratch),
                                        lacksKey("r"))));
        sql.dialect()
                .lookingUp(
                        scratch.session(),
                        () -> draft.write(held, null, writer -> writer.compare(String.join("\nunion all ", parts))));
    }
}
