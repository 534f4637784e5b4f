package dev.penstock.bench.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.error.Pause;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Another program, whose output is kept for when it fails. */
public final class Program implements AutoCloseable {
    private final List<String> command;
    private final Path output;
    private final Process process;

    public Program(Path folder, Map<String, String> environment, List<String> command) {
        this.command = command;
        try {
            this.output = Files.createTempFile(folder, "output", ".txt");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile());
            builder.environment().putAll(environment);
            this.process = builder.start();
            // Or pgloader, when it dies, would wait in its debugger.
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void awaitSuccess() {
        if (process.onExit().join().exitValue() != 0) {
            throw failure();
        }
    }

    /** The first line of its output that begins so. */
    String awaitLine(String start) {
        while (true) {
            Optional<String> line =
                    output().lines().filter(text -> text.startsWith(start)).findFirst();
            if (line.isPresent()) {
                return line.get();
            }
            if (!process.isAlive()) {
                throw failure();
            }
            Pause.of(Duration.ofMillis(100));
        }
    }

    private IllegalStateException failure() {
        return new IllegalStateException(command.get(0) + " failed:\n" + output());
    }

    private String output() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
