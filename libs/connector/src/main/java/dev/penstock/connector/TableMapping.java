package dev.penstock.connector;

import static java.util.Objects.requireNonNull;

import dev.penstock.check.Rule;
import dev.penstock.connector.SourceTable.Field;
import dev.penstock.ledger.manifest.ForeignKey;
import dev.penstock.pipeline.Mask;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.sql.SqlText;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.text.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Applies one table's {@code exclude}, {@code rename}, {@code normalize}, {@code mask} and {@code key} to its columns. */
final class TableMapping {
    private final TableSpec spec;
    private final Optional<TableName> relation;
    private final Catalog.Table table;
    private final String name;
    private final boolean respellsKeys;

    /** By the source's name, in the source's order, without the excluded ones. */
    private final Map<String, Field> fields = new LinkedHashMap<>();

    TableMapping(TableSpec spec, Optional<TableName> relation, Catalog.Table table, boolean respellsKeys) {
        this.respellsKeys = respellsKeys;
        this.spec = spec;
        this.relation = relation;
        this.table = table;
        this.name = spec.name().orElseGet(() -> relation.orElseThrow().name());
        for (Column column : table.columns()) {
            if (fields.put(column.name(), new Field(column.name(), column, List.of())) != null) {
                throw spec.place()
                        .error(name + " has two columns named " + column.name(), "Give one of them an alias.");
            }
        }
        Names.resolveAll(spec.exclude(), fields.keySet(), "column of " + name, spec.place())
                .forEach(fields::remove);
        spec.rename().forEach((typed, newName) -> {
            Field field = field(Names.resolve(typed, fields.keySet(), "loaded column of " + name, spec.place()));
            replace(field, new Column(newName, field.column().type()), List.of());
        });
        spec.normalize().forEach((typed, steps) -> normalize(byEitherName(typed), steps));
        spec.mask().forEach((typed, mask) -> mask(byEitherName(typed), mask));
        spec.rounding().columns().forEach(this::byEitherName);
    }

    private void mask(Field field, Mask mask) {
        ColumnType clear = field.readType();
        if (!mask.suits(clear)) {
            throw spec.place()
                    .error(
                            name + "." + field.sourceName() + " is " + clear + ", which `"
                                    + mask.kind().word() + "` cannot mask",
                            "`year` takes a date or a timestamp, and `last4` a text or an exact number. `hash` and `redact` take anything.");
        }
        fields.put(
                field.sourceName(),
                new Field(
                        field.sourceName(),
                        new Column(field.column().name(), mask.typeFor(clear)),
                        field.normalize(),
                        Optional.of(mask),
                        clear));
    }

    /** Any other mask gives many rows one key. */
    private void requireHashedIfMasked(List<String> columns, String role) {
        columns.stream()
                .map(this::byEitherName)
                .filter(field -> field.mask()
                        .filter(mask -> mask.kind() != Mask.Kind.HASH)
                        .isPresent())
                .findFirst()
                .ifPresent(field -> {
                    throw spec.place()
                            .error(
                                    name + "." + field.sourceName() + " is part of a " + role
                                            + ", and its mask would give different values the same one",
                                    "Mask it with `hash`.");
                });
    }

    private List<Optional<Mask>> masksOf(List<String> sourceNames) {
        return sourceNames.stream().map(column -> field(column).mask()).toList();
    }

    private void normalize(Field field, List<TableSpec.Normalization> steps) {
        if (!field.column().type().isText()) {
            throw spec.place()
                    .error(
                            name + "." + field.sourceName() + " is "
                                    + field.column().type() + ", and only text can be normalized",
                            "Take it out of `normalize`, or convert it in a model.");
        }
        // Changing case can lengthen text, and a fixed size would pad trimmed text again.
        replace(field, new Column(field.column().name(), ColumnType.TEXT), steps);
    }

    private void replace(Field field, Column column, List<TableSpec.Normalization> steps) {
        fields.put(field.sourceName(), new Field(field.sourceName(), column, steps));
    }

    private Field field(String sourceName) {
        return requireNonNull(fields.get(sourceName));
    }

    private Field byEitherName(String typed) {
        Map<String, Field> byName = new LinkedHashMap<>(fields);
        fields.values().forEach(field -> byName.put(field.column().name(), field));
        return requireNonNull(
                byName.get(Names.resolve(typed, byName.keySet(), "loaded column of " + name, spec.place())));
    }

    /** The warehouse's names for the source's columns; empty unless all of them are loaded. */
    private List<String> loadedAs(List<String> sourceNames) {
        return fields.keySet().containsAll(sourceNames)
                ? sourceNames.stream()
                        .map(column -> field(column).column().name())
                        .toList()
                : List.of();
    }

