package dev.penstock.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How many checks came out each way. */
public record Tally(Map<CheckResult.Status, Long> counts) {
    public static Tally of(Stream<CheckResult.Status> statuses) {
        return new Tally(statuses.collect(Collectors.groupingBy(status -> status, Collectors.counting())));
    }

    public long total() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    public Tally notPassed() {
        Map<CheckResult.Status, Long> others = new HashMap<>(counts);
        others.remove(CheckResult.Status.PASSED);
        return new Tally(others);
    }
}
