package dev.penstock.ledger;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.sql.Expressions;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code dq.audit_run}, {@code dq.check_result} and {@code dq.lapsed_check}. */
public record Audits(Records records) {
    private static final int BASES_AT_ONCE = 500;

    /** A kept run on which a check found no failing row. */
    public record Clean(String basis, long run, String revisions, long examinedRows) {}

    public void save(Verdict verdict, List<CheckResult> results) {
        records.execute(
                """
                insert into dq.audit_run (run_id, audited_at, verdict, checks_hash, baseline_run, rollbacks, pipeline)
                values (?, ?, ?, ?, ?, ?, ?)""",
                verdict.run(),
                verdict.auditedAt(),
                verdict.outcome(),
                verdict.checksHash(),
                verdict.baseline(),
                verdict.rollbacks());
        insert("check_result", verdict.run(), verdict.auditedAt(), results);
    }

    /** Replaces the checks that are now in trouble, though they were not in their run's verdict. */
    public void saveLapsed(long run, List<CheckResult> results) {
        records.execute("delete from dq.lapsed_check where pipeline = ?");
        insert("lapsed_check", run, records.now(), results);
    }

    private void insert(String table, long run, Instant at, List<CheckResult> results) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (CheckResult result : results) {
            CheckResult.Trace trace = result.trace();
            rows.add(new @Nullable Object[] {
                records.pipeline(),
                run,
                at,
                rows.size(),
                result.name(),
                result.table(),
                result.status(),
                result.failedRows(),
                result.examinedRows(),
                result.detail(),
                result.rowsSql(),
                trace.basis(),
                trace.cleanOn(),
                trace.changedSince(),
                trace.acceptedRows(),
                trace.hashesSql(),
                trace.measured() == null ? null : trace.measured().toPlainString()
            });
        }
        records.changing(table);
        records.session().insertAll("""
                insert into dq.%s (pipeline, run_id, checked_at, ordinal, check_name, table_name,
                    status, failed_rows, examined_rows, detail, rows_sql,
                    basis, clean_on, changed_since, accepted_rows, hashes_sql, measured)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""".formatted(table), rows);
    }

    /** A run that is an instant needs its row before that instant, and so before it has a verdict. */
    public void mark(long run) {
        unmark(run);
        records.execute("insert into dq.audit_run (run_id, audited_at, pipeline) values (?, ?, ?)", run, records.now());
    }

    /** A query for the newest {@linkplain #mark mark}, by which a reader of a snapshot tells its run. */
    public static String newestMark(Expressions dialect, String pipeline) {
        return "select max(run_id) as run_id from dq.audit_run where pipeline = "
                + LedgerSchema.literal(dialect, pipeline);
    }

    public void unmark(long run) {
        records.execute("delete from dq.audit_run where verdict is null and run_id = ? and pipeline = ?", run);
    }

    public Optional<Verdict> verdict(long run) {
        return records.rows(Part.VERDICTS)
                .filter(row -> row.number("run_id") == run)
                .findFirst()
                .map(row -> new Verdict(
                        run,
                        row.word("verdict", Verdict.Outcome.class),
                        row.instant("audited_at"),
                        row.text("checks_hash"),
                        row.numberOrNull("baseline_run"),
                        row.number("rollbacks")));
    }

    /** How each check of the newest audited run was last judged. */
    public Collection<CheckResult.Status> lastStatuses() {
        List<Cells> results = records.rows(Part.LAST_RESULTS).toList();
        Stream<Cells> lapsed = records.rows(Part.LAPSED)
                .filter(row -> !results.isEmpty()
                        && row.number("run_id") == results.get(0).number("run_id"));
        return Stream.concat(results.stream(), lapsed)
                .collect(toMap(
                        row -> row.text("check_name"),
                        row -> row.word("status", CheckResult.Status.class),
                        (earlier, later) -> later))
                .values();
    }

    /** In the manifest's order. */
    public List<CheckResult> results(long run) {
        return resultsIn("dq.check_result", run);
    }

    public List<CheckResult> lapsed(long run) {
        return resultsIn("dq.lapsed_check", run);
    }

    /** When the run's lapsed checks were judged, if it has any. */
    public Optional<Instant> lapsedAt(long run) {
        return records.first(
                "select checked_at from dq.lapsed_check where run_id = ? and pipeline = ?", row -> row.instant(1), run);
    }

    private List<CheckResult> resultsIn(String table, long run) {
        return records.list(
                """
                select check_name, table_name, status, failed_rows, examined_rows, detail, rows_sql,
                       basis, clean_on, changed_since, accepted_rows, hashes_sql, measured
                from %s where run_id = ? and pipeline = ? order by ordinal""".formatted(table),
                row -> new CheckResult(
                        row.text(1),
                        row.text(2),
                        row.word(3, CheckResult.Status.class),
                        row.numberOrNull(4),
                        row.numberOrNull(5),
                        row.textOrNull(6),
                        row.textOrNull(7),
                        new CheckResult.Trace(
                                row.text(8),
                                row.textOrNull(9),
                                row.numberOrNull(10),
                                row.number(11),
                                row.textOrNull(12),
                                Optional.ofNullable(row.textOrNull(13))
                                        .map(BigDecimal::new)
                                        .orElse(null))),
                run);
    }

    /** For each basis that has one, the newest clean result on this run or an earlier one. */
    public Map<String, Clean> lastClean(Set<String> bases, long run) {
        Map<String, Clean> found = new HashMap<>();
        // Nearly all were clean in the last audit, which spares a search of the ones before it.
        Set<Long> kept = records.runs().all().stream()
                .filter(other -> other.id() <= run && other.state() != RunState.EXPIRED)
                .map(Run::id)
                .collect(toSet());
        records.rows(Part.LAST_RESULTS)
                .filter(row -> row.textOrNull("clean_on") != null && kept.contains(row.number("run_id")))
                .map(row -> new Clean(
                        row.text("basis"), row.number("run_id"), row.text("clean_on"), row.number("examined_rows")))
                .forEach(result -> found.putIfAbsent(result.basis(), result));
        List<String> missing =
                bases.stream().filter(basis -> !found.containsKey(basis)).toList();
        for (int from = 0; from < missing.size(); from += BASES_AT_ONCE) {
            List<Object> values =
                    new ArrayList<>(missing.subList(from, Math.min(missing.size(), from + BASES_AT_ONCE)));
            String marks = String.join(", ", Collections.nCopies(values.size(), "?"));
            values.add(run);
            clean("c.basis in (" + marks + ") and c.run_id <= ?", values.toArray())
                    .forEach(result -> found.putIfAbsent(result.basis(), result));
        }
        return found;
    }

    private List<Clean> clean(String condition, Object... parameters) {
        return records.list(
                """
                select c.basis, c.run_id, c.clean_on, c.examined_rows
                from dq.check_result c join dq.run r on r.pipeline = c.pipeline and r.run_id = c.run_id
                where c.clean_on is not null and r.state <> 'expired' and %s and c.pipeline = ?
                order by c.run_id desc""".formatted(condition),
                row -> new Clean(row.text(1), row.number(2), row.text(3), row.number(4)),
                parameters);
    }

    void delete(long run) {
        records.execute("delete from dq.check_result where run_id = ? and pipeline = ?", run);
        records.execute("delete from dq.audit_run where run_id = ? and pipeline = ?", run);
    }
}
