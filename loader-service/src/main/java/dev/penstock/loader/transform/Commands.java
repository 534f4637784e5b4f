package dev.penstock.loader.transform;

import static java.util.Objects.requireNonNull;

import dev.penstock.ledger.Lease;
import dev.penstock.pipeline.TransformSpec;
import dev.penstock.text.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Runs a transform's commands, one at a time, and words how one failed. */
record Commands(TransformSpec spec, CommandEnvironment environment, Lease lease, Consumer<String> noteProcess) {
    private static final Duration FENCE_EVERY = Duration.ofSeconds(10);

    private static final int SHOWN_CHARACTERS = 8000;

    private static final Pattern TERMINAL_CODES = Pattern.compile("\\e\\[[0-9;?]{0,30}[A-Za-z]|[\\p{Cc}&&[^\\n\\t]]");

    /** The transform cannot end well. Its text holds no secret. */
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failed(String why) {
            super(why);
        }

        String why() {
            return requireNonNull(getMessage());
        }
    }

    void run(List<String> words) {
        if (!Files.isDirectory(spec.directory())) {
            throw new Failed(spec.program() + " could not be started: there is no folder " + spec.directory());
        }
        ChildProcess child;
        noteProcess.accept("");
        try {
            child = new ChildProcess(words, spec.directory(), environment.variables());
        } catch (IOException e) {
            throw new Failed(
                    spec.program() + " could not be started\n" + environment.mask(String.valueOf(e.getMessage())));
        }
        OptionalInt status;
        try (child) {
            noteProcess.accept(child.mark());
            status = awaitHoldingTheFence(child);
        }
        if (status.equals(OptionalInt.of(0))) {
            return;
        }
        String end = status.isPresent()
                ? " ended with exit status " + status.getAsInt()
                : " was stopped at its `timeout` of " + Durations.describe(spec.timeout());
        throw new Failed(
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
            lease.write(records -> {});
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
