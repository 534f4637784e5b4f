package dev.penstock.evaluation;

import static java.util.Objects.requireNonNull;

import dev.penstock.check.CountRule;
import dev.penstock.check.MeasureRule;
import dev.penstock.check.Queries;
import dev.penstock.check.RowRule;
import dev.penstock.error.PenstockException;
import dev.penstock.error.SideBySide;
import dev.penstock.ledger.Audits;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.text.Durations;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Runs a plan's checks. Row rules on one table share a scan, and the rest run side by side. */
public final class Evaluation {
    private static final int SIDE_BY_SIDE = 4;

    /** Two columns for each, well below any warehouse's limit on a select list. */
    private static final int MOST_IN_ONE_SCAN = 200;

    /** Lends the means to query for the length of one piece of work. */
    public interface Access {
        <T> T query(Duration limit, Function<Queries, T> work);
    }

    private record SharedScan(String table, Optional<Long> since) {}

    private final AuditPlan plan;
    private final Access access;
    private final HeldBack heldBack;

    public Evaluation(AuditPlan plan, Access access) {
        this(plan, new HeldBack(plan, List.of()), access);
    }

    private Evaluation(AuditPlan plan, HeldBack heldBack, Access access) {
        this.heldBack = heldBack;
        this.plan = plan;
        this.access = access;
    }

    public Evaluation(AuditPlan plan, Warehouse warehouse) {
        this(plan, HeldBack.read(plan, warehouse), new Access() {
            @Override
            public <T> T query(Duration limit, Function<Queries, T> work) {
                return warehouse.database().with(session -> {
                    UnaryOperator<String> atInstant =
                            warehouse.beginReading(session, plan.manifest().readAt());
                    warehouse.dialect().limitTime(session, limit);
                    return work.apply(new SessionQueries(session, warehouse.dialect(), atInstant));
                });
            }
        });
    }

    /**
     * In the manifest's order.
     *
     * @throws PenstockException only for a fault that may pass, so that no verdict comes of a lost connection
     */
    public List<CheckResult> results() {
        Manifest.Failure failure = plan.manifest().failure();
        if (failure == null) {
            return evaluateAll();
        }
        List<CheckResult> results =
                new ArrayList<>(plan.manifest().stoppedBeforeTransform() ? evaluateAll() : List.of());
        if (results.stream().noneMatch(result -> result.status().holds())) {
            results.add(CheckResult.error(failure.table() + ": can be built", failure.table(), failure.reason()));
        }
        return results;
    }

    public HeldBack heldBack() {
        return heldBack;
    }

    private List<CheckResult> evaluateAll() {
        Map<String, CheckResult> byName = new ConcurrentHashMap<>();
        Map<SharedScan, List<Planned>> scans = new LinkedHashMap<>();
        List<List<Planned>> work = new ArrayList<>();
        for (Planned check : plan.checks()) {
            if (check.isSettled()) {
                byName.put(check.check().name(), RowChecks.settled(check));
            } else if (check.check().rule() instanceof CountRule rule) {
                byName.put(check.check().name(), MeasureCheck.evaluate(check, rule));
            } else if (sharesAScan(check)) {
                scans.computeIfAbsent(
                                new SharedScan(
                                        check.check().table(), check.clean().map(Audits.Clean::run)),
                                scan -> new ArrayList<>())
                        .add(check);
            } else {
                work.add(List.of(check));
            }
        }
        for (List<Planned> scan : scans.values()) {
            for (int from = 0; from < scan.size(); from += MOST_IN_ONE_SCAN) {
                work.add(scan.subList(from, Math.min(scan.size(), from + MOST_IN_ONE_SCAN)));
            }
        }
        SideBySide.map(work, SIDE_BY_SIDE, this::evaluate)
                .forEach(results -> results.forEach(result -> byName.put(result.name(), result)));
        return plan.checks().stream()
                .map(check -> excused(
                        heldBack.addTo(requireNonNull(byName.get(check.check().name())), check)))
                .toList();
    }

    private CheckResult excused(CheckResult result) {
        Manifest.Released released = plan.manifest().released();
        return released != null && result.status().holds() && released.checks().contains(result.name())
                ? result.with(CheckResult.Status.WARNED, result.finding() + ", released with run " + released.run())
                : result;
    }

    private static boolean sharesAScan(Planned check) {
        return check.check().rule() instanceof RowRule && check.basis().followsChanges();
    }

    private List<CheckResult> evaluate(List<Planned> checks) {
        Planned first = checks.get(0);
        Duration limit = Duration.ofMillis(checks.stream()
                .mapToLong(check -> check.check().timeoutMillis())
                .min()
                .orElseThrow());
        try {
            List<CheckResult> results = access.query(limit, queries -> {
                RowChecks rows = new RowChecks(queries, plan.pipeline());
                if (first.check().rule() instanceof MeasureRule rule) {
                    return List.of(MeasureCheck.evaluate(first, rule, queries, plan.at()));
                }
                return sharesAScan(first) ? rows.together(checks) : List.of(rows.alone(first));
            });
            return plan.manifest()
                    .readAt()
                    .map(at -> results.stream().map(result -> result.asOf(at)).toList())
                    .orElse(results);
        } catch (PenstockException e) {
            if (e.isTransient()) {
                throw e;
            }
            if (checks.size() > 1) {
                // One of them is at fault, and must not take the others' results with it.
                return checks.stream()
                        .flatMap(check -> evaluate(List.of(check)).stream())
                        .toList();
            }
            String reason = e instanceof DatabaseException database && database.fault() == Fault.TIME_LIMIT
                    ? "it was cancelled, or did not finish within " + Durations.describe(limit)
                            + "; `timeout` sets the limit"
                    : e.reason();
            return List.of(CheckResult.error(first.check().name(), first.check().table(), reason));
        }
    }
}
