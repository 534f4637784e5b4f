package dev.penstock.loader.run;

import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Manifest;

/** The newest run that readers see or are about to see. What later runs added has been held, or rolled back. */
public record PassedRun(long id, Manifest manifest) {
    public static PassedRun of(Records records) {
        long published = records.runs().published().map(Run::id).orElse(0L);
        long id = records.runs().inState(RunState.PASSED).stream()
                .map(Run::id)
                .filter(run -> run > published && willBePublished(records, run))
                .findFirst()
                .orElseGet(() -> records.runs().published().map(Run::id).orElse(0L));
        return new PassedRun(id, id == 0 ? Manifest.EMPTY : records.runs().manifest(id));
    }

    private static boolean willBePublished(Records records, long run) {
        long rollbacks = records.decisions().rollbacks();
        return !records.decisions().holdGate()
                && !records.decisions().resumption().outdates(run)
                && records.audits()
                        .verdict(run)
                        .filter(verdict -> verdict.rollbacks() == rollbacks)
                        .isPresent();
    }
}
