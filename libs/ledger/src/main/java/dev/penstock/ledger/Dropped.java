package dev.penstock.ledger;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.table.TableName;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Dialect;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the ledger counts on, and someone has dropped by hand. */
public record Dropped(Pipeline pipeline, Records records, Dialect dialect) {
    /** The first thing to fix, with the way on. */
    public Optional<PenstockException> fault() {
        return ledger().or(this::rows).or(this::views);
    }

    /** The tables of the newest or the published run whose rows are gone. */
    public List<LoadedTable> rawTables() {
        RawSchema raw = new RawSchema(dialect, pipeline.rawSchema());
        Map<RawSchema, Predicate<String>> looks = new HashMap<>();
        Map<String, LoadedTable> gone = new TreeMap<>();
        Stream.concat(records.runs().published().stream(), records.runs().newest().stream())
                .map(run -> records.runs().manifest(run.id()))
                .filter(manifest -> manifest.keepsVersions())
                .flatMap(manifest -> {
                    Predicate<String> isGone = looks.computeIfAbsent(
                            manifest.storage().layOut(raw), laidOut -> laidOut.gone(records.session()));
                    return manifest.stored().stream().filter(table -> isGone.test(table.name()));
                })
                .forEach(table -> gone.put(table.name(), table));
        return List.copyOf(gone.values());
    }

    public Optional<PenstockException> rows() {
        return Optional.of(rawTables().stream().map(LoadedTable::name).toList())
                .filter(names -> !names.isEmpty())
                .map(
                        names -> fault(
                                "the rows of " + some(names) + " are gone from the schema " + pipeline.rawSchema()
                                        + ", for every kept run",
                                "Restore the warehouse from a backup, or load them afresh with `penstock migrate %s`: kept runs, pins and history then do without their past."));
    }

    /** A new ledger counts from run 1 again, and would take the old runs' rows for its own. */
    public Optional<PenstockException> ledger() {
        RawSchema raw = new RawSchema(dialect, pipeline.rawSchema());
        if (records.runs().newest().isPresent()) {
            return Optional.empty();
        }
        return raw.tableNames(records.session(), any -> true).stream()
                .filter(table -> raw.hasVersionsAfter(records.session(), table, 1))
                .findFirst()
                .map(table -> fault(
                        raw.name() + "." + table + " holds rows of runs that the ledger (schema dq) does not have",
                        "Restore the warehouse from a backup. To start again, drop the schema " + raw.name()
                                + " too, then `penstock run %s`."));
    }

    private Optional<PenstockException> views() {
        return records.list("""
                        select schema_name, run_id from dq.pointer where pipeline = ?
                        union all select schema_name, run_id from dq.pin where pipeline = ?""", row -> Map.entry(row.text(1), row.number(2)), records.pipeline()).stream()
                .map(shown -> missingFrom(shown.getKey(), records.runs().manifest(shown.getValue())))
                .filter(names -> !names.isEmpty())
                .findFirst()
                .map(names -> fault(
                        "readers cannot query " + some(names) + ", which someone has dropped",
                        "No row is lost: `penstock run %s` puts everything back."));
    }

    private List<String> missingFrom(String schema, Manifest shown) {
        Set<String> present = new HashSet<>(dialect.views().namesIn(records.session(), schema));
        present.addAll(dialect.tables().namesIn(records.session(), schema));
        return shown.tableNames().stream()
                .filter(table -> shown.keepsVersions() && !present.contains(table) && lacks(schema, table))
                .map(table -> schema + "." + table)
                .toList();
    }

    /** By the warehouse's own way of comparing names, which may ignore case. */
    private boolean lacks(String schema, String table) {
        return dialect.tables()
                .columns(records.session(), new TableName(schema, table))
                .isEmpty();
    }

    private static String some(List<String> names) {
        return names.get(0) + (names.size() == 1 ? "" : " and " + Words.count(names.size() - 1, "more table"));
    }

    private PenstockException fault(String problem, String fix) {
        return new PenstockException(pipeline.name(), problem, fix.formatted(Words.shellWord(pipeline.file())));
    }
}
