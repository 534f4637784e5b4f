package dev.penstock.pipeline.file;

import static java.util.Objects.requireNonNull;

import dev.penstock.error.PenstockException;
import dev.penstock.error.Place;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.yaml.TextFile;
import dev.penstock.yaml.Value;
import dev.penstock.yaml.Variables;
import dev.penstock.yaml.YamlDocument;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads a pipeline file whose variables are not set, with a value of the right form in place of each. It is fit only to be checked. */
public final class Placeholders {
    private static final String ID = "00000000-0000-0000-0000-000000000000";

    /** By a pattern of the key that the variable is the whole value of. */
    private static final Map<String, String> FORMS = Map.of(
            "teams|slack|webhook", "https://unset.invalid/",
            "email|from", "unset@unset.invalid",
            "port|max_connections|min|max|tolerate", "1",
            "every|keep|retention|settle|delay|.*timeout|.*_after", "1h",
            "cron", "0 0 * * *",
            "zone", "UTC",
            "tenant|client", ID,
            "connection_string", "Endpoint=sb://unset.invalid/;SharedAccessKeyName=unset;SharedAccessKey=unset",
            "secret|password|mask_key|api_key", "a secret that is not set");

    private Placeholders() {}

    public static Pipeline read(Path file, Map<String, String> environment) {
        String text = TextFile.read(file);
        Variables known = new Variables(environment, file.resolveSibling(".env"));
        Map<String, String> values = new HashMap<>();
        fill(YamlDocument.parse(text, file, known), Set.of(), "", values);
        values.keySet().removeIf(name -> known.find(name).isPresent());
        values.putAll(environment);
        try {
            return PipelineFile.parse(text, file, values, Set.of(Pipeline.Part.values()));
        } catch (PenstockException e) {
            List<String> lines = text.lines().toList();
            Optional<String> unset = IntStream.range(0, lines.size())
                    .filter(i -> e.place().equals(new Place(file.toString(), i + 1).toString()))
                    .mapToObj(lines::get)
                    .flatMap(line -> Variables.namedIn(line).stream())
                    .filter(name -> known.find(name).isEmpty())
                    .findFirst();
            throw unset.map(name -> new PenstockException(
                            e.place(),
                            e.problem(),
                            e.fix() + " If it is only that " + name
                                    + " is not set, set it to any value of the right form."))
                    .orElse(e);
        }
    }

    private static void fill(Value value, Set<String> siblings, String parent, Map<String, String> values) {
        if (value.node() instanceof ScalarNode scalar) {
            Variables.namedIn(scalar.getValue()).stream()
                    .filter(name -> !scalar.getValue().contains("${" + name + ":-"))
                    .forEach(name -> values.putIfAbsent(
                            name,
                            scalar.getValue().equals("${" + name + "}") ? formOf(value.key(), siblings, parent) : "1"));
        } else if (value.isSection()) {
            value.entries().values().forEach(entry -> fill(entry, keysOf(value), value.key(), values));
        } else {
            value.items().forEach(item -> fill(item, siblings, parent, values));
        }
    }

    /** With its `type`, if it has one. */
    private static Set<String> keysOf(Value section) {
        Set<String> keys = new HashSet<>(section.entries().keySet());
        if (keys.contains("type")
                && requireNonNull(section.entries().get("type")).node() instanceof ScalarNode type) {
            keys.add(type.getValue());
        }
        return keys;
    }

    private static String formOf(String key, Set<String> siblings, String parent) {
        if (key.equals("url")) {
            return parent.equals("lineage")
                    ? "https://unset.invalid/"
                    : !Collections.disjoint(
                                    siblings, Set.of("sqlserver", "retention", "wake_on", "allow_unnoticed_restore"))
                            ? "jdbc:sqlserver://unset.invalid"
                            : !Collections.disjoint(siblings, Set.of("mysql", "zero_dates", "allow_no_snapshot"))
                                    ? "jdbc:mysql://unset.invalid/unset"
                                    : "jdbc:postgresql://unset.invalid/unset";
        }
        return FORMS.entrySet().stream()
                .filter(form -> key.matches(form.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("unset");
    }
}
