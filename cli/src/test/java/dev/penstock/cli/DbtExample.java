package dev.penstock.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The project in {@code examples/dbt}, and the artifacts that a real dbt wrote for it. */
final class DbtExample {
    static final Path RECORDED = TestServers.checkout().resolve("cli/src/test/resources/dbt");

    private DbtExample() {}

    static void copyTo(Path folder, TestDatabase warehouse) throws IOException {
        Path example = TestServers.checkout().resolve("examples/dbt");
        try (Stream<Path> files = Files.walk(example)) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(example.relativize(file).toString()));
            }
        }
        URI url = URI.create("postgresql://" + warehouse.spec().address());
        Project.write(
                folder.resolve("profiles.yml"),
                "bakery: {target: t, outputs: {t: {type: postgres, host: %s, port: %d, dbname: %s, user: %s, password: '%s', schema: analytics}}}"
                        .formatted(
                                url.getHost(),
                                url.getPort(),
                                url.getPath().substring(1),
                                warehouse.spec().user(),
                                warehouse.spec().password().reveal()));
    }

    /** Without dbt's own macros, and without what names a machine. */
    static void record(Path target) throws IOException {
        Files.createDirectories(RECORDED);
        for (String name : List.of("manifest.json", "run_results.json")) {
            ObjectNode artifact = (ObjectNode)
                    new ObjectMapper().readTree(target.resolve(name).toFile());
            artifact.remove(List.of("macros", "docs", "args"));
            artifact.findParents("compiled_path")
                    .forEach(node -> ((ObjectNode) node).remove(List.of("compiled_path", "build_path")));
            artifact.findParents("root_path").forEach(node -> ((ObjectNode) node).remove("root_path"));
            Files.writeString(RECORDED.resolve(name), artifact + "\n");
        }
    }
}
