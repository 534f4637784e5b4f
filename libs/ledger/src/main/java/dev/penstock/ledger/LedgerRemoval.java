package dev.penstock.ledger;

import dev.penstock.contracts.Step;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.stream.Stream;

/** Takes a pipeline out of the ledger. */
public record LedgerRemoval(Ledger ledger) {
    public void removeRows() {
        Dialect dialect = ledger.dialect();
        ledger.warehouse().database().use(session -> {
            List<TableName> tables = tables(session).stream()
                    .filter(table -> LedgerSchema.has(table.name())
                            && dialect.tables().columns(session, table).containsKey("pipeline"))
                    .toList();
            ledger.note(records -> tables.forEach(
                    table -> records.execute("delete from " + dialect.quote(table) + " where pipeline = ?")));
        });
    }

    /** Where a warehouse has no locks, each fence is a table, which must stay while its lease is held. */
    public void removeFences() {
        ledger.warehouse()
                .database()
                .use(session -> tables(session).stream()
                        .filter(table -> Stream.of(Step.values())
                                .anyMatch(step -> table.equals(TableFence.nameOf(ledger.pipeline(), step))))
                        .forEach(table ->
                                session.execute("drop table " + ledger.dialect().quote(table))));
    }

    private List<TableName> tables(Session session) {
        return ledger.dialect().tables().namesIn(session, "dq").stream()
                .map(name -> new TableName("dq", name))
                .toList();
    }
}
