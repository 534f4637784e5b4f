package dev.penstock.error;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Waits that double, for work that is tried again in a later turn. {@link Retry} is for a caller that can sleep. */
public record BackOff(Duration first, Duration longest) {
    /** @param tries how many have gone before, from 0 */
    public Duration after(long tries) {
        return Collections.min(List.of(first.multipliedBy(1L << Math.min(tries, 30)), longest));
    }
}
