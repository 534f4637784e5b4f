package dev.penstock.loader.erase;

import dev.penstock.connector.Loss;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.RetiredColumns;
import dev.penstock.table.HistoryNames;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Empties what a vault made of an excluded column that was part of a business key. A hash key would give its value away. */
record BusinessKeys(Loss.Excluded excluded, Rewrite rewrite) {
    private record Place(Shape table, StoredColumn column) {}

    /** @return the columns that it emptied, each with its table */
    List<String> erase() {
        Map<Place, NavigableSet<Long>> places = new LinkedHashMap<>();
        for (long run : rewrite.runs.ids()) {
            in(rewrite.runs.get(run))
                    .forEach(place -> places.computeIfAbsent(place, any -> new TreeSet<>())
                            .add(run));
        }
        places.forEach((place, runs) -> rewrite.blank(place.table(), place.column(), runs));
        places.keySet().stream().map(place -> place.table().name()).distinct().forEach(table -> {
            rewrite.runs.touchEverywhere(table);
            rewrite.copies.refill(table, rewrite.runs);
        });
        return places.keySet().stream()
                .map(place -> place.table().name() + "." + place.column().name())
                .toList();
    }

    private List<Place> in(Manifest run) {
        // A satellite has all of its table's columns but the business keys.
        Optional<Shape> satellite = run.find(HistoryNames.satellite(excluded.table()))
                .filter(rewrite.today::isDerived)
                .map(LoadedTable::shape)
                .filter(Vault::isOfTheVault)
                .filter(shape -> RetiredColumns.shows(run, excluded)
                        && !shape.columnNames().contains(excluded.column()));
        if (satellite.isEmpty()) {
            return List.of();
        }
        String ownKey = satellite.get().key().get(0);
        List<Shape> vault = run.tables().stream()
                .filter(rewrite.today::isDerived)
                .map(LoadedTable::shape)
                .filter(Vault::isOfTheVault)
                .toList();
        List<Shape> links = vault.stream()
                .filter(table -> table.key().contains(ownKey) && table.name().startsWith(HistoryNames.link("")))
                .toList();
        List<Shape> hubs = vault.stream()
                .filter(table -> table.name().startsWith(HistoryNames.hub("")))
                .filter(hub -> hub.key().contains(ownKey)
                        || links.stream().anyMatch(link -> link.columnNames().containsAll(hub.key())))
                .toList();

        Set<String> hashKeys = new HashSet<>(Set.of(ownKey));
        List<Place> places = new ArrayList<>();
        for (Shape hub : hubs) {
            List<StoredColumn> values =
                    valuesIn(hub, run.table(excluded.table()).shape());
            if (!values.isEmpty()) {
                hashKeys.addAll(hub.key());
                values.forEach(column -> places.add(new Place(hub, column)));
            }
        }
        for (Shape table : Stream.of(hubs, links, List.of(satellite.get()))
                .flatMap(List::stream)
                .toList()) {
            table.columns().stream()
                    .filter(column -> hashKeys.contains(column.name())
                            || (links.contains(table) && column.name().equals(excluded.column())))
                    .forEach(column -> places.add(new Place(table, column)));
        }
        return places;
    }

    /** A hub names its key as its first table does, so a name that this table lacks may stand for the excluded column. */
    private List<StoredColumn> valuesIn(Shape hub, Shape table) {
        return hub.columns().subList(1, hub.columnNames().indexOf(HistoryNames.EFFECTIVE_DATE)).stream()
                .filter(column -> column.name().equals(excluded.column())
                        || !table.columnNames().contains(column.name()))
                .toList();
    }
}
