package dev.penstock.loader.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TransformSpec;
import dev.penstock.text.Secret;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The variables that a transform gets, and the secrets that must not come back in its output. */
final class CommandEnvironment {
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i).*(PASS|SECRET|TOKEN|CREDENTIAL|WEBHOOK|CONNECTION_?STRING|JAAS|HEADERS|_PWD|KEY$|_SAS).*");
    private static final Pattern OWN_SETTING =
            Pattern.compile("(PENSTOCK|KAFKA|EVENTHUBS|OTEL|QUARKUS|AZURE_CLIENT|AZURE_FEDERATED)_.*");
    private static final Pattern LOGIN = Pattern.compile(
            "(?i)((?:password|pwd|secret|sig|\\w{0,20}key)=)(?:\\{[^}]{0,500}}|[^\\s;&]+)|(://[^\\s/:@]{1,200}:)[^\\s/@]{1,500}(?=@)");
    private static final Pattern ADDRESS = Pattern.compile("([^/]*?)(?::(\\d+))?(?:/(.*))?");

    /** Shorter values, such as 1 or no, are switches, and masking them would garble the text. */
    private static final int SHORTEST_SECRET = 4;

    private final Map<String, String> variables = new HashMap<>();
    private final Map<String, String> withheld = new TreeMap<>();
    private final List<DatabaseSpec> databases = new ArrayList<>();

    CommandEnvironment(Pipeline pipeline, TransformSpec spec, DatabaseSpec warehouse, long run, Set<String> refresh) {
        spec.inherited().forEach((name, value) -> {
            boolean secret =
                    spec.secrets().contains(name) || (OWN_SETTING.matcher(name).matches() && isSecret(name));
            (secret ? withheld : variables).put(name, value.reveal());
        });
        variables.put("PENSTOCK_PIPELINE", pipeline.name());
        variables.put("PENSTOCK_RUN", Long.toString(run));
        variables.put("PENSTOCK_NEXT_SCHEMA", pipeline.nextSchema());
        variables.put("PENSTOCK_FULL_REFRESH", String.join(",", new TreeSet<>(refresh)));
        if (pipeline.warehouse().isEmpty()) {
            addLogin(warehouse);
        }
        spec.settings().forEach((name, value) -> variables.put(name, value.reveal()));
        databases.add(warehouse);
        pipeline.sources().stream()
                .map(SourceSpec::store)
                .filter(DatabaseSpec.class::isInstance)
                .forEach(store -> databases.add((DatabaseSpec) store));
    }

    /** Nobody else knows the embedded server's port and password. */
    private void addLogin(DatabaseSpec embedded) {
        Matcher address = ADDRESS.matcher(embedded.address());
        if (address.matches()) {
            variables.put("PGHOST", address.group(1));
            variables.put("PGPORT", address.group(2));
            variables.put("PGDATABASE", address.group(3));
            variables.put("PGUSER", requireNonNull(embedded.user()));
            variables.put("PGPASSWORD", requireNonNull(embedded.password()).reveal());
        }
    }

    static boolean isSecret(String name) {
        return SECRET_NAME.matcher(name).matches();
    }

    Map<String, String> variables() {
        return variables;
    }

    /** For a failure's message, since the command may have failed for want of one. */
    String whatWasWithheld() {
        List<String> names = withheld.keySet().stream()
                .filter(name -> !variables.containsKey(name))
                .toList();
        return names.isEmpty()
                ? ""
                : "It was not given " + String.join(", ", names)
                        + ". If it needs one, name that under `transform.env`.\n";
    }

    String mask(String output) {
        Stream<String> given = variables.entrySet().stream()
                .filter(variable -> isSecret(variable.getKey()))
                .map(Map.Entry::getValue);
        List<String> secrets = Stream.concat(given, withheld.values().stream())
                .flatMap(String::lines)
                .map(String::strip)
                .filter(secret -> secret.length() >= SHORTEST_SECRET)
                .flatMap(secret -> Stream.of(secret, URLEncoder.encode(secret, UTF_8)))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        String text = output;
        for (String secret : secrets) {
            text = new Secret(secret).redact(text);
        }
        for (DatabaseSpec database : databases) {
            text = database.redact(text);
        }
        return LOGIN.matcher(text).replaceAll("$1$2****");
    }
}
