package dev.penstock.ledger;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a person has decided.
 *
 * @param run the run that it names; once carried out, the run that it applied to
 * @param subject a check's name, or a pin's
 * @param until when an acceptance ends
 */
public record Decision(
        String id,
        Kind kind,
        @Nullable Long run,
        @Nullable String subject,
        @Nullable Instant until,
        String reason,
        Person by,
        Instant at) {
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
