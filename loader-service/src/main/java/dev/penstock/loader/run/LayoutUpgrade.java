package dev.penstock.loader.run;

import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Progress;
import dev.penstock.store.Layout;
import dev.penstock.store.RawSchema;
import dev.penstock.store.Splitting;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Session;

/** Brings raw tables that an earlier version wrote to the layout that this one writes. Readers go on meanwhile. */
public record LayoutUpgrade(Lease lease, RawSchema raw, Progress progress) {
    public void run() {
        if (raw.layout() == Layout.ONE_TABLE) {
            return;
        }
        Session session = lease.records().session();
        for (String name : raw.tableNames(session, any -> true)) {
            Splitting table = new Splitting(session, raw.dialect(), new TableName(raw.name(), name));
            if (!table.isDone()) {
                progress.report(name + ": moving its current rows to a table of their own, once");
                split(table);
            }
        }
    }

    private void split(Splitting table) {
        if (!table.hasBegun()) {
            lease.alter(records -> {
                table.begin();
                return table;
            });
        }
        long pages = table.pages();
        for (long page = 0; page < pages; page += Splitting.PAGES_AT_ONCE) {
            long from = page;
            lease.write(records -> table.moveFrom(from));
        }
        lease.alter(records -> {
            table.refuseOpenRows();
            return table;
        });
        lease.write(records -> table.end());
    }
}
