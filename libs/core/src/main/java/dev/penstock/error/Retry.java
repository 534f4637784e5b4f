package dev.penstock.error;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import java.util.List;
import java.util.function.Supplier;

/** Tries again by a policy, in a way that lets an interrupt end the work. */
public final class Retry {
    private Retry() {}

    public static <T> T by(RetryPolicy<Object> policy, Supplier<T> work) {
        try {
            return Failsafe.with(List.of(policy)).get(work::get);
        } catch (FailsafeException e) {
            throw e.getCause() instanceof InterruptedException cause ? Pause.interrupted(cause) : e;
        }
    }
}
