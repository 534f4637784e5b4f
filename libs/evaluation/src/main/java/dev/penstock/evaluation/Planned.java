package dev.penstock.evaluation;

import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.Scope;
import dev.penstock.check.Severity;
import dev.penstock.ledger.Audits;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.table.RunRows;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A check, with what the ledger says of its past.
 *
 * @param clean the run after which only changed rows need reading, if there is one
 * @param acceptances the ids of the decisions that excuse some of its rows
 * @param history what it measured on published runs, newest first
 */
public record Planned(
        Check check,
        Scope scope,
        Basis basis,
        Optional<Audits.Clean> clean,
        List<String> acceptances,
        List<BigDecimal> history) {

    /** Only for a check that finds rows. */
    FailingRowsRule rowsRule() {
        return (FailingRowsRule) check.rule();
    }

    /** Whether it was clean, and its tables have not changed since. */
    boolean isSettled() {
        return clean.filter(earlier -> earlier.revisions().equals(basis.revisions()))
                .isPresent();
    }

    /** Whether finding no row would say nothing, since it compares with a published table and there is none. */
    boolean lacksBaseline() {
        return rowsRule().comparedTables(check.table()).stream()
                .anyMatch(table -> scope.tables().publishedWith(table).isEmpty());
    }

    /** The run of the pin that it compares with, if it does. */
    Optional<Long> pinnedRun() {
        return check.rule()
                .comparedPin()
                .map(pin -> scope.tables().pins().get(pin.toLowerCase(Locale.ROOT)))
                .map(RunRows::run);
    }

    long tableRows() {
        return scope.tables().current().rowCount(check.table());
    }

    CheckResult.Status status(boolean passed) {
        if (passed) {
            return CheckResult.Status.PASSED;
        }
        return check.severity() == Severity.WARN ? CheckResult.Status.WARNED : CheckResult.Status.FAILED;
    }
}
