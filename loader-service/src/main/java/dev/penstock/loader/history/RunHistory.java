package dev.penstock.loader.history;

import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * The history of a table whose snapshots are the runs themselves. Each run adds to the history of the last one that
 * passed, so a version that was only ever held leaves no trace. It reads only the rows that changed since then.
 */
record RunHistory(RunDraft draft, HistoryTable table, PassedRun base) {

    void build() {
        LoadedTable rows = draft.find(table.name()).orElseThrow();
        Optional<LoadedTable> passed = base.manifest().find(table.historyName()).filter(Recipe::isOne);
        Optional<LoadedTable> current = draft.find(table.historyName());
        History history = new History(draft, table, passed);
        boolean sameSettings = current.filter(history::hasSettingsOf).isPresent();
        boolean atBase = current.map(LoadedTable::revision).equals(passed.map(LoadedTable::revision));
        if (sameSettings
                && Recipe.of(current.orElseThrow()).input().equals(rows.revision())
                && (atBase || !draft.hasChanges())) {
            return;
        }
        boolean byChanges = sameSettings
                && passed.filter(history::hasSettingsOf).isPresent()
                && base.manifest().find(table.name()).map(LoadedTable::shape).equals(Optional.of(rows.shape()));
        String moment = moment(passed);
        Target target = history.target().madeBy(new Recipe(history.settings(), rows.revision(), moment));
        Scratch.commit(draft, scratch -> {
            VersionedTable source = draft.raw().table(rows.shape());
            Staged snapshot = byChanges
                    ? changedRows(scratch, source)
                    : scratch.stage(rows.shape().visibleColumns(), source.rowsAt(draft.id()));
            new KeyGuard(sql(), table, scratch.session()).require(snapshot, "the table");
            if (!byChanges) {
                history.carryOn(passed, base.id());
            } else if (!atBase) {
                target.revertTo(base.id());
            }
            new Splice(history, target, scratch, Splice.Period.newest(moment))
                    .apply(
                            snapshot,
                            byChanges ? Optional.of(removedKeys(scratch, source, history.key())) : Optional.empty());
        });
    }

    /** With any older row of the same key, so that a key which has just been repeated shows. */
    private Staged changedRows(Scratch scratch, VersionedTable source) {
        List<Column> columns = source.shape().visibleColumns();
        Staged added = scratch.stage(columns, source.changes().added(base.id(), draft.id()));
        String sameKey = sql().equal("a", "t", Sql.columns(source.shape(), table.key()));
        return scratch.stage(
                columns,
                "select a.* from %s a union all select t.* from (%s) t where %s"
                        .formatted(
                                added.name(),
                                source.changes().unchanged(base.id(), draft.id()),
                                Sql.exists(added.name(), "a", sameKey)));
    }

    private Staged removedKeys(Scratch scratch, VersionedTable source, List<Column> key) {
        String columns = sql().each(
                        key,
                        column -> sql().converted(
                                        sql().of("r", column.name()),
                                        source.shape().column(column.name()).type(),
                                        column.type()));
        return scratch.stage(
                key, "select " + columns + " from (" + source.changes().removed(base.id(), draft.id()) + ") r");
    }

    /** When the source was read; but later than the snapshot before, whatever the clock says. */
    private String moment(Optional<LoadedTable> passed) {
        Records records = draft.records();
        Instant read = records.positions()
                .of(table.source())
                .map(Positions.Position::readAt)
                .orElseGet(records::now);
        return Sql.MOMENT.format(
                passed.map(history -> Sql.MOMENT.parse(Recipe.of(history).moment(), Instant::from))
                        .filter(last -> !last.isBefore(read))
                        .map(last -> last.plus(1, ChronoUnit.MICROS))
                        .orElse(read));
    }

    private Sql sql() {
        return new Sql(draft.raw().dialect());
    }
}
