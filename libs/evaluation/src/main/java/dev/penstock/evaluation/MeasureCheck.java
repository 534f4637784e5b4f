package dev.penstock.evaluation;

import dev.penstock.check.CountRule;
import dev.penstock.check.Finding;
import dev.penstock.check.MeasureRule;
import dev.penstock.check.Measuring;
import dev.penstock.check.NothingToMeasure;
import dev.penstock.check.Queries;
import dev.penstock.check.Severity;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.CheckResult.Status;
import dev.penstock.ledger.manifest.Check;
import java.time.Instant;
import java.util.Optional;

/** Evaluates the checks that judge a figure. */
final class MeasureCheck {
    private MeasureCheck() {}

    static CheckResult evaluate(Planned plan, MeasureRule rule, Queries queries, Instant at) {
        Check check = plan.check();
        try {
            Finding finding = rule.judge(
                    new Measuring(plan.scope(), queries, check.tolerate(), at, plan.history(), check.sourceTotals()));
            return new CheckResult(
                    check.name(),
                    check.table(),
                    finding.outcome() == Finding.Outcome.UNJUDGED
                            ? Status.UNJUDGED
                            : plan.status(finding.outcome() == Finding.Outcome.PASSED),
                    finding.rows(),
                    plan.tableRows(),
                    finding.detail(),
                    finding.rowsSql(),
                    new CheckResult.Trace(plan.basis().digest(), null, null, 0, null, finding.value()));
        } catch (NothingToMeasure e) {
            Status status = check.severity() == Severity.WARN ? Status.WARNED : Status.ERROR;
            return new CheckResult(
                    check.name(),
                    check.table(),
                    status,
                    null,
                    plan.tableRows(),
                    e.getMessage(),
                    null,
                    CheckResult.Trace.NONE);
        }
    }

    static CheckResult evaluate(Planned plan, CountRule rule) {
        String table = plan.check().table();
        long before = plan.scope()
                .tables()
                .publishedWith(table)
                .map(then -> then.rowCount(table))
                .orElse(0L);
        long now = plan.tableRows();
        Optional<String> objection =
                rule.objection(before, now).filter(why -> plan.acceptances().isEmpty());
        return new CheckResult(
                plan.check().name(),
                table,
                plan.status(objection.isEmpty()),
                objection.isPresent() ? before - now : 0,
                now,
                objection.orElse(null),
                null,
                CheckResult.Trace.NONE);
    }
}
