package dev.penstock.loader.quarantine;

import static dev.penstock.table.QuarantineNames.CAUSE;
import static dev.penstock.table.QuarantineNames.CHECK;
import static dev.penstock.table.QuarantineNames.SINCE;
import static java.util.stream.Collectors.joining;

import dev.penstock.check.RunTables;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.ChangedVersions;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.RunRows;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.text.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The three raw tables behind one table with a quarantine: what landed, what readers get, and what is held back. */
final class QuarantinedTable {
    private final RunDraft draft;
    private final Sql sql;
    private final LoadedTable landed;
    private final RunDraft.Definition shown;
    private final RunDraft.Definition held;
    private final boolean byChanges;
    private final boolean uniquelyKeyed;
    private final PassedRun passed;

    /** Where it goes by changes: the landed rows of the keys that have changed or were held back. */
    private Optional<Staged> arrived = Optional.empty();

    /**
     * Makes room in the warehouse, so call it outside a transaction.
     *
     * @param inputs the raw tables that decide its rows, apart from other quarantines
     */
    QuarantinedTable(
            RunDraft draft,
            String name,
            String settings,
            List<String> inputs,
            PassedRun passed,
            boolean uniquelyKeyed) {
        this.uniquelyKeyed = uniquelyKeyed;
        this.draft = draft;
        this.passed = passed;
        this.sql = new Sql(draft.raw().dialect());
        this.landed = draft.find(QuarantineNames.landed(name)).orElseThrow();
        List<Column> columns = landed.shape().visibleColumns();
        List<String> key = landed.shape().key();
        Function<Function<String, Optional<LoadedTable>>, String> recipe = run -> Digest.of(Stream.concat(
                        Stream.of(settings),
                        inputs.stream()
                                .flatMap(input -> run.apply(input).stream())
                                .map(input -> input.revision() + input.recipe()))
                .toList());
        this.shown = new RunDraft.Definition(
                draft.prepare(name, columns, key), List.of(), landed.foreignKeys(), landed.recipe());
        this.held = new RunDraft.Definition(
                draft.prepare(QuarantineNames.held(name), Sql.joined(columns, List.of(CHECK, CAUSE, SINCE)), key),
                List.of(),
                List.of(),
                recipe.apply(draft::find));
        draft.noteForeignKeys(name, landed.foreignKeys());
        Function<String, Optional<LoadedTable>> before = draft.previous()::findStored;
        this.byChanges = !draft.hasChanged(name)
                && draft.find(held.shape().name()).map(LoadedTable::recipe).equals(Optional.of(recipe.apply(before)))
                && inputs.stream()
                        .allMatch(input -> before.apply(input)
                                .map(LoadedTable::shape)
                                .equals(draft.find(input).map(LoadedTable::shape)));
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

    boolean isBehind() {
        return !draft.find(held.shape().name()).map(LoadedTable::recipe).equals(Optional.of(held.recipe()));
    }

    /** Whether it was in step with the run before, so that only the rows that change can fail. */
    boolean goesByChanges() {
        return byChanges;
    }

    /** An item for FROM. */
    String landedRows() {
        return draft.raw().table(landed.shape()).openRows();
    }

    /** An item for FROM: the last verified rows, in today's columns. Those of another key cannot be matched. */
    String verifiedRows() {
        RunRows now = draft.soFar(List.of()).rows(draft.raw(), draft.id());
        RunRows then = passed.manifest().rows(draft.raw(), passed.id());
        return "("
                + (then.has(name())
                                && then.shape(name()).key().equals(shown.shape().key())
                        ? new RunTables(sql.dialect(), now, Optional.empty(), Map.of())
                                .asToday(then, name(), then.rows(name()))
                        : now.noRows(name()))
                + ")";
    }

    String sameKey(String left, String right) {
        return sql.equal(left, right, key());
    }

    String lacksKey(String alias) {
        return key().stream()
                .map(column -> sql.of(alias, column.name()) + " is null")
                .collect(joining(" or ", "(", ")"));
    }

    private String rowsAmong(String rows, String keys) {
        return "select r.* from %s r where %s".formatted(rows, Sql.exists(keys, "k", sameKey("k", "r")));
    }

    /**
     * Gives readers' table every landed row, those that were held back too.
     *
     * @param holdsKeyless whether rows with a NULL in their key stay out, since no key can take them back later
     * @param failing a query for those of some rows that are sure to be taken back, and so need not be written
     * @return whether some may have such a NULL
     */
    boolean takeLanded(Scratch scratch, boolean holdsKeyless, Function<String, Optional<String>> failing) {
        String all = "select r.* from " + landedRows() + " r";
        if (!byChanges) {
            draft.write(
                    shown,
                    landed.comparedBecause(),
                    writer -> writer.compare(all + (holdsKeyless ? " where not " + lacksKey("r") : "")));
            return true;
        }
        if (!draft.hasChanged(landed.name()) && !holdsAny()) {
            return false;
        }
        ChangedVersions changes = draft.raw().table(landed.shape()).changes();
        long run = draft.id();
        Staged keys = scratch.stage(
                key(),
                Stream.of(
                                "(" + changes.withNewKeys(run - 1, run) + ")",
                                "(" + changes.removed(run - 1, run) + ")",
                                heldRows())
                        .map(rows -> "select " + sql.list("r", key()) + " from " + rows + " r")
                        .collect(joining(" union all ")));
        Staged rows = stage(scratch, keys, landedRows());
        arrived = Optional.of(rows);
        put(
                scratch,
                keys,
                rows,
                uniquelyKeyed,
                failing.apply("select * from " + rows.name())
                        .map(query -> scratch.stage(columns(), query))
                        .filter(found -> found.rows() > 0));
        boolean keyless = scratch.session()
                .first(
                        sql.dialect().limit("select 1 as one from " + keys.name() + " k where " + lacksKey("k"), 1),
                        row -> true)
                .isPresent();
        if (keyless && !holdsKeyless) {
            VersionedTable table = draft.raw().table(shown.shape());
            replace(
                    key().stream()
                            .map(column -> table.ofOpenRow(column.name()) + " is null")
                            .collect(joining(" or ", "(", ")")),
                    landedRows() + " r where " + lacksKey("r"));
        }
        return keyless;
    }

    boolean hasArrivals() {
        return arrived.isPresent();
    }

    private boolean holdsAny() {
        return draft.find(held.shape().name()).filter(rows -> rows.rows() > 0).isPresent();
    }

    private String heldRows() {
        return draft.raw().table(held.shape()).openRows();
    }

    /** Gives these keys their verified version, or no row if they are among {@code leftOut}. */
    void takeBack(Scratch scratch, Staged keys, Staged leftOut) {
        String kept = "(select v.* from %s v where not %s)"
                .formatted(verifiedRows(), Sql.exists(leftOut.name(), "o", sameKey("o", "v")));
        draft.write(shown, null, writer -> writer.undo(keys.name()));
        put(scratch, keys, stage(scratch, keys, kept), false, Optional.empty());
    }

    private Staged stage(Scratch scratch, Staged keys, String source) {
        return sql.dialect()
                .lookingUp(scratch.session(), () -> scratch.stage(columns(), rowsAmong(source, keys.name())));
    }

    /**
     * Where it goes by changes: a query for the only rows that can fail a rule on single rows.
     *
     * @param fromSource whether the source's count too, or only the versions that are kept in their place
     */
    String suspects(Staged heldKeys, boolean fromSource) {
        return rowsAmong(draft.raw().table(shown.shape()).openRows(), heldKeys.name())
                + arrived.filter(any -> fromSource)
                        .map(rows -> " union all select r.* from %s r where not %s"
                                .formatted(rows.name(), Sql.exists(heldKeys.name(), "k", sameKey("k", "r"))))
                        .orElse("");
    }

    /** Gives some keys these rows, but for those that are spared. A delta cannot give a key two rows. */
    private void put(Scratch scratch, Staged keys, Staged rows, boolean unique, Optional<Staged> spared) {
        VersionedTable table = draft.raw().table(shown.shape());
        String key = sql.list("r", key());
        UnaryOperator<String> repeated = among -> "select %s from %s r group by %1$s having %s > 1"
                .formatted(key, among, sql.dialect().count("*"));
        Staged twice = unique
                ? new Staged(keys.name(), key(), 0)
                : sql.dialect()
                        .lookingUp(
                                scratch.session(),
                                () -> scratch.stage(
                                        key(),
                                        repeated.apply(rows.name()) + " union all "
                                                + repeated.apply(
                                                        "(" + rowsAmong(table.openRows(), keys.name()) + ")")));
        String once = notAmong(Optional.of(twice).filter(some -> some.rows() > 0));
        draft.write(
                shown,
                landed.comparedBecause(),
                writer -> writer.delta(
                        "select r.*, %s from %s r where %s union all select %s, %s from %s r where %3$s and not %s and not %s"
                                .formatted(
                                        sql.flag(false),
                                        rows.name(),
                                        once + " and " + notAmong(spared),
                                        sql.each(
                                                columns(),
                                                column -> key().contains(column)
                                                        ? sql.of("r", column.name())
                                                        : sql.nothing(column.type())),
                                        sql.flag(true),
                                        keys.name(),
                                        lacksKey("r"),
                                        Sql.exists(rows.name(), "w", sameKey("w", "r")))));
        if (twice.rows() > 0) {
            String matches = key().stream()
                    .map(column -> sql.dialect()
                            .equal(table.ofOpenRow(column.name()), sql.of("d", column.name()), column.type()))
                    .collect(joining(" and "));
            replace(Sql.exists(twice.name(), "d", matches), rows.name() + " r where not (" + once + ")");
        }
    }

    private String notAmong(Optional<Staged> keys) {
        return keys.map(some -> "not " + Sql.exists(some.name(), "d", sameKey("d", "r")))
                .orElse("1 = 1");
    }

    private void replace(String closing, String from) {
        draft.write(shown, null, writer -> {
            long closed = writer.close(closing);
            return new TableWriter.Written(
                    writer.open(
                            columns().stream()
                                    .map(column -> sql.of("r", column.name()))
                                    .toList(),
                            from),
                    closed);
        });
    }

    /**
     * Records what is held back: the source's rows, and where a delete has to wait, the row that stays.
     *
     * @param reasons an item for FROM: each key with its check and its cause
     * @param keyless the check that rows with a NULL in their key fail, if there may be any
     */
    void record(Optional<String> reasons, Staged leftOut, Optional<String> keyless) {
        if (reasons.isEmpty()
                && keyless.isEmpty()
                && !holdsAny()
                && draft.find(held.shape().name()).isPresent()) {
            draft.write(held, null, writer -> TableWriter.Written.NOTHING);
            return;
        }
        String since = "(select %s, min(%s) as %2$s from %s q group by %1$s)"
                .formatted(sql.list("q", key()), SINCE.name(), heldRows());
        List<String> parts = new ArrayList<>(List.of("select q.* from " + heldRows() + " q where 1 = 0"));
        reasons.ifPresent(keys -> {
            UnaryOperator<String> among =
                    rows -> "select r.*, h.%s, h.%s, coalesce(s.%s, %d) from %s h join %s r on %s left join %s s on %s"
                            .formatted(
                                    CHECK.name(),
                                    CAUSE.name(),
                                    SINCE.name(),
                                    draft.id(),
                                    keys,
                                    rows,
                                    sameKey("h", "r"),
                                    since,
                                    sameKey("h", "s"));
            parts.add(among.apply(landedRows()));
            parts.add(among.apply(verifiedRows())
                    + " where not %s and not %s"
                            .formatted(
                                    Sql.exists(landedRows(), "l", sameKey("l", "h")),
                                    Sql.exists(leftOut.name(), "o", sameKey("o", "h"))));
        });
        keyless.map(check -> sql.constant(check, ColumnType.TEXT))
                .ifPresent(check -> parts.add(
                        "select r.*, %s, %1$s, coalesce((select min(s.%s) from %s s where %s), %d) from %s r where %s"
                                .formatted(
                                        check,
                                        SINCE.name(),
                                        heldRows(),
                                        lacksKey("s"),
                                        draft.id(),
                                        landedRows(),
                                        lacksKey("r"))));
        sql.dialect()
                .lookingUp(
                        draft.records().session(),
                        () -> draft.write(held, null, writer -> writer.compare(String.join("\nunion all ", parts))));
    }

    /** The columns of its view in the quarantine's schema. */
    Shape heldAsShown() {
        Shape stored = held.shape();
        List<StoredColumn> columns =
                new ArrayList<>(stored.columns().subList(0, columns().size()));
        columns.add(new StoredColumn("_check", CHECK.type(), CHECK.name()));
        columns.add(new StoredColumn("_since_run", SINCE.type(), SINCE.name()));
        return new Shape(stored.name(), columns, List.of());
    }
}
