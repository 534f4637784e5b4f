package dev.penstock.loader.plan;

import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Loss;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.BlankColumns;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.table.StoredColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds where the values of excluded columns still are. */
public record Exclusions(Pipeline pipeline, Records records) {
    /** Those that would not go by themselves, or that could not be had back. */
    List<Loss.Excluded> needingConsent(List<SourceTable> tables, Manifest loaded) {
        List<SourceTable> excluding = tables.stream()
                .filter(table -> !table.spec().exclude().isEmpty()
                        || !table.spec().mask().isEmpty())
                .toList();
        if (excluding.isEmpty() || loaded.tables().isEmpty()) {
            return List.of();
        }
        Map<String, Manifest> pinned = new TreeMap<>();
        records.pins()
                .all()
                .forEach(pin -> pinned.put(pin.name(), records.runs().manifest(pin.run())));
        List<Loss.Excluded> found = new ArrayList<>();
        for (SourceTable table : excluding) {
            Map<String, List<String>> holders = new TreeMap<>();
            Set<String> names = excludedNames(
                    table,
                    Stream.concat(Stream.of(loaded), pinned.values().stream()).toList());
            BiConsumer<String, Manifest> note = (holder, run) -> heldIn(run, table, names)
                    .forEach(column -> holders.computeIfAbsent(column, name -> new ArrayList<>())
                            .add(holder));
            pinned.forEach((name, run) -> note.accept("the pin " + name, run));
            LossGuard.pastOf(table, loaded)
                    .ifPresent(past -> note.accept(past + ", which cannot have them back,", loaded));
            if (!pinned.isEmpty() || LossGuard.pastOf(table, loaded).isPresent()) {
                requireNameUnused(table, loaded);
            }
            holders.forEach((column, named) -> found.add(
                    new Loss.Excluded(table.name(), column, named, feedsATransform(table), Optional.empty())));
        }
        found.addAll(underEarlierNames(
                tables,
                loaded,
                pinned.entrySet().stream()
                        .map(pin -> Map.entry(List.of("the pin " + pin.getKey()), pin.getValue()))
                        .toList()));
        return found;
    }

    /** All that a kept run holds. It reads every manifest. */
    public List<Loss.Excluded> inKeptRuns(List<SourceTable> tables, Manifest loaded) {
        List<Manifest> runs = records.runs().all().stream()
                .map(run -> records.runs().manifest(run.id()))
                .toList();
        Set<Loss.Excluded> found = new LinkedHashSet<>();
        for (SourceTable table : tables) {
            Set<String> names = excludedNames(table, runs);
            runs.forEach(run -> heldIn(run, table, names)
                    .forEach(column -> found.add(new Loss.Excluded(
                            table.name(), column, List.of(), feedsATransform(table), Optional.empty()))));
        }
        found.addAll(underEarlierNames(
                tables,
                loaded,
                runs.stream().map(run -> Map.entry(List.<String>of(), run)).toList()));
        return List.copyOf(found);
    }

    /** @param runs each with what keeps it for good */
    private List<Loss.Excluded> underEarlierNames(
            List<SourceTable> tables, Manifest loaded, List<Map.Entry<List<String>, Manifest>> runs) {
        Map<Provenance.Origin, List<SourceTable>> today = new HashMap<>();
        for (SourceTable table : tables) {
            pipeline.sourceOf(table.spec())
                    .ifPresent(source -> today.computeIfAbsent(
                                    new Provenance.Origin(source.name(), table.origin()), any -> new ArrayList<>())
                            .add(table));
        }
        Set<String> names = tables.stream().map(SourceTable::name).collect(toSet());
        Map<List<String>, Loss.Excluded> found = new LinkedHashMap<>();
        for (Map.Entry<List<String>, Manifest> run : runs) {
            for (LoadedTable then : run.getValue().tables()) {
                List<SourceTable> successors = then.origin().map(today::get).orElse(List.of());
                if (!successors.isEmpty()
                        && !names.contains(then.name())
                        && loaded.find(then.name()).orElse(then).origin().equals(then.origin())) {
                    then.shape().columns().stream()
                            .filter(column -> !then.masks().containsKey(column.name())
                                    && successors.stream()
                                            .allMatch(table -> withholds(table, then.sourceNameOf(column.name())))
                                    && !isBlank(then.name(), column))
                            .forEach(column -> found.putIfAbsent(
                                    List.of(then.name(), column.name()),
                                    new Loss.Excluded(
                                            then.name(),
                                            column.name(),
                                            run.getKey(),
                                            feedsATransform(successors.get(0)),
                                            Optional.of(successors.get(0).name()))));
                }
            }
        }
        return List.copyOf(found.values());
    }

    private static boolean withholds(SourceTable table, String sourceName) {
        return table.spec().excludes(sourceName)
                || table.fields().stream()
                        .anyMatch(field -> field.sourceName().equals(sourceName)
                                && field.mask().isPresent());
    }

    private boolean isBlank(String table, StoredColumn column) {
        return records.blankColumns().all().contains(new BlankColumns.RawColumn(table, column.storedAs()));
    }

    private boolean feedsATransform(SourceTable table) {
        return pipeline.transform().isPresent()
                && pipeline.sourceOf(table.spec())
                        .filter(pipeline.warehouseSources()::contains)
                        .isEmpty();
    }

    /** The old values and the new would lie in one column, where nothing could tell them apart. */
    private void requireNameUnused(SourceTable table, Manifest loaded) {
        loaded.find(table.name())
                .ifPresent(before -> before.shape().columnNames().stream()
                        .filter(column -> table.spec().excludes(before.sourceNameOf(column))
                                && table.columnNames().contains(column))
                        .findFirst()
                        .ifPresent(column -> {
                            throw new PenstockException(
                                    table.spec().place().toString(),
                                    table.name() + "." + column
                                            + " is excluded and another column takes its name, so a pin or the table's past would keep its values",
                                    "Leave the `rename` out and run `penstock migrate`, which erases them. Then put the `rename` back.");
                        }));
    }

    /** Every name that its excluded columns have had in the warehouse, as far as these runs tell. */
    private static Set<String> excludedNames(SourceTable table, List<Manifest> runs) {
        return runs.stream()
                .flatMap(run -> run.find(table.name()).stream())
                .flatMap(then -> then.shape().columnNames().stream()
                        .filter(column -> table.excludes(column, then))
                        .flatMap(column -> Stream.concat(Stream.of(column), then.formerNamesOf(column).stream())))
                .filter(name -> !table.columnNames().contains(name))
                .collect(toSet());
    }

    private List<String> heldIn(Manifest run, SourceTable table, Set<String> names) {
        return run.find(table.name()).filter(then -> run.keepsVersions()).stream()
                .flatMap(then -> then.shape().columns().stream().filter(column -> names.contains(column.name())))
                .filter(column -> !isBlank(table.name(), column))
                .map(StoredColumn::name)
                .toList();
    }
}
