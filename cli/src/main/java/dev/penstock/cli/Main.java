package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.cli.command.CheckCommand;
import dev.penstock.cli.command.DeadLettersCommand;
import dev.penstock.cli.command.DecisionCommands;
import dev.penstock.cli.command.DemoCommand;
import dev.penstock.cli.command.DiffCommand;
import dev.penstock.cli.command.DoctorCommand;
import dev.penstock.cli.command.EraseCommand;
import dev.penstock.cli.command.ErasuresCommand;
import dev.penstock.cli.command.InitCommand;
import dev.penstock.cli.command.LakeViewsCommand;
import dev.penstock.cli.command.MigrateCommand;
import dev.penstock.cli.command.RemoveCommand;
import dev.penstock.cli.command.RunCommand;
import dev.penstock.cli.command.RunsCommand;
import dev.penstock.cli.command.ServeCommand;
import dev.penstock.cli.command.ShowCommand;
import dev.penstock.cli.command.SqlCommand;
import dev.penstock.cli.command.StatusCommand;
import dev.penstock.cli.command.SuggestCommand;
import dev.penstock.cli.command.TrackingCommand;
import dev.penstock.cli.command.UpCommand;
import dev.penstock.cli.command.ValidateCommand;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code penstock} command. */
@Command(
        name = "penstock",
        description = "Loads a warehouse, audits each version, and shows readers only the versions that passed.",
        footer = {
            "",
            "Exit status: 0 done or nothing new, 1 the newest run is held, 2 anything else.",
            "",
            "Example:",
            "  penstock demo"
        })
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InitCommand.class,
            DoctorCommand.class,
            TrackingCommand.class,
            RunCommand.class,
            StatusCommand.class,
            RunsCommand.class,
            ShowCommand.class,
            DiffCommand.class,
            CheckCommand.class,
            SuggestCommand.class,
            ValidateCommand.class,
            SqlCommand.class,
            DecisionCommands.Release.class,
            DecisionCommands.Accept.class,
            DecisionCommands.Withdraw.class,
            DecisionCommands.Rollback.class,
            DecisionCommands.Resume.class,
            DecisionCommands.Pin.class,
            DecisionCommands.Unpin.class,
            MigrateCommand.class,
            EraseCommand.class,
            ErasuresCommand.class,
            RemoveCommand.class,
            LakeViewsCommand.class,
            UpCommand.class,
            ServeCommand.class,
            DeadLettersCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        // The libraries log only warnings, which a person reads like the command's other lines.
        System.setProperty("java.util.logging.SimpleFormatter.format", "warning: %5$s%n");
        Invocation invocation = new Invocation(
                System.getenv(), new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8));
        Runtime.getRuntime().addShutdownHook(new Thread(invocation::close));
        System.exit(run(invocation, arguments));
    }

    static int run(Invocation invocation, String... arguments) {
        CommandLine commandLine = commandLine(arguments)
                .setOut(invocation.out())
                .setErr(invocation.err())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(Main::refuse)
                .setExecutionStrategy(parsed -> execute(parsed, invocation));
        commandLine
                .getCommandSpec()
                .version("penstock " + Main.class.getPackage().getImplementationVersion());
        return commandLine.execute(arguments);
    }

    /** With only the command that is named, if one is: reading the options of all takes a tenth of a short run. */
    static CommandLine commandLine(String... arguments) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        CommandLine commandLine = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(commandLine::addSubcommand);
        return commandLine;
    }

    private static int execute(CommandLine.ParseResult parsed, Invocation invocation) {
        if (CommandLine.printHelpIfRequested(parsed)) {
            return Exit.DONE.status();
        }
        if (!parsed.hasSubcommand()) {
            parsed.commandSpec().commandLine().usage(invocation.err());
            return Exit.FAILED.status();
        }
        try {
            return ((Action) parsed.subcommand().commandSpec().userObject())
                    .run(invocation)
                    .status();
        } catch (RuntimeException | Error e) {
            // Errors too: the JVM's own status for one is 1, which here means that a run is held.
            invocation.fail(e);
            return Exit.FAILED.status();
        } finally {
            invocation.close();
        }
    }

    private static int refuse(CommandLine.ParameterException error, String[] arguments) {
        CommandLine command = error.getCommandLine();
        command.getErr().println("error: " + error.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(error, command.getErr());
        command.getErr().println("  Fix: See `" + command.getCommandSpec().qualifiedName() + " --help`.");
        return Exit.FAILED.status();
    }
}
