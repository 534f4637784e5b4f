package dev.penstock.loader.run;

import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.store.Respelling;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.QuarantineNames;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Optional;

/** A table's rows in quarantine, on their way back into it.
 *
 * @param held an item for FROM */
record HeldRows(Session session, VersionedTable table, TableWriter writer, String held) {
    /** Empty if it has none. */
    static Optional<HeldRows> of(RunDraft draft, LoadedTable shown) {
        return draft.find(QuarantineNames.held(shown.name()))
                .filter(held -> held.rows() > 0)
                .map(LoadedTable::shape)
                .map(held -> {
                    VersionedTable table = draft.raw()
                            .table(
                                    held.stores(Respelling.LIKENESS.name())
                                            ? Respelling.addedTo(shown.shape())
                                            : shown.shape());
                    Session session = draft.records().session();
                    return new HeldRows(
                            session,
                            table,
                            new TableWriter(session, table, draft.id(), draft.fence()),
                            draft.raw().table(held).openRows());
                });
    }

    TableWriter.Written putBack() {
        Sql sql = new Sql(table.dialect());
        long closed = sql.dialect()
                .lookingUp(session, () -> writer.close(Sql.exists(held, "h", sql.equal(table, "h", key()))));
        return new TableWriter.Written(
                writer.open(
                        table.shape().columnNames().stream()
                                .map(column -> sql.of("h", column))
                                .toList(),
                        held + " h where h." + QuarantineNames.DELETED.name() + " = 0"),
                closed);
    }

    void undoPuttingBack() {
        Sql sql = new Sql(table.dialect());
        sql.dialect().lookingUp(session, () -> writer.undo(held));
        if (sql.finds(session, held + " h where " + sql.anyNull("h", key()))) {
            writer.undoKeyless();
        }
    }

    private List<Column> key() {
        return Sql.columns(table.shape(), table.shape().key());
    }
}
