package dev.penstock.loader.transform;

import dev.penstock.pipeline.DbtSpec;
import dev.penstock.pipeline.TransformSpec;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** The files that make up a transform. Their content counts, not their dates, which differ between checkouts. */
record WatchedFiles(TransformSpec spec) {
    private static final Pattern SCRIPT =
            Pattern.compile("(?i)[\\w ./\\\\:-]{1,255}\\.(sh|bash|py|sql|js|mjs|ps1|cmd|bat|r)");
    private static final List<String> DBT_PROJECT =
            List.of("dbt_project.yml", "packages.yml", "models", "macros", "seeds", "snapshots", "tests");
    private static final Set<String> GENERATED = Set.of("target", "logs", "__pycache__", "node_modules");

    List<String> fingerprints() {
        List<String> prints = new ArrayList<>();
        for (Path root : spec.watch().orElseGet(this::guess)) {
            try (Stream<Path> walk = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
                for (Path file : walk.filter(Files::isRegularFile).sorted().toList()) {
                    if (isSource(root.relativize(file))) {
                        prints.add(root.relativize(file) + " " + checksum(file));
                    }
                }
            } catch (IOException | UncheckedIOException e) {
                throw spec.place()
                        .error(
                                "the watched path " + root
                                        + (e instanceof NoSuchFileException ? " does not exist" : " cannot be read"),
                                "List only files and folders that this user may read under `watch`.");
            }
        }
        return prints;
    }

    /** The scripts that the command names, and the dbt project that it runs in or points to. */
    private List<Path> guess() {
        List<String> words = spec.arguments();
        Path project = spec.dbt().map(DbtSpec::project).orElse(spec.directory());
        return Stream.concat(
                        words.stream()
                                .filter(word -> SCRIPT.matcher(word).matches()
                                        || (word.equals(spec.program()) && word.startsWith("./")))
                                .map(spec.directory()::resolve),
                        DBT_PROJECT.stream()
                                .filter(part -> Files.exists(project.resolve(DBT_PROJECT.get(0))))
                                .map(project::resolve))
                .filter(Files::exists)
                .toList();
    }

    private static boolean isSource(Path below) {
        return StreamSupport.stream(below.spliterator(), false)
                .map(Path::toString)
                .noneMatch(name -> name.startsWith(".") || GENERATED.contains(name));
    }

    private static String checksum(Path file) throws IOException {
        try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
            return in.transferTo(OutputStream.nullOutputStream()) + ":"
                    + in.getChecksum().getValue();
        }
    }
}
