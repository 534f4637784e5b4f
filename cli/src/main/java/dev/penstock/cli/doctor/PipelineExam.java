package dev.penstock.cli.doctor;

import dev.penstock.cli.doctor.finding.Finding;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Dropped;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.RunAges;
import dev.penstock.ledger.RunState;
import dev.penstock.loader.Loader;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TransformSpec;
import dev.penstock.text.Secret;
import dev.penstock.text.Words;
import java.io.File;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The doctor's look at the pipeline as a whole: its checks, its state in the ledger, its transform and its alerts.
 *
 * @param ledgerReadable false too where there is no ledger yet
 */
record PipelineExam(
        Pipeline pipeline,
        Ledger ledger,
        List<SourceExam.Result> sources,
        boolean warehouseWorks,
        boolean ledgerReadable) {
    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        if (sources.stream().filter(source -> source.tables().isPresent()).count()
                == pipeline.sources().size()) {
            findings.addAll(Finding.guarded("checks", this::plan));
            if (warehouseWorks) {
                findings.addAll(Finding.guarded("state", () -> state(tablesOf(any -> true))));
            }
        }
        pipeline.transform().map(PipelineExam::transform).ifPresent(findings::add);
        findings.add(
                pipeline.alerts().isEmpty()
                        ? Finding.warning(
                                "alerts",
                                "there are none, so nobody is told of a held run",
                                "Add `alerts` to the file, or act on the exit status of `penstock run`.")
                        : Finding.ok("alerts", Words.count(pipeline.alerts().size(), "channel")));
        return findings;
    }

    /** It is looked for, not run. */
    private static Finding transform(TransformSpec spec) {
        String program = spec.program();
        Secret path = spec.settings()
                .getOrDefault(
                        "PATH",
                        spec.inherited().getOrDefault("PATH", spec.inherited().getOrDefault("Path", new Secret(""))));
        Stream<String> folders = program.matches(".*[/\\\\].*")
                ? Stream.of("")
                : Pattern.compile(File.pathSeparator).splitAsStream(path.reveal());
        boolean found = folders.flatMap(folder -> Stream.of(program, program + ".exe")
                        .map(spec.directory().resolve(folder)::resolve))
                .anyMatch(Files::isExecutable);
        return found
                ? Finding.ok("transform", program + " is there")
                : Finding.problem(
                        "transform",
                        program + " was not found",
                        "Install it where the loader runs, or give its path in `transform.command`.");
    }

    private List<Finding> plan() {
        LoadPlan partial = new LoadPlan(pipeline, tablesOf(pipeline.outsideSources()::contains), ledger.dialect());
        LoadPlan plan =
                partial.isWhole() ? partial : partial.with(pipeline, tablesOf(pipeline.warehouseSources()::contains));
        return List.of(Finding.ok(
                "checks",
                Words.count(plan.plannedChecks().size(), "check") + " on "
                        + Words.count(plan.tableNames().size(), "table")));
    }

    private List<Finding> state(List<SourceTable> tables) {
        if (!ledgerReadable) {
            return inTheWay(tables);
        }
        String file = Words.shellWord(pipeline.file());
        Optional<PenstockException> dropped =
                ledger.read(records -> new Dropped(pipeline, records, ledger.dialect()).fault());
        if (dropped.isPresent()) {
            return List.of(Finding.problem(
                    "state", dropped.get().problem(), dropped.get().fix()));
        }
        List<Finding> findings = new ArrayList<>();
        if (ledger.read(records -> records.runs().published()).isEmpty()) {
            findings.addAll(inTheWay(tables));
        }
        try (Loader loader = new Loader(pipeline, Sources.openAll(pipeline), ledger, Progress.SILENT)) {
            loader.lossesAwaitingConsent()
                    .forEach(change -> findings.add(Finding.problem(
                            "schema change", change.describe(), "See `penstock migrate " + file + " --print`.")));
        }
        ledger.read(records -> records.failures().open())
                .forEach(failure -> findings.add(Finding.warning(
                        failure.step().word(),
                        "its last try failed: " + failure.summary(),
                        "`penstock status " + file + "` tells more; the next try that works clears it.")));
        long overdue = ledger.read(PipelineExam::overdueForPurge);
        if (overdue > 0) {
            findings.add(Finding.warning(
                    "expiry",
                    Words.count(overdue, "run") + " expired over a day ago, and the rows are still there",
                    "`penstock run " + file + "` deletes them, or says why it cannot."));
        }
        return findings;
    }

    private static long overdueForPurge(Records records) {
        Map<Long, Duration> ages = new RunAges(records).all();
        return records.runs().inState(RunState.EXPIRED).stream()
                .filter(run -> ages.getOrDefault(run.id(), Duration.ZERO).toDays() > 0)
                .count();
    }

    /** Before the first publish, whatever bears a table's name in the readers' schema is someone else's. */
    private List<Finding> inTheWay(List<SourceTable> tables) {
        String schema = pipeline.publish().schema();
        List<String> present = ledger.warehouse()
                .database()
                .with(session -> Stream.concat(
                                ledger.dialect().tables().namesIn(session, schema).stream(),
                                ledger.dialect().views().namesIn(session, schema).stream())
                        .toList());
        return Stream.concat(
                        tables.stream().map(SourceTable::name),
                        pipeline.models().stream().map(ModelSpec::name))
                .filter(present::contains)
                .map(name -> Finding.problem(
                        schema + "." + name,
                        "it exists already, and this pipeline did not make it",
                        "Rename or drop it, or choose another `publish.schema`."))
                .toList();
    }

    List<SourceTable> tablesOf(Predicate<SourceSpec> which) {
        return sources.stream()
                .filter(source -> which.test(source.spec()))
                .flatMap(source -> source.tables().orElse(List.of()).stream())
                .toList();
    }
}
