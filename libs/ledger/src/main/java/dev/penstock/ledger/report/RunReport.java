package dev.penstock.ledger.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Requests;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Verdict;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One run, with the evidence for its verdict.
 *
 * @param comparedWith the run that {@code changes} are counted against; absent if it was the first that readers could see
 * @param changes by the table's name
 * @param departures the tables and columns that run had and this one lacks, a line each
 * @param acceptances those that its verdict rests on
 * @param requests those that it was loaded for
 */
public record RunReport(
        Pipeline pipeline,
        Run run,
        Manifest manifest,
        Optional<Verdict> verdict,
        Optional<Long> publishedRun,
        Optional<Long> comparedWith,
        Map<String, RowChanges> changes,
        List<String> departures,
        Evidence evidence,
        List<Decision> decisions,
        List<Decision> acceptances,
        List<Requests.Entry> requests) {

    /** @param number empty for the newest */
    public static RunReport of(Pipeline pipeline, Ledger ledger, Optional<Long> number) {
        Run newest = newest(pipeline, ledger);
        return ledger.read(records -> {
            Run run = records.runs().kept(number.orElse(newest.id()));
            Manifest manifest = records.runs().manifest(run.id());
            Optional<Verdict> verdict = records.audits().verdict(run.id());
            Optional<Long> published = records.runs().published().map(Run::id);
            // For a run that is not ahead of readers: what they saw when it was audited.
            Optional<Long> seen = published.filter(id -> id < run.id()).or(() -> verdict.map(Verdict::baseline));
            Optional<Long> kept = seen.filter(id -> records.runs()
                    .find(id)
                    .filter(found -> found.state() != RunState.EXPIRED)
                    .isPresent());
            Map<String, RowChanges> changes = kept.filter(id -> run.state() != RunState.LOADING)
                    .map(id -> new NetChanges(records, new RawSchema(ledger.dialect(), pipeline.rawSchema()))
                            .between(id, run.id()))
                    .orElseGet(() -> manifest.tables().stream()
                            .collect(Collectors.toMap(
                                    LoadedTable::name,
                                    table -> seen.isEmpty() ? new RowChanges(table.rows(), 0, 0) : table.changes())));
            List<CheckResult> results = records.audits().results(run.id());
            return new RunReport(
                    pipeline,
                    run,
                    manifest,
                    verdict,
                    published,
                    kept.or(() -> seen.map(expired -> run.id() - 1)),
                    changes,
                    kept.filter(id -> run.state() != RunState.LOADING)
                            .map(id -> manifest.departuresSince(records.runs().manifest(id)))
                            .orElse(List.of()),
                    Evidence.of(ledger.warehouse(), results),
                    records.decisions().on(run.id()),
                    verdict.map(given -> acceptancesBehind(results, given, records))
                            .orElse(List.of()),
                    run.label() == null ? List.of() : new Requests(records).behind(run));
        });
    }

    private static List<Decision> acceptancesBehind(List<CheckResult> results, Verdict verdict, Records records) {
        Set<String> excused = results.stream()
                .filter(result -> result.trace().acceptedRows() > 0)
                .map(CheckResult::name)
                .collect(toSet());
        return excused.isEmpty()
                ? List.of()
                : records.decisions().acceptancesAt(verdict.auditedAt()).stream()
                        .filter(acceptance -> excused.contains(acceptance.subject())
                                && requireNonNull(acceptance.run()) <= verdict.run())
                        .toList();
    }

    /** @throws PenstockException if the pipeline has no run */
    public static Run newest(Pipeline pipeline, Ledger ledger) {
        return (ledger.exists() ? ledger.read(records -> records.runs().newest()) : Optional.<Run>empty())
                .orElseThrow(() -> new PenstockException(
                        pipeline.name(),
                        "there is no run yet",
                        "Run `penstock run " + Words.shellWord(pipeline.file()) + "`."));
    }

    public RowChanges changesOf(LoadedTable table) {
        return requireNonNull(changes.get(table.name()));
    }
}
