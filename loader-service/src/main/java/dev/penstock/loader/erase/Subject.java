package dev.penstock.loader.erase;

import dev.penstock.check.Rule;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.table.Column;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The rows of a table that have one of these keys; in a table with no key, one of these combinations of values.
 *
 * @param keys with the names of today's columns
 */
record Subject(Family family, Staged keys) {
    List<String> columns() {
        return Holder.namesOf(keys.columns());
    }

    /** A query for what some other columns have held in those rows. */
    String valuesOf(List<Column> others) {
        return family.valuesOf(others, columns(), holder -> holder.among(keys));
    }

    /** A condition that is true of them; empty if the holder lacks a column to find them by. */
    Optional<String> rowsIn(Holder holder) {
        return holder.has(columns()) ? Optional.of(holder.among(keys)) : Optional.empty();
    }

    /** For a holder in which they cannot be found. */
    void giveUp(Holder holder) {
        family.rewrite().cannotClean(holder, "it did not have " + Rule.list(columns()) + " then");
    }

    /** Gives up the runs in which these keys were stored under another mask than today's, and so cannot be found. */
    void giveUpOtherMasks() {
        KeptRuns runs = family.rewrite().runs;
        family.table()
                .ifPresent(today -> runs.ids()
                        .forEach(run -> runs.get(run)
                                .find(family.name())
                                .filter(then -> columns().stream()
                                        .anyMatch(column -> Holder.find(then.shape(), family.formerNames(), column)
                                                .filter(stored -> !Objects.equals(
                                                        then.masks().get(stored.name()),
                                                        today.masks().get(column)))
                                                .isPresent()))
                                .ifPresent(then -> runs.cannotClean(
                                        run, family.name(), "its key was masked in another way then"))));
    }
}
