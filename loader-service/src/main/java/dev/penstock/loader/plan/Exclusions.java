package dev.penstock.loader.plan;

import dev.penstock.connector.Loss;
import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.BlankColumns;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.table.StoredColumn;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Finds where the values of excluded columns still are. */
public record Exclusions(Pipeline pipeline, Records records) {
    /** Those that would not go by themselves, or that could not be had back. */
    List<Loss.Excluded> needingConsent(List<SourceTable> tables, Manifest loaded) {
        List<SourceTable> excluding = tables.stream()
                .filter(table -> !table.spec().exclude().isEmpty())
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
            BiConsumer<String, Manifest> note = (holder, run) -> heldIn(run, table)
                    .forEach(column -> holders.computeIfAbsent(column, name -> new ArrayList<>())
                            .add(holder));
            pinned.forEach((name, run) -> note.accept("the pin " + name, run));
            LossGuard.pastOf(table, loaded)
                    .ifPresent(past -> note.accept(past + ", which cannot have them back,", loaded));
            holders.forEach((column, named) ->
                    found.add(new Loss.Excluded(table.name(), column, named, feedsATransform(table))));
        }
        return found;
    }

    /** All that a kept run holds. It reads every manifest. */
    public List<Loss.Excluded> inKeptRuns(List<SourceTable> tables) {
        Set<Loss.Excluded> found = new LinkedHashSet<>();
        for (Run run : records.runs().all()) {
            Manifest manifest = records.runs().manifest(run.id());
            tables.forEach(table -> heldIn(manifest, table)
                    .forEach(column ->
                            found.add(new Loss.Excluded(table.name(), column, List.of(), feedsATransform(table)))));
        }
        return List.copyOf(found);
    }

    private boolean feedsATransform(SourceTable table) {
        return pipeline.transform().isPresent()
                && pipeline.warehouseSources().stream()
                        .noneMatch(source -> source.tables().contains(table.spec()));
    }

    private List<String> heldIn(Manifest run, SourceTable table) {
        return run.find(table.name()).filter(then -> run.keepsVersions()).stream()
                .flatMap(then -> then.shape().columns().stream().filter(column -> table.excludes(column.name(), then)))
                .filter(column -> !records.blankColumns()
                        .all()
                        .contains(new BlankColumns.RawColumn(table.name(), column.storedAs())))
                .map(StoredColumn::name)
                .toList();
    }
}
