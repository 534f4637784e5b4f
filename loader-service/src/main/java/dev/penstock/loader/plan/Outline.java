package dev.penstock.loader.plan;

import dev.penstock.check.FreeChecks;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.Place;
import dev.penstock.ledger.manifest.ForeignKey;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.pipeline.ModelSpec;
import java.util.List;
import java.util.Optional;

/**
 * What is known of a table before it is loaded.
 *
 * @param columns absent for a model that has not been described yet
 * @param loaded whether a source has it, so that Penstock does not derive it
 * @param steady whether losing most of its rows at once is a sign of a fault
 */
public record Outline(
        String name,
        Optional<List<String>> columns,
        List<String> key,
        List<ForeignKey> foreignKeys,
        FreeChecks freeChecks,
        boolean steady,
        boolean loaded,
        Place place) {

    public static Outline of(SourceTable table) {
        return new Outline(
                table.name(),
                Optional.of(table.columnNames()),
                table.keyInASnapshot(),
                table.foreignKeys(),
                table.spec().freeChecks(),
                !table.spec().readsClock(),
                true,
                table.spec().place());
    }

    static Outline of(ModelSpec model) {
        return new Outline(
                model.name(),
                Optional.empty(),
                model.key(),
                List.of(),
                model.freeChecks(),
                false,
                false,
                model.place());
    }

    Outline as(LoadedTable loaded) {
        return new Outline(
                name,
                Optional.of(loaded.shape().columnNames()),
                loaded.shape().key(),
                loaded.foreignKeys(),
                freeChecks,
                steady,
                this.loaded,
                place);
    }
}
