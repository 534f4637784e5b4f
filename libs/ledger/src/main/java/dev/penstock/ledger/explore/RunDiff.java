package dev.penstock.ledger.explore;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Pins;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.text.Names;
import dev.penstock.text.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What readers would find different if they saw one run in place of another, earlier or later.
 *
 * @param tables those that differ
 */
public record RunDiff(String pipeline, long from, long to, List<TableDiff> tables) {
    /**
     * @param from a run's number or a pin's name; by default the published run, or the one before if that is {@code to}
     * @param to likewise; by default the newest
     */
    public static RunDiff of(
            Pipeline pipeline, Ledger ledger, Optional<String> from, Optional<String> to, Optional<String> table) {
        RunReport.newest(pipeline, ledger);
        return ledger.read(records -> {
            long second = to.map(typed -> runNamed(typed, records))
                    .orElseGet(() -> sealed(records).findFirst().orElseThrow(() -> alone(records)));
            long first = from.map(typed -> runNamed(typed, records)).orElseGet(() -> usualBase(second, records));
            return between(first, second, table, new RawSchema(ledger.dialect(), pipeline.rawSchema()), records);
        });
    }

    private static RunDiff between(long from, long to, Optional<String> only, RawSchema schema, Records records) {
        Manifest before = records.runs().manifest(from);
        Manifest after = records.runs().manifest(to);
        RawSchema raw = (from > to ? before : after).storage().layOut(schema);
        List<String> names = Stream.concat(after.tableNames().stream(), before.tableNames().stream())
                .distinct()
                .toList();
        List<TableDiff> tables = only.map(typed -> List.of(tableNamed(typed, names))).orElse(names).stream()
                .map(name -> TableDiff.of(
                        name,
                        before.find(name),
                        after.find(name),
                        new TableDiff.Versions(
                                records.session(), raw, from, to, before.keepsVersions() && after.keepsVersions())))
                .filter(TableDiff::differs)
                .toList();
        return new RunDiff(records.pipeline(), from, to, tables);
    }

    static String tableNamed(String typed, List<String> names) {
        return Names.matches(typed, names).stream()
                .findFirst()
                .orElseThrow(() -> new PenstockException(
                        "table",
                        "there is no table " + Words.cut(typed, 100),
                        Names.suggest(Words.cut(typed, 100), names)));
    }

    /** A number is a run's unless a pin has it as its name and no such run is kept. */
    public static long runNamed(String typed, Records records) {
        Optional<Long> number =
                Optional.of(typed).filter(digits -> digits.matches("\\d{1,18}")).map(Long::valueOf);
        long id = number.filter(run -> sealed(records).anyMatch(run::equals))
                .or(() -> records.pins().find(typed).map(Pins.Pin::run))
                .or(() -> number)
                .orElseThrow(() -> new PenstockException(
                        records.pipeline(),
                        Words.cut(typed, 100) + " is neither a run's number nor a pin's name",
                        "`penstock runs` lists the runs, and `penstock status` the pins."));
        if (records.runs().kept(id).state() == RunState.LOADING) {
            throw new PenstockException(
                    "run " + id, "it is still loading", "Wait until it is sealed, or name another.");
        }
        return id;
    }

    private static long usualBase(long run, Records records) {
        return records.runs()
                .published()
                .map(Run::id)
                .filter(shown -> shown != run)
                .or(() -> records.publishLog().goodRuns().stream()
                        .filter(good -> good < run)
                        .max(Comparator.naturalOrder()))
                .or(() -> sealed(records).filter(other -> other < run).findFirst())
                .orElseThrow(() -> alone(records));
    }

    /** Newest first. */
    static Stream<Long> sealed(Records records) {
        return records.runs().all().stream()
                .filter(run -> run.state() != RunState.LOADING && run.state() != RunState.EXPIRED)
                .map(Run::id);
    }

    private static PenstockException alone(Records records) {
        return new PenstockException(
                records.pipeline(), "there is no earlier run to compare with", "Name two runs, or load another.");
    }

    /** For someone who may see no value of a row. */
    public RunDiff withoutValues() {
        return new RunDiff(
                pipeline,
                from,
                to,
                tables.stream().map(TableDiff::withoutValues).toList());
    }
}
