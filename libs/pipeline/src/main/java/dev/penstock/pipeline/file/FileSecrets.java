package dev.penstock.pipeline.file;

import dev.penstock.error.PenstockException;
import dev.penstock.yaml.TextFile;
import dev.penstock.yaml.Value;
import dev.penstock.yaml.Variables;
import dev.penstock.yaml.YamlDocument;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Finds the variables that pipeline files use as secrets, in all their sections but {@code transform}. */
final class FileSecrets {
    private static final Set<String> KEYS = Set.of(
            "password", "certificate_password", "secret", "connection_string", "webhook", "teams", "slack", "mask_key");
    private static final Pattern LOGIN = Pattern.compile("(?i)(password|secret|token|sig)=");

    private final Set<String> names = new TreeSet<>();
    private final Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Variables variables;

    private FileSecrets(Variables variables) {
        this.variables = variables;
    }

    /** Of the files beside it too, since they share its {@code .env} file and its loader. */
    static Set<String> around(Value document) {
        FileSecrets secrets = new FileSecrets(document.variables());
        secrets.look("", document.node());
        for (Path other :
                PipelineFile.filesAt(Path.of(document.file()).toAbsolutePath().resolveSibling(""))) {
            try {
                Value neighbour = YamlDocument.parse(TextFile.read(other), other, document.variables());
                if (neighbour.entries().containsKey("name")
                        && Stream.of("sources", "transform").anyMatch(neighbour.entries()::containsKey)) {
                    secrets.look("", neighbour.node());
                }
            } catch (PenstockException notAPipeline) {
                // Whoever runs that file hears what is wrong with it.
            }
        }
        return secrets.names;
    }

    private void look(String key, Node node) {
        if (node instanceof ScalarNode scalar) {
            List<String> used = Variables.namedIn(scalar.getValue());
            Stream<String> texts = Stream.concat(
                    Stream.of(scalar.getValue()), used.stream().flatMap(name -> variables.find(name).stream()));
            if (KEYS.contains(key) || texts.anyMatch(LOGIN.asPredicate())) {
                names.addAll(used);
            }
        } else if (node instanceof SequenceNode list && seen.add(node)) {
            list.getValue().forEach(item -> look(key, item));
        } else if (node instanceof MappingNode section && seen.add(node)) {
            for (NodeTuple entry : section.getValue()) {
                if (entry.getKeyNode() instanceof ScalarNode name
                        && !(key.isEmpty() && name.getValue().equals("transform"))) {
                    look(name.getValue(), entry.getValueNode());
                }
            }
        }
    }
}
