package dev.penstock.evaluation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.check.Finding;
import dev.penstock.check.Queries;
import dev.penstock.check.RowRule;
import dev.penstock.check.Scope;
import dev.penstock.check.Severity;
import dev.penstock.ledger.Audits;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.LookUp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Evaluates the checks that find failing rows. */
record RowChecks(Queries queries, String pipeline) {
    /** Row rules on one table with the same clean run, in one scan. */
    List<CheckResult> together(List<Planned> plans) {
        Planned first = plans.get(0);
        Scope scope = first.scope();
        String tallies = plans.stream().map(RowChecks::tallies).collect(joining(",\n       "));
        String rows = first.clean().map(clean -> scope.addedAfter(clean.run())).orElseGet(scope::allRows);
        List<Long> counts = queries.counts("select " + tallies + "\nfrom " + scope.from(rows));
        List<CheckResult> results = new ArrayList<>();
        for (int i = 0; i < plans.size(); i++) {
            Planned plan = plans.get(i);
            results.add(conclude(plan, counts.get(2 * i + 1), examined(plan, Optional.of(counts.get(2 * i)))));
        }
        return results;
    }

    CheckResult alone(Planned plan) {
        Scope scope = plan.scope();
        boolean indexed = plan.basis().lookUps().stream().allMatch(LookUp::isIndexed);
        boolean loose = plan.rowsRule().matchesLoosely();
        if (!indexed || (loose && plan.clean().isEmpty())) {
            queries.expectNoIndex();
        }
        if (plan.clean().isEmpty()
                && plan.rowsRule().suspects(scope).map(queries::count).equals(Optional.of(0L))) {
            return conclude(plan, 0, examined(plan, Optional.empty()));
        }
        String failing = plan.clean()
                .map(clean -> plan.rowsRule().failingRowsAfter(scope, clean.run()))
                .orElseGet(() -> failingRows(plan));
        String count = scope.count(failing);
        long found = indexed && plan.clean().isPresent() ? queries.countByLookUps(count) : queries.count(count);
        if (loose && plan.clean().isPresent() && found > 0) {
            queries.expectNoIndex();
            found = queries.count(scope.count(failingRows(plan)));
        }
        return conclude(plan, found, examined(plan, Optional.empty()));
    }

    /** A check that was clean on the same rows needs no query. */
    static CheckResult settled(Planned plan) {
        return result(plan, 0, 0, plan.clean().orElseThrow().examinedRows(), failingRows(plan), null);
    }

    /** How many rows of the run meet {@code where}, which after a clean run follows from the changes. */
    private long examined(Planned plan, Optional<Long> inScan) {
        Scope scope = plan.scope();
        if (scope.where() == null || !plan.rowsRule().filtersTable()) {
            return plan.tableRows();
        }
        Function<String, Long> among =
                rows -> queries.count(scope.select(scope.dialect().count("*"), rows));
        return plan.clean()
                .map(clean -> clean.examinedRows()
                        + inScan.orElseGet(() -> among.apply(scope.addedAfter(clean.run())))
                        - among.apply(scope.removedAfter(clean.run())))
                .orElseGet(() -> inScan.orElseGet(() -> among.apply(scope.allRows())));
    }

    private CheckResult conclude(Planned plan, long found, long examined) {
        if (found == 0 && plan.lacksBaseline()) {
            return new CheckResult(
                    plan.check().name(),
                    plan.check().table(),
                    CheckResult.Status.UNJUDGED,
                    null,
                    examined,
                    Finding.NO_BASELINE,
                    null,
                    CheckResult.Trace.NONE);
        }
        String failing = failingRows(plan);
        Optional<AcceptanceSql> acceptance = found == 0 ? Optional.empty() : acceptance(plan, failing);
        String hashes = acceptance.map(AcceptanceSql::hashes).orElse(null);
        if (acceptance.isEmpty() || plan.acceptances().isEmpty()) {
            return graded(plan, result(plan, found, found, examined, failing, hashes));
        }
        String fresh = acceptance.get().withoutAccepted(pipeline, plan.acceptances());
        return graded(plan, result(plan, found, queries.count(plan.scope().count(fresh)), examined, fresh, hashes));
    }

    private CheckResult graded(Planned plan, CheckResult result) {
        return plan.rowsRule()
                .grade(plan.scope().dialect(), requireNonNull(result.rowsSql()))
                .map(queries::counts)
                .map(flags -> result.with(
                        flags.get(0) > 0 && plan.check().severity() != Severity.WARN
                                ? CheckResult.Status.FAILED
                                : flags.get(1) > 0 ? CheckResult.Status.WARNED : CheckResult.Status.PASSED,
                        result.detail()))
                .orElse(result);
    }

    private Optional<AcceptanceSql> acceptance(Planned plan, String failing) {
        return plan.rowsRule().findsTableRows()
                ? Optional.of(AcceptanceSql.forTableRows(plan.scope(), plan.rowsRule(), failing))
                : AcceptanceSql.forQuery(plan.scope().dialect(), failing, queries.describe(failing));
    }

    private static CheckResult result(
            Planned plan, long found, long failed, long examined, String rowsSql, @Nullable String hashesSql) {
        Check check = plan.check();
        Basis basis = plan.basis();
        CheckResult.Trace trace = new CheckResult.Trace(
                basis.digest(),
                found == 0 && basis.followsChanges() ? basis.revisions() : null,
                plan.clean().map(Audits.Clean::run).or(plan::pinnedRun).orElse(null),
                found - failed,
                hashesSql,
                null);
        // A misspelt value in `where` must not look like clean data.
        boolean missesEveryRow = found == 0
                && examined == 0
                && plan.tableRows() > 0
                && !plan.rowsRule().looksBeyondTable();
        return new CheckResult(
                check.name(),
                check.table(),
                missesEveryRow
                        ? CheckResult.Status.UNJUDGED
                        : plan.status(
                                check.severity() == Severity.QUARANTINE
                                        ? failed == 0
                                        : check.tolerate().allows(failed, examined)),
                failed,
                examined,
                missesEveryRow ? "no row meets its `where`" : null,
                rowsSql,
                trace);
    }

    private static String failingRows(Planned plan) {
        return plan.rowsRule().failingRows(plan.scope());
    }

    /** Two aggregates for a shared scan: the rows examined, and the failing ones. */
    private static String tallies(Planned plan) {
        Scope scope = plan.scope();
        String failing = "case when " + ((RowRule) plan.rowsRule()).failure(scope) + " then 1 end";
        String where = scope.where();
        UnaryOperator<String> inScope =
                value -> where == null ? value : "case when " + Scope.bracketed(where) + " then " + value + " end";
        return scope.dialect().count(inScope.apply("1")) + ", "
                + scope.dialect().count(inScope.apply(failing));
    }
}
