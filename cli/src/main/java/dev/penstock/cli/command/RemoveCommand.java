package dev.penstock.cli.command;

import dev.penstock.cli.removal.Belongings;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.cli.terminal.TextTable;
import dev.penstock.connector.Source;
import dev.penstock.connector.Sources;
import dev.penstock.connector.Tracking;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.LedgerRemoval;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.SnapshotState;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.text.Words;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "remove",
        description = "Take a pipeline out of the warehouse, and its tracking out of the sources.",
        footer = {
            "",
            "Every run, pin and history goes. Take its file from the services first, or they load it again.",
            "",
            "Example:",
            "  penstock remove sales.yaml --print"
        })
public final class RemoveCommand implements Action {
    @Mixin
    PipelineArgument pipeline = new PipelineArgument();

    @Option(names = "--print", description = "Show what would go and what depends on it, and remove nothing.")
    boolean print;

    @Option(names = "--yes", description = "Remove it. That cannot be undone.")
    boolean yes;

    @Override
    @SuppressWarnings("try") // A lease works by being held.
    public Exit run(Invocation invocation) {
        Pipeline read = invocation.read(pipeline.file, Pipeline.Part.SOURCES);
        Ledger ledger = invocation.ledgerOf(read);
        PrintWriter out = invocation.out();
        Map<String, Tracking> tracking = new LinkedHashMap<>();
        for (SourceSpec spec : read.outsideSources()) {
            Source source = invocation.own(() -> Sources.open(read, spec));
            source.loadInto(ledger);
            Optional.of(source.tracking())
                    .filter(own -> !own.scriptToDisable().isEmpty())
                    .ifPresent(own -> tracking.put(spec.name(), own));
        }
        out.println(read.name() + ": this goes");
        tracking.forEach((source, own) -> own.scriptToDisable()
                .forEach(line -> out.println(TextTable.printable("  in the source " + source + ": " + line))));
        Set<String> dependents =
                ledger.exists() ? ledger.read(records -> describe(read, records, ledger, out)) : Set.of();
        if (print) {
            return Exit.DONE;
        }
        if (!dependents.isEmpty()) {
            throw new PenstockException(
                    read.name(),
                    "removing it would break " + String.join(", ", dependents),
                    "Change or drop those views, then remove it again. Nothing was removed.");
        }
        if (!yes) {
            throw new PenstockException(read.name(), "nothing was removed, since that cannot be undone", "Add --yes.");
        }
        Progress progress = invocation.progress();
        try (Lease load = ledger.lease(Step.LOAD, progress);
                Lease audit = ledger.lease(Step.AUDIT, progress);
                Lease publish = ledger.lease(Step.PUBLISH, progress);
                Lease alert = ledger.lease(Step.ALERT, progress)) {
            // First, since only the ledger knows which slot is this warehouse's.
            tracking.forEach((source, own) -> TrackingCommand.disable(source, own, out));
            load.records()
                    .snapshot()
                    .read()
                    .map(SnapshotState.Entry::name)
                    .ifPresent(name -> ledger.warehouse()
                            .timeTravel()
                            .ifPresent(travel -> travel.snapshots().deleteIfPresent(name)));
            new Belongings(read, load.records(), ledger.dialect())
                    .drop(load)
                    .forEach(schema -> out.println(
                            TextTable.printable("the schema " + schema + " stays, since it is not Penstock's alone")));
            new LedgerRemoval(ledger).removeRows();
        }
        new LedgerRemoval(ledger).removeFences();
        out.println(read.name() + " is removed");
        return Exit.DONE;
    }

    /** Returns the views that depend on it. */
    private static Set<String> describe(Pipeline pipeline, Records records, Ledger ledger, PrintWriter out) {
        Belongings own = new Belongings(pipeline, records, ledger.dialect());
        own.describe()
                .forEach((schema, contents) ->
                        out.println(TextTable.printable("  in the schema " + schema + ": " + contents)));
        records.snapshot()
                .read()
                .map(SnapshotState.Entry::name)
                .ifPresent(name -> out.println(TextTable.printable("  the warehouse snapshot " + name)));
        out.println("  in the ledger: its " + Words.count(records.runs().all().size(), "run")
                + ", its decisions, its publish log and its receipts");
        pipeline.lakeViews().ifPresent(any -> out.println("its lake views stay in the lakehouse"));
        records.positions().all().keySet().stream()
                .filter(name -> pipeline.sources().stream()
                        .noneMatch(source -> source.name().equals(name)))
                .sorted()
                .forEach(name -> out.println("the source " + name
                        + " has left the file. If it still has tracking, put it back first, so that this goes too"));
        Set<String> dependents = own.dependents();
        dependents.forEach(view -> out.println(TextTable.printable("the view " + view + " depends on it")));
        return dependents;
    }
}
