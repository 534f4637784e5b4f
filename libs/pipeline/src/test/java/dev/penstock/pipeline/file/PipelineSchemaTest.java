package dev.penstock.pipeline.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps pipeline.schema.json, which editors use, in step with the reader, which has the last word. */
class PipelineSchemaTest {
    private static final Pattern KNOWN = Pattern.compile("Known here: (.*)\\.|Did you mean (\\w+)\\?$");

    @TempDir
    Path folder;

    /** A file has one warehouse, so Fabric's keys need another. */
    private static final String ON_FABRIC = """
            name: sales
            azure: {auth: cli}
            warehouse: {type: fabric, workspace: Finance, name: finance_wh, staging_lakehouse: staging}
            sources: {shop: {url: "jdbc:postgresql://db.example.com/shop", tables: [public.orders]}}
            """;

    @Test
    void bothAcceptAFileThatUsesEveryKey() throws IOException {
        assertThat(read(ON_FABRIC).warehouse().flatMap(DatabaseSpec::fabric)).isPresent();
        assertThat(schema().validate(ON_FABRIC, InputFormat.YAML)).isEmpty();
        assertThat(read(resource("/everything.yaml")).name()).isEqualTo("sales");
        assertThat(schema().validate(resource("/everything.yaml"), InputFormat.YAML))
                .isEmpty();
    }

    @Test
    void eachSectionHasTheSameKeysInBoth() throws IOException {
        ObjectMapper json = new ObjectMapper();
        Set<Set<String>> inReader = keysInReader(resource("/everything.yaml"));
        inReader.addAll(keysInReader(ON_FABRIC));
        inReader.addAll(keysInReader("{name: sales, transform: {dbt: {project: .}}}"));

        Set<Set<String>> inSchema = json.readTree(schemaText()).findValues("properties").stream()
                .flatMap(PipelineSchemaTest::withNested)
                .map(properties ->
                        properties.propertyStream().map(Map.Entry::getKey).collect(toSet()))
                .collect(toSet());
        assertThat(inReader).containsExactlyInAnyOrderElementsOf(inSchema);
    }

    private Set<Set<String>> keysInReader(String yaml) throws IOException {
        JsonNode file = new ObjectMapper().valueToTree(new org.yaml.snakeyaml.Yaml().load(yaml));
        Set<Set<String>> inReader = new HashSet<>();
        for (ObjectNode section : sectionsOf(file).toList()) {
            section.put("surely_unknown", 1);
            try {
                read(file.toString());
            } catch (PenstockException e) {
                Matcher known = KNOWN.matcher(e.getMessage());
                if (e.getMessage().contains("unknown key") && known.find()) {
                    inReader.add(Set.of(
                            requireNonNullElse(known.group(1), known.group(2)).split(", ", -1)));
                    assertThat(schema().validate(file.toString(), InputFormat.JSON))
                            .isNotEmpty();
                }
            }
            section.remove("surely_unknown");
        }
        return inReader;
    }

    private static Stream<JsonNode> withNested(JsonNode properties) {
        return Stream.concat(
                Stream.of(properties),
                properties.findValues("properties").stream().flatMap(PipelineSchemaTest::withNested));
    }

    private static Stream<ObjectNode> sectionsOf(JsonNode node) {
        return Stream.concat(
                node instanceof ObjectNode section ? Stream.of(section) : Stream.empty(),
                node.valueStream().flatMap(PipelineSchemaTest::sectionsOf));
    }

    private Pipeline read(String text) throws IOException {
        return PipelineFile.read(
                Files.writeString(folder.resolve("sales.yaml"), text), Map.of(), Set.of(Pipeline.Part.values()));
    }

    private static Schema schema() throws IOException {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schemaText());
    }

    private static String schemaText() throws IOException {
        return resource("/dev/penstock/pipeline/pipeline.schema.json");
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = PipelineSchemaTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
