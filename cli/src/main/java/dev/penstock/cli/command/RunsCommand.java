package dev.penstock.cli.command;

import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.cli.terminal.TextTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.report.ReportJson;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RowChanges;
import dev.penstock.text.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "runs",
        description = "The runs that are kept, newest first: state, rows changed, and what held them.",
        footer = {"", "Example:", "  penstock runs sales.yaml"})
public final class RunsCommand implements Action {
    @Mixin
    PipelineArgument pipeline = new PipelineArgument();

    @Option(names = "--last", paramLabel = "N", description = "How many to list; by default 50.")
    int last = 50;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    public Exit run(Invocation invocation) {
        if (last < 1) {
            throw new PenstockException("--last", "it is below 1", "Give a number such as 100.");
        }
        Pipeline read = invocation.read(pipeline.file);
        Ledger ledger = invocation.ledgerOf(read);
        RunReport.newest(read, ledger);
        List<RunLine> all = ledger.read(RunLine::all);
        List<RunLine> listed = all.stream().limit(last).toList();
        Figures figures = Figures.NONE.broughtUpTo(listed, ledger);
        if (json) {
            invocation
                    .out()
                    .println(ReportJson.timeline(read.name(), listed, figures).toPrettyString());
            return Exit.DONE;
        }
        TextTable table =
                new TextTable().header(List.of("run", "state", "started", "added", "changed", "removed", "held by"));
        for (RunLine line : listed) {
            RowChanges changes =
                    figures.of(line.id()).map(Figures.OfRun::changes).orElse(RowChanges.NONE);
            table.row(
                    Long.toString(line.id()),
                    line.word(),
                    Words.time(line.run().startedAt()),
                    Words.number(changes.added()),
                    Words.number(changes.changed()),
                    Words.number(changes.removed()),
                    Words.cut(
                            String.join(
                                    "; ",
                                    figures.of(line.id())
                                            .map(Figures.OfRun::heldBy)
                                            .orElse(List.of())),
                            100));
        }
        table.print(invocation.out(), "");
        if (all.size() > last) {
            invocation.progress().report(Words.count(all.size(), "run") + " are kept; --last lists more");
        }
        return Exit.DONE;
    }
}
