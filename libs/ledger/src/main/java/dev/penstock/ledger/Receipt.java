package dev.penstock.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The record of an erasure, or of a mask that was applied to the past. It holds no key and no value. Times are RFC 3339.
 *
 * @param keys how many were named; 0 for a mask
 * @param note what it waits for, or why it was refused
 */
public record Receipt(
        String id,
        State state,
        String table,
        long keys,
        List<String> columns,
        String by,
        String login,
        String reason,
        String requestedAt,
        @Nullable String erasedAt,
        Effects effects,
        @Nullable String note) {
    public enum State {
        /** It is carried out after the next load. */
        @JsonProperty("pending")
        PENDING,
        /** The rows are erased. Runs that could not be cleaned have yet to be given up. */
        @JsonProperty("waiting")
        WAITING,
        @JsonProperty("done")
        DONE,
        @JsonProperty("refused")
        REFUSED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isOpen() {
            return this == PENDING || this == WAITING;
        }
    }

    /** @param table the one whose rows the relation holds */
    public record Line(String relation, String table, String action, long rows) {}

    /** @param because which tables of theirs could not be cleaned, and why */
    public record GivenUp(List<Long> runs, List<String> pins, List<String> because) {
        public static final GivenUp NOTHING = new GivenUp(List.of(), List.of(), List.of());

        public String describe() {
            return (runs.size() == 1 ? "run " : "runs ")
                    + runs.stream().map(String::valueOf).collect(joining(", "))
                    + pins.stream().map(pin -> " and the pin " + pin).collect(joining()) + ", since "
                    + String.join("; ", because);
        }
    }

    /**
     * @param auditedRun the published run, if it was changed, and so is audited again in full
     * @param nowFailing its checks that did not fail before
     */
    public record Effects(
            List<Line> lines,
            GivenUp givenUp,
            @Nullable Long auditedRun,
            List<String> nowFailing,
            List<String> beyondReach) {
        public static final Effects NONE = new Effects(List.of(), GivenUp.NOTHING, null, List.of(), List.of());
    }

    /** @param decision its subject is the table */
    public static Receipt pending(String id, Decision decision, long keys, List<String> columns) {
        return new Receipt(
                id,
                State.PENDING,
                requireNonNull(decision.subject()),
                keys,
                columns,
                decision.by().osUser(),
                decision.by().login(),
                decision.reason(),
                decision.at().toString(),
                null,
                Effects.NONE,
                null);
    }

    public Decision decision(Decision.Kind kind, @Nullable String subject) {
        return new Decision(
                UUID.randomUUID().toString(),
                kind,
                null,
                subject,
                null,
                reason,
                new Decision.Person(login, by),
                Instant.parse(requestedAt));
    }

    public Receipt erased(Instant at, String safeReason, Effects done) {
        return new Receipt(
                id, State.WAITING, table, keys, columns, by, login, safeReason, requestedAt, at.toString(), done, null);
    }

    /** Its reason goes with its keys, since it may name them. */
    public Receipt refused(String why) {
        return new Receipt(id, State.REFUSED, table, keys, columns, by, login, "", requestedAt, null, effects, why);
    }

    public Receipt with(State next, Effects now, @Nullable String why) {
        return new Receipt(id, next, table, keys, columns, by, login, reason, requestedAt, erasedAt, now, why);
    }
}
