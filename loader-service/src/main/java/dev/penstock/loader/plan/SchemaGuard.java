package dev.penstock.loader.plan;

import dev.penstock.connector.ColumnChange;
import dev.penstock.connector.Loss;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.pipeline.Mask;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Widening;
import dev.penstock.text.HeaderNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Holds a table's columns against those that it was loaded with. What the pipeline file itself excludes, renames or
 * normalizes is no change of the source's, and nor is a wider type.
 */
record SchemaGuard(
        SourceSpec source, SourceTable table, LoadedTable loaded, Optional<String> past, List<Loss> allowed) {
    /** The changes that stop a load until {@code migrate} applies them. */
    List<ColumnChange> awaitingMigration() {
        return changes().stream()
                .filter(change -> !change.isNew() || source.newColumns() == SourceSpec.NewColumns.STOP)
                .toList();
    }

    /** A column keeps its past by its name, so a name that passes straight to another would mix two pasts and lose one. */
    void requireNamesFree() {
        List<String> before = loaded.shape().columnNames();
        for (SourceTable.Field field : past.isPresent() ? table.fields() : List.<SourceTable.Field>of()) {
            String name = field.column().name();
            if (before.contains(name)
                    && before.stream()
                            .anyMatch(other -> !other.equals(name)
                                    && loaded.sourceNameOf(other).equals(field.sourceName()))
                    && table.fields().stream()
                            .anyMatch(other ->
                                    !other.equals(field) && other.sourceName().equals(loaded.sourceNameOf(name)))) {
                throw new PenstockException(
                        table.spec().place().toString(),
                        "`rename` gives " + field.sourceName() + " the name " + name + ", under which "
                                + past.orElseThrow() + " has the past of " + loaded.sourceNameOf(name),
                        "Take two steps: give " + loaded.sourceNameOf(name)
                                + " a name that no column has, and publish a run; then rename " + field.sourceName()
                                + ".");
            }
        }
    }

    /** Every key would seem to vanish and another to come, and no erasure could find the old ones again. */
    void requireKeyMaskedAsBefore() {
        past.ifPresent(holder -> remasked().stream()
                .map(Loss.Remasked::column)
                .filter(table.key()::contains)
                .findFirst()
                .ifPresent(column -> {
                    throw new PenstockException(
                            table.spec().place().toString(),
                            holder + " is kept by the key " + column + ", which now has another mask or `mask_key`",
                            "Undo that change. Or start " + holder
                                    + " anew: take it out of the file, run `penstock migrate`, then put it back.");
                }));
    }

    /** The masks that have gone or changed. */
    List<Loss.Remasked> remasked() {
        List<Loss.Remasked> changed = new ArrayList<>();
        for (SourceTable.Field field : table.fields()) {
            String before = loaded.masks().get(loadedAs(field));
            Optional<Mask> now = field.mask();
            if (before != null && !now.map(Mask::recipe).equals(Optional.of(before))) {
                changed.add(new Loss.Remasked(
                        table.name(),
                        field.column().name(),
                        now.map(mask -> before.startsWith(mask.kind().word())
                                        ? "was hashed with another `mask_key`"
                                        : "has another mask than before")
                                .orElse("is no longer masked")));
            }
        }
        return changed;
    }

    /** Under {@code new_columns: ignore}, the table without the columns that it has gained and nobody asked for. */
    SourceTable narrowed() {
        if (source.newColumns() != SourceSpec.NewColumns.IGNORE) {
            return table;
        }
        List<String> columns = new ArrayList<>(table.columnNames());
        changes().stream()
                .filter(change -> change.isNew() && !allowed.contains(change))
                .map(ColumnChange::column)
                .filter(column ->
                        !table.key().contains(column) && !table.identity().contains(column))
                .forEach(columns::remove);
        return table.only(columns);
    }

    /** The names that its columns have had in the warehouse, newest first. */
    Map<String, List<String>> formerNames() {
        Map<String, List<String>> names = new HashMap<>();
        for (SourceTable.Field field : table.fields()) {
            String now = field.column().name();
            String before = loadedAs(field);
            List<String> former = Stream.concat(Stream.of(before), loaded.formerNamesOf(before).stream())
                    .filter(name -> !name.equals(now))
                    .toList();
            if (!former.isEmpty()) {
                names.put(now, former);
            }
        }
        return names;
    }

    /** Its own name, unless the file's {@code rename} has changed or a person says that the source renamed it. */
    private String loadedAs(SourceTable.Field field) {
        String now = field.column().name();
        List<String> before = loaded.shape().columnNames();
        return before.contains(now)
                ? now
                : before.stream()
                        .filter(name -> !table.columnNames().contains(name))
                        .filter(name -> loaded.sourceNameOf(name).equals(field.sourceName())
                                || allowed.contains(new Loss.Renamed(table.name(), name, now)))
                        .findFirst()
                        .orElse(now);
    }

    private List<ColumnChange> changes() {
        if (loaded.shape().visibleColumns().equals(table.columns())) {
            return List.of();
        }
        Map<String, Column> before = new LinkedHashMap<>();
        loaded.shape().visibleColumns().forEach(column -> before.put(column.name(), column));
        List<Column> gained = table.fields().stream()
                .filter(field -> !before.containsKey(loadedAs(field)))
                .map(SourceTable.Field::column)
                .toList();
        List<ColumnChange> changes = new ArrayList<>();
        for (SourceTable.Field field : table.fields()) {
            Column old = before.remove(loadedAs(field));
            if (old == null) {
                if (field.column().name().equals(field.sourceName())) {
                    changes.add(ColumnChange.added(table.name(), field.column()));
                }
            } else if (!mayBecome(old.type(), field) && !loaded.masks().containsKey(old.name())) {
                changes.add(ColumnChange.retyped(table.name(), old.type(), field.column()));
            }
        }
        before.values().stream()
                .filter(column -> !table.spec().excludes(loaded.sourceNameOf(column.name())))
                .filter(column -> table.fields().stream()
                        .noneMatch(field -> field.sourceName().equals(loaded.sourceNameOf(column.name()))))
                .forEach(column -> changes.add(ColumnChange.dropped(table.name(), column, past, gained)));
        return changes;
    }

    private boolean mayBecome(ColumnType before, SourceTable.Field field) {
        return Widening.losesNothing(before, field.column().type())
                || field.changesValues()
                || isSettledForFiles(field, before);
    }

    /** A declared type is a person saying so, and a guess loses nothing if it had no rows. */
    private boolean isSettledForFiles(SourceTable.Field field, ColumnType before) {
        if (!(table.spec().origin() instanceof TableSpec.FileSet files)) {
            return false;
        }
        String typed = HeaderNames.spell(
                field.sourceName(), List.copyOf(files.columns().keySet()));
        return files.columns().getOrDefault(typed, Optional.empty()).isPresent()
                || (before.equals(ColumnType.TEXT) && loaded.rows() == 0);
    }
}
