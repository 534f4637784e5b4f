package dev.penstock.publish.decision;

import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Requests;
import dev.penstock.ledger.Run;

/** A run that was held before its transform is never shown. A decision on it has the loader build another from its rows. */
final class Rebuilding {
    private Rebuilding() {}

    static void requireNewest(Records records, Run run) {
        long newest = records.runs().newest().orElseThrow().id();
        if (newest != run.id()) {
            throw DecisionOutcome.refusal(
                    run,
                    "its transform has not run, and later rows have loaded since",
                    "Look at run " + newest + ", the newest, and decide on that.");
        }
    }

    /** Returns what is to happen, in words. */
    static String ask(Records records, Decision decision) {
        new Requests(records)
                .submit(
                        decision.kind().word() + "-" + decision.id(),
                        decision.by().osUser(),
                        decision.reason());
        return "a new run is built from the same source rows, through the transform and a full audit";
    }
}
