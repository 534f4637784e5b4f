package dev.penstock.bench.peer;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.lab.Lab;
import dev.penstock.bench.lab.Program;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** pgloader with its defaults, which load tables and build indexes side by side. */
public final class Pgloader {
    private Pgloader() {}

    public static boolean isInstalled() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "pgloader")));
    }

    /** Without foreign keys, which no other contender creates. With its usual heap of 1 GB it often dies. */
    public static void copy(Lab lab, String source, Db target) {
        new Program(
                        lab.newFolder(),
                        Map.of(),
                        List.of(
                                "pgloader",
                                "--dynamic-space-size",
                                "4096",
                                "--with",
                                "no foreign keys",
                                source,
                                target.uri()))
                .awaitSuccess();
    }
}
