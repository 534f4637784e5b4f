package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestServers;
import dev.penstock.warehouse.Warehouse;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A pipeline named sales, with a source and a warehouse of its own, driven through the command as a user would. */
final class Project implements AutoCloseable {
    record Result(int status, String out, String err) {
        JsonNode json() {
            try {
                return new ObjectMapper().readTree(out);
            } catch (JsonProcessingException e) {
                throw new AssertionError("Not JSON: " + out + err, e);
            }
        }

        JsonNode check(String name) {
            return json().get("checks")
                    .valueStream()
                    .filter(check -> check.get("name").asText().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No check named " + name + " in " + out));
        }

        Result expect(int expected) {
            assertThat(status).as("the exit status, after:%n%s%s", out, err).isEqualTo(expected);
            return this;
        }
    }

    final TestDatabase source = new TestDatabase();
    final TestDatabase warehouse = new TestDatabase();
    final Path folder = TestServers.scratchFolder();
    final Path file = folder.resolve("sales.yaml");

    /** Kept from command to command, as a service keeps them, since new connections are slow to warm up. */
    private final Map<DatabaseSpec, Warehouse> pools = new ConcurrentHashMap<>();

    /** Writes the file; {@code rest} begins on line 5. */
    void define(String tables, String rest) {
        define("", tables, rest);
    }

    void define(String sourceSettings, String tables, String rest) {
        write(
                file,
                "name: sales\nwarehouse: {%s}\nsources:\n  shop: {%s, %s tables: %s}\n%s\n"
                        .formatted(warehouse.yaml(), source.yaml(), sourceSettings, tables, rest));
    }

    /** Creates the source's tables, writes the file, turns tracking on, and publishes a first run. */
    void start(String ddl, String tables, String rest) {
        prepare(ddl, tables, rest);
        run().expect(0);
    }

    void prepare(String ddl, String tables, String rest) {
        source.execute(ddl);
        define(tables, rest);
        call("tracking", "enable", file.toString()).expect(0);
    }

    void edit(String from, String to) {
        try {
            String text = Files.readString(file);
            assertThat(text).contains(from);
            write(file, text.replace(from, to));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void write(Path path, String text) {
        try {
            Files.writeString(path, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Result run(String... options) {
        return penstock(
                "run", Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new));
    }

    /** Changes the source, and runs. */
    Result runAfter(String sql) {
        source.execute(sql);
        return run();
    }

    /** A command whose first argument is the file. */
    Result penstock(String command, String... rest) {
        return call(Stream.concat(Stream.of(command, file.toString()), Stream.of(rest))
                .toArray(String[]::new));
    }

    Result call(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Map<String, String> environment =
                Map.of("PENSTOCK_HOME", folder.resolve("home").toString(), "PATH", System.getenv("PATH"));
        int status = Main.run(
                new Invocation(
                        environment,
                        new PrintWriter(out, true),
                        new PrintWriter(err, true),
                        Optional.of(spec -> pools.computeIfAbsent(spec, Warehouse::open))),
                arguments);
        return new Result(status, out.toString(), err.toString());
    }

    /** Lets time pass, by moving every instant in the ledger back. The warehouse's own clock cannot be set. */
    void age(String interval) {
        warehouse.execute(
                String.join(
                        ";",
                        warehouse.rows(
                                "select format('update dq.%I set %2$I = %2$I - interval %3$L', table_name, column_name, '"
                                        + interval
                                        + "') from information_schema.columns where table_schema = 'dq' and data_type = 'timestamp with time zone'")));
    }

    /** The whole warehouse, by pg_dump. */
    String dump() {
        DatabaseSpec spec = warehouse.spec();
        ProcessBuilder program = new ProcessBuilder(
                        "pg_dump",
                        "-U",
                        spec.user(),
                        spec.url().reveal().substring("jdbc:".length()).replaceFirst("\\?.*", ""))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        program.environment().put("PGPASSWORD", spec.password().reveal());
        try {
            String dump = new String(program.start().getInputStream().readAllBytes(), UTF_8);
            assertThat(dump).contains("dump complete");
            return dump.replaceAll("(?m)^.(un)?restrict .*", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> dumpedWith(String... texts) {
        return dump().lines()
                .filter(line -> Stream.of(texts).anyMatch(line::contains))
                .toList();
    }

    /** What readers see of a table. */
    List<String> published(String table) {
        return warehouse.rows("select * from sales." + table);
    }

    /** Compares whole rows as text, which tells NULL from empty and keeps every digit. */
    void assertPublishedEqualsSource(String table) {
        assertThat(warehouse.rows("select t::text from sales." + table + " t"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(source.rows("select t::text from " + table + " t"));
    }

    @Override
    public void close() {
        pools.values().forEach(Warehouse::close);
        source.close();
        warehouse.close();
    }
}
