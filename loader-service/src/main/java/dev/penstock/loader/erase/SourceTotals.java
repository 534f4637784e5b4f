package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.check.kind.Reconcile;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Shape;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Takes what an erasure changes out of the totals that {@code reconcile} compares with, so that a run can be audited again. */
final class SourceTotals {
    private record Measured(long run, Check check, String query, List<BigDecimal> before) {}

    private final Rewrite rewrite;
    private final List<Measured> measured = new ArrayList<>();

    /** Comes before the rows change. */
    SourceTotals(List<Subject> subjects, Rewrite rewrite) {
        this.rewrite = rewrite;
        for (long run : rewrite.runs.ids()) {
            for (Check check : rewrite.runs.get(run).checks()) {
                if (check.rule() instanceof Reconcile rule && check.sourceTotals() != null) {
                    query(
                                    run,
                                    rule,
                                    subjects.stream()
                                            .filter(subject ->
                                                    subject.family().name().equals(check.table()))
                                            .toList())
                            .ifPresent(query -> measured.add(new Measured(run, check, query, measure(query, check))));
                }
            }
        }
    }

    private Optional<String> query(long run, Reconcile rule, List<Subject> subjects) {
        return subjects.stream().findFirst().map(Subject::family).map(family -> {
            LoadedTable table = rewrite.runs.get(run).table(family.name());
            Shape shape = table.shape();
            Sql sql = rewrite.sql;
            Holder rows = new Holder(
                    Optional.empty(), "r", Holder.asShown(shape), family.formerNames(), OptionalLong.empty(), sql);
            return "select %s%s from (%s) r where %s"
                    .formatted(
                            sql.dialect().count("*"),
                            rule.sums().stream()
                                    .map(column -> ", coalesce(sum("
                                            + sql.dialect()
                                                    .widened(
                                                            sql.of("r", column),
                                                            shape.column(column).type()) + "), 0)")
                                    .collect(joining()),
                            rewrite.asLanded(run, table),
                            subjects.stream()
                                    .flatMap(subject -> subject.rowsIn(rows).stream())
                                    .reduce((one, other) -> one + " or " + other)
                                    .orElse("1 = 0"));
        });
    }

    private List<BigDecimal> measure(String query, Check check) {
        return rewrite.session().one(query, row -> {
            List<BigDecimal> totals = new ArrayList<>();
            while (totals.size() < requireNonNull(check.sourceTotals()).size()) {
                totals.add(new BigDecimal(row.text(totals.size() + 1)));
            }
            return totals;
        });
    }

    void adjust() {
        for (Measured was : measured) {
            List<BigDecimal> now = measure(was.query(), was.check());
            if (!now.equals(was.before())) {
                Check adjusted = was.check()
                        .withSourceTotals(IntStream.range(0, now.size())
                                .mapToObj(i -> requireNonNull(was.check().sourceTotals())
                                        .get(i)
                                        .subtract(was.before().get(i))
                                        .add(now.get(i)))
                                .toList());
                rewrite.runs.amend(
                        was.run(),
                        run -> run.withChecks(run.checks().stream()
                                .map(check -> check.name().equals(adjusted.name()) ? adjusted : check)
                                .toList()));
            }
        }
    }
}
