package dev.penstock.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.embedded.Folders;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.text.Secret;
import dev.penstock.yaml.YamlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How a new pipeline file reaches its source. Its secrets go into variables, which a {@code .env} beside it sets. */
public final class Login {
    private final Path file;
    private final Map<String, String> environment;
    private final Map<String, String> keys = new LinkedHashMap<>();

    /** The variables that are not set yet. */
    private final Map<String, Secret> secrets = new LinkedHashMap<>();

    private final String passwordVariable;

    public Login(SourceUrl url, Optional<String> user, String name, Path file, Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
        String prefix = name.toUpperCase(Locale.ROOT).replace('-', '_');
        this.passwordVariable = prefix + "_PASSWORD";
        keys.put(
                "url",
                url.holdsASecret()
                        ? variable(prefix + "_URL", new Secret(url.jdbcUrl()))
                        : YamlText.scalar(url.jdbcUrl()));
        user.or(url::user).ifPresent(login -> keys.put("user", YamlText.scalar(login)));
        if (url.password().isPresent()) {
            usePassword(url.password().get());
        } else if (valueOf(passwordVariable).isPresent()) {
            takePasswordFrom(passwordVariable);
        }
    }

    void usePassword(Secret password) {
        keys.put("password", variable(passwordVariable, password));
    }

    void takePasswordFrom(String variable) {
        keys.put("password", "${" + variable + "}");
    }

    Map<String, String> keys() {
        return keys;
    }

    String passwordVariable() {
        return passwordVariable;
    }

    /** Reads a draft as it will be read once its variables are saved. */
    Pipeline read(String draft) {
        Map<String, String> all = new HashMap<>(environment);
        secrets.forEach((name, secret) -> all.put(name, secret.reveal()));
        return PipelineFile.parse(draft, file, all, Set.of(Pipeline.Part.SOURCES));
    }

    public Set<String> unsavedVariables() {
        return secrets.keySet();
    }

    /** Adds the variables to the {@code .env} file, which only its owner may read if it is new. */
    public Path saveVariables() throws IOException {
        Path dotEnv = file.resolveSibling(".env");
        String lines = secrets.entrySet().stream()
                .map(secret -> secret.getKey() + "="
                        + quoted(secret.getKey(), secret.getValue().reveal()))
                .collect(joining("\n"));
        if (!Files.exists(dotEnv)) {
            return Folders.writePrivately(dotEnv, lines);
        }
        String present = new String(Files.readAllBytes(dotEnv), UTF_8);
        if (present.contains("\0")) {
            throw cannotSave(dotEnv.toString(), "it is UTF-16, so nothing can be added to it");
        }
        String gap = present.isEmpty() || present.endsWith("\n") ? "" : "\n";
        return Files.writeString(dotEnv, gap + lines + "\n", StandardOpenOption.APPEND);
    }

    private String quoted(String name, String value) {
        return Stream.of("'", "\"")
                .filter(quote -> value.matches(".*") && !value.matches(".*" + quote + "\\s*#.*"))
                .map(quote -> quote + value + quote)
                .findFirst()
                .orElseThrow(() -> cannotSave(name, "a .env file cannot hold its value"));
    }

    private PenstockException cannotSave(String place, String problem) {
        return new PenstockException(
                place,
                problem,
                "Export " + String.join(" and ", secrets.keySet()) + ", and run `penstock init` again.");
    }

    private String variable(String name, Secret secret) {
        Optional<String> present = valueOf(name);
        if (present.isEmpty()) {
            secrets.put(name, secret);
        } else if (!present.get().equals(secret.reveal())) {
            throw new PenstockException(
                    name,
                    "it is already set, to another value than --source gives",
                    "Unset it, or choose another --name.");
        }
        return "${" + name + "}";
    }

    private Optional<String> valueOf(String name) {
        return PipelineFile.variable(name, file, environment);
    }
}
