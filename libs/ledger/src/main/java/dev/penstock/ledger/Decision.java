package dev.penstock.ledger;

import dev.penstock.error.PenstockException;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a person has decided.
 *
 * @param run the run that it names; once carried out, the run that it applied to
 * @param subject a check's name, a pin's, or for a rollback {@link #NOW}
 * @param until when an acceptance ends
 * @param seen the run that readers saw when it was made, if it holds only then; 0 for none
 */
public record Decision(
        String id,
        Kind kind,
        @Nullable Long run,
        @Nullable String subject,
        @Nullable Instant until,
        String reason,
        Person by,
        Instant at,
        @Nullable Long seen) {
    /** Marks a rollback that waits for no refresh of a semantic model. */
    public static final String NOW = "now";

    public Decision(
            String id,
            Kind kind,
            @Nullable Long run,
            @Nullable String subject,
            @Nullable Instant until,
            String reason,
            Person by,
            Instant at) {
        this(id, kind, run, subject, until, reason, by, at, null);
    }

    /** The same, to be carried out only while readers see that run. */
    public Decision madeAgainst(@Nullable Long shown) {
        return new Decision(id, kind, run, subject, until, reason, by, at, shown);
    }

    /**
     * @param shown 0 if readers see nothing
     * @throws PenstockException if that is not what they saw when it was made
     */
    public void requireUnmoved(long shown) {
        if (seen != null && seen != shown) {
            throw new PenstockException(
                    "the " + kind.word(),
                    "it was decided while readers saw " + (seen == 0 ? "nothing" : "run " + seen)
                            + ", and they now see run " + shown,
                    "Nothing was changed. Look again, and repeat it if it still holds.");
        }
    }

    public enum Kind {
        RELEASE,
        ACCEPT,
        WITHDRAW,
        ROLLBACK,
        RESUME,
        PIN,
        UNPIN,
        MIGRATE,
        ERASE;

        /** Whether the loader carries it out, and not the publisher. */
        public boolean needsSources() {
            return this == MIGRATE || this == ERASE;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param login on the warehouse */
    public record Person(String login, String osUser) {
        @Override
        public String toString() {
            return osUser + " (login " + login + ")";
        }
    }
}
