package dev.penstock.monitor.board;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Requests;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.report.StatusReport;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.pipeline.Pipeline;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
        List<CheckResult.Status> verified,
        Set<Long> rollbackTargets,
        List<Decisions.Entry> decisions,
        List<Requests.Entry> requests,
        boolean metered) {
    private static final Duration REQUESTS_SHOWN = Duration.ofHours(1);

    private static final Duration UNTIL_SOMEONE_LOOKS = Duration.ofDays(365);

    static Standing read(Pipeline pipeline, Ledger ledger) {
        StatusReport status = StatusReport.of(pipeline, ledger);
        if (!ledger.exists()) {
            return new Standing(status, List.of(), List.of(), Set.of(), List.of(), List.of(), ledger.isMetered());
        }
        long shown = status.published().map(Run::id).orElse(0L);
        return ledger.read(records -> new Standing(
                status,
                RunLine.all(records),
                (status.judged().equals(status.published())
                                ? status.results()
                                : records.audits().results(shown))
                        .stream().map(CheckResult::status).toList(),
                records.publishLog().goodRuns().stream()
                        .filter(run -> run < shown)
                        .collect(toSet()),
                records.decisions().all(),
                new Requests(records).pendingOrSince(records.now().minus(REQUESTS_SHOWN)),
                ledger.isMetered()));
    }

    /** A pin, a refused decision or an idle load ends with no event, so while one is awaited the ledger is asked. */
    Duration life() {
        return Stream.concat(
                        pendingDecisions().stream().map(Decision::at),
                        pendingRequests().stream().map(Requests.Entry::at))
                .max(Comparator.naturalOrder())
                .map(since -> BackOff.after(Duration.between(since, status.now())))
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
        long newest = runs.stream().findFirst().map(RunLine::id).orElse(0L);
        return run(id).orElseThrow(() -> Refusal.notFound(
                name(),
                id >= 1 && id < newest ? "run " + id + " has expired" : "there is no run " + id,
                newest == 0 ? "Load one first." : "Choose a run that is kept; the newest is " + newest + "."));
    }

    /** Differs once values have been taken out of kept runs, so that none of them is served from memory. */
    long erasures() {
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
