package dev.penstock.check.kind;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.check.Finding;
import dev.penstock.check.MeasureRule;
import dev.penstock.check.Measuring;
import dev.penstock.check.NothingToMeasure;
import dev.penstock.check.Rule;
import dev.penstock.check.RunNames;
import dev.penstock.check.Scope;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;

/** The number of rows, and these columns' sums, equal the source's at the run's own cut. */
@JsonTypeName("reconcile")
public record Reconcile(List<String> sums) implements MeasureRule {

    static Rule read(Value value) {
        return new Reconcile(value.section("sum").texts("sum"));
    }

    @Override
    public String describe() {
        return sums.isEmpty() ? "reconcile" : "reconcile " + Rule.list(sums);
    }

    @Override
    public Rule resolve(RunNames names) {
        return new Reconcile(names.columns(sums));
    }

    @Override
    public void vet(Value own, Section check, boolean hasRegex) {
        if (check.has("where")) {
            throw own.error("compares whole tables, so it takes no `where`", "Leave it out.");
        }
    }

    @Override
    public Finding judge(Measuring measuring) throws NothingToMeasure {
        // The source knows nothing of quarantine.
        Scope scope = measuring.scope();
        String landed = scope.tables().asLanded(scope.table());
        List<BigDecimal> source = measuring.sourceTotals();
        if (source == null) {
            throw new NothingToMeasure("the source's totals were not taken with this run; the next load takes them");
        }
        List<String> totals = sums.stream()
                .map(name -> "coalesce(sum("
                        + scope.dialect()
                                .widened(
                                        scope.column(name),
                                        scope.shape().column(name).type()) + "), 0)")
                .toList();
        boolean passed = true;
        StringJoiner detail = new StringJoiner("; ");
        for (int i = 0; i < source.size(); i++) {
            BigDecimal own =
                    measuring.aggregate(scope, landed, i == 0 ? scope.dialect().count("*") : totals.get(i - 1));
            passed &= measuring.agree(own, source.get(i));
            detail.add((i == 0 ? "rows" : sums.get(i - 1)) + ": " + Finding.plain(own) + " here, "
                    + Finding.plain(source.get(i)) + " in the source");
        }
        return Finding.of(passed, detail.toString(), null);
    }
}
