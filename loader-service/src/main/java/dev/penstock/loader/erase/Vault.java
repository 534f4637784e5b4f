package dev.penstock.loader.erase;

import static java.util.stream.Collectors.joining;

import dev.penstock.loader.plan.VaultTable;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.HistoryNames;
import dev.penstock.table.Shape;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds a person's rows in hubs, links and satellites, by the hash keys that their versions in the history give. */
final class Vault {
    private static final Column HASH = new Column(VersionedTable.RESERVED_PREFIX + "_hash", CanonicalHashes.HASH);

    /** @param keys the hash key, then the feed's columns */
    private record Sightings(VaultTable table, Staged keys) {}

    private final Rewrite rewrite;
    private final Sql sql;
    private final List<Sightings> sightings = new ArrayList<>();

    Vault(Rewrite rewrite) {
        this.rewrite = rewrite;
        this.sql = rewrite.sql;
    }

    private List<VaultTable> tables() {
        return rewrite.today.plan().history().vault();
    }

    private static List<VaultTable.Feed> feedsOf(Family family, VaultTable table) {
        return table.feeds().stream()
                .filter(feed -> feed.table().name().equals(family.name()))
                .toList();
    }

    List<VaultTable.Feed> feedsOf(Family family) {
        return tables().stream()
                .flatMap(table -> feedsOf(family, table).stream())
                .toList();
    }

    Optional<VaultTable.Feed> satelliteOf(Family family) {
        return feedsOf(family).stream().filter(VaultTable.Feed::hasSatellite).findFirst();
    }

    List<Holder> satellites(Family family) {
        return ofTheVault(family.holdersOf(
                satelliteOf(family).map(VaultTable.Feed::satelliteName).stream().toList()));
    }

    /** In an earlier run, a model or a source's table may have had the name. */
    private static List<Holder> ofTheVault(List<Holder> holders) {
        return holders.stream().filter(holder -> isOfTheVault(holder.shape())).toList();
    }

    static boolean isOfTheVault(Shape table) {
        return !table.key().isEmpty()
                && table.key().get(0).endsWith(HistoryNames.hashKey(""))
                && table.columnNames().containsAll(List.of(HistoryNames.EFFECTIVE_DATE, HistoryNames.RECORD_SOURCE));
    }

    /** The hubs, links and satellites whose hash keys are made from that column. */
    List<String> keyedBy(Family family, String column) {
        return tables().stream()
                .flatMap(table -> feedsOf(family, table).stream()
                        .filter(feed -> feed.columns().contains(column))
                        .flatMap(feed -> feed.hasSatellite()
                                ? Stream.of(table.name(), feed.satelliteName())
                                : Stream.of(table.name())))
                .toList();
    }

    static String hashKeyOf(Holder holder) {
        return holder.of(holder.shape().key().get(0));
    }

    String hashKey(Holder history, VaultTable.Feed feed) {
        return sql.hashes().hashKey(history.name(), history.stored(feed.columns()));
    }

    /** The hash keys of some versions of a history, as {@link #HASH} and then with these columns. */
    Staged hashKeys(
            Family family, VaultTable.Feed feed, List<Column> columns, Function<Holder, Optional<String>> among) {
        List<Column> all = Sql.joined(List.of(HASH), columns);
        return rewrite.scratch.stage(
                all,
                Stream.concat(
                                Stream.of("select " + sql.each(all, column -> sql.nothing(column.type()))
                                        + " where 1 = 0"),
                                family.history().stream()
                                        .filter(history -> history.has(feed.columns()))
                                        .flatMap(history -> among
                                                .apply(history)
                                                .map(condition -> "select " + hashKey(history, feed) + ", "
                                                        + history.list(columns) + " from " + history.name() + " where "
                                                        + condition)
                                                .stream()))
                        .collect(joining("\nunion ")));
    }

    static String among(Holder holder, String alias) {
        return hashKeyOf(holder) + " = " + alias + "." + HASH.name();
    }

    /**
     * Comes before these versions of a history go or lose some columns. Their satellite's rows go at once.
     *
     * @param lost whether a feed's columns are among what is lost
     */
    void leave(Family family, Predicate<VaultTable.Feed> lost, Function<Holder, Optional<String>> among) {
        for (VaultTable table : tables()) {
            for (VaultTable.Feed feed :
                    feedsOf(family, table).stream().filter(lost).toList()) {
                Staged keys = hashKeys(
                        family,
                        feed,
                        family.widest(feed.columns().stream().distinct().toList()),
                        among);
                sightings.add(
                        new Sightings(table, new Staged(keys.name(), family.widest(feed.columns()), keys.rows())));
                for (Holder satellite : feed.hasSatellite() ? satellites(family) : List.<Holder>of()) {
                    rewrite.delete(
                            satellite, feed.satelliteName(), Sql.exists(keys.name(), "k", among(satellite, "k")));
                }
            }
        }
    }

    /** Comes last: a hub's or a link's row goes once no history has its key. */
    void removeUnfedRows() {
        for (Sightings seen : sightings) {
            VaultTable table = seen.table();
            List<Column> columns = seen.keys().columns();
            List<String> conditions = new ArrayList<>(List.of("1 = 1"));
            if (table.hubs().isEmpty()) {
                // All the rows that lack a key share one in the hub.
                columns.forEach(column -> conditions.add(sql.of("k", column.name()) + " is not null"));
            }
            for (VaultTable.Feed feed : table.feeds()) {
                new Family(feed.table().name(), rewrite)
                        .history().stream()
                                .filter(history -> history.has(feed.columns()))
                                .forEach(history -> conditions.add("not exists (select 1 from " + history.name()
                                        + " where " + history.matches(feed.columns(), "k", columns, List.of()) + ")"));
            }
            Staged unfed = rewrite.scratch.stage(
                    List.of(HASH),
                    "select k.%s from %s k where %s"
                            .formatted(HASH.name(), seen.keys().name(), String.join(" and ", conditions)));
            Optional<List<String>> names =
                    rewrite.runs.last(table.name()).map(last -> last.shape().columnNames());
            for (Holder holder : ofTheVault(rewrite.holdersOf(table.name(), Map.of()))) {
                if (!table.hubs().isEmpty()
                        && !names.equals(Optional.of(holder.shape().columnNames()))) {
                    rewrite.cannotClean(holder, "it linked other hubs then");
                }
                rewrite.delete(holder, table.name(), Sql.exists(unfed.name(), "k", among(holder, "k")));
            }
        }
    }

    /** The table's own hub, if it still has a key that has {@linkplain #leave left}. */
    Optional<String> hubThatKeeps(Family family) {
        return sightings.stream()
                .filter(seen -> seen.table().hubs().isEmpty()
                        && feedsOf(family, seen.table()).stream().anyMatch(VaultTable.Feed::hasSatellite))
                .findFirst()
                .filter(seen -> ofTheVault(rewrite.holdersOf(seen.table().name(), Map.of())).stream()
                        .anyMatch(hub ->
                                rewrite.count(hub, Sql.exists(seen.keys().name(), "k", among(hub, "k"))) > 0))
                .map(seen -> seen.table().name());
    }
}
