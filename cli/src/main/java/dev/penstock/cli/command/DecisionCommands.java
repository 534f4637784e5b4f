package dev.penstock.cli.command;

import dev.penstock.check.kind.NotEmptied;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.DecisionDraft;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands by which a person decides. Each works with or without the services. */
public final class DecisionCommands {
    private static final String REASON = "Why; it is kept in the ledger with your login and user name.";

    private DecisionCommands() {}

    @Command(
            name = "release",
            description = "Publish a run that is newer than the published one, though it is held.",
            footer = {
                "",
                "It excuses no later run, but for the tables named by --shrinks.",
                "",
                "Example:",
                "  penstock release sales.yaml 12 --reason 'the three orders are test data'"
            })
    public static final class Release implements Action {
        @Mixin
        PipelineArgument pipeline = new PipelineArgument();

        @Parameters(index = "1", paramLabel = "RUN", description = "The run's number.")
        long run;

        @Option(
                names = "--shrinks",
                paramLabel = "TABLE",
                description = "Mark a table, such as a queue, as one that may shrink or empty in later runs too.")
        List<String> shrinking = new ArrayList<>();

        @Option(names = "--reason", required = true, paramLabel = "TEXT", description = REASON)
        String reason = "";

        @Override
        public Exit run(Invocation invocation) {
            Decider decider = new Decider(invocation, pipeline.file);
            Exit exit =
                    decider.decide(Decision.Kind.RELEASE, run, null, null, DecisionDraft.required("--reason", reason));
            for (String table : shrinking) {
                if (exit == Exit.DONE) {
                    exit = decider.decide(
                            Decision.Kind.ACCEPT, run, table + ": " + new NotEmptied().describe(), null, reason);
                }
            }
            return exit;
        }
    }

    @Command(
            name = "accept",
            description = "Excuse the rows that fail a check in a run, so that only new ones hold later runs.",
            footer = {
                "",
                "If that check holds the newest run, the run is audited again.",
                "",
                "Example:",
                "  penstock accept sales.yaml 12 --check 'orders: not_null (order_date)' --reason 'from before 2015'"
            })
    public static final class Accept implements Action {
        @Mixin
        PipelineArgument pipeline = new PipelineArgument();

        @Parameters(index = "1", paramLabel = "RUN", description = "The run's number.")
        long run;

        @Option(names = "--check", required = true, paramLabel = "NAME", description = "The check, as `show` names it.")
        String check = "";

        @Option(names = "--reason", required = true, paramLabel = "TEXT", description = REASON)
        String reason = "";

        @Option(
                names = "--until",
                paramLabel = "DATE",
                description = "The last day (UTC) on which they are excused, as 2025-12-31.")
        @Nullable
        String until;

        @Override
        public Exit run(Invocation invocation) {
            return new Decider(invocation, pipeline.file)
                    .decide(
                            Decision.Kind.ACCEPT,
                            run,
                            check,
                            until == null ? null : DecisionDraft.endOf("--until", until, Instant.now()),
                            DecisionDraft.required("--reason", reason));
        }
    }

    @Command(
            name = "withdraw",
            description = "End a check's acceptances now, so that their rows fail it again.",
            footer = {
                "",
                "Example:",
                "  penstock withdraw sales.yaml --check 'orders: not_null (order_date)' --reason 'the dates were found'"
            })
    public static final class Withdraw implements Action {
        @Mixin
        PipelineArgument pipeline = new PipelineArgument();

        @Option(
                names = "--check",
                required = true,
                paramLabel = "NAME",
                description = "The check, as `status` names it.")
        String check = "";

        @Option(names = "--run", paramLabel = "N", description = "Only the rows that were accepted in this run.")
        @Nullable
        Long run;

        @Option(names = "--reason", required = true, paramLabel = "TEXT", description = REASON)
        String reason = "";

        @Override
        public Exit run(Invocation invocation) {
            return new Decider(invocation, pipeline.file)
                    .decide(Decision.Kind.WITHDRAW, run, check, null, DecisionDraft.required("--reason", reason));
        }
    }

    @Command(
            name = "rollback",
            description = "Go back to an earlier published run, and hold the gate there until `resume`.",
            footer = {
                "",
                "The runs that were rolled back return only by `release`.",
                "",
                "Example:",
                "  penstock rollback sales.yaml --reason 'prices were loaded in cents'"
            })
    public static final class Rollback implements Action {
        @Mixin
        PipelineArgument pipeline = new PipelineArgument();

        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "RUN",
                description = "By default the run that was published before this one.")
        @Nullable
        Long run;

        @Option(names = "--reason", required = true, paramLabel = "TEXT", description = REASON)
        String reason = "";

        @Option(
                names = "--now",
                description = "Do not wait for a Power BI refresh, whose model may then mix two runs until its next.")
        boolean now;

        @Override
        public Exit run(Invocation invocation) {
            return new Decider(invocation, pipeline.file)
                    .decide(
                            Decision.Kind.ROLLBACK,
                            run,
                            now ? Decision.NOW : null,
                            null,
                            DecisionDraft.required("--reason", reason));
        }
    }

    @Command(
            name = "resume",
            description = "Let the gate move again after a rollback, from the next load on.",
            footer = {"", "Example:", "  penstock resume sales.yaml"})
    public static final class Resume implements Action {
        @Mixin
        PipelineArgument pipeline = new PipelineArgument();

        @Option(names = "--reason", paramLabel = "TEXT", description = REASON)
        String reason = "";

        @Override
        public Exit run(Invocation invocation) {
            return new Decider(invocation, pipeline.file).decide(Decision.Kind.RESUME, null, null, null, reason);
        }
    }

    @Command(
            name = "pin",
            description = "Keep a run readable for good, as the schema <readers' schema>_<NAME>.",
            footer = {"", "Example:", "  penstock pin sales.yaml 2025_03 --reason 'March is closed'"})
    public static final class Pin implements Action {
        @Mixin
        PipelineArgument pipeline = new PipelineArgument();

        @Parameters(index = "1", paramLabel = "NAME", description = "Letters, digits, underscores and hyphens.")
        String name = "";

        @Option(names = "--run", paramLabel = "N", description = "By default the published run.")
        @Nullable
        Long run;

        @Option(names = "--reason", paramLabel = "TEXT", description = REASON)
        String reason = "";

        @Override
        public Exit run(Invocation invocation) {
            return new Decider(invocation, pipeline.file).decide(Decision.Kind.PIN, run, name, null, reason);
        }
    }

    @Command(
            name = "unpin",
            description = "Drop a pin's schema, and let its run expire.",
            footer = {"", "Example:", "  penstock unpin sales.yaml 2025_03"})
    public static final class Unpin implements Action {
        @Mixin
        PipelineArgument pipeline = new PipelineArgument();

        @Parameters(index = "1", paramLabel = "NAME", description = "The pin's name.")
        String name = "";

        @Option(names = "--reason", paramLabel = "TEXT", description = REASON)
        String reason = "";

        @Override
        public Exit run(Invocation invocation) {
            return new Decider(invocation, pipeline.file).decide(Decision.Kind.UNPIN, null, name, null, reason);
        }
    }
}
