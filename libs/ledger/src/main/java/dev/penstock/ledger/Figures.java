package dev.penstock.ledger;

import static java.util.stream.Collectors.toMap;

import dev.penstock.check.Band;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.RowChanges;
import dev.penstock.warehouse.jdbc.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The counts of each sealed run that is kept, for the timeline and the charts.
 *
 * @param byRun oldest first
 */
public record Figures(NavigableMap<Long, OfRun> byRun) {
    public static final Figures NONE = new Figures(Collections.emptyNavigableMap());

    /**
     * @param changes against the run before
     * @param rows by the table's name
     * @param checks by their names, in the manifest's order
     * @param notable those of them that did not pass, or that measured something
     */
    public record OfRun(
            Optional<RunLine.Audit> audit,
            RowChanges changes,
            Map<String, Long> rows,
            Map<String, Mark> checks,
            Map<String, Mark> notable,
            Tally tally) {
        public List<String> heldBy() {
            return notable.entrySet().stream()
                    .filter(check -> check.getValue().status().holds())
                    .map(Map.Entry::getKey)
                    .toList();
        }
    }

    /** @param measured may be a value of a row, as a maximum is */
    public record Mark(
            CheckResult.Status status,
            @Nullable Long failedRows,
            @Nullable BigDecimal measured,
            Optional<Band> usual) {}

    /** Reads only from the oldest run that is new, or has another verdict. */
    public Figures broughtUpTo(List<RunLine> runs, Ledger ledger) {
        NavigableMap<Long, OfRun> next = new TreeMap<>();
        NavigableMap<Long, RunLine> missing = new TreeMap<>();
        for (RunLine line : runs) {
            OfRun known = byRun.get(line.id());
            if (known != null && known.audit().equals(line.audit())) {
                next.put(line.id(), known);
            } else if (line.run().state() != RunState.LOADING) {
                missing.put(line.id(), line);
            }
        }
        if (!missing.isEmpty()) {
            next.putAll(ledger.read(records -> read(records, missing)));
        }
        return new Figures(next);
    }

    private static Map<Long, OfRun> read(Records records, NavigableMap<Long, RunLine> wanted) {
        Map<Long, Map<String, Mark>> marks = new HashMap<>();
        records.list(
                        "select run_id, check_name, status, failed_rows, measured, detail from dq.check_result where run_id between ? and ? and pipeline = ? order by run_id, ordinal",
                        row -> Map.entry(row.number(1), Map.entry(row.text(2).intern(), mark(row))),
                        wanted.firstKey(),
                        wanted.lastKey())
                .forEach(result -> marks.computeIfAbsent(result.getKey(), run -> new LinkedHashMap<>())
                        .put(result.getValue().getKey(), result.getValue().getValue()));
        return records
                .list(
                        "select run_id, manifest from dq.run where run_id between ? and ? and state <> 'expired' and pipeline = ?",
                        row -> {
                            long id = row.number(1);
                            RunLine line = wanted.get(id);
                            return line == null
                                    ? Optional.<Map.Entry<Long, OfRun>>empty()
                                    : Optional.of(Map.entry(
                                            id,
                                            of(
                                                    line,
                                                    Manifest.fromJson(row.text(2)),
                                                    marks.getOrDefault(id, Map.of()))));
                        },
                        wanted.firstKey(),
                        wanted.lastKey())
                .stream()
                .flatMap(Optional::stream)
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static OfRun of(RunLine line, Manifest manifest, Map<String, Mark> checks) {
        Map<String, Long> rows = new LinkedHashMap<>();
        manifest.tables().forEach(table -> rows.put(table.name().intern(), table.rows()));
        Map<String, Mark> notable = new LinkedHashMap<>(checks);
        notable.values().removeIf(mark -> mark.status() == CheckResult.Status.PASSED && mark.measured() == null);
        return new OfRun(
                line.audit(),
                manifest.changes(),
                rows,
                checks,
                notable,
                Tally.of(checks.values().stream().map(Mark::status)));
    }

    private static Mark mark(Row row) throws SQLException {
        String measured = row.textOrNull(5);
        return new Mark(
                row.word(3, CheckResult.Status.class),
                row.numberOrNull(4),
                measured == null ? null : new BigDecimal(measured),
                Optional.ofNullable(measured == null ? null : row.textOrNull(6)).flatMap(Band::in));
    }

    public Optional<OfRun> of(long run) {
        return Optional.ofNullable(byRun.get(run));
    }

    /** Only that many runs, up to that one. */
    public Figures last(int runs, long upTo) {
        NavigableMap<Long, OfRun> window = new TreeMap<>();
        byRun.headMap(upTo, true).descendingMap().entrySet().stream()
                .limit(runs)
                .forEach(entry -> window.put(entry.getKey(), entry.getValue()));
        return new Figures(window);
    }

    /** Those of the newest run. */
    public Set<String> tables() {
        return newest(OfRun::rows);
    }

    /** Those of the newest audit. */
    public Set<String> checks() {
        return newest(OfRun::checks);
    }

    /** Of {@link #tables}, those whose number of rows has moved. */
    public Stream<String> movedTables() {
        Map<String, Long> last =
                byRun.isEmpty() ? Map.of() : byRun.lastEntry().getValue().rows();
        List<Map<String, Long>> others = byRun.values().stream()
                .map(OfRun::rows)
                .filter(rows -> !rows.equals(last))
                .toList();
        return last.keySet().stream()
                .filter(table -> others.stream()
                        .anyMatch(rows ->
                                rows.containsKey(table) && !rows.get(table).equals(last.get(table))));
    }

    /** Of {@link #checks}, those with such a mark in any run, the latest first. A plain pass is not looked at. */
    public Stream<String> checksWith(Predicate<Mark> wanted) {
        Set<String> current = checks();
        return byRun.descendingMap().values().stream()
                .flatMap(run -> run.notable().entrySet().stream())
                .filter(check -> wanted.test(check.getValue()))
                .map(Map.Entry::getKey)
                .distinct()
                .filter(current::contains);
    }

    public NavigableMap<Long, Long> rowsOf(String table) {
        return overTime(run -> run.rows().get(table));
    }

    public NavigableMap<Long, Mark> marksOf(String check) {
        return overTime(run -> run.checks().get(check));
    }

    private Set<String> newest(Function<OfRun, Map<String, ?>> part) {
        return byRun.descendingMap().values().stream()
                .map(part)
                .filter(named -> !named.isEmpty())
                .findFirst()
                .map(Map::keySet)
                .orElse(Set.of());
    }

    private <T> NavigableMap<Long, T> overTime(Function<OfRun, @Nullable T> value) {
        NavigableMap<Long, T> points = new TreeMap<>();
        byRun.forEach(
                (run, figures) -> Optional.ofNullable(value.apply(figures)).ifPresent(known -> points.put(run, known)));
        return points;
    }
}
