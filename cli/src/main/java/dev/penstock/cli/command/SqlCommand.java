package dev.penstock.cli.command;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.report.ReaderQuery;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.ledger.explore.SeenAt;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.sql.SqlText;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Fault;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        description = "Run a read-only query on the data as readers see it.",
        footer = {"", "Example:", "  penstock sql sales.yaml 'select count(*) from orders'"})
public final class SqlCommand implements Action {
    @Mixin
    PipelineArgument pipeline = new PipelineArgument();

    @Parameters(index = "1", paramLabel = "QUERY", description = "One query. Tables need no schema.")
    String query = "";

    @Option(names = "--run", paramLabel = "RUN", description = "On that run or pin instead, even a held one.")
    @Nullable
    String run;

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "On what readers saw then, such as 2025-03-30T07:00 (UTC).")
    @Nullable
    String asOf;

    @Override
    public Exit run(Invocation invocation) {
        Pipeline read = invocation.read(pipeline.file);
        String statement;
        try {
            statement = SqlText.single(query);
        } catch (IllegalArgumentException e) {
            throw new PenstockException("QUERY", String.valueOf(e.getMessage()), "Give one query, in quotes.");
        }
        Ledger ledger = invocation.ledgerOf(read);
        if (run != null || asOf != null) {
            onAnotherRun(read, ledger, statement, invocation);
            return Exit.DONE;
        }
        try {
            ReaderQuery.print(read, ledger.warehouse(), statement, invocation.out(), "");
        } catch (DatabaseException e) {
            if (e.fault() == Fault.OTHER
                    && !(ledger.exists()
                            && ledger.read(records -> records.runs().published())
                                    .isPresent())) {
                throw new PenstockException(
                        read.name(),
                        "no run has been published yet",
                        e.reason(),
                        "Run `penstock run " + read.file() + "`.",
                        e);
            }
            throw e;
        }
        return Exit.DONE;
    }

    private void onAnotherRun(Pipeline read, Ledger ledger, String statement, Invocation invocation) {
        if (run != null && asOf != null) {
            throw new PenstockException("--as-of", "it names a run, and so does --run", "Give one of them.");
        }
        RunReport.newest(read, ledger);
        long id = ledger.read(records -> run != null
                ? RunDiff.runNamed(run, records)
                : SeenAt.of("--as-of", requireNonNull(asOf), records).publish().run());
        if (asOf != null) {
            invocation.progress().report("readers saw run " + id + " then");
        }
        ReaderQuery.printOnRun(read, ledger, id, statement, invocation.out());
    }
}
