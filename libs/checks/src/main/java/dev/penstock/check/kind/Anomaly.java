package dev.penstock.check.kind;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.check.Band;
import dev.penstock.check.Finding;
import dev.penstock.check.Measure;
import dev.penstock.check.MeasureRule;
import dev.penstock.check.Measuring;
import dev.penstock.check.NothingToMeasure;
import dev.penstock.check.Rule;
import dev.penstock.check.RunNames;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The figure is within so many deviations of the median of its last {@code window} published values. */
@JsonTypeName("anomaly")
public record Anomaly(Measure measure, BigDecimal deviations, int minRuns, int window) implements MeasureRule {

    static Rule read(Value value) {
        Section rule = value.section("of", "query", "deviations", "min_runs", "window");
        int minRuns =
                rule.optional("min_runs").map(runs -> (int) runs.number(3, 100)).orElse(10);
        BigDecimal deviations = rule.optional("deviations").map(Value::decimal).orElse(BigDecimal.valueOf(5));
        if (deviations.signum() <= 0) {
            throw rule.required("deviations").error("must be above 0", "Try 5; a lower number is stricter.");
        }
        return new Anomaly(
                Measure.read(rule),
                deviations,
                minRuns,
                rule.optional("window")
                        .map(runs -> (int) runs.number(minRuns, 1000))
                        .orElse(Math.max(minRuns, 50)));
    }

    @Override
    public String describe() {
        return "anomaly" + measure.describe();
    }

    @Override
    public List<String> sql() {
        return List.of(measure.sql());
    }

    @Override
    public Rule resolve(RunNames names) {
        return new Anomaly(measure.resolve(names), deviations, minRuns, window);
    }

    @Override
    public Finding judge(Measuring measuring) throws NothingToMeasure {
        BigDecimal value = measuring.measure(measure);
        List<BigDecimal> history = measuring.history().stream().limit(window).toList();
        if (history.size() < minRuns) {
            return Finding.unjudged(
                    "%s; it needs %d published runs to judge that, and has %d"
                            .formatted(Finding.plain(value), minRuns, history.size()),
                    value);
        }
        MedianDeviation usual = MedianDeviation.of(history);
        BigDecimal band =
                usual.deviation().multiply(deviations).add(measuring.tolerance().of(usual.median()));
        return Finding.of(
                value.subtract(usual.median()).abs().compareTo(band) <= 0,
                Finding.plain(value) + ", and " + new Band(usual.median(), band).describe(),
                value);
    }

    @Override
    public Optional<Measure> remembered() {
        return Optional.of(measure);
    }

    @Override
    public boolean readsAnotherRun(boolean filtered) {
        return measure.readsAnotherRun();
    }
}
