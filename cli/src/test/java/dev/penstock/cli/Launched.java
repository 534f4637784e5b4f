package dev.penstock.cli;

import static org.awaitility.Awaitility.await;

import dev.penstock.embedded.Ports;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The packaged command in a process of its own, as {@code ./penstock} starts it. */
final class Launched implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final Process process;
    private final Path out;
    private final Path err;

    Launched(Path folder, String... arguments) throws IOException {
        this(folder, Map.of(), arguments);
    }

    Launched(Path folder, Map<String, String> variables, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-jar",
                TestServers.checkout().resolve("cli/target/penstock.jar").toString()));
        command.addAll(List.of(arguments));
        out = Files.createTempFile(folder, "out", ".txt");
        err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("KAFKA_") || name.startsWith("PENSTOCK_"));
        // With no sweep, only the bus can wake a service.
        builder.environment().putAll(Map.of("PENSTOCK_SWEEP", "off", "PENSTOCK_PORT", Integer.toString(Ports.free())));
        builder.environment().putAll(variables);
        process = builder.start();
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String err() throws IOException {
        return Files.readString(err);
    }

    /** The first line of its output that begins so. */
    String awaitLine(String start) throws IOException {
        await().atMost(TIMEOUT)
                .until(() -> !process.isAlive() || out().lines().anyMatch(line -> line.startsWith(start)));
        String errors = err();
        return out().lines()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow(() -> new AssertionError(errors));
    }

    int awaitExit() {
        await().atMost(TIMEOUT).until(() -> !process.isAlive());
        return process.exitValue();
    }

    List<ProcessHandle> children() {
        return process.children().toList();
    }

    void kill() {
        process.destroyForcibly();
    }

    @Override
    public void close() {
        process.destroy();
        awaitExit();
    }
}
