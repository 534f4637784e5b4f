package dev.penstock.monitor.board;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** How soon to look again for something that will come with no event. */
final class PollInterval {
    private static final Duration SHORTEST = Duration.ofMillis(250);
    private static final Duration LONGEST = Duration.ofSeconds(30);

    private PollInterval() {}

    /** A quarter of the wait so far. */
    static Duration after(Duration waited) {
        return Collections.min(List.of(LONGEST, Collections.max(List.of(SHORTEST, waited.dividedBy(4)))));
    }
}
