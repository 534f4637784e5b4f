package dev.penstock.cli.command;

import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.ledger.explore.Suggestions;
import dev.penstock.pipeline.Pipeline;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "suggest",
        description = "Print checks, as YAML, that the published data has always met.",
        footer = {"", "Example:", "  penstock suggest sales.yaml"})
public final class SuggestCommand implements Action {
    @Mixin
    PipelineArgument pipeline = new PipelineArgument();

    @Override
    public Exit run(Invocation invocation) {
        Pipeline read = invocation.read(pipeline.file);
        invocation.out().print(Suggestions.asYaml(Suggestions.of(read, invocation.ledgerOf(read))));
        invocation.out().flush();
        return Exit.DONE;
    }
}
