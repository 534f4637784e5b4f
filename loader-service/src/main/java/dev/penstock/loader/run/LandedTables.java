package dev.penstock.loader.run;

import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.plan.QuarantinePlan;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.Shape;
import java.util.List;

/** Moves a table's rows beside it when it gains a quarantine, and back when it loses that. Its files may be gone. */
public record LandedTables(RunDraft draft) {
    /** Comes before these tables are loaded. */
    public void arrange(List<SourceTable> tables, QuarantinePlan plan) {
        draft.landBeside(plan.tables());
        for (SourceTable table : tables) {
            String landed = QuarantineNames.landed(table.name());
            // Such rows may have more in the raw table than their columns, and can always be read again.
            boolean byDeltas = table.isTracked()
                    && table.snapshotColumn().isEmpty()
                    && table.relation().isPresent();
            if (!plan.tables().contains(table.name())) {
                draft.find(landed)
                        .ifPresent(rows -> move(
                                rows, table.name(), byDeltas || table.comesInDatedSnapshots() ? "" : rows.recipe()));
            } else if (draft.find(landed).isEmpty() && !byDeltas) {
                draft.find(table.name()).ifPresent(rows -> move(rows, landed, rows.recipe()));
            }
        }
    }

    private void move(LoadedTable from, String to, String recipe) {
        Shape shape =
                draft.prepare(to, from.shape().visibleColumns(), from.shape().key());
        draft.commit(records -> {
            draft.write(
                    new RunDraft.Definition(shape, List.of(), from.foreignKeys(), recipe),
                    null,
                    writer -> writer.compare(draft.raw().table(from.shape()).rowsAt(draft.id())));
            if (from.name().equals(QuarantineNames.landed(to))) {
                draft.forget(from.name());
                draft.forget(QuarantineNames.held(to));
            }
            return shape;
        });
    }
}
