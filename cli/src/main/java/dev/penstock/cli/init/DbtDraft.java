package dev.penstock.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.text.Secret;
import dev.penstock.yaml.YamlText;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The text of a new pipeline file for a dbt project. It needs no connection. */
public record DbtDraft(DbtProfile profile, String name, Path folder) {
    private static final String[] PASSWORD = {"password", "pass", "PWD"};

    private static final String TEMPLATE = """
        # Written by `penstock init`. docs/dbt.md has the rest.
        name: %s

        %s

        # The models that dbt builds are the tables, and its tests are the checks.
        transform:
          dbt: {project: %s}%s

        # Point reports at this schema, and take away their right to read dbt's own.
        publish:
          schema: %s
          # readers: [analyst]
        """;

    /** Empty for a profile that takes its host from PGHOST, which Penstock sets for its embedded warehouse. */
    public Optional<Login> login(Path file, Map<String, String> environment) {
        if (profile.variableOf("host").equals(Optional.of("PGHOST"))
                && profile.setting("host").isEmpty()) {
            return Optional.empty();
        }
        String host = required("host", "server");
        String database = required("dbname", "database");
        String url = switch (required("type")) {
            case "postgres" ->
                "jdbc:postgresql://" + host + ":" + profile.setting("port").orElse("5432") + "/"
                        + URLEncoder.encode(database, UTF_8);
            case "sqlserver" ->
                "jdbc:sqlserver://" + host + ":" + profile.setting("port").orElse("1433") + ";databaseName={"
                        + database.replace("}", "}}") + "}";
            default ->
                throw profile.target()
                        .place()
                        .error(
                                "`init` reads only profiles of type postgres and sqlserver",
                                "For Fabric, write the `warehouse` as docs/fabric.md shows, and add `transform: {dbt: {project: "
                                        + folder + "}}`.");
        };
        Login login = new Login(
                SourceUrl.parse(url),
                profile.setting("user", "username", "UID"),
                name + "_warehouse",
                file,
                environment);
        profile.variableOf(PASSWORD)
                .ifPresentOrElse(
                        login::takePasswordFrom,
                        () -> profile.setting(PASSWORD).map(Secret::new).ifPresent(login::usePassword));
        return Optional.of(login);
    }

    private String required(String... keys) {
        return profile.setting(keys)
                .orElseThrow(() -> profile.target()
                        .place()
                        .error(
                                "the target has no `" + keys[0] + "`, or its variable is not set",
                                "Set it as you do for dbt."));
    }

    public String text(Optional<Login> login, Path file) {
        String project = requireNonNull(file.toAbsolutePath().normalize().getParent())
                .relativize(folder.toAbsolutePath().normalize())
                .toString();
        return TEMPLATE.formatted(
                YamlText.scalar(name),
                login.map(known -> known.keys().entrySet().stream()
                                .map(key -> "\n  " + key.getKey() + ": " + key.getValue())
                                .collect(joining("", "warehouse:", "")))
                        .orElse("# With no `warehouse`, it is an embedded PostgreSQL in .penstock/."),
                YamlText.scalar(project.isEmpty() ? "." : project),
                login.flatMap(any -> profile.variableOf(PASSWORD))
                        .map(variable -> "\n  env: {" + variable + ": \"${" + variable + "}\"}")
                        .orElse(""),
                YamlText.scalar(
                        profile.setting("schema").filter(name::equalsIgnoreCase).isPresent()
                                ? name + "_published"
                                : name));
    }
}
