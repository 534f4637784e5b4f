package dev.penstock.ledger.report;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Tally;
import java.util.List;
import java.util.stream.Stream;

/** What a run's audit found. It is as large as the pipeline, and changes only with a new verdict or an erasure. */
public record Findings(List<CheckResult> results, Tally tally, long quarantinedRows) {
    public static final Findings NONE = new Findings(List.of(), Tally.of(Stream.empty()), 0);

    public static Findings of(Records records, long run) {
        List<CheckResult> results = records.audits().results(run);
        return new Findings(
                results,
                Tally.of(results.stream().map(CheckResult::status)),
                records.runs().manifest(run).quarantinedRows());
    }
}
