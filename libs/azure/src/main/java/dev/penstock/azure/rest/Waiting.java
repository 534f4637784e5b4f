package dev.penstock.azure.rest;

import dev.failsafe.RetryPolicy;
import dev.penstock.error.Pause;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** How time is let pass between calls. A test gives one that only takes note. */
@FunctionalInterface
public interface Waiting {
    Waiting REAL = Pause::of;

    void pause(Duration duration);

    /** Asks at once, and then after each pause. Empty if there is still no answer at the limit. */
    default <T> Optional<T> until(Duration every, Duration limit, Supplier<Optional<T>> question) {
        long start = System.nanoTime();
        Duration paused = Duration.ZERO;
        while (true) {
            Optional<T> answer = question.get();
            if (answer.isPresent() || paused.compareTo(limit) >= 0 || System.nanoTime() - start >= limit.toNanos()) {
                return answer;
            }
            pause(every);
            paused = paused.plus(every);
        }
    }

    /** A policy whose waits are taken here. */
    default RetryPolicy<Object> retrying(Predicate<Throwable> mayPass, int retries, Duration every) {
        return RetryPolicy.builder()
                .handleIf(mayPass::test)
                .withMaxRetries(retries)
                .withDelayFn(attempt -> {
                    pause(every);
                    return Duration.ZERO;
                })
                .build();
    }
}
