package dev.penstock.contracts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an event says. A payload holds names and counts, never row data or secrets. */
public sealed interface Payload {
    Topic topic();

    /** Whether it only hands a run to the next step. */
    default boolean handsOn() {
        return this instanceof LoadCompleted || this instanceof AuditPassed || this instanceof RecheckAsked;
    }

    /** Whether it only tells of a run's ordinary way to its readers. */
    default boolean tellsOfProgress() {
        return handsOn() || this instanceof Published;
    }

    /** Asks the loader to look for changes now. */
    record LoadRequested(@Nullable String label) implements Payload {
        @Override
        public Topic topic() {
            return Topic.REQUESTS;
        }
    }

    /** A person's decision is in the ledger, and waits for the publisher. */
    record DecisionMade(
            String decision, String kind, @Nullable Long run) implements Payload {
        @Override
        public Topic topic() {
            return Topic.REQUESTS;
        }
    }

    /** Tables that a warehouse snapshot shows were altered, and are invalid in it until the publisher moves it on. */
    record TablesAltered(Step step) implements Payload {
        @Override
        public Topic topic() {
            return Topic.REQUESTS;
        }
    }

    /** A run is sealed and waits for its audit. */
    record LoadCompleted(long run, @Nullable String label, long rowsAdded, long rowsChanged, long rowsRemoved)
            implements Payload {
        @Override
        public Topic topic() {
            return Topic.LOADS;
        }
    }

    /** The ledger says when the newest run is to be judged again, though it has not changed. */
    record RecheckAsked() implements Payload {
        @Override
        public Topic topic() {
            return Topic.LOADS;
        }
    }

    /** Checks that a run had passed fail now, since time has passed or an acceptance has ended. Its verdict stands. */
    record ChecksLapsed(long run, List<AuditFailed.Failure> failures) implements Payload {
        public ChecksLapsed {
            failures = failures.stream().limit(AuditFailed.MOST_FAILURES).toList();
        }

        @Override
        public Topic topic() {
            return Topic.AUDITS;
        }
    }

    /** The checks that had lapsed pass again, on the same run. */
    record ChecksRestored(long run) implements Payload {
        @Override
        public Topic topic() {
            return Topic.AUDITS;
        }
    }

    /** @param newRows those of them that were not held back in the run that readers saw */
    record RowsQuarantined(long run, long rows, long newRows) implements Payload {
        @Override
        public Topic topic() {
            return Topic.AUDITS;
        }
    }

    record AuditPassed(long run, int checks, int warnings) implements Payload {
        @Override
        public Topic topic() {
            return Topic.AUDITS;
        }
    }

    /**
     * A run is held.
     *
     * @param failures the first {@link #MOST_FAILURES} of the {@code failedChecks} checks that hold it
     */
    record AuditFailed(long run, @Nullable Long publishedRun, int failedChecks, List<Failure> failures)
            implements Payload {
        public static final int MOST_FAILURES = 100;

        /** @param failedRows absent where the check could not run, or does not count rows */
        public record Failure(
                String check, String table, @Nullable Long failedRows) {}

        public AuditFailed {
            failures = failures.stream().limit(MOST_FAILURES).toList();
        }

        @Override
        public Topic topic() {
            return Topic.AUDITS;
        }
    }

    /** Readers now see this run. After a rollback, {@code previousRun} is the greater. */
    record Published(long run, @Nullable Long previousRun, String verdict) implements Payload {
        @Override
        public Topic topic() {
            return Topic.PUBLISHES;
        }
    }

    /** A semantic model has been refreshed from this run. */
    record RefreshCompleted(long run, String model) implements Payload {
        @Override
        public Topic topic() {
            return Topic.PUBLISHES;
        }
    }

    /** A semantic model's refresh did not complete. The run stays published. */
    record RefreshFailed(long run, String model, String reason) implements Payload {
        @Override
        public Topic topic() {
            return Topic.PUBLISHES;
        }
    }

    /** A step could not do its work. It is announced once for each cause, however often it is retried. */
    record StepFailed(Step step, String message) implements Payload {
        @Override
        public Topic topic() {
            return step.topic();
        }
    }

    /** A step cannot reach the ledger to record its failure. It does not come from the ledger. */
    record WarehouseUnreachable(Step step, String message) implements Payload {
        @Override
        public Topic topic() {
            return step.topic();
        }
    }

    /**
     * Something that should have happened has not. It is announced once, however long it lasts.
     *
     * @param waitsFor the audit or the publish, for a run that is stuck; the load, if what readers see is overdue
     * @param run the one that is stuck, or that readers see
     * @param since when it began to wait, or was last known to be current (RFC 3339)
     */
    record Late(Step waitsFor, @Nullable Long run, String since) implements Payload {
        @Override
        public Topic topic() {
            return Topic.PUBLISHES;
        }
    }

    /** A pipeline that was late no longer is. */
    record OnTime(@Nullable Long publishedRun) implements Payload {
        @Override
        public Topic topic() {
            return Topic.PUBLISHES;
        }
    }

    /** Has that step look in the ledger, where a sweep must not. It does not come from the ledger itself. */
    record LookAsked(Step step) implements Payload {
        @Override
        public Topic topic() {
            return switch (step) {
                case LOAD, TRACKING -> Topic.REQUESTS;
                case AUDIT -> Topic.LOADS;
                case PUBLISH -> Topic.AUDITS;
                case ALERT -> Topic.PUBLISHES;
            };
        }
    }

    /** A person is trying a channel out. It goes to that channel alone, and over no bus. */
    record AlertTried() implements Payload {
        @Override
        public Topic topic() {
            return Step.ALERT.topic();
        }
    }

    /** A step that had failed works again. */
    record StepRecovered(Step step) implements Payload {
        @Override
        public Topic topic() {
            return step.topic();
        }
    }
}
