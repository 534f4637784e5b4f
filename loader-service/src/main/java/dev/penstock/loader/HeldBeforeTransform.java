package dev.penstock.loader;

import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.loader.run.RunDraft;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a person's decision on a run that was held before its transform means for the run after it. */
record HeldBeforeTransform(RunDraft draft, LoadPlan plan) {
    /** Whether this run is to be built from the same source rows, as the file still has their tables. */
    boolean isDecided(Map<Source, List<SourceTable>> catalogs) {
        return draft.previous().stoppedBeforeTransform()
                && !decisions().isEmpty()
                && hasSameRows()
                && catalogs.entrySet().stream()
                        .allMatch(source -> source.getValue().stream()
                                .allMatch(table -> draft.find(table.landsAs())
                                        .filter(loaded -> loaded.recipe()
                                                .equals(table.recipe(
                                                        source.getKey().spec().name())))
                                        .isPresent()));
    }

    /** Excuses the failures that the person saw, for as long as the source rows are those. */
    void excuse() {
        if (hasSameRows()) {
            long held = draft.id() - 1;
            Optional.ofNullable(
                            draft.previous().stoppedBeforeTransform()
                                            && decisions().contains(Decision.Kind.RELEASE)
                                    ? new Manifest.Released(
                                            held,
                                            draft.records().audits().results(held).stream()
                                                    .filter(result ->
                                                            result.status().holds())
                                                    .map(CheckResult::name)
                                                    .toList())
                                    : draft.previous().released())
                    .ifPresent(draft::excuse);
        }
    }

    private boolean hasSameRows() {
        return plan.storedNames().stream().noneMatch(draft::hasChanged);
    }

    private List<Decision.Kind> decisions() {
        return draft.records().decisions().on(draft.id() - 1).stream()
                .map(Decision::kind)
                .filter(kind -> kind == Decision.Kind.RELEASE || kind == Decision.Kind.ACCEPT)
                .toList();
    }
}
