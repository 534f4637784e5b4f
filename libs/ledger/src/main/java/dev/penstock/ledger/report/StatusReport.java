package dev.penstock.ledger.report;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Failures;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Pins;
import dev.penstock.ledger.PublishLog;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Refresh;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.pipeline.Pipeline;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * Where a pipeline stands.
 *
 * @param judged the newest run that is not still on its way to a verdict
 * @param results of {@code judged}
 * @param lapsed its checks that have got into trouble since its verdict
 * @param acceptances those in force, if its verdict rests on any
 * @param sourcesReadAt when the sources were last read
 * @param rollback the one that holds the gate
 * @param awaitsLoad whether the last resume has yet to be followed by a load
 * @param refreshes each semantic model's last
 * @param quarantinedRows of {@code judged}
 */
public record StatusReport(
        Pipeline pipeline,
        Instant now,
        Optional<Run> newest,
        Optional<Run> judged,
        List<CheckResult> results,
        List<CheckResult> lapsed,
        List<Decision> acceptances,
        Optional<Run> published,
        Optional<PublishLog.Entry> publish,
        Optional<Instant> sourcesReadAt,
        Timeliness timeliness,
        List<Failures.Failure> failures,
        Optional<Decision> rollback,
        boolean awaitsLoad,
        List<Pins.Pin> pins,
        List<Refresh> refreshes,
        long quarantinedRows) {

    public static StatusReport of(Pipeline pipeline, Ledger ledger) {
        return ledger.exists()
                ? ledger.survey(records -> of(pipeline, records, run -> Findings.of(records, run)))
                : beforeFirstRun(pipeline, ledger.clock().instant());
    }

    public static StatusReport beforeFirstRun(Pipeline pipeline, Instant now) {
        return new StatusReport(
                pipeline,
                now,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                List.of(),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Timeliness.unknown(now),
                List.of(),
                Optional.empty(),
                false,
                List.of(),
                List.of(),
                0);
    }

    public static StatusReport of(Pipeline pipeline, Records records, LongFunction<Findings> findingsOf) {
        List<Run> runs = records.runs().all();
        Optional<Run> judged = runs.stream()
                .filter(run -> run.state() != RunState.LOADING && run.state() != RunState.LOADED)
                .findFirst();
        Optional<Run> published = records.runs().published();
        Findings findings = judged.map(run -> findingsOf.apply(run.id())).orElse(Findings.NONE);
        boolean excused =
                findings.results().stream().anyMatch(result -> result.trace().acceptedRows() > 0);
        return new StatusReport(
                pipeline,
                records.now(),
                runs.stream().findFirst(),
                judged,
                findings.results(),
                judged.filter(run -> excused || pipeline.hasCheckOnClock())
                        .map(run -> records.audits().lapsed(run.id()))
                        .orElse(List.of()),
                excused ? records.decisions().acceptances() : List.of(),
                published,
                published.flatMap(run -> records.publishLog().of(run.id())),
                records.positions().lastRead(),
                Timeliness.of(pipeline.deadlines(), records),
                records.failures().open(),
                records.decisions().holdingRollback(),
                records.decisions().resumption().awaitingLoad().isPresent(),
                records.pins().all(),
                records.refreshes().newest(pipeline.publish().refresh()),
                findings.quarantinedRows());
    }

    public Optional<Run> held() {
        return judged.filter(run -> run.state() == RunState.HELD);
    }

    /** Each check as it was last judged. */
    public List<CheckResult> latestResults() {
        return CheckResult.updated(results, lapsed);
    }
}
