package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.terminal.Invocation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateTest {
    @TempDir
    Path folder;

    private final StringWriter said = new StringWriter();

    private int validate(Path... paths) {
        PrintWriter out = new PrintWriter(said, true);
        return Main.run(
                new Invocation(Map.of(), out, out),
                Stream.concat(Stream.of("validate"), Stream.of(paths).map(Path::toString))
                        .toArray(String[]::new));
    }

    @Test
    void aFileNeedsNoSecretAndNoServer() {
        Project.write(folder.resolve("sales.yaml"), """
            name: sales
            warehouse: {url: "${WAREHOUSE}", user: "${USER_NAME}", password: "${PASSWORD}"}
            mask_key: ${MASK_KEY}
            sources:
              erp: {url: "${ERP}", retention: "${KEPT}", tables: [{from: people, mask: {email: hash}}]}
              shop: {url: "jdbc:mysql://${HOST}:${PORT}/shop", tables: [orders]}
            alerts: [{teams: "${TEAMS}"}]
            lineage: {url: "${MARQUEZ}"}
            """);

        assertThat(validate(folder)).as(said.toString()).isZero();
    }

    @Test
    void everyFaultyFileIsNamedWithItsLine() {
        String source = "sources: {shop: {url: '${URL}', tables: [orders]}}\n";
        Project.write(folder.resolve("a.yaml"), "name: a\n" + source + "checks: {orders: [{not_nul: [id]}]}");
        Project.write(
                folder.resolve("b.yaml"),
                "name: b\n" + source + "models: [{name: m, sql: \"select * from {{ ref('m') }}\"}]");
        Project.write(folder.resolve("c.yaml"), "name: c\n" + source);
        Project.write(folder.resolve("e.yaml"), "name: e\n" + source.replace("${URL}", "jdbc:unknown:shop"));
        Project.write(folder.resolve("d.yaml"), "name: c\n" + source);

        assertThat(validate(folder)).isEqualTo(2);

        assertThat(said.toString())
                .contains(
                        "a.yaml:3",
                        "not_null",
                        "b.yaml:3",
                        "in a circle",
                        "c.yaml: valid",
                        "also defined in",
                        "e.yaml:2: Penstock has no driver");
    }
}
