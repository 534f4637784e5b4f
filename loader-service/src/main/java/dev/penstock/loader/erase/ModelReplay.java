package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNull;

import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.ModelBuild;
import dev.penstock.store.Amendment;
import dev.penstock.store.TableWriter;
import dev.penstock.table.Column;
import dev.penstock.table.Shape;
import dev.penstock.warehouse.jdbc.DatabaseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;

/** Writes some models' versions anew, run after run: built again where their rows may change, and else as they were. */
final class ModelReplay {
    /** A model's SQL has failed, and with it the transaction. */
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final String model;

        Failed(String model) {
            this.model = model;
        }
    }

    /** @param rows what tells that a later run has the same */
    private record Written(LoadedTable table, String rows) {}

    private final DerivedTables plan;
    private final Rewrite rewrite;
    private final long fence;
    private final Map<String, BiFunction<Shape, Long, String>> oldRows = new HashMap<>();
    private final Map<String, Written> last = new HashMap<>();

    ModelReplay(DerivedTables plan, Rewrite rewrite, long fence) {
        this.plan = plan;
        this.rewrite = rewrite;
        this.fence = fence;
    }

    void run() {
        for (String model : plan.models()) {
            oldRows.put(
                    model,
                    new Amendment(
                                    rewrite.session(),
                                    rewrite.raw.table(rewrite.runs
                                            .last(model)
                                            .orElseThrow()
                                            .shape()))
                            .setAside(query -> rewrite.scratch
                                    .stage(describe(query), query)
                                    .name()));
        }
        for (long run : rewrite.runs.ids()) {
            plan.models().stream()
                    .filter(model -> !plan.toBuildIn(run).containsKey(model))
                    .forEach(model -> rewrite.runs.get(run).find(model).ifPresent(table -> keep(run, table)));
            plan.toBuildIn(run).values().forEach(model -> build(run, model));
        }
        plan.models().forEach(model -> rewrite.copies.refill(model, rewrite.runs));
    }

    private List<Column> describe(String query) {
        return rewrite.raw.dialect().tables().describe(rewrite.session(), query);
    }

    private void keep(long run, LoadedTable table) {
        if (plan.isCarriedOver(run, table.name())) {
            LoadedTable before = requireNonNull(last.get(table.name())).table();
            rewrite.runs.amend(
                    run,
                    manifest -> manifest.with(
                            table.amended(before.shape(), before.recipe(), before.revision(), before.rows())));
        } else if (!isAsBefore(table.name(), table.revision())) {
            writer(run, table.shape())
                    .compare(requireNonNull(oldRows.get(table.name())).apply(table.shape(), run));
            last.put(table.name(), new Written(table, table.revision()));
        }
    }

    private boolean isAsBefore(String model, String rows) {
        return Optional.ofNullable(last.get(model))
                .filter(before -> before.rows().equals(rows))
                .isPresent();
    }

    private void build(long run, DerivedTables.Model model) {
        Manifest manifest = rewrite.runs.get(run);
        LoadedTable table = manifest.table(model.name());
        String recipe = ModelBuild.recipe(model.sql(), model.key(), manifest::table);
        if (!isAsBefore(model.name(), recipe)) {
            String query = model.sql()
                    .render(
                            call -> rewrite.raw
                                    .table(manifest.table(call.table()).shape())
                                    .rowsAt(run),
                            rewrite.raw.dialect()::quote);
            try {
                last.put(model.name(), new Written(write(run, table, query, recipe), recipe));
            } catch (DatabaseException e) {
                throw e.isTransient() ? e : new Failed(model.name());
            }
        }
        LoadedTable built = requireNonNull(last.get(model.name())).table();
        rewrite.runs.amend(
                run, before -> before.with(table.amended(built.shape(), recipe, built.revision(), built.rows())));
    }

    private LoadedTable write(long run, LoadedTable table, String query, String recipe) {
        List<Column> columns = describe(query);
        Shape shape = columns.equals(table.shape().visibleColumns())
                ? table.shape()
                : rewrite.raw.prepare(
                        rewrite.session(), table.name(), columns, table.shape().key());
        rewrite.records.blankColumns().removeThoseOf(shape);
        TableWriter writer = writer(run, shape);
        boolean changed = writer.compare(query).changedRows();
        String revision = Optional.ofNullable(last.get(table.name()))
                .map(Written::table)
                .filter(before -> !changed && before.shape().equals(shape))
                .map(LoadedTable::revision)
                .orElseGet(() -> UUID.randomUUID().toString());
        return table.amended(shape, recipe, revision, writer.countOpenRows());
    }

    private TableWriter writer(long run, Shape shape) {
        TableWriter writer = new TableWriter(rewrite.session(), rewrite.raw.table(shape), run, fence);
        if (Optional.ofNullable(last.get(shape.name()))
                .filter(before -> !before.table().shape().equals(shape))
                .isPresent()) {
            writer.changeKey();
        }
        return writer;
    }
}
