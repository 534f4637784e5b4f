package dev.penstock.audit;

import static java.util.Objects.requireNonNull;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.TransientException;
import dev.penstock.evaluation.AuditPlan;
import dev.penstock.evaluation.Evaluation;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.CheckResult.Status;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Rechecks;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Verdict;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Gives sealed runs their verdicts. It knows the tables and checks only from each run's manifest. */
public record Auditor(Pipeline pipeline, Ledger ledger, Progress progress) {
    /** How far back to look for a run that passes while the newest is held. Without a bound, a backlog could grow. */
    private static final int MOST_OF_A_BACKLOG = 5;

    /** Returns when it next owes something, if it knows. */
    public Optional<Instant> auditWhatIsOwed() {
        Rechecks.Owed owed = ledger.look(Step.AUDIT, records -> new Rechecks(records).owed());
        boolean recheck = owed.recheck()
                .filter(due -> !due.isAfter(ledger.clock().instant()))
                .isPresent();
        if (!owed.verdict() && !recheck) {
            return owed.recheck();
        }
        try (Lease lease = ledger.leaseAfterLook(Step.AUDIT, progress)) {
            auditWaiting(lease, !recheck);
            if (!recheck) {
                return owed.recheck();
            }
            new Recheck(pipeline, ledger, raw(), lease, progress).run();
            return new Rechecks(lease.records()).owed().recheck();
        }
    }

    /** Audits the newest run that waits; if that is held, the ones before it, until one passes. */
    private void auditWaiting(Lease lease, boolean last) {
        List<Run> waiting = lease.records().runs().inState(RunState.LOADED);
        long published = lease.records().runs().published().map(Run::id).orElse(0L);
        for (Run run : waiting.stream()
                .filter(run -> run.id() > published)
                .limit(MOST_OF_A_BACKLOG)
                .toList()) {
            if (audit(lease, run, last && waiting.size() == 1) != Verdict.Outcome.HELD) {
                break;
            }
        }
        if (waiting.size() > 1 || waiting.stream().anyMatch(run -> run.id() < published)) {
            lease.write(records -> records.runs()
                    .supersedeBefore(Math.max(published, waiting.get(0).id()), RunState.LOADED));
        }
    }

    /** Runs other checks on a run, and records nothing. One that is past its audit is judged as a load would now. */
    public List<CheckResult> tryOut(Run run, Manifest edited, AuditPlan.Reading reading) {
        Instant at = run.state() == RunState.PUBLISHED ? ledger.clock().instant() : requireNonNull(run.loadedAt());
        AuditPlan plan = ledger.read(records -> AuditPlan.read(records, raw(), run, edited, reading, at));
        return new Evaluation(plan, ledger.warehouse()).results();
    }

    private Verdict.Outcome audit(Lease lease, Run run, boolean last) {
        progress.workingOn(run.id());
        AuditPlan plan = AuditPlan.read(
                lease.records(),
                raw(),
                run,
                lease.records().runs().manifest(run.id()),
                AuditPlan.Reading.CHANGED_ROWS,
                requireNonNull(run.loadedAt()));
        Evaluation evaluation = new Evaluation(plan, ledger.warehouse());
        List<CheckResult> results = evaluation.results();
        long quarantined = plan.manifest().quarantinedRows();
        Verdict verdict = new Verdict(
                run.id(),
                outcome(results),
                lease.records().now(),
                plan.manifest().checksHash(),
                plan.baseline().orElse(null),
                plan.rollbacks());
        lease.write(records -> {
            // Rows are deleted only after their run has been marked, so a run that is still kept was whole throughout.
            if (!records.runs().judge(verdict, plan.runsRead())) {
                throw new TransientException(
                        "run " + run.id(),
                        "its checks were edited, or a run that it was compared with expired, during its audit",
                        "Try again.");
            }
            if (last) {
                lease.letGoWithThisWrite();
            }
            if (plan.manifest().readAt().isPresent()) {
                records.audits().unmark(run.id());
            }
            record(records, verdict, results);
            if (verdict.outcome() != Verdict.Outcome.HELD
                    && evaluation.heldBack().freshRows() > 0) {
                records.outbox()
                        .add(
                                Step.AUDIT,
                                run.id(),
                                new Payload.RowsQuarantined(
                                        run.id(),
                                        quarantined,
                                        evaluation.heldBack().freshRows()));
            }
            plan.remember(records);
            boolean acceptancesMatter = verdict.outcome() == Verdict.Outcome.HELD
                    || results.stream().anyMatch(result -> result.trace().acceptedRows() > 0);
            if (acceptancesMatter && !plan.hasCurrentAcceptances(records)) {
                throw new TransientException(
                        "run " + run.id(), "an acceptance began or ended during its audit", "Try again.");
            }
        });
        int unjudged = count(results, Status.UNJUDGED);
        progress.report("run %d %s: %d of %s passed%s%s"
                .formatted(
                        run.id(),
                        verdict.outcome().word(),
                        count(results, Status.PASSED),
                        Words.count(results.size(), "check"),
                        unjudged == 0 ? "" : ", " + unjudged + " unjudged",
                        quarantined == 0 ? "" : "; " + Words.count(quarantined, "row") + " in quarantine"));
        progress.finished(verdict.outcome().word());
        return verdict.outcome();
    }

    private RawSchema raw() {
        return new RawSchema(ledger.dialect(), pipeline.rawSchema());
    }

    private static void record(Records records, Verdict verdict, List<CheckResult> results) {
        long run = verdict.run();
        boolean held = verdict.outcome() == Verdict.Outcome.HELD;

        records.audits().save(verdict, results);
        List<Payload.AuditFailed.Failure> failures = failures(results);
        records.outbox()
                .add(
                        Step.AUDIT,
                        run,
                        held
                                ? new Payload.AuditFailed(run, verdict.baseline(), failures.size(), failures)
                                : new Payload.AuditPassed(run, results.size(), count(results, Status.WARNED)));
    }

    static List<Payload.AuditFailed.Failure> failures(List<CheckResult> results) {
        return results.stream()
                .filter(result -> result.status().holds())
                .map(result -> new Payload.AuditFailed.Failure(
                        Words.cut(result.name(), 300), result.table(), result.failedRows()))
                .toList();
    }

    private static Verdict.Outcome outcome(List<CheckResult> results) {
        if (results.stream().anyMatch(result -> result.status().holds())) {
            return Verdict.Outcome.HELD;
        }
        return count(results, Status.WARNED) + count(results, Status.QUARANTINED) > 0
                ? Verdict.Outcome.WARNED
                : Verdict.Outcome.PASSED;
    }

    private static int count(List<CheckResult> results, Status status) {
        return (int)
                results.stream().filter(result -> result.status() == status).count();
    }
}
