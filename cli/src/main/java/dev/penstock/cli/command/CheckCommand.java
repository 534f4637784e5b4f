package dev.penstock.cli.command;

import dev.penstock.audit.Auditor;
import dev.penstock.cli.report.EvidenceText;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.error.PenstockException;
import dev.penstock.evaluation.AuditPlan;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.report.Evidence;
import dev.penstock.ledger.report.ReportJson;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.loader.plan.EditedChecks;
import dev.penstock.loader.transform.TransformState;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Try the file's checks on the newest run. It records nothing and publishes nothing.",
        footer = {"", "It ends with 1 if the run would be held.", "", "Example:", "  penstock check sales.yaml"})
public final class CheckCommand implements Action {
    @Mixin
    PipelineArgument pipeline = new PipelineArgument();

    @Option(names = "--full", description = "Read every row, even where the changed ones would do.")
    boolean full;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    public Exit run(Invocation invocation) {
        Pipeline read = invocation.read(pipeline.file, Pipeline.Part.SOURCES);
        Ledger ledger = invocation.ledgerOf(read);
        RunReport.newest(read, ledger);
        Run run = ledger.read(records -> records.runs().newestSealed())
                .orElseThrow(() -> new PenstockException(
                        read.name(), "its first run is still loading", "Try again when that is done."));
        Manifest edited = edited(
                ledger.read(records -> records.runs().manifest(run.id())),
                run,
                ledger.read(records -> TransformState.withModels(read, records)));
        List<CheckResult> results = new Auditor(read, ledger, invocation.progress())
                .tryOut(run, edited, full ? AuditPlan.Reading.EVERYTHING : AuditPlan.Reading.CHANGED_ROWS);
        Evidence evidence = Evidence.of(ledger.warehouse(), results);
        boolean held = results.stream().anyMatch(result -> result.status().holds());
        if (json) {
            invocation
                    .out()
                    .println(ReportJson.ofTrial(read, run, held, evidence).toPrettyString());
        } else {
            invocation
                    .out()
                    .println(read.name() + ", run " + run.id() + ": with these checks it would "
                            + (held ? "be held" : "pass"));
            new EvidenceText(evidence).print(invocation.out());
        }
        return held ? Exit.HELD : Exit.DONE;
    }

    /** It builds nothing, so it knows only the tables and columns that the run has. */
    private static Manifest edited(Manifest manifest, Run run, Pipeline pipeline) {
        try {
            return EditedChecks.on(manifest, pipeline);
        } catch (PenstockException e) {
            String load = "`penstock run " + Words.shellWord(pipeline.file())
                    + "` builds it, and publishes it only if the checks pass.";
            Optional<String> unbuilt = Stream.concat(
                            pipeline.models().stream().map(ModelSpec::name),
                            pipeline.sources().stream()
                                    .flatMap(source -> source.tables().stream())
                                    .flatMap(table -> table
                                            .name()
                                            .or(() -> table.origin() instanceof TableSpec.Relation relation
                                                    ? Optional.of(relation.name())
                                                    : Optional.empty())
                                            .stream()))
                    .filter(table -> e.problem().equalsIgnoreCase("there is no table named " + table))
                    .findFirst();
            throw unbuilt.map(table -> new PenstockException(
                            e.place(),
                            table + " is newer than run " + run.id() + ", so there are no rows to try its checks on",
                            load))
                    .orElseGet(() -> new PenstockException(
                            e.place(),
                            "in run " + run.id() + ", " + e.problem(),
                            e.fix() + " If it is newer than that run, " + load));
        }
    }
}
