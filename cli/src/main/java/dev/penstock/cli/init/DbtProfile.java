package dev.penstock.cli.init;

import dev.penstock.yaml.TextFile;
import dev.penstock.yaml.Value;
import dev.penstock.yaml.Variables;
import dev.penstock.yaml.YamlDocument;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The target that a dbt project connects to, as its {@code profiles.yml} has it. */
public record DbtProfile(String project, Value target, Map<String, String> environment) {
    private static final Pattern VARIABLE = Pattern.compile(
            "\\{\\{\\s*env_var\\(\\s*['\"](\\w+)['\"]\\s*(?:,\\s*['\"]?([^'\")]*)['\"]?\\s*)?\\)[^}]*}}");

    /** It is looked for where dbt looks. */
    public static DbtProfile read(
            Path folder, Optional<Path> profiles, Optional<String> chosen, Map<String, String> environment) {
        Value project = document(folder.resolve("dbt_project.yml"), environment);
        Path place = profiles.or(() ->
                        Optional.ofNullable(environment.get("DBT_PROFILES_DIR")).map(Path::of))
                .or(() -> Optional.of(folder).filter(own -> Files.exists(own.resolve("profiles.yml"))))
                .orElse(Path.of(System.getProperty("user.home"), ".dbt"));
        Value profile = child(
                document(place.resolve("profiles.yml"), environment),
                child(project, "profile").text());
        String name =
                chosen.or(() -> resolved(child(profile, "target"), environment)).orElse("default");
        return new DbtProfile(child(project, "name").text(), child(child(profile, "outputs"), name), environment);
    }

    private static Value document(Path file, Map<String, String> environment) {
        return YamlDocument.parse(TextFile.read(file), file, new Variables(environment, file.resolveSibling(".env")));
    }

    private static Value child(Value parent, String key) {
        return Optional.ofNullable(parent.entries().get(key))
                .orElseThrow(() -> parent.place()
                        .error("dbt's `" + key + "` is not there", "See that `dbt debug` works for this project."));
    }

    /** Empty where it names a variable that is not set. */
    private static Optional<String> resolved(Value value, Map<String, String> environment) {
        Matcher variable = VARIABLE.matcher(value.anyText());
        return variable.matches()
                ? Optional.ofNullable(environment.getOrDefault(variable.group(1), variable.group(2)))
                : Optional.of(value.anyText());
    }

    /** @param keys the names that adapters have for one setting */
    public Optional<String> setting(String... keys) {
        return value(keys).flatMap(value -> resolved(value, environment));
    }

    Optional<String> variableOf(String... keys) {
        return value(keys)
                .map(value -> VARIABLE.matcher(value.anyText()))
                .filter(Matcher::matches)
                .map(variable -> variable.group(1));
    }

    private Optional<Value> value(String... keys) {
        return Stream.of(keys)
                .flatMap(key -> Stream.ofNullable(target.entries().get(key)))
                .findFirst();
    }
}
