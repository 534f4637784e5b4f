package dev.penstock.cli.command;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.init.DbtDraft;
import dev.penstock.cli.init.DbtProfile;
import dev.penstock.cli.init.Login;
import dev.penstock.cli.init.SourceUrl;
import dev.penstock.cli.init.Survey;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Progress;
import dev.penstock.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Write a pipeline file from a database's catalog, or a dbt project. It alters nothing there.",
        footer = {
            "",
            "The password comes from the variable <NAME>_PASSWORD. One in the URL goes",
            "into .env, never into the file.",
            "",
            "Example:",
            "  SHOP_PASSWORD=... penstock init --source postgresql://reader@db/shop"
        })
public final class InitCommand implements Action {
    private static final int LONGEST_NAME = 40;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The file to write; by default <NAME>.yaml.")
    @Nullable
    Path file;

    @Option(
            names = "--source",
            paramLabel = "URL",
            description = "A PostgreSQL, SQL Server, MySQL or MariaDB database.")
    @Nullable
    String source;

    @Option(
            names = "--dbt",
            paramLabel = "DIR",
            description = "In place of --source: a dbt project, whose models are to be gated.")
    @Nullable
    Path dbt;

    @Option(names = "--user", paramLabel = "USER", description = "The login, if the URL has none.")
    @Nullable
    String user;

    @Option(names = "--name", paramLabel = "NAME", description = "The pipeline's name; by default the database's.")
    @Nullable
    String name;

    @Option(names = "--schema", paramLabel = "SCHEMA", description = "Take only this schema's tables. May be repeated.")
    List<String> schemas = new ArrayList<>();

    @Option(names = "--tracked", description = "Load only changes, which needs `penstock tracking enable` first.")
    boolean tracked;

    @Option(names = "--print", description = "Show the file, and write nothing.")
    boolean print;

    @Override
    public Exit run(Invocation invocation) {
        if ((source == null) == (dbt == null)) {
            throw new PenstockException(
                    "init",
                    "it takes either --source or --dbt",
                    "Give one of them, as in --source postgresql://reader@db/shop.");
        }
        return source != null
                ? fromSource(SourceUrl.parse(source), invocation)
                : fromDbt(requireNonNull(dbt), invocation);
    }

    private String nameOr(String usual) {
        String pipeline = name != null ? name : asName(usual);
        if (!pipeline.equals(asName(pipeline))) {
            throw new PenstockException(
                    "--name", pipeline + " cannot be used as a name", "Try " + asName(pipeline) + ".");
        }
        return pipeline;
    }

    private Path fileOf(String pipeline) {
        Path target = file != null ? file : Path.of(pipeline + ".yaml");
        if (!print && Files.exists(target)) {
            throw new PenstockException(target.toString(), "it exists already", "Name another FILE, or delete it.");
        }
        return target;
    }

    private Exit fromDbt(Path folder, Invocation invocation) {
        DbtProfile profile = DbtProfile.read(folder, Optional.empty(), Optional.empty(), invocation.environment());
        DbtDraft draft = new DbtDraft(profile, nameOr(profile.project()), folder);
        Path target = fileOf(draft.name());
        Optional<Login> login = draft.login(target, invocation.environment());
        if (deliver(target, draft.text(login, target), login, invocation)) {
            invocation.out().println(target + ": the models and tests of " + profile.project());
            invocation
                    .progress()
                    .report("next: penstock doctor %1$s, then penstock run %1$s".formatted(Words.shellWord(target)));
        }
        return Exit.DONE;
    }

    /** Returns whether it has written the file, rather than shown it. */
    private boolean deliver(Path target, String text, Optional<Login> login, Invocation invocation) {
        Optional<Login> unsaved =
                login.filter(known -> !known.unsavedVariables().isEmpty());
        if (print) {
            invocation.out().print(text);
            invocation.out().flush();
            unsaved.ifPresent(known -> known.unsavedVariables()
                    .forEach(variable -> invocation.progress().report("set " + variable + " before you run it")));
        } else {
            write(target, text, unsaved, invocation.progress());
        }
        return !print;
    }

    private Exit fromSource(SourceUrl url, Invocation invocation) {
        String pipeline = nameOr(url.database().orElse(""));
        Path target = fileOf(pipeline);
        Login login = new Login(url, Optional.ofNullable(user), pipeline, target, invocation.environment());
        Survey.Result result = new Survey(pipeline, login)
                .of(schemas.isEmpty() ? url.onlySchema().stream().toList() : schemas, tracked);
        Progress progress = invocation.progress();
        if (!deliver(target, result.text(), Optional.of(login), invocation)) {
            return Exit.DONE;
        }
        invocation
                .out()
                .println(target + ": " + Words.count(result.tables(), "table")
                        + (result.leftOut() == 0 ? "" : ", and " + result.leftOut() + " left out"));
        if (result.compared()) {
            progress.report(
                    "the source does not track changes yet, so tables are compared; the file says how to change that");
        }
        String word = Words.shellWord(target);
        progress.report("next: " + (result.needsTracking() ? "penstock tracking enable " + word + ", then " : "")
                + "penstock run " + word);
        return Exit.DONE;
    }

    private static void write(Path target, String text, Optional<Login> unsaved, Progress progress) {
        try {
            Files.createDirectories(requireNonNull(target.toAbsolutePath().getParent()));
            if (unsaved.isPresent()) {
                Login login = unsaved.get();
                Path saved = login.saveVariables();
                progress.report(saved + " now holds " + String.join(" and ", login.unsavedVariables())
                        + "; keep it out of version control");
            }
            Files.writeString(target, text, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw new PenstockException(
                    target.toString(),
                    "it cannot be written",
                    e.toString(),
                    "Name a FILE in a folder that this user may write.",
                    e);
        }
    }

    /** The nearest text that can name a pipeline, and so its schemas. */
    private static String asName(String text) {
        String plain = text.replaceAll("[^A-Za-z0-9_-]+", "_");
        String usable = plain.matches("(?!dq$|DQ$|pg_)[A-Za-z].*") ? plain : "db_" + plain;
        return usable.substring(0, Math.min(usable.length(), LONGEST_NAME));
    }
}
