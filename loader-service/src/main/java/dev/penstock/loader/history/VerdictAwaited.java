package dev.penstock.loader.history;

import dev.penstock.ledger.Records;
import dev.penstock.ledger.RunState;
import dev.penstock.pipeline.Pipeline;

/** History, quarantine and a transform each build on the last run that passed, so the next load must know whether the newest one did. */
public final class VerdictAwaited extends RuntimeException {
    private static final long serialVersionUID = 1;

    private VerdictAwaited(long run) {
        super("run " + run + " has no verdict yet, and the next builds on it");
    }

    /** Throws one if the pipeline must not load yet. */
    public static void check(Pipeline pipeline, Records records) {
        boolean keepsHistory = pipeline.sources().stream()
                .flatMap(source -> source.tables().stream())
                .anyMatch(table -> table.history().kept());
        if (keepsHistory || pipeline.hasQuarantine() || pipeline.transform().isPresent()) {
            records.runs()
                    .newest()
                    .filter(run -> run.state() == RunState.LOADED)
                    .ifPresent(run -> {
                        throw new VerdictAwaited(run.id());
                    });
        }
    }
}
