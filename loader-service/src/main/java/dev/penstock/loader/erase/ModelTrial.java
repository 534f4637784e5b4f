package dev.penstock.loader.erase;

import static java.util.stream.Collectors.toSet;

import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.table.Column;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.DatabaseException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** Runs a model's SQL again on an earlier run, with some of its inputs' columns NULL, to see which of its own depend on those. */
record ModelTrial(Rewrite rewrite, long run, LoadedTable model, SqlTemplate sql) {
    /**
     * The names, in lower case, of the columns that hold a value which no longer comes out.
     *
     * @param withheld an input's columns, in lower case
     * @throws ModelReplay.Failed if the SQL no longer runs
     */
    Set<String> differingWithout(Function<LoadedTable, Set<String>> withheld) {
        Dialect dialect = rewrite.raw.dialect();
        String query = sql.render(
                call -> {
                    LoadedTable input = rewrite.runs
                            .get(run)
                            .find(call.table())
                            .orElseThrow(() -> new ModelReplay.Failed(model.name()));
                    return rowsOf(input, withheld.apply(input));
                },
                dialect::quote);
        Scratch.Staged again;
        try {
            List<Column> columns = dialect.tables().describe(rewrite.session(), query);
            again = rewrite.scratch.add(
                    rewrite.scratch.empty(columns),
                    dialect.over(
                            query,
                            inner -> "select "
                                    + rewrite.sql.each(
                                            columns,
                                            column ->
                                                    dialect.convert(rewrite.sql.of("q", column.name()), column.type()))
                                    + " from " + inner));
        } catch (DatabaseException e) {
            throw e.isTransient() ? e : new ModelReplay.Failed(model.name());
        }
        return model.shape().visibleColumns().stream()
                .filter(column -> !again.columns().contains(column) || differs(column, again))
                .map(ModelTrial::lower)
                .collect(toSet());
    }

    private String rowsOf(LoadedTable input, Set<String> withheld) {
        Sql pieces = rewrite.sql;
        return "select %s from (%s) i"
                .formatted(
                        pieces.each(
                                input.shape().visibleColumns(),
                                column -> withheld.contains(lower(column))
                                        ? pieces.nothing(column.type())
                                        : pieces.of("i", column.name())),
                        rewrite.raw.table(input.shape()).rowsAt(run));
    }

    private boolean differs(Column column, Scratch.Staged again) {
        String hash = rewrite.raw.dialect().rowHash("v", List.of(column));
        return rewrite.sql.finds(
                rewrite.session(),
                "(select %s as value_hash from (%s) v where %s is not null except select %1$s from %4$s v) lost"
                        .formatted(
                                hash,
                                rewrite.raw.table(model.shape()).rowsAt(run),
                                rewrite.sql.of("v", column.name()),
                                again.name()));
    }

    private static String lower(Column column) {
        return column.name().toLowerCase(Locale.ROOT);
    }
}
