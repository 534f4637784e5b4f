package dev.penstock.loader.transform;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Loss;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Transforms;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.OpenRowViews;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TransformSpec;
import dev.penstock.text.Digest;
import dev.penstock.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the {@code transform} command on the run being loaded, unless it has already run on just these rows. */
public record Transform(
        Pipeline pipeline,
        TransformSpec spec,
        DatabaseSpec warehouse,
        RunDraft draft,
        OpenRowViews next,
        Progress progress) {
    /** What a failed run's manifest names in place of a table. */
    public static final String SUBJECT = "transform";

    /**
     * @param inputs with none, nothing tells what the command reads, so it always runs
     * @param reload the tables that it writes, and that a person has asked to have built afresh
     * @param inputsPass asked only if it is to run
     * @return why it did not run to a good end, if it did not
     */
    public Optional<Manifest.Failure> runIfOwed(
            List<LoadedTable> inputs, Set<String> reload, BooleanSupplier inputsPass, List<Loss> allowed) {
        List<String> settings = settings();
        String code = Digest.of(settings);
        String recipe = Digest.of(Stream.concat(
                        settings.stream(),
                        inputs.stream()
                                .map(table -> table.name() + " " + table.revision())
                                .sorted())
                .toList());
        Optional<String> last = draft.records().transforms().last().map(Transforms.Entry::recipe);
        if (reload.isEmpty() && !inputs.isEmpty() && last.equals(Optional.of(recipe))) {
            return Optional.empty();
        }
        last.ifPresent(ChildProcess::endIfRunning);
        if (!inputsPass.getAsBoolean()) {
            progress.report("transform: not run, since the source tables fail their checks");
            return Optional.of(Manifest.Failure.BEFORE_TRANSFORM);
        }
        TransformState earlier = TransformState.of(draft.records());
        TransformState state = new Taint(draft, inputs, PassedRun.of(draft.records())).before(earlier, code);
        next.show(inputs.stream().collect(toMap(LoadedTable::name, LoadedTable::shape)));
        Set<String> refresh = new TreeSet<>(state.tainted());
        refresh.addAll(reload);
        CommandEnvironment environment = new CommandEnvironment(pipeline, spec, warehouse, draft.id(), refresh);
        Commands commands = new Commands(spec, environment, next.lease(), process -> note(process, state));
        Consumer<List<String>> requireConsent = doubts -> requireConsent(doubts, earlier, state, allowed);
        progress.report("transform: running " + spec.program());
        try {
            Optional<DbtProject> built = spec.dbt().isPresent()
                    ? new Dbt(spec.dbt().get(), pipeline, commands, progress).run(state, reload, requireConsent)
                    : runCommand(commands, state, requireConsent);
            Set<String> shrunk = new TreeSet<>(state.shrunk());
            shrunk.removeAll(state.tainted());
            note(recipe, new TransformState(state.run(), code, Set.of(), shrunk, null, built.orElse(null)));
            progress.report("transform: done");
            return Optional.empty();
        } catch (Commands.Failed failed) {
            progress.report("transform: " + failed.why().lines().findFirst().orElseThrow());
            return Optional.of(new Manifest.Failure(SUBJECT, failed.why()));
        }
    }

    private Optional<DbtProject> runCommand(
            Commands commands, TransformState state, Consumer<List<String>> requireConsent) {
        if (!state.tainted().isEmpty() && !spec.refreshes()) {
            requireConsent.accept(
                    List.of(
                            "it may have kept rows of " + String.join(", ", new TreeSet<>(state.tainted()))
                                    + " (if it keeps none, or forgets those that PENSTOCK_FULL_REFRESH names, say so with `transform.full_refresh: true`)"));
        }
        commands.run(spec.arguments());
        return Optional.empty();
    }

    /** Since it has then read nothing of this run, the earlier one stays the last that it has read. */
    private void requireConsent(List<String> doubts, TransformState earlier, TransformState state, List<Loss> allowed) {
        String question =
                "the transform has read rows that were held, rolled back or erased, and " + String.join("; ", doubts);
        if (!doubts.isEmpty() && !allowed.contains(new Loss.Tainted(question))) {
            note(
                    "",
                    new TransformState(
                            earlier.run(),
                            earlier.code(),
                            earlier.tainted(),
                            state.shrunk(),
                            question,
                            earlier.project()));
            throw new Commands.Failed("it waits for a person: " + question
                    + ".\nPut its tables right where they need it, then go on with `penstock migrate "
                    + Words.shellWord(pipeline.file()) + "`.");
        }
    }

    private void note(String recipe, TransformState state) {
        next.lease().write(records -> records.transforms().note(recipe, state.toJson()));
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

    private List<String> settings() {
        List<String> parts = new ArrayList<>(spec.arguments());
        spec.settings()
                .forEach((name, value) ->
                        parts.add(name + "=" + (CommandEnvironment.isSecret(name) ? "" : value.reveal())));
        parts.addAll(new WatchedFiles(spec).fingerprints());
        return parts;
    }
}
