package dev.penstock.monitor.board;

import static java.util.Objects.requireNonNull;

import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Requests;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.Runs;
import dev.penstock.ledger.Tally;
import dev.penstock.ledger.report.Findings;
import dev.penstock.ledger.report.StatusReport;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.pipeline.Pipeline;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * Where a pipeline stands, and how it got there. Lists are newest first.
 *
 * @param verified the results of the run that readers see
 * @param rollbackTargets the earlier runs that the gate may go back to
 * @param requests those that wait, and those of the last hour
 * @param metered whether a page that is left open must not ask the ledger again
 */
public record Standing(
        StatusReport status,
        List<RunLine> runs,
        Tally verified,
        Set<Long> rollbackTargets,
        List<Decisions.Entry> decisions,
        List<Requests.Entry> requests,
        boolean metered) {
    private static final Duration REQUESTS_SHOWN = Duration.ofHours(1);

    private static final Duration UNTIL_SOMEONE_LOOKS = Duration.ofDays(365);

    static Standing read(Pipeline pipeline, Ledger ledger, Recent<List<Object>, Findings> known) {
        if (!ledger.exists()) {
            return new Standing(
                    StatusReport.beforeFirstRun(pipeline, ledger.clock().instant()),
                    List.of(),
                    Findings.NONE.tally(),
                    Set.of(),
                    List.of(),
                    List.of(),
                    ledger.isMetered());
        }
        return ledger.survey(records -> {
            List<Decisions.Entry> decisions = records.decisions().all();
            LongFunction<Findings> findingsOf = run -> known.get(
                    List.of(run, records.audits().verdict(run), erasuresAmong(decisions)),
                    () -> Findings.of(records, run));
            StatusReport status = StatusReport.of(pipeline, records, findingsOf);
            Optional<Long> shown = status.published().map(Run::id);
            return new Standing(
                    status,
                    RunLine.all(records),
                    shown.map(findingsOf::apply).orElse(Findings.NONE).tally(),
                    records.publishLog().goodRunsBefore(shown.orElse(0L)),
                    decisions,
                    new Requests(records).pendingOrSince(records.now().minus(REQUESTS_SHOWN)),
                    ledger.isMetered());
        });
    }

    /** A pin, a refused decision or an idle load ends with no event, so while one is awaited the ledger is asked. */
    Duration life() {
        return Stream.concat(
                        pendingDecisions().stream().map(Decision::at),
                        pendingRequests().stream().map(Requests.Entry::at))
                .max(Comparator.naturalOrder())
                .map(since -> PollInterval.after(Duration.between(since, status.now())))
                .orElse(UNTIL_SOMEONE_LOOKS);
    }

    public String name() {
        return status.pipeline().name();
    }

    /** The run that readers see. */
    public Optional<Long> shown() {
        return status.published().map(Run::id);
    }

    public Optional<RunLine> run(long id) {
        return runs.stream().filter(line -> line.id() == id).findFirst();
    }

    /** @throws Refusal if there is no such run, or it has expired */
    public RunLine kept(long id) {
        return run(id).orElseThrow(() -> Refusal.of(
                404, Runs.notKept(name(), id, runs.stream().map(RunLine::id).toList())));
    }

    /** Differs once values have been taken out of kept runs, so that none of them is served from memory. */
    long erasures() {
        return erasuresAmong(decisions);
    }

    private static long erasuresAmong(List<Decisions.Entry> decisions) {
        return decisions.stream()
                .filter(entry -> entry.decision().kind().needsSources())
                .count();
    }

    /** The one that took readers off this run. */
    public Optional<Decision> rollbackOf(RunLine line) {
        return decisions.stream()
                .filter(entry -> line.rolledBack() && entry.state() == Decisions.State.DONE)
                .map(Decisions.Entry::decision)
                .filter(decision -> decision.kind() == Decision.Kind.ROLLBACK
                        && requireNonNull(decision.run()) < line.id()
                        && decision.at().isAfter(line.run().startedAt()))
                .min(Comparator.comparing(Decision::at));
    }

    public List<Decision> pendingDecisions() {
        return decisions.stream()
                .filter(entry -> entry.state() == Decisions.State.PENDING)
                .map(Decisions.Entry::decision)
                .toList();
    }

    public List<Requests.Entry> pendingRequests() {
        return requests.stream().filter(request -> request.servedAt() == null).toList();
    }

    public Answer answerTo(Requests.Entry request) {
        return Answer.to(
                request,
                runs.stream().map(RunLine::run).toList(),
                status.rollback().isPresent());
    }
}
