package dev.penstock.loader.history;

import static java.util.stream.Collectors.joining;

import dev.penstock.connector.HistoryInput;
import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.Progress;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.loader.run.WarehouseValues;
import dev.penstock.table.Column;
import dev.penstock.table.QuarantineNames;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Rows;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table whose source hands over one dated snapshot at a time. */
final class FileSnapshots implements HistoryInput {
    private final RunDraft draft;
    private final HistoryTable table;
    private final Progress progress;
    private final DatedHistory history;
    private final Target newest;

    /** Makes room in the warehouse, so call it outside a transaction. */
    FileSnapshots(RunDraft draft, HistoryTable table, Progress progress) {
        this.draft = draft;
        this.table = table;
        this.progress = progress;
        this.history = new DatedHistory(draft, table);
        SourceTable source = table.table();
        this.newest = new Target(
                draft,
                new RunDraft.Definition(
                        draft.prepare(source.name(), source.columns(), source.key()),
                        List.of(),
                        source.foreignKeys(),
                        source.recipe(table.source())));
    }

    @Override
    public void put(LocalDate date, Rows rows) {
        Scratch.use(draft, scratch -> {
            Scratch.Staged snapshot = scratch.stage(
                    newest.shape().name(),
                    table.table().columns(),
                    new WarehouseValues(table.table(), draft.raw().dialect())
                            .ofTable(table.table().stored(rows)));
            // With a quarantine, the history has the newest snapshot as readers do, and not as it landed.
            if (!isStale()
                    && draft.find(QuarantineNames.held(table.name())).isEmpty()
                    && history.goesOnWith(canonical(date))) {
                putDifference(scratch, canonical(date), snapshot);
            } else if (history.put(scratch, canonical(date), snapshot)) {
                String all = "select * from " + snapshot.name();
                // Under this recipe, every row of the table has passed the same guard on its key.
                if (isStale()) {
                    newest.become(all);
                } else {
                    newest.becomeByKey(all);
                }
            }
            progress.report(table.name() + ": snapshot of " + date + ", " + Words.count(snapshot.rows(), "row"));
        });
    }

    /** One pass over the snapshot finds the rows that differ from the table, and only those go further. */
    private void putDifference(Scratch scratch, String date, Scratch.Staged snapshot) {
        Sql sql = new Sql(draft.raw().dialect());
        List<Column> columns = snapshot.columns();
        List<Column> key = Sql.columns(newest.shape(), table.key());
        String sameKey = sql.equal("s", "t", key);
        String open = newest.openRows();
        Scratch.Staged changed = scratch.stage(
                columns,
                "select s.* from %s s where not %s"
                        .formatted(
                                snapshot.name(),
                                Sql.exists(
                                        open,
                                        "t",
                                        sameKey + " and " + sql.dialect().identical("s", "t", columns))));
        Scratch.Staged suspects = scratch.stage(
                key,
                "select %s from %s s where %s union all select %1$s from %s s where %s"
                        .formatted(
                                sql.list("s", key),
                                snapshot.name(),
                                Sql.exists(changed.name(), "t", sameKey),
                                changed.name(),
                                key.stream()
                                        .map(column -> sql.of("s", column.name()) + " is null")
                                        .collect(joining(" or "))));
        new KeyGuard(sql, table, scratch.session()).require(suspects, "the snapshot of " + date);

        String lookUp = "select t.* from %s t where %s";
        Scratch.Staged replaced = sql.dialect()
                .lookingUp(
                        scratch.session(),
                        () -> scratch.stage(columns, lookUp.formatted(open, Sql.exists(changed.name(), "s", sameKey))));
        boolean noneGone =
                draft.find(table.name()).orElseThrow().rows() + changed.rows() - replaced.rows() == snapshot.rows();
        Scratch.Staged gone = scratch.stage(
                columns,
                lookUp.formatted(open, noneGone ? "1 = 0" : "not " + Sql.exists(snapshot.name(), "s", sameKey)));
        history.putNewest(scratch, date, snapshot.rows(), changed, gone);
        newest.replace(
                scratch,
                scratch.stage(
                        columns, "select * from %s union all select * from %s".formatted(replaced.name(), gone.name())),
                changed,
                Map.of(),
                Optional.empty());
    }

    @Override
    public void gone(LocalDate date) {
        for (String held : history.unpublished(List.of(canonical(date)))) {
            Scratch.use(draft, scratch -> {
                if (history.withdraw(scratch, held)) {
                    newest.become(history.newestSnapshot());
                }
            });
            progress.report(table.name() + ": the snapshot of " + date
                    + " is withdrawn, as it left the source while readers did not have it");
        }
    }

    private String canonical(LocalDate date) {
        return Sql.canonical(date.toString(), history.dateType());
    }

    private boolean isStale() {
        return draft.find(newest.shape().name())
                .filter(loaded -> loaded.recipe().equals(newest.definition().recipe()))
                .isEmpty();
    }

    /** Applies changed settings, which the source may have had no snapshot to hand over for. */
    void finish() {
        boolean stale = isStale();
        if (stale || !history.hasTodaysSettings()) {
            Scratch.commit(draft, scratch -> {
                history.applySettings();
                if (stale) {
                    newest.become(history.newestSnapshot());
                }
            });
        }
    }
}
