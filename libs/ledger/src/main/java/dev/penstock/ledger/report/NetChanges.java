package dev.penstock.ledger.report;

import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.ChangedVersions;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.table.Shape;
import java.util.HashMap;
import java.util.Map;

/** How a run's tables differ from those of an earlier run, however many runs lie between them. */
record NetChanges(Records records, RawSchema raw) {
    Map<String, RowChanges> between(long earlier, long run) {
        Manifest then = records.runs().manifest(earlier);
        Map<String, RowChanges> changes = new HashMap<>();
        for (LoadedTable table : records.runs().manifest(run).tables()) {
            if (!then.keepsVersions()) {
                changes.put(
                        table.name(),
                        RowChanges.net(
                                then.find(table.name()).map(LoadedTable::rows).orElse(0L), table.rows()));
                continue;
            }
            changes.put(
                    table.name(),
                    then.find(table.name())
                            .map(before -> before.revision().equals(table.revision())
                                    ? RowChanges.NONE
                                    : earlier == run - 1
                                            ? table.changes()
                                            : count(before.shape(), table.shape(), earlier, run))
                            .orElseGet(() -> new RowChanges(table.rows(), 0, 0)));
        }
        return changes;
    }

    /** A row that was changed and then changed back has a new version, and is no difference. */
    private RowChanges count(Shape before, Shape now, long earlier, long run) {
        ChangedVersions table =
                records.runs().manifest(run).storage().layOut(raw).table(now).changes();
        RowChanges versions = table.count(records.session(), earlier, run);
        if (!before.columns().equals(now.columns())) {
            return versions;
        }
        long same =
                table.count(records.session(), now.columnNames(), earlier, run).changed();
        return now.key().isEmpty()
                ? new RowChanges(versions.added() - same, 0, versions.removed() - same)
                : new RowChanges(versions.added(), versions.changed() - same, versions.removed());
    }
}
