package dev.penstock.loader.plan;

import static dev.penstock.table.HistoryNames.*;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.check.FreeChecks;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.Place;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.history.VaultSpec;
import dev.penstock.table.HistoryNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Everything that the pipeline derives from its tables' snapshots. */
public record HistoryPlan(List<HistoryTable> tables, List<VaultTable> vault) {
    private static final List<String> LINEAGE = List.of(EFFECTIVE_DATE, LOAD_DATE, RECORD_SOURCE);

    /** @param whole false while the tables that other tools write are unknown; what they feed is then left out */
    static HistoryPlan of(Pipeline pipeline, List<SourceTable> sourceTables, boolean whole) {
        List<HistoryTable> tables = sourceTables.stream()
                .filter(table -> table.spec().history().kept()
                        || table.spec().history().snapshotColumn().isPresent())
                .map(table -> HistoryTable.of(sourceOf(table, pipeline), table))
                .toList();
        Set<String> fedLater = whole ? Set.of() : fedByOtherTools(pipeline);
        return new HistoryPlan(
                tables,
                VaultTable.of(tables).stream()
                        .filter(table -> !fedLater.contains(table.name()))
                        .toList());
    }

    private static Set<String> fedByOtherTools(Pipeline pipeline) {
        return pipeline.warehouseSources().stream()
                .flatMap(source -> source.tables().stream())
                .flatMap(table -> table.history().vault().stream())
                .flatMap(vault -> vault instanceof VaultSpec.Link link
                        ? Stream.concat(
                                Stream.of(link(link.name())),
                                link.hubs().keySet().stream().map(HistoryNames::hub))
                        : Stream.of(hub(vault.name())))
                .collect(toSet());
    }

    private static String sourceOf(SourceTable table, Pipeline pipeline) {
        return pipeline.sourceOf(table.spec()).orElseThrow().name();
    }

    /** What each table that it derives is made from. */
    public Map<String, Provenance> provenance() {
        Map<String, List<String>> inputs = new HashMap<>();
        tables.stream()
                .filter(table -> table.spec().kept())
                .forEach(table -> outlinesOf(table)
                        .forEach(made -> inputs.put(
                                made.name(),
                                List.of(
                                        table.spec().dimension().equals(Optional.of(made.name()))
                                                ? table.historyName()
                                                : table.name()))));
        for (VaultTable table : vault) {
            inputs.put(
                    table.name(),
                    table.feeds().stream()
                            .map(feed -> feed.table().historyName())
                            .distinct()
                            .toList());
            table.feeds().stream()
                    .filter(VaultTable.Feed::hasSatellite)
                    .forEach(feed -> inputs.put(
                            feed.satelliteName(), List.of(feed.table().historyName())));
        }
        return inputs.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, made -> Provenance.DERIVED.madeFrom(made.getValue())));
    }

    List<Outline> outlines() {
        List<Outline> outlines = new ArrayList<>();
        tables.stream().filter(table -> table.spec().kept()).forEach(table -> outlines.addAll(outlinesOf(table)));
        vault.forEach(table -> outlines.addAll(outlinesOf(table)));
        return outlines;
    }

    private static List<Outline> outlinesOf(HistoryTable table) {
        List<Outline> outlines = new ArrayList<>();
        List<String> own = table.table().columnNames();
        Place place = table.place();
        outlines.add(outline(table.historyName(), table.versionKey(), place, List.of(own, VERSION_COLUMNS)));
        if (table.isDated()) {
            outlines.add(outline(
                    snapshots(table.name()),
                    List.of(SNAPSHOT_DATE),
                    place,
                    List.of(List.of(SNAPSHOT_DATE, ROW_COUNT))));
        }
        table.spec()
                .dimension()
                .ifPresent(name -> outlines.add(outline(
                        name,
                        List.of(SURROGATE_KEY),
                        place,
                        List.of(List.of(SURROGATE_KEY), own, VERSION_COLUMNS, List.of(EFFECTIVE_FROM, EFFECTIVE_TO)))));
        return outlines;
    }

    private static List<Outline> outlinesOf(VaultTable table) {
        List<String> key = List.of(table.hashKey());
        List<Outline> outlines = new ArrayList<>();
        outlines.add(outline(
                table.name(),
                key,
                table.place(),
                List.of(key, List.copyOf(table.hubs().keySet()), table.keyColumns(), LINEAGE)));
        table.feeds().stream()
                .filter(VaultTable.Feed::hasSatellite)
                .forEach(feed -> outlines.add(outline(
                        feed.satelliteName(),
                        List.of(table.hashKey(), EFFECTIVE_DATE),
                        feed.table().place(),
                        List.of(key, LINEAGE, List.of(HASHDIFF, IS_DELETED), feed.attributes()))));
        return outlines;
    }

    /** Names count as the same whatever their case, as they do in {@code hashdiff} and in many warehouses. */
    private static Outline outline(String name, List<String> key, Place place, List<List<String>> columnGroups) {
        List<String> columns = columnGroups.stream().flatMap(List::stream).toList();
        Set<String> seen = new HashSet<>();
        for (String column : columns) {
            if (!seen.add(column.toLowerCase(Locale.ROOT))) {
                throw place.error(
                        name + " would have two columns named " + column,
                        "Give the table's own column another name with `rename`, or `exclude` it.");
            }
        }
        return new Outline(name, Optional.of(columns), key, List.of(), FreeChecks.UNCHANGED, false, false, place);
    }
}
