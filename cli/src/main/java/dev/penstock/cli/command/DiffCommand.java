package dev.penstock.cli.command;

import dev.penstock.cli.report.DiffText;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.ledger.explore.ExploreJson;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.pipeline.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "What changed between two runs or pins: by table, by column, and some rows.",
        footer = {
            "",
            "With no RUN it compares the published run with the newest, and with one, the",
            "published run with that. If they are the same, it takes the one before.",
            "",
            "Example:",
            "  penstock diff sales.yaml 2025_03 14 --table orders"
        })
public final class DiffCommand implements Action {
    @Mixin
    PipelineArgument pipeline = new PipelineArgument();

    @Parameters(index = "1..2", arity = "0..2", paramLabel = "RUN", description = "A run's number, or a pin's name.")
    List<String> runs = new ArrayList<>();

    @Option(names = "--table", paramLabel = "T", description = "Only this table.")
    @Nullable
    String table;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    public Exit run(Invocation invocation) {
        Pipeline read = invocation.read(pipeline.file);
        RunDiff diff = RunDiff.of(
                read,
                invocation.ledgerOf(read),
                runs.stream().findFirst().filter(any -> runs.size() == 2),
                runs.stream().reduce((first, second) -> second),
                Optional.ofNullable(table));
        if (json) {
            invocation.out().println(ExploreJson.of(diff).toPrettyString());
        } else {
            new DiffText(invocation.out()).print(diff);
        }
        return Exit.DONE;
    }
}
