package dev.penstock.loader.erase;

import static dev.penstock.table.HistoryNames.EFFECTIVE_FROM;
import static dev.penstock.table.HistoryNames.EFFECTIVE_TO;
import static dev.penstock.table.HistoryNames.HASHDIFF;
import static dev.penstock.table.HistoryNames.IS_ACTIVE;
import static dev.penstock.table.HistoryNames.SURROGATE_KEY;
import static dev.penstock.table.HistoryNames.VALID_FROM;
import static dev.penstock.table.HistoryNames.VALID_TO;
import static java.util.stream.Collectors.toSet;

import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.StoredColumn;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out again the {@code hashdiff} of versions whose values have changed, since the old one could give a value away. */
record Hashdiffs(Family family, Rewrite rewrite) {
    private static final Set<String> NOT_VALUES = Set.of(VALID_FROM, VALID_TO, IS_ACTIVE, HASHDIFF);
    private static final Set<String> OF_A_DIMENSION = Set.of(SURROGATE_KEY, EFFECTIVE_FROM, EFFECTIVE_TO);
    private static final List<Column> CHANGE = Stream.of("hash_key", "old_hash", "new_hash")
            .map(name -> new Column(name, CanonicalHashes.HASH))
            .toList();

    /** @param among true of those versions; empty for a holder that has none */
    void renew(Function<Holder, Optional<String>> among) {
        Vault vault = new Vault(rewrite);
        List<Holder> history = family.history();
        for (Holder holder : family.holdersOf(family.datedNames())) {
            List<Column> tracked = tracked(holder);
            among.apply(holder).filter(any -> !tracked.isEmpty()).ifPresent(versions -> {
                Sql sql = rewrite.sql;
                String hash = "(select %s from (select %s) c)"
                        .formatted(
                                sql.hashes().hashdiff("c", tracked),
                                sql.each(
                                        tracked,
                                        column -> sql.of(
                                                holder.name(),
                                                holder.shape()
                                                        .column(column.name())
                                                        .storedAs())));
                String condition = holder.inItsRuns(versions + " and " + holder.of(HASHDIFF) + " is not null");
                vault.satelliteOf(family)
                        .filter(feed -> history.contains(holder) && holder.has(feed.columns()))
                        .ifPresent(feed -> follow(
                                vault,
                                "select distinct %s, %s, %s from %s where %s"
                                        .formatted(
                                                vault.hashKey(holder, feed),
                                                holder.of(HASHDIFF),
                                                hash,
                                                holder.name(),
                                                condition)));
                rewrite.session()
                        .execute("update " + holder.name() + " set " + holder.set(HASHDIFF) + hash + " where "
                                + condition);
            });
        }
    }

    /** A satellite has its history's hash, though it may lack a column that went into it. */
    private void follow(Vault vault, String changes) {
        Staged staged = rewrite.scratch.stage(CHANGE, changes);
        for (Holder satellite : vault.satellites(family)) {
            rewrite.session()
                    .execute(rewrite.sql
                            .dialect()
                            .update(
                                    satellite.name(),
                                    satellite.set(HASHDIFF) + "w.new_hash",
                                    staged.name() + " w",
                                    Vault.hashKeyOf(satellite) + " = w.hash_key and " + satellite.of(HASHDIFF)
                                            + " = w.old_hash"));
        }
    }

    private List<Column> tracked(Holder holder) {
        Optional<HistoryTable> history = rewrite.today.history(family.name());
        Set<String> untracked = Stream.of(
                        family.key().stream(),
                        history.stream().flatMap(table -> table.ignored().stream()),
                        history.flatMap(HistoryTable::snapshotColumn).map(Column::name).stream())
                .flatMap(Function.identity())
                .flatMap(column -> holder.find(column).stream())
                .map(StoredColumn::name)
                .collect(toSet());
        boolean isDimension = holder.shape().key().equals(List.of(SURROGATE_KEY));
        return holder.shape().visibleColumns().stream()
                .filter(column -> !untracked.contains(column.name())
                        && !NOT_VALUES.contains(column.name())
                        && !(isDimension && OF_A_DIMENSION.contains(column.name())))
                .toList();
    }
}
