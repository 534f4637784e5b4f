package dev.penstock.publish.decision;

import static java.util.Objects.requireNonNull;

import dev.penstock.check.CountRule;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.AcceptedRows;
import dev.penstock.ledger.Audits;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Rechecks;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Verdict;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.text.Names;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Dialect;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Carries out {@code accept} and {@code withdraw}. It records which rows failed, by their hashes and never by their values. */
record Acceptance(Lease lease, Dialect dialect, DecisionOutcome decided) {
    void accept() {
        Run run = lease.records().runs().kept(requireNonNull(decided.decision().run()));
        CheckResult result = find(run, requireNonNull(decided.decision().subject()));
        Manifest manifest = lease.records().runs().manifest(run.id());
        if (manifest.stoppedBeforeTransform()) {
            Rebuilding.requireNewest(lease.records(), run);
        }
        if (manifest.checks().stream()
                .anyMatch(check -> check.name().equals(result.name()) && check.rule() instanceof CountRule)) {
            lease.write(records -> {
                decided.done(records, run.id(), result.name(), result.table() + " may shrink or empty from now on");
                auditAgainIfHeldBy(result, records);
            });
            return;
        }
        if (manifest.readAt().isPresent()) {
            throw DecisionOutcome.refusal(
                    run,
                    "it is an instant of tables that are gated in place, and a query at that instant cannot see what was accepted later",
                    "Use `penstock release`, `tolerate` on the check, or the `tables` gate.");
        }
        String hashes = result.trace().hashesSql();
        if (hashes == null) {
            throw DecisionOutcome.refusal(
                    run,
                    !result.status().isTrouble()
                            ? "no row fails " + result.name()
                            : result.name()
                                    + " has no rows to accept: it judges a figure, could not run, or returns two columns of one name",
                    "To let a held run through as it is, use `penstock release`.");
        }
        Decision decision = decided.decision();
        lease.write(records -> {
            // Rows that the result showed as accepted are not what the person has decided on.
            Instant judged = records.audits()
                    .lapsedAt(run.id())
                    .filter(at -> records.audits().lapsed(run.id()).contains(result))
                    .or(() -> records.audits().verdict(run.id()).map(Verdict::auditedAt))
                    .orElseGet(records::now);
            List<String> earlier = records.decisions().acceptancesAt(judged).stream()
                    .filter(other -> result.name().equals(other.subject()))
                    .map(Decision::id)
                    .toList();
            long rows = records.session()
                    .execute(new AcceptedRows(dialect, records.pipeline()).remember(decision.id(), earlier, hashes));
            long others = requireNonNull(result.failedRows()) + result.trace().acceptedRows() - rows;
            decided.done(
                    records,
                    run.id(),
                    result.name(),
                    "accepted " + Words.count(rows, "row") + " of " + result.name()
                            + (others > 0
                                    ? "; " + others
                                            + " accepted before, with no change of end (`penstock withdraw` ends those)"
                                    : ""));
            Optional.ofNullable(decision.until()).ifPresent(new Rechecks(records)::askAt);
            if (records.runs()
                    .newestSealed()
                    .flatMap(newest -> records.audits().lapsedAt(newest.id()))
                    .isPresent()) {
                new Rechecks(records).askAt(records.now());
            }
            auditAgainIfHeldBy(result, records);
        });
    }

    /** Like an edit of the checks, an acceptance voids the verdict of a run that the check holds. */
    private void auditAgainIfHeldBy(CheckResult result, Records records) {
        boolean needsLoad = records.runs()
                .newestSealed()
                .map(newest -> records.runs().manifest(newest.id()))
                .filter(newest -> newest.stoppedBeforeTransform() || newest.quarantinedRows() > 0)
                .isPresent();
        if (needsLoad) {
            Rebuilding.ask(records, decided.decision());
        }
        records.runs()
                .newestSealed()
                .filter(newest -> newest.state() == RunState.HELD
                        && !records.runs().manifest(newest.id()).stoppedBeforeTransform())
                .filter(newest -> records.audits().results(newest.id()).stream()
                        .anyMatch(other ->
                                other.name().equals(result.name()) && other.status() == CheckResult.Status.FAILED))
                .ifPresent(newest ->
                        records.runs().auditAgain(newest, records.runs().manifest(newest.id()), Step.PUBLISH));
    }

    void withdraw() {
        Decision decision = decided.decision();
        Long run = decision.run();
        String typed = requireNonNull(decision.subject());
        List<Decision> inForce = lease.records().decisions().acceptances().stream()
                .filter(acceptance -> run == null || run.equals(acceptance.run()))
                .toList();
        List<String> names = inForce.stream()
                .map(acceptance -> requireNonNull(acceptance.subject()))
                .distinct()
                .toList();
        List<String> matches = matching(typed, names);
        if (matches.size() != 1) {
            throw new PenstockException(
                    lease.records().pipeline(),
                    (matches.isEmpty()
                                    ? "no acceptance" + (run == null ? "" : " of run " + run) + " is in force for "
                                    : "several checks with an acceptance are named ")
                            + typed,
                    names.isEmpty()
                            ? "`penstock status` lists those that are."
                            : Names.suggest(typed, matches.isEmpty() ? names : matches));
        }
        String check = matches.get(0);
        List<Decision> ended = inForce.stream()
                .filter(acceptance -> check.equals(acceptance.subject()))
                .toList();
        lease.write(records -> {
            ended.forEach(records.decisions()::end);
            decided.done(
                    records,
                    ended.get(ended.size() - 1).run(),
                    check,
                    "withdrew " + Words.count(ended.size(), "acceptance") + " of " + check);
            // A run that waits for the gate may have passed only by them.
            records.runs()
                    .inState(RunState.PASSED)
                    .forEach(passed ->
                            records.runs().auditAgain(passed, records.runs().manifest(passed.id()), Step.PUBLISH));
            new Rechecks(records).askAt(records.now());
        });
    }

    /** By its whole name, or by the part after the table's where that is enough. */
    private static List<String> matching(String typed, List<String> names) {
        return names.contains(typed)
                ? List.of(typed)
                : names.stream()
                        .filter(name -> name.equalsIgnoreCase(typed)
                                || name.toLowerCase(Locale.ROOT).endsWith(": " + typed.toLowerCase(Locale.ROOT)))
                        .toList();
    }

    private CheckResult find(Run run, String typed) {
        Audits audits = lease.records().audits();
        List<CheckResult> results = CheckResult.updated(audits.results(run.id()), audits.lapsed(run.id()));
        List<String> names =
                matching(typed, results.stream().map(CheckResult::name).toList());
        List<CheckResult> matches =
                results.stream().filter(result -> names.contains(result.name())).toList();

        if (matches.size() == 1) {
            return matches.get(0);
        }
        List<String> candidates = (matches.isEmpty() ? results : matches)
                .stream()
                        .filter(result -> result.trace().hashesSql() != null)
                        .map(CheckResult::name)
                        .toList();
        throw DecisionOutcome.refusal(
                run,
                (matches.isEmpty() ? "it has no check named " : "it has several checks named ") + typed,
                candidates.isEmpty()
                        ? "`penstock show` lists its checks; none has failing rows."
                        : Names.suggest(typed, candidates));
    }
}
