package dev.penstock.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.AsOf;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one check.
 *
 * @param failedRows without the accepted ones; absent where the check could not run, or judges a figure and failed
 * @param detail what was measured, or why the check could not run; it may quote data
 * @param rowsSql a query for the failing rows, which works for as long as the run is kept
 */
public record CheckResult(
        String name,
        String table,
        Status status,
        @Nullable Long failedRows,
        @Nullable Long examinedRows,
        @Nullable String detail,
        @Nullable String rowsSql,
        Trace trace) {
    public enum Status {
        PASSED,
        /** It has nothing to judge, or to compare with, yet. That holds no run. */
        UNJUDGED,
        WARNED,
        /** The rows that fail it are held back, and the rest pass. */
        QUARANTINED,
        FAILED,
        /** It could not run, which holds the run whatever its severity. */
        ERROR;

        public boolean holds() {
            return this == FAILED || this == ERROR;
        }

        /** Whether a person should look at it. */
        public boolean isTrouble() {
            return this == WARNED || this == QUARANTINED || holds();
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What later audits and decisions build on.
     *
     * @param basis a digest of what the check asks; results with the same basis can be compared
     * @param cleanOn a digest of its tables' revisions, if it found no failing row at all
     * @param changedSince the run after which it read only changed rows, if it did: a clean one, or a pin's
     * @param hashesSql a query for a {@code row_hash} of each failing row, by which {@code accept} knows it
     */
    public record Trace(
            String basis,
            @Nullable String cleanOn,
            @Nullable Long changedSince,
            long acceptedRows,
            @Nullable String hashesSql,
            @Nullable BigDecimal measured) {
        public static final Trace NONE = new Trace("", null, null, 0, null, null);
    }

    /** The same, with a query for the failing rows that reads that instant. */
    public CheckResult asOf(Instant at) {
        return new CheckResult(
                name,
                table,
                status,
                failedRows,
                examinedRows,
                detail,
                rowsSql == null ? null : AsOf.hinted(rowsSql, at),
                trace);
    }

    /** A verdict's results, with the checks that have lapsed since in place of their own. */
    public static List<CheckResult> updated(List<CheckResult> results, List<CheckResult> lapsed) {
        Map<String, CheckResult> byName = new LinkedHashMap<>();
        Stream.concat(results.stream(), lapsed.stream()).forEach(result -> byName.put(result.name(), result));
        return List.copyOf(byName.values());
    }

    /** The same check, as if the rows that were accepted were the ones that fail it. */
    public CheckResult accepted() {
        return new CheckResult(
                name + ", accepted",
                table,
                status,
                trace.acceptedRows(),
                examinedRows,
                null,
                rowsSql == null ? null : AcceptedRows.onlyAccepted(rowsSql),
                Trace.NONE);
    }

    public CheckResult with(Status other, @Nullable String why) {
        return new CheckResult(name, table, other, failedRows, examinedRows, why, rowsSql, trace);
    }

    public static CheckResult error(String name, String table, String reason) {
        return new CheckResult(name, table, Status.ERROR, null, null, reason, null, Trace.NONE);
    }

    /** What it found, on one line. */
    public String finding() {
        if (detail != null) {
            return detail.replace('\n', ' ');
        }
        long failed = requireNonNullElse(failedRows, 0L);
        long rows = requireNonNullElse(examinedRows, 0L);
        String examined = Words.count(rows, "row");
        // A query can return more rows than its table has, and a changed row counts both before and now.
        String found = failed > rows ? Words.count(failed, "row") : Words.number(failed) + " of " + examined;
        String accepted = trace.acceptedRows() == 0 ? "" : ", " + Words.number(trace.acceptedRows()) + " accepted";
        return failed == 0
                ? examined + " examined" + accepted
                : found + (status == Status.PASSED ? ", tolerated" : "") + accepted;
    }
}