    SourceTable toSourceTable(List<TableMapping> all) {
        List<String> key = spec.key().isEmpty()
                ? loadedAs(table.primaryKey().isEmpty() ? table.identity() : table.primaryKey())
                : spec.key().stream()
                        .map(typed -> byEitherName(typed).column().name())
                        .toList();
        requireHashedIfMasked(key, "key");
        spec.cursor()
                .filter(cursor -> !cursor.ofSource())
                .ifPresent(cursor -> requireFit(byEitherName(cursor.column()), key));
        Optional<String> comparedBecause = whyCompared();
        return new SourceTable(
                name,
                spec,
                relation,
                List.copyOf(fields.values()),
                key,
                comparedBecause.isPresent() ? List.of() : loadedAs(table.identity()),
                table.references().stream()
                        .flatMap(reference -> foreignKey(reference, all).stream())
                        .toList(),
                comparedBecause);
    }

    private void requireFit(Field cursor, List<String> key) {
        if (!cursor.canBeCursor()) {
            throw spec.place()
                    .error(
                            name + "." + cursor.sourceName() + " is "
                                    + (cursor.mask().isPresent() ? "masked" : cursor.readType())
                                    + ", and cannot be a cursor",
                            "Name a timestamp, a number or a rowversion, or write `load: compare`.");
        }
        if (key.isEmpty()) {
            throw spec.place()
                    .error(
                            name
                                    + " has a cursor and no key, so a changed row cannot be matched to its earlier version",
                            "Name the columns that tell one row from another with `key`.");
        }
    }

    private Optional<String> whyCompared() {
        if (spec.cursor().isPresent()) {
            return Optional.of("it is set to `cursor: " + spec.cursor().get().column() + "`");
        }
        if (spec.load() == TableSpec.Load.COMPARE) {
            return Optional.of("it is set to `load: compare`");
        }
        if (table.untrackable().isPresent()) {
            return table.untrackable();
        }
        if (loadedAs(table.identity()).isEmpty()
                || table.identity().stream()
                        .anyMatch(column -> !field(column).normalize().isEmpty())) {
            return Optional.of("its key is excluded or normalized, so a change cannot be matched to its row");
        }
        if (masksOf(table.identity()).stream()
                .flatMap(Optional::stream)
                .anyMatch(mask -> respellsKeys || mask.kind() != Mask.Kind.HASH)) {
            return Optional.of("its key is masked, so a change cannot be matched to its row");
        }
        if (table.changesCarryWholeRows() && !spec.exclude().isEmpty()) {
            return Optional.of("tracking it would send its excluded columns out of the source");
        }
        return spec.where()
                .filter(where -> !SqlText.dependsOnlyOnRow(where))
                .map(where -> "its `where` can change its answer for a row that has not changed")
                .or(this::untrackedColumn);
    }

    private Optional<String> untrackedColumn() {
        String where = spec.where().orElse("").toLowerCase(Locale.ROOT);
        return table.untrackedChanges().entrySet().stream()
                .filter(column -> spec.load() != TableSpec.Load.CHANGES)
                .filter(column -> fields.containsKey(column.getKey())
                        || where.contains(column.getKey().toLowerCase(Locale.ROOT)))
                .findFirst()
                .map(column -> "its column " + column.getKey() + " " + column.getValue());
    }

    /** Where the parent is loaded more than once, only an unfiltered copy is sure to hold every parent. */
    private Optional<ForeignKey> foreignKey(Catalog.Reference reference, List<TableMapping> all) {
        List<TableMapping> parents = all.stream()
                .filter(other -> other.relation.equals(Optional.of(reference.table())))
                .toList();
        List<String> columns = loadedAs(reference.columns());
        return parents.stream()
                .filter(parent -> parents.size() == 1 || parent.spec.where().isEmpty())
                .filter(parent ->
                        !columns.isEmpty() && !parent.loadedAs(reference.to()).isEmpty())
                .findFirst()
                .map(parent -> {
                    if (!masksOf(reference.columns()).equals(parent.masksOf(reference.to()))) {
                        throw spec.place()
                                .error(
                                        name + " " + Rule.list(columns) + " refers to " + parent.name + " "
                                                + Rule.list(reference.to()) + ", and they are not masked alike",
                                        "Mask both with `hash`, so that they still join and neither gives the other away.");
                    }
                    return new ForeignKey(
                            columns,
                            parent.name,
                            parent.loadedAs(reference.to()),
                            reference.validated(),
                            reference.match());
                });
    }
}
