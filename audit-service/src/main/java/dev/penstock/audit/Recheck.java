package dev.penstock.audit;

import static java.util.stream.Collectors.toMap;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.evaluation.AuditPlan;
import dev.penstock.evaluation.Evaluation;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Rechecks;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.text.Words;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Judges the newest run again by what time alone can change: checks that read a clock, and acceptances that end. The
 * verdict stands, and the gate does not move.
 */
record Recheck(Pipeline pipeline, Ledger ledger, RawSchema raw, Lease lease, Progress progress) {
    void run() {
        Instant now = lease.records().now();
        Optional<Run> newest = lease.records().runs().newestSealed();
        List<CheckResult> verdict =
                newest.map(run -> lease.records().audits().results(run.id())).orElse(List.of());
        List<CheckResult> lapsed = verdict.isEmpty() ? List.of() : lapsed(newest.orElseThrow(), verdict, now);
        lease.write(records -> {
            new Rechecks(records).answered(now);
            newest.ifPresent(run -> record(records, run.id(), lapsed));
        });
    }

    private List<CheckResult> lapsed(Run run, List<CheckResult> verdict, Instant now) {
        Manifest manifest = lease.records().runs().manifest(run.id());
        if (manifest.failure() != null) {
            return List.of();
        }
        Map<String, CheckResult> before = verdict.stream().collect(toMap(CheckResult::name, result -> result));
        Map<String, Check> checks = new LinkedHashMap<>();
        manifest.checks().stream()
                .filter(check -> before.containsKey(check.name())
                        && before.get(check.name()).trace().acceptedRows() > 0)
                .forEach(check -> checks.put(check.name(), check));
        new Rechecks(lease.records())
                .checksFor(run.id()).orElse(manifest.checks()).stream()
                        .filter(check -> pipeline.hasCheckOnClock() && check.readsClock())
                        .forEach(check -> checks.put(check.name(), check));
        // Once the run is published, these would compare it with itself.
        checks.values().removeIf(Check::comparesWithPublished);
        AuditPlan plan = ledger.read(records -> AuditPlan.read(
                records,
                raw,
                run,
                manifest.withChecks(List.copyOf(checks.values())),
                AuditPlan.Reading.CHANGED_ROWS,
                now));
        return new Evaluation(plan, ledger.warehouse())
                .results().stream()
                        .filter(result -> result.status().isTrouble())
                        .filter(result -> !before.containsKey(result.name())
                                || before.get(result.name()).status() != result.status())
                        .toList();
    }

    private void record(Records records, long run, List<CheckResult> lapsed) {
        List<CheckResult> earlier = records.audits().lapsed(run);
        if (earlier.isEmpty() && lapsed.isEmpty()) {
            return;
        }
        records.audits().saveLapsed(run, lapsed);
        List<String> known = Auditor.failures(earlier).stream()
                .map(Payload.AuditFailed.Failure::check)
                .toList();
        List<Payload.AuditFailed.Failure> failures = Auditor.failures(lapsed);
        if (failures.stream().anyMatch(failure -> !known.contains(failure.check()))) {
            records.outbox().add(Step.AUDIT, run, new Payload.ChecksLapsed(run, failures));
            progress.report("run " + run + " now fails " + Words.count(failures.size(), "check"));
        } else if (failures.isEmpty() && !known.isEmpty()) {
            records.outbox().add(Step.AUDIT, run, new Payload.ChecksRestored(run));
        }
    }
}
