package dev.penstock.evaluation;

import static dev.penstock.table.QuarantineNames.CAUSE;
import static dev.penstock.table.QuarantineNames.CHECK;
import static dev.penstock.table.QuarantineNames.SINCE;
import static java.util.stream.Collectors.toMap;

import dev.penstock.check.Scope;
import dev.penstock.check.Severity;
import dev.penstock.check.Tolerance;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.table.QuarantineNames;
import dev.penstock.text.Words;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The rows that a run has in quarantine, counted by the audit itself, and what they make of the checks' results. */
public record HeldBack(AuditPlan plan, List<Tally> tallies) {
    /** @param fresh those of them that came after the run that readers see */
    record Tally(String table, String check, String cause, long rows, long fresh) {}

    public static HeldBack read(AuditPlan plan, Warehouse warehouse) {
        List<Tally> tallies = new ArrayList<>();
        Dialect dialect = warehouse.dialect();
        for (String table : plan.manifest().quarantinedRows() == 0
                ? List.<String>of()
                : plan.manifest().tableNames()) {
            plan.manifest()
                    .copy(QuarantineNames.held(table))
                    .filter(held -> held.rows() > 0)
                    .ifPresent(held -> {
                        String query = "select %s, %s, %s, %s from (%s) as held group by %1$s, %2$s"
                                .formatted(
                                        CHECK.name(),
                                        CAUSE.name(),
                                        dialect.count("*"),
                                        dialect.count("case when " + SINCE.name() + " > "
                                                + plan.baseline().orElse(0L) + " then 1 end"),
                                        plan.tables().current().rows(held.name()));
                        tallies.addAll(warehouse
                                .database()
                                .with(session -> session.list(
                                        query,
                                        row -> new Tally(
                                                table, row.text(1), row.text(2), row.number(3), row.number(4)))));
                    });
        }
        return new HeldBack(plan, tallies);
    }

    public long freshRows() {
        return tallies.stream().mapToLong(Tally::fresh).sum();
    }

    /** A check that fails on the rows that were let through stays failed. */
    CheckResult addTo(CheckResult result, Planned planned) {
        Check check = planned.check();
        long own = sum(tally -> tally.check().equals(check.name()));
        if (own == 0 || result.status().holds()) {
            return result;
        }
        long following = sum(
                tally -> tally.cause().equals(check.name()) && !tally.check().equals(check.name()));
        boolean tooMany = isTooMany(check);
        String detail = Words.count(own, "row") + " held back"
                + (following == 0 ? "" : ", with " + Words.number(following) + " more that go with them")
                + (tooMany
                        ? ", which is more than its `tolerate` of "
                                + check.tolerate().describe()
                        : "");
        Scope scope = planned.scope();
        String rows = "select %s from (%s) as held where %s = %s"
                .formatted(
                        scope.names(scope.columnNames()),
                        plan.tables().current().rows(QuarantineNames.held(check.table())),
                        CHECK.name(),
                        scope.text(check.name()));
        CheckResult.Trace trace = result.trace();
        return new CheckResult(
                result.name(),
                result.table(),
                tooMany ? CheckResult.Status.FAILED : CheckResult.Status.QUARANTINED,
                own,
                result.examinedRows(),
                detail,
                rows,
                new CheckResult.Trace(
                        trace.basis(),
                        trace.cleanOn(),
                        trace.changedSince(),
                        trace.acceptedRows(),
                        AcceptanceSql.forTableRows(scope, planned.rowsRule(), rows)
                                .hashes(),
                        null));
    }

    /** A share is of each table's own rows, so that a large child hides nothing of a small parent. */
    private boolean isTooMany(Check check) {
        Map<String, Long> byTable = tallies.stream()
                .filter(tally -> tally.cause().equals(check.name()))
                .collect(toMap(Tally::table, Tally::rows, Long::sum));
        long total = sum(tally -> tally.cause().equals(check.name()));
        Tolerance share = new Tolerance(check.tolerate().amount(), true);
        return check.severity() == Severity.QUARANTINE
                && !check.tolerate().allows(total, 0)
                && (!check.tolerate().percent()
                        || byTable.entrySet().stream()
                                .anyMatch(table -> !share.allows(
                                        table.getValue(),
                                        plan.manifest()
                                                .table(table.getKey())
                                                .asLanded()
                                                .rows())));
    }

    private long sum(Predicate<Tally> among) {
        return tallies.stream().filter(among).mapToLong(Tally::rows).sum();
    }
}
