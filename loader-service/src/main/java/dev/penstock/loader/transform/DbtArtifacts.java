package dev.penstock.loader.transform;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** As much of dbt's {@code manifest.json} and {@code run_results.json} as Penstock reads. */
final class DbtArtifacts {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    record Graph(
            Map<String, Node> nodes,
            Map<String, Node> sources,
            Map<String, List<String>> childMap,
            Map<String, List<String>> parentMap) {
        Node node(String id) {
            return requireNonNull(nodes.getOrDefault(id, sources.get(id)), id);
        }
    }

    /** A model, test, seed, snapshot or source. What a kind does not have is absent. */
    record Node(
            String resourceType,
            String name,
            List<String> fqn,
            String schema,
            @Nullable String alias,
            @Nullable String identifier,
            @Nullable String relationName,
            @Nullable String description,
            Config config,
            Map<String, Field> columns,
            @Nullable List<Constraint> constraints,
            @Nullable String attachedNode,
            @Nullable String columnName,
            @Nullable Test testMetadata,
            @Nullable String compiledCode) {
        String table() {
            return requireNonNullElse(alias, requireNonNullElse(identifier, name));
        }
    }

    record Config(
            @Nullable String materialized,
            @Nullable Boolean fullRefresh,
            @Nullable String severity,
            @Nullable String where,
            @Nullable String failCalc,
            @Nullable String warnIf,
            @Nullable String errorIf) {}

    record Field(
            String name,
            @Nullable String description,
            @Nullable List<Constraint> constraints) {}

    record Constraint(String type, @Nullable List<String> columns) {}

    record Test(String name) {}

    private record Results(List<Result> results) {}

    private record Result(String uniqueId) {}

    private record Versioned(@Nullable Metadata metadata) {}

    private record Metadata(@Nullable String dbtSchemaVersion) {}

    private DbtArtifacts() {}

    static Graph manifest(Path folder) {
        return read(folder.resolve("manifest.json"), "manifest/v12", Graph.class);
    }

    /** The nodes that the last command worked on. */
    static List<String> workedOn(Path folder) {
        return read(folder.resolve("run_results.json"), "run-results/v6", Results.class).results().stream()
                .map(Result::uniqueId)
                .sorted()
                .toList();
    }

    private static <T> T read(Path file, String version, Class<T> type) {
        try {
            String found = Optional.ofNullable(
                            JSON.readValue(file.toFile(), Versioned.class).metadata())
                    .map(Metadata::dbtSchemaVersion)
                    .orElse("none");
            if (!found.endsWith("/" + version + ".json")) {
                throw new Commands.Failed(file + " has the schema " + found + ", and Penstock reads " + version
                        + ". Use a dbt from 1.8 on that writes that, or a later Penstock.");
            }
            return JSON.readValue(file.toFile(), type);
        } catch (IOException e) {
            throw new Commands.Failed(file + " cannot be read, though dbt ended well: "
                    + e.getClass().getSimpleName() + ". See that `dbt.command` passes its arguments on to dbt.");
        }
    }
}
