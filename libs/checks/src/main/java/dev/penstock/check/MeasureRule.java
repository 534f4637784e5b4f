package dev.penstock.check;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/** A rule about a figure for the whole table. With nothing to measure, it has not passed. */
public non-sealed interface MeasureRule extends Rule {
    Finding judge(Measuring table) throws NothingToMeasure;

    /** Whether its figure may be one row's own value, as a minimum is. */
    default boolean mayQuoteARow() {
        return sql().stream()
                .anyMatch(figure -> !figure.matches("(?is)\\s*(count|count_big|sum|avg)\\s*\\([^()]*\\)\\s*"));
    }

    /** The figure whose past values it needs. They outlast their runs, a new column, and the rule's other settings. */
    default Optional<Measure> remembered() {
        return Optional.empty();
    }

    /** Where the figure that it measured tells that: for how long after that it keeps passing on the same rows. */
    default Optional<Duration> passesFor(BigDecimal measured) {
        return Optional.empty();
    }
}
