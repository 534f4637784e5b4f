package dev.penstock.loader.transform;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.OpenRowViews;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TransformSpec;
import dev.penstock.text.Digest;
import dev.penstock.text.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the {@code transform} command on the run being loaded, unless it has already run on just these rows. */
public record Transform(
        Pipeline pipeline, TransformSpec spec, DatabaseSpec warehouse, OpenRowViews next, Progress progress) {
    /** What a failed run's manifest names in place of a table. */
    public static final String SUBJECT = "transform";

    private static final Duration FENCE_EVERY = Duration.ofSeconds(10);
    private static final int SHOWN_CHARACTERS = 8000;
    private static final Pattern TERMINAL_CODES = Pattern.compile("\\e\\[[0-9;?]{0,30}[A-Za-z]|[\\p{Cc}&&[^\\n\\t]]");

    /**
     * @param inputs with none, nothing tells what the command reads, so it always runs
     * @return why it failed, if it did
     */
    public Optional<Manifest.Failure> runIfOwed(long run, List<LoadedTable> inputs, boolean forced) {
        Lease lease = next.lease();
        String recipe = recipe(inputs);
        Optional<String> last = lease.records().transforms().last();
        if (!forced && !inputs.isEmpty() && last.equals(Optional.of(recipe))) {
            return Optional.empty();
        }
        last.ifPresent(ChildProcess::endIfRunning);
        lease.write(records -> records.transforms().begin());
        next.show(inputs.stream().collect(toMap(LoadedTable::name, LoadedTable::shape)));
        progress.report("transform: running " + spec.program());
        Optional<String> fault = execute(new CommandEnvironment(pipeline, spec, warehouse, run));
        if (fault.isEmpty()) {
            lease.write(records -> records.transforms().note(recipe));
        }
        progress.report("transform: "
                + fault.map(why -> why.lines().findFirst().orElseThrow()).orElse("done"));
        return fault.map(why -> new Manifest.Failure(SUBJECT, why));
    }

    /** Whether two failures differ in nothing but times and counts, so that the second is no reason for a run. */
    public static boolean repeats(Manifest.Failure failure, Manifest.@Nullable Failure before) {
        return before != null && before.table().equals(SUBJECT) && gist(before).equals(gist(failure));
    }

    /** A tool that works in several threads prints its lines in any order. */
    private static Set<String> gist(Manifest.Failure failure) {
        return failure.reason()
                .replaceAll("\\d+", "0")
                .replaceAll("\\.{2,}", "")
                .lines()
                .collect(toSet());
    }

    private String recipe(List<LoadedTable> inputs) {
        List<String> parts = new ArrayList<>(spec.arguments());
        spec.settings()
                .forEach((name, value) ->
                        parts.add(name + "=" + (CommandEnvironment.isSecret(name) ? "" : value.reveal())));
        parts.addAll(new WatchedFiles(spec).fingerprints());
        inputs.stream()
                .map(table -> table.name() + " " + table.revision())
                .sorted()
                .forEach(parts::add);
        return Digest.of(parts);
    }

    private Optional<String> execute(CommandEnvironment environment) {
        if (!Files.isDirectory(spec.directory())) {
            return Optional.of(spec.program() + " could not be started: there is no folder " + spec.directory());
        }
        ChildProcess child;
        try {
            child = new ChildProcess(spec.arguments(), spec.directory(), environment.variables());
        } catch (IOException e) {
            return Optional.of(
                    spec.program() + " could not be started\n" + environment.mask(String.valueOf(e.getMessage())));
        }
        OptionalInt status;
        try (child) {
            next.lease().write(records -> records.transforms().note(child.mark()));
            status = awaitHoldingTheFence(child);
        }
        if (status.equals(OptionalInt.of(0))) {
            return Optional.empty();
        }
        String end = status.isPresent()
                ? " ended with exit status " + status.getAsInt()
                : " was stopped at its `timeout` of " + Durations.describe(spec.timeout());
        return Optional.of(
                (spec.program() + end + "\n" + environment.whatWasWithheld() + shown(child.output(), environment))
                        .strip());
    }

    /** The empty writes keep the lease's connection from idling out, and stop the command of a loader that was replaced. */
    private OptionalInt awaitHoldingTheFence(ChildProcess child) {
        long start = System.nanoTime();
        while (true) {
            Duration left = spec.timeout().minusNanos(System.nanoTime() - start);
            OptionalInt status = child.await(Collections.min(List.of(left, FENCE_EVERY)));
            if (status.isPresent() || left.compareTo(FENCE_EVERY) <= 0) {
                return status;
            }
            next.lease().write(records -> {});
        }
    }

    /** It is masked before it is cut, so that no part of a secret is left at the cut. */
    private static String shown(String output, CommandEnvironment environment) {
        String text = environment.mask(TERMINAL_CODES.matcher(output).replaceAll(""));
        if (text.length() <= SHOWN_CHARACTERS) {
            return text;
        }
        int cut = text.length() - SHOWN_CHARACTERS;
        return "..." + text.substring(Character.isLowSurrogate(text.charAt(cut)) ? cut + 1 : cut);
    }
}
