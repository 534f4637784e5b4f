package dev.penstock.check;

import static java.util.Objects.requireNonNull;

import dev.penstock.error.PenstockException;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.table.RunRows;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link MeasureRule} has to go by.
 *
 * @param at the moment that an age is counted up to
 * @param history its {@linkplain MeasureRule#remembered figure} on published runs, newest first
 * @param sourceTotals the count and sums that the source gave with this run, if they were asked for
 */
public record Measuring(
        Scope scope,
        Queries queries,
        Tolerance tolerance,
        Instant at,
        List<BigDecimal> history,
        @Nullable List<BigDecimal> sourceTotals) {
    public Finding within(BigDecimal value, Bounds bounds) {
        return Finding.of(
                bounds.contains(value, tolerance), Finding.plain(value) + ", and must be " + bounds.describe(), value);
    }

    public boolean allowed(long rows, Tolerance limit, long whole) {
        BigDecimal total = BigDecimal.valueOf(whole);
        return tolerance.allows(BigDecimal.valueOf(rows).subtract(limit.of(total)), total);
    }

    public boolean agree(BigDecimal own, BigDecimal other) {
        return tolerance.allows(own.subtract(other).abs(), other);
    }

    public Optional<RunRows> published() {
        return scope.tables().publishedWith(scope.table());
    }

    public long rowsIn(RunRows version) {
        String table = scope.table();
        return scope.where() == null
                ? version.rowCount(table)
                : queries.count(scope.select(
                        scope.dialect().count("*"), scope.tables().asToday(version, table, version.rows(table))));
    }

    public BigDecimal measure(Measure measure) throws NothingToMeasure {
        SqlTemplate query = measure.query();
        return query == null
                ? aggregate(scope, requireNonNull(measure.of()))
                : number(scope.narrow(scope.tables().render(query)), "the query");
    }

    public BigDecimal aggregate(Scope over, String aggregate) throws NothingToMeasure {
        return aggregate(over, over.allRows(), aggregate);
    }

    /** @param rows a query that stands in for the scope's table */
    public BigDecimal aggregate(Scope over, String rows, String aggregate) throws NothingToMeasure {
        return number(over.select(Scope.bracketed(aggregate), rows), Rule.oneLine(aggregate) + " on " + over.table());
    }

    private BigDecimal number(String query, String what) throws NothingToMeasure {
        List<Optional<String>> values = queries.values(query);
        if (values.size() > 1) {
            throw new PenstockException(scope.table(), what + " gave more than one row", "Make it give one number.");
        }
        if (values.isEmpty() || values.get(0).isEmpty()) {
            throw new NothingToMeasure(what + " gave " + (values.isEmpty() ? "no row" : "NULL"));
        }
        try {
            return new BigDecimal(values.get(0).orElseThrow());
        } catch (NumberFormatException e) {
            throw new PenstockException(
                    scope.table(), what + " gave something other than a finite number", "Make it give one number.");
        }
    }
}
