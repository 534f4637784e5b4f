package dev.penstock.cli.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.testkit.Golden;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No SQL that can reach SQL Server is missing from the golden files, which CI parses. */
class GoldenCoverageTest {
    /** Code that only ever talks to PostgreSQL, MySQL or Spark. */
    private static final Set<String> EXEMPT_FOLDERS = Set.of("postgres", "mysql", "spark", "demo", "embedded");

    /** The store's SQL for what only PostgreSQL has: current and past rows in tables of their own, and barrier views. */
    private static final Pattern ONLY_POSTGRES = Pattern.compile(
            "_penstock_inserted|from only | returning |drop table if exists \\S+, | and _penstock_removed < ");

    private static List<Path> modules;
    private static List<SqlPattern> patterns;

    @BeforeAll
    static void readTheSources() throws IOException {
        Path checkout = TestServers.checkout();
        try (Stream<Path> top = Files.list(checkout);
                Stream<Path> libs = Files.list(checkout.resolve("libs"));
                Stream<Path> connectors = Files.list(checkout.resolve("connectors"))) {
            modules = Stream.of(top, libs, connectors)
                    .flatMap(folders -> folders)
                    .filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
                    .filter(folder -> !folder.getFileName().toString().startsWith("testkit"))
                    .filter(folder -> !folder.endsWith("connectors/jdbc")
                            && !folder.endsWith("torture")
                            && !folder.endsWith("bench"))
                    .sorted()
                    .toList();
        }
        List<Path> sources = new ArrayList<>();
        for (Path module : modules) {
            try (Stream<Path> files = Files.walk(module.resolve("src/main/java"))) {
                files.filter(file -> file.toString().endsWith(".java"))
                        .filter(file -> EXEMPT_FOLDERS.stream()
                                .noneMatch(module.relativize(file).getParent()::endsWith))
                        .sorted()
                        .forEach(sources::add);
            }
        }
        patterns = SqlInSources.find(sources).stream()
                .filter(sql -> !ONLY_POSTGRES.matcher(sql.text()).find())
                .toList();
    }

    @Test
    void everyStatementIsInAGoldenFile() {
        for (Path module : modules) {
            Golden.check(
                    module,
                    "fixed",
                    patterns.stream()
                            .filter(sql -> sql.file().startsWith(module) && sql.isWholeStatement())
                            .map(SqlPattern::filled)
                            .toList());
        }
        List<String> goldens = modules.stream()
                .flatMap(module -> Golden.statementsOf(module, ".*").stream())
                .map(SqlPattern::oneLine)
                .toList();

        assertThat(patterns)
                .as("SQL that is put together at run time: render it into a golden file, or add it to examples.sql")
                .filteredOn(sql -> !sql.occursInAny(goldens))
                .isEmpty();
    }

    /** Examples are written out, for statements that only a running server could lead the code to. */
    @Test
    void noExampleOutlivesItsStatement() {
        for (Path module : modules) {
            assertThat(Golden.statementsOf(module, "examples"))
                    .as("examples of %s that its sources no longer hold", module.getFileName())
                    .filteredOn(example -> patterns.stream()
                            .noneMatch(sql -> sql.file().startsWith(module)
                                    && sql.occursInAny(List.of(SqlPattern.oneLine(example)))))
                    .isEmpty();
        }
    }

    @Test
    void sqlIsFoundThroughVariablesFormatsAndPrivateMethods(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Sample.java"), """
                class Sample {
                    static final String ALL = "select a from t";
                    void run(String name) {
                        String delete = "delete from %s where a = %d".formatted(name, 1);
                        execute(delete, "update the file, then select it");
                        where("a > 1");
                        where(name.isEmpty() ? "a < 1" : "a = 1");
                    }
                    private void where(String condition) {
                        execute(ALL + " where " + condition);
                    }
                }""");

        assertThat(SqlInSources.find(List.of(source)))
                .extracting(SqlPattern::text, SqlPattern::isWholeStatement)
                .containsExactly(
                        tuple("delete from … where a = 1", false),
                        tuple("select a from t where a > 1", true),
                        tuple("select a from t where a < 1", true),
                        tuple("select a from t where a = 1", true));
    }
}
