package dev.penstock.loader.run;

import static java.util.stream.Collectors.toSet;

import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.RawSchema;
import dev.penstock.table.QuarantineNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Deletes what only expired runs needed. The publisher has marked them, so no reader can be shown one again. */
public record Purge(Lease lease, RawSchema raw) {
    public void run() {
        Records records = lease.records();
        List<Run> runs = new ArrayList<>(records.runs().all());
        Collections.reverse(runs);
        Manifest newest = records.runs().manifest(runs.get(runs.size() - 1).id());
        List<String> current = !newest.keepsVersions() ? List.of() : newest.storedNames();
        List<String> retired = raw.tableNames(records.session(), table -> !current.contains(table));
        List<String> tables = Stream.concat(current.stream(), retired.stream()).toList();

        long keptBefore = 0;
        boolean inStretch = false;
        for (Run run : runs) {
            if (run.state() == RunState.EXPIRED) {
                inStretch = true;
                continue;
            }
            if (inStretch) {
                deleteStretch(tables, keptBefore, run.id());
            }
            keptBefore = run.id();
            inStretch = false;
        }

        // A table that has left the pipeline file stays for as long as a run that holds it does.
        new UnheldTables(lease, raw)
                .drop(
                        retired,
                        run -> run.storedNames().stream()
                                .filter(name -> run.find(name).isPresent() || QuarantineNames.isHeld(name))
                                .toList());
        lease.write(writing -> {
            raw.dropLeftovers(
                    writing.session(),
                    newest.stored().stream()
                            .map(table -> table.asLanded().revision())
                            .collect(toSet()));
            writing.positions().dropEarlier();
        });
        if (newest.keepsVersions()) {
            new RetiredColumns(lease, raw).blankUnshown(newest);
        } else {
            new RunClones(lease, raw).dropUnneeded();
        }
    }

    /** The ledger has a short transaction of its own, since other pipelines write there too. */
    private void deleteStretch(List<String> tables, long keptBefore, long keptAfter) {
        lease.write(records ->
                tables.forEach(table -> raw.deleteVersionsBetween(records.session(), table, keptBefore, keptAfter)));
        lease.write(records -> records.runs().deleteBetween(keptBefore, keptAfter));
    }
}
