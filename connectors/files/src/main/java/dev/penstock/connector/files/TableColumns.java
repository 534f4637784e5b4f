package dev.penstock.connector.files;

import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.SourceTable;
import dev.penstock.connector.TableSelection;
import dev.penstock.connector.files.read.DataFile;
import dev.penstock.connector.files.read.Expected;
import dev.penstock.connector.files.value.FileColumn;
import dev.penstock.connector.files.value.RememberedStyle;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.text.HeaderNames;
import dev.penstock.text.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A table's columns: those that its files have given so far, then what the new files add or take away. */
final class TableColumns {
    private final TableSpec spec;
    private final Map<String, Optional<ColumnType>> declared;
    private final List<FileColumn> columns;
    private final List<String> dropped;
    private final Set<String> loadedBefore;
    private final boolean hadNoValues;

    TableColumns(TableSpec spec, TableSpec.FileSet set, FilesPosition.Table stored) {
        this.spec = spec;
        this.declared = set.columns();
        this.columns = new ArrayList<>(stored.columns());
        this.dropped = new ArrayList<>(stored.dropped());
        this.loadedBefore = Set.copyOf(names());
        this.hadNoValues = columns.stream().allMatch(FileColumn::blank);
        applyDeclaredTypes();
    }

    /** What is known of the next file. */
    Expected expected(RememberedStyle habits) {
        Map<String, ColumnType> types = new HashMap<>();
        declared.forEach((name, type) -> type.ifPresent(stated -> types.put(HeaderNames.spell(name, names()), stated)));
        columns.stream().filter(column -> !column.blank()).forEach(column -> types.put(column.name(), column.type()));
        return new Expected(List.copyOf(declared.keySet()), expectedNames(), types, habits);
    }

    private List<String> expectedNames() {
        return Stream.of(
                        names(),
                        declared.keySet(),
                        spec.key(),
                        spec.exclude(),
                        spec.rename().keySet(),
                        spec.normalize().keySet(),
                        spec.mask().keySet())
                .flatMap(Collection::stream)
                .distinct()
                .toList();
    }

    /** @param newest whether no file of the table is newer. Only that one takes a column away, or brings one back */
    void meet(DataFile file, boolean newest) {
        List<String> header = file.header();
        List<Integer> positions = HeaderNames.match(names(), header);
        for (int i = positions.size() - 1; i >= 0; i--) {
            FileColumn known = columns.get(i);
            if (positions.get(i) >= 0 && known.blank() && isOpen(known)) {
                columns.set(i, file.describe(positions.get(i), known.name(), isKey(known.name())));
            } else if (positions.get(i) >= 0 && !known.declared()) {
                FileColumn revised = file.revise(positions.get(i), known, isKey(known.name()));
                columns.set(
                        i, newest || revised.type().equals(ColumnType.of(ColumnType.Kind.DECIMAL)) ? revised : known);
            } else if (positions.get(i) < 0
                    && newest
                    && file.namesAllColumns()
                    && loadedBefore.contains(known.name())
                    && !isAmong(known.name(), spec.exclude())) {
                dropped.add(columns.remove(i).name());
            }
        }
        List<Integer> declarations = HeaderNames.match(header, List.copyOf(declared.keySet()));
        for (int i = 0; i < header.size(); i++) {
            String name = declarations.get(i) < 0
                    ? header.get(i)
                    : List.copyOf(declared.keySet()).get(declarations.get(i));
            if (!positions.contains(i) && (newest || !isAmong(name, dropped))) {
                dropped.remove(HeaderNames.spell(name, dropped));
                columns.add(file.describe(i, name, isKey(name)));
            }
        }
        applyDeclaredTypes();
    }

    private void applyDeclaredTypes() {
        List<String> typed = List.copyOf(declared.keySet());
        List<Integer> declarations = HeaderNames.match(names(), typed);
        for (int i = 0; i < columns.size(); i++) {
            FileColumn column = columns.get(i);
            Optional<ColumnType> type = declarations.get(i) < 0
                    ? Optional.empty()
                    : declared.getOrDefault(typed.get(declarations.get(i)), Optional.empty());
            columns.set(
                    i,
                    new FileColumn(
                            column.name(),
                            type.orElse(column.type()),
                            type.isPresent(),
                            column.decimals(),
                            column.blank()));
        }
    }

    /** Whether readers have yet to see a row with this column, so that its type may still change. */
    private boolean isOpen(FileColumn column) {
        return hadNoValues || !loadedBefore.contains(column.name());
    }

    /** The table's columns whose type has been found in this load. One stray word makes text, so a person should see them. */
    List<Column> found(SourceTable table) {
        Set<String> names = columns.stream()
                .filter(column -> !column.declared() && isOpen(column))
                .map(FileColumn::name)
                .collect(toSet());
        return table.fields().stream()
                .filter(field -> names.contains(field.sourceName()))
                .map(field -> new Column(field.column().name(), field.readType()))
                .toList();
    }

    private boolean isKey(String name) {
        String renamed = spec.rename()
                .get(HeaderNames.spell(name, List.copyOf(spec.rename().keySet())));
        return isAmong(renamed == null ? name : renamed, spec.key()) || isAmong(name, spec.key());
    }

    private static boolean isAmong(String name, List<String> names) {
        return !names.isEmpty() && HeaderNames.match(List.of(name), names).get(0) >= 0;
    }

    private List<String> names() {
        return columns.stream().map(FileColumn::name).toList();
    }

    boolean hadNoValues() {
        return hadNoValues;
    }

    List<FileColumn> all() {
        return List.copyOf(columns);
    }

    List<String> dropped() {
        return List.copyOf(dropped);
    }

    /** With the options that a database's table has. */
    SourceTable toSourceTable() {
        List<String> names = names();
        UnaryOperator<String> spell =
                typed -> spec.rename().containsValue(typed) ? typed : HeaderNames.spell(typed, names);
        declared.keySet()
                .forEach(typed -> Names.resolve(
                        HeaderNames.spell(typed, names),
                        names,
                        "column in the files of " + spec.name().orElseThrow(),
                        spec.place()));
        return TableSelection.ofFiles(
                new TableSpec(
                        spec.origin(),
                        spec.name(),
                        spec.exclude().stream()
                                .map(typed -> HeaderNames.spell(typed, names))
                                .toList(),
                        respelled(spec.rename(), typed -> HeaderNames.spell(typed, names)),
                        spec.where(),
                        respelled(spec.normalize(), spell),
                        respelled(spec.mask(), spell),
                        spec.load(),
                        spec.cursor(),
                        spec.key().stream().map(spell).toList(),
                        spec.history(),
                        spec.freeChecks(),
                        new TableSpec.Rounding(
                                spec.rounding().everywhere(),
                                spec.rounding().columns().stream().map(spell).toList()),
                        spec.place()),
                columns.stream()
                        .map(column -> new Column(column.name(), column.type()))
                        .toList());
    }

    private static <T> Map<String, T> respelled(Map<String, T> byColumn, UnaryOperator<String> spell) {
        Map<String, T> respelled = new LinkedHashMap<>();
        byColumn.forEach((typed, value) -> respelled.put(spell.apply(typed), value));
        return respelled;
    }

    /** Where a file has each field of the table. */
    List<DataFile.Wanted> wanted(SourceTable table, DataFile file) {
        List<String> names = names();
        List<Integer> positions = HeaderNames.match(names, file.header());
        return table.fields().stream()
                .map(field -> {
                    int index = names.indexOf(field.sourceName());
                    return new DataFile.Wanted(positions.get(index), columns.get(index));
                })
                .toList();
    }
}
