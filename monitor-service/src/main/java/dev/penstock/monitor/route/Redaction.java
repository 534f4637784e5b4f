package dev.penstock.monitor.route;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Failures;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.ledger.report.Evidence;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.alert.NoticeWriter;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;

/** What a viewer is shown: states and counts, but nothing that may quote a row. */
public record Redaction(User user) {
    public CheckResult of(CheckResult result) {
        if (user.isOperator()) {
            return result;
        }
        CheckResult.Trace trace = result.trace();
        return new CheckResult(
                result.name(),
                result.table(),
                result.status(),
                result.failedRows(),
                result.examinedRows(),
                result.detail() == null ? null : NoticeWriter.withoutValues(result),
                null,
                new CheckResult.Trace(trace.basis(), null, trace.changedSince(), trace.acceptedRows(), null, null));
    }

    public Evidence of(Evidence evidence) {
        return user.isOperator()
                ? evidence
                : new Evidence(evidence.results().stream().map(this::of).toList(), Map.of());
    }

    public RunDiff of(RunDiff diff) {
        return user.isOperator() ? diff : diff.withoutValues();
    }

    public Optional<BigDecimal> measured(Figures.Mark mark) {
        return Optional.ofNullable(mark.measured()).filter(unused -> user.isOperator());
    }

    public String message(Failures.Failure failure) {
        return user.isOperator() ? failure.message() : failure.summary();
    }

    /** A refusal may hold the database's own words, on its later lines. */
    public Optional<String> outcome(Decisions.Entry entry) {
        return Optional.ofNullable(entry.outcome())
                .flatMap(text ->
                        user.isOperator() ? Optional.of(text) : text.lines().findFirst());
    }
}
