package dev.penstock.cli.command;

import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.cli.terminal.TextTable;
import dev.penstock.connector.Sources;
import dev.penstock.error.PenstockException;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.pipeline.file.Placeholders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "validate",
        description = "Check pipeline files with no server and no secret, as for a pull request.",
        footer = {
            "",
            "Names of tables and columns are checked by `penstock doctor`, which connects.",
            "",
            "Example:",
            "  penstock validate pipelines/"
        })
public final class ValidateCommand implements Action {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Pipeline files, or folders of them.")
    List<Path> paths = new ArrayList<>();

    @Override
    public Exit run(Invocation invocation) {
        List<Pipeline> valid = new ArrayList<>();
        boolean failed = false;
        for (Path path : paths) {
            List<Path> files = PipelineFile.filesAt(path);
            if (files.isEmpty()) {
                throw new PenstockException(path.toString(), "it holds no pipeline file", "Add a .yaml file to it.");
            }
            for (Path file : files) {
                try {
                    Pipeline pipeline = Placeholders.read(file, invocation.environment());
                    PipelineFile.requireOwnName(
                            pipeline,
                            valid.stream()
                                    .filter(other -> Objects.equals(other.file().getParent(), file.getParent()))
                                    .toList());
                    pipeline.outsideSources().forEach(Sources::connector);
                    LoadPlan.requireOrderable(pipeline.models());
                    valid.add(pipeline);
                    invocation.out().println(TextTable.printable(file + ": valid"));
                } catch (PenstockException e) {
                    invocation.error(e.getMessage());
                    failed = true;
                }
            }
        }
        return failed ? Exit.FAILED : Exit.DONE;
    }
}
