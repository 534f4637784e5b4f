package dev.penstock.connector;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Keeps the keys that were erased from coming back. It serves one thread. */
@FunctionalInterface
public interface Sieve {
    Sieve NONE = (row, madeAt) -> true;

    /**
     * Whether the row is to be loaded. It may empty values that were erased.
     *
     * @param row as the source has it
     * @param madeAt when its file was delivered or dated, whichever is earlier
     * @throws PenstockException if an erased key is in a row from after its erasure
     */
    boolean passes(@Nullable String[] row, Instant madeAt);
}
