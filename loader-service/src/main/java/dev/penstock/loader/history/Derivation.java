package dev.penstock.loader.history;

import static java.util.stream.Collectors.joining;

import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.table.Column;
import dev.penstock.text.Digest;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Makes a table that follows from histories: from their changes if it was in step with the run before, else whole. */
interface Derivation {
    String name();

    List<Column> columns();

    List<String> key();

    /** Whatever decides its rows, apart from its columns and its histories. */
    String settings();

    List<HistoryTable> sources();

    void buildWhole(Scratch scratch, Target target);

    void applyChanges(Scratch scratch, Target target);

    default void run(RunDraft draft, boolean reload) {
        List<String> histories =
                sources().stream().map(HistoryTable::historyName).toList();
        Optional<Recipe> wanted = recipe(histories, draft::find);
        Optional<Recipe> built = draft.find(name()).filter(table -> !reload).map(Recipe::of);
        if (built.equals(wanted)) {
            return;
        }
        Target target = Target.prepare(draft, name(), columns(), key(), wanted.orElseThrow());
        boolean byChanges = built.isPresent()
                && built.get().settings().equals(wanted.get().settings())
                && built.equals(recipe(histories, draft.previous()::find));
        // Its rows have NULL in a key that has another name or type, so they could not be matched.
        boolean rekeyed = draft.find(name())
                .filter(old -> !old.shape()
                        .storedAs(old.shape().key())
                        .equals(target.shape().storedAs(key())))
                .isPresent();
        Scratch.commit(draft, scratch -> {
            if (rekeyed) {
                target.empty();
            }
            if (byChanges) {
                applyChanges(scratch, target);
            } else {
                buildWhole(scratch, target);
            }
        });
    }

    /** Empty if the run lacks one of the histories. */
    private Optional<Recipe> recipe(List<String> histories, Function<String, Optional<LoadedTable>> run) {
        List<LoadedTable> found =
                histories.stream().flatMap(name -> run.apply(name).stream()).toList();
        String shapes =
                found.stream().map(history -> Check.digestOf(history.shape())).collect(joining());
        return found.size() < histories.size()
                ? Optional.empty()
                : Optional.of(new Recipe(
                        Digest.of(settings(), Recipe.part(columns()), shapes),
                        Digest.of(found.stream().map(LoadedTable::revision).toList())));
    }
}
