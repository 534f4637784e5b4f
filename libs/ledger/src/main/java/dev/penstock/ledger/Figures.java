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
import java.util.TreeMap;
import java.util.function.Function;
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
     */
    public record OfRun(
            Optional<RunLine.Audit> audit, RowChanges changes, Map<String, Long> rows, Map<String, Mark> checks) {
        public List<String> heldBy() {
            return checks.entrySet().stream()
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
        return new OfRun(line.audit(), manifest.changes(), rows, checks);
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

    /** For each table of the newest run, its rows by run. */
    public Map<String, NavigableMap<Long, Long>> rowsOverTime() {
        return overTime(OfRun::rows);
    }

    /** For each check of the newest audit, its marks by run. */
    public Map<String, NavigableMap<Long, Mark>> checksOverTime() {
        return overTime(OfRun::checks);
    }

    private <T> Map<String, NavigableMap<Long, T>> overTime(Function<OfRun, Map<String, T>> part) {
        Map<String, NavigableMap<Long, T>> series = new LinkedHashMap<>();
        byRun.descendingMap().values().stream()
                .map(part)
                .filter(named -> !named.isEmpty())
                .findFirst()
                .ifPresent(newest -> newest.keySet().forEach(name -> series.put(name, new TreeMap<>())));
        byRun.forEach((run, figures) -> part.apply(figures).forEach((name, value) -> {
            NavigableMap<Long, T> points = series.get(name);
            if (points != null) {
                points.put(run, value);
            }
        }));
        return series;
    }
}
