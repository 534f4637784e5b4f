package dev.penstock.loader.transform;

import dev.penstock.ledger.Runs;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Tells what a transform that keeps state, as an incremental model does, may hold of a run that was held or rolled back. */
record Taint(RunDraft draft, List<LoadedTable> inputs, PassedRun good) {
    /** The state as it is to be noted before the command starts on this run. */
    TransformState before(TransformState last, String code) {
        Set<String> tainted = new TreeSet<>(last.tainted());
        if (last.run() > good.id() && last.run() != draft.id()) {
            Runs runs = draft.records().runs();
            Optional<Manifest> read = runs.find(last.run()).map(run -> runs.manifest(run.id()));
            // Rows that are still as it read them are judged again with this run, so they need not be forgotten.
            inputs.stream()
                    .filter(table -> read.map(then -> wasChangedIn(then, table.name())
                                    && !revision(then, table.name()).equals(Optional.of(table.revision())))
                            .orElse(true))
                    .forEach(table -> tainted.add(table.name()));
            if (inputs.isEmpty() || !code.equals(last.code())) {
                read.orElse(good.manifest()).tables().stream()
                        .filter(table -> !table.mayBeDerived()
                                && inputs.stream()
                                        .noneMatch(input -> input.name().equals(table.name())))
                        .filter(table -> read.map(then -> wasChangedIn(then, table.name()))
                                .orElse(true))
                        .forEach(table -> tainted.add(table.name()));
            }
        }
        Set<String> shrunk = new TreeSet<>(last.shrunk());
        inputs.stream()
                .filter(table -> !shrunk.contains(table.name()) && hasLostRows(table))
                .forEach(table -> shrunk.add(table.name()));
        return new TransformState(draft.id(), code, tainted, shrunk, null, last.project());
    }

    private boolean wasChangedIn(Manifest run, String table) {
        return !revision(run, table).equals(revision(good.manifest(), table));
    }

    private static Optional<String> revision(Manifest run, String table) {
        return run.find(table).map(LoadedTable::revision);
    }

    /** Without a key, a changed row cannot be told from a lost one. */
    private boolean hasLostRows(LoadedTable table) {
        return good.manifest()
                .find(table.name())
                .filter(before -> !before.revision().equals(table.revision()))
                .filter(before -> draft.raw()
                                .table(table.shape())
                                .changes()
                                .count(draft.records().session(), good.id(), draft.id())
                                .removed()
                        > 0)
                .isPresent();
    }
}
