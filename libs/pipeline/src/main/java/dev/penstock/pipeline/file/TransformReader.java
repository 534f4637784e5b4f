package dev.penstock.pipeline.file;

import dev.penstock.pipeline.DbtSpec;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TransformSpec;
import dev.penstock.text.Secret;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code transform} section. */
final class TransformReader {
    private static final Duration TIMEOUT = Duration.ofHours(1);

    private TransformReader() {}

    private static final Set<String> DBT_OPTIONS =
            Set.of("--project-dir", "--profiles-dir", "--profile", "--target", "-t", "--vars");

    /** The source that {@code dbt} implies. The loader gives it its tables. */
    static Optional<SourceSpec> sourceOfModels(Value transform) {
        return Optional.ofNullable(transform.entries().get("dbt"))
                .map(dbt -> new SourceSpec(
                        DbtSpec.SOURCE,
                        new SourceSpec.InWarehouse(Optional.empty(), true, false, List.of()),
                        List.of(),
                        List.of(),
                        SourceSpec.NewColumns.ADD,
                        SourceSpec.Reread.AUTO,
                        1,
                        Duration.ZERO,
                        false,
                        Optional.empty(),
                        dbt.place()));
    }

    static TransformSpec read(Value value, List<SourceSpec> sources, Set<String> secrets) {
        Section transform = value.section("command", "dbt", "directory", "env", "timeout", "watch", "full_refresh");
        Value what = transform.oneOf(List.of("command", "dbt"));
        if (sources.stream().noneMatch(source -> source.store() instanceof SourceSpec.InWarehouse)) {
            throw value.error(
                    "has no source to gate what it writes",
                    "Add one, as in marts: {type: warehouse, tables: [analytics.*]}.");
        }
        Path beside = Path.of(value.file()).toAbsolutePath().resolveSibling("");
        Optional<DbtSpec> project = transform.optional("dbt").map(TransformReader::dbt);
        Path directory = transform
                .optional("directory")
                .map(Value::asPath)
                .or(() -> project.map(DbtSpec::project))
                .orElse(beside);
        List<Secret> command = project.map(TransformReader::build).orElseGet(() -> command(what));
        Map<String, Secret> settings = new TreeMap<>();
        transform.entries("env").forEach((name, setting) -> {
            if (!name.matches("[A-Za-z_]\\w*")) {
                throw setting.error("is not a variable's name", "Use letters, digits and underscores.");
            }
            settings.put(name, argument(setting));
        });
        return new TransformSpec(
                command,
                directory,
                settings,
                value.variables().all(),
                secrets,
                transform.optional("timeout").map(Value::duration).orElse(TIMEOUT),
                transform
                        .optional("watch")
                        .map(paths -> paths.items().stream().map(Value::asPath).toList()),
                project.or(() -> dbtIn(command, directory)),
                transform.optional("full_refresh").map(Value::flag).orElse(false),
                transform.place());
    }

    private static DbtSpec dbt(Value value) {
        Section dbt = value.section("project", "select", "profiles_dir", "target", "command");
        Path project = dbt.required("project").asPath().toAbsolutePath();
        List<Secret> options = new ArrayList<>(List.of(new Secret("--project-dir"), new Secret(project.toString())));
        dbt.optional("profiles_dir")
                .ifPresent(folder -> options.addAll(List.of(
                        new Secret("--profiles-dir"),
                        new Secret(folder.asPath().toAbsolutePath().toString()))));
        dbt.optional("target").ifPresent(target -> options.addAll(List.of(new Secret("--target"), argument(target))));
        List<Secret> program =
                dbt.optional("command").map(TransformReader::command).orElse(List.of(new Secret("dbt")));
        if (program.stream().skip(1).anyMatch(word -> word.reveal().equals("build"))) {
            throw dbt.required("command")
                    .error(
                            "names only the program, since Penstock calls several of its subcommands",
                            "Write it like [.venv/bin/dbt] or [uv, run, dbt].");
        }
        return new DbtSpec(
                program,
                options,
                project,
                dbt.optional("select").map(select -> String.join(" ", select.texts())),
                true);
    }

    /** Without the tests: one that failed would keep the models after it from being built, and the run from being released. */
    private static List<Secret> build(DbtSpec dbt) {
        return Stream.concat(
                        dbt.command("build", "--exclude-resource-type", "test").stream(),
                        dbt.select().stream().flatMap(select -> Stream.of("--select", select)))
                .map(Secret::new)
                .toList();
    }

    private static Optional<DbtSpec> dbtIn(List<Secret> command, Path directory) {
        if (!command.get(0).reveal().matches("(.*[/\\\\])?dbt(\\.exe)?")) {
            return Optional.empty();
        }
        List<String> words = command.stream()
                .flatMap(word -> Stream.of(
                        word.reveal().startsWith("--") ? word.reveal().split("=", 2) : new String[] {word.reveal()}))
                .toList();
        List<Secret> options = IntStream.range(0, words.size() - 1)
                .filter(i -> DBT_OPTIONS.contains(words.get(i)))
                .boxed()
                .flatMap(i -> Stream.of(words.get(i).equals("-t") ? "--target" : words.get(i), words.get(i + 1)))
                .map(Secret::new)
                .toList();
        int project = words.indexOf("--project-dir") + 1;
        return Optional.of(new DbtSpec(
                command.subList(0, 1),
                options,
                project > 0 && project < words.size() ? directory.resolve(words.get(project)) : directory,
                Optional.empty(),
                false));
    }

    /** No shell comes between, so a variable's value stays one argument whatever it holds. */
    private static List<Secret> command(Value command) {
        List<Value> words = command.items();
        if (words.isEmpty()
                || (words.equals(List.of(command)) && command.text().strip().contains(" "))) {
            throw command.error(
                    "must list the program and each of its arguments",
                    "Write it like [dbt, build], or for a shell [sh, -c, \"dbt seed && dbt build\"].");
        }
        words.get(0).text();
        return words.stream().map(TransformReader::argument).toList();
    }

    private static Secret argument(Value value) {
        if (value.anyText().indexOf('\0') >= 0) {
            throw value.error("holds the character NUL", "Take it out.");
        }
        return new Secret(value.anyText());
    }
}
