package dev.penstock.loader.erase;

import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.ModelBuild;
import dev.penstock.sql.OutsideReads;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.sql.SqlText;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.HistoryNames;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides, run by run, what becomes of the tables in which a person's rows cannot be told: a model is built again from that run's
 * own SQL, and any other costs the run.
 */
final class DerivedTables {
    /** @param key as it was typed */
    record Model(String name, SqlTemplate sql, List<String> key) {}

    private final Today today;
    private final KeptRuns runs;
    private final Set<String> failing;

    /** By run, each after those that it refers to. */
    private final Map<Long, Map<String, Model>> toBuild = new TreeMap<>();

    /** By run: the models that it took from the run before, since it failed before it came to them. */
    private final Map<Long, Set<String>> carriedOver = new HashMap<>();

    /** @param failing the models that could not be built again */
    DerivedTables(Today today, KeptRuns runs, Set<String> failing) {
        this.today = today;
        this.runs = runs;
        this.failing = failing;
        boolean tainted = false;
        long before = 0;
        for (long run : runs.ids()) {
            Manifest manifest = runs.get(run);
            tainted |= runs.touchedIn(run).stream()
                    .anyMatch(table -> !table.startsWith(VersionedTable.RESERVED_PREFIX)
                            && !today.isTransformed(table, manifest)
                            && !isOfTransformed(table, manifest));
            Set<String> seen = new HashSet<>();
            for (LoadedTable table : manifest.tables()) {
                if (tainted && today.isTransformed(table.name(), manifest)) {
                    runs.cannotClean(run, table.name(), "the transform wrote it, and may have kept what it read");
                }
                decide(run, before, table, seen);
            }
            if (!runs.uncleanableIn(run).isEmpty()) {
                // The next run must still build them, though nothing that they read has a new revision.
                Optional.ofNullable(toBuild.remove(run))
                        .filter(any -> run == runs.newest())
                        .ifPresent(models -> models.keySet().forEach(runs::buildAfresh));
            }
            before = run;
        }
    }

    private boolean isOfTransformed(String table, Manifest run) {
        return today.plan().history().tables().stream()
                .filter(history -> today.isTransformed(history.name(), run))
                .anyMatch(history -> table.equals(history.historyName())
                        || history.spec().dimension().equals(Optional.of(table)));
    }

    private void decide(long run, long before, LoadedTable table, Set<String> seen) {
        if (!seen.add(table.name()) || !today.isDerived(table)) {
            return;
        }
        Manifest manifest = runs.get(run);
        List<Model> candidates = candidates(table);
        List<String> refs = candidates.stream()
                .flatMap(model -> model.sql().calls().stream())
                .map(SqlTemplate.Call::table)
                .toList();
        refs.forEach(ref -> manifest.find(ref).ifPresent(read -> decide(run, before, read, seen)));
        Optional<Model> own = candidates.stream()
                .filter(model -> model.sql().calls().stream()
                                .allMatch(call -> manifest.find(call.table()).isPresent())
                        && ModelBuild.recipe(model.sql(), model.key(), manifest::table)
                                .equals(table.recipe()))
                .findFirst();
        if (own.isPresent()) {
            if (own.get().sql().calls().stream()
                    .anyMatch(call -> runs.touchedIn(run).contains(call.table()))) {
                build(run, own.get());
            }
        } else if (table.recipe().contains("/")) {
            if (!today.plan().tableNames().contains(table.name())
                    && !isHistoryOrItsDates(table)
                    && runs.touchedIn(run).stream().anyMatch(name -> name.endsWith(HistoryNames.history("")))) {
                runs.cannotClean(run, table.name(), "it was made from a history, by settings that have left the file");
            }
        } else if (runs.get(before)
                .find(table.name())
                .filter(earlier -> earlier.revision().equals(table.revision())
                        && earlier.recipe().equals(table.recipe()))
                .isPresent()) {
            carryOver(run, before, table.name());
        } else if (table.sql().isPresent()
                ? !Collections.disjoint(refs, runs.touched())
                : !runs.touchedIn(run).isEmpty()) {
            runs.cannotClean(run, table.name(), "what it was built from is not known any more");
        }
    }

    private static boolean isHistoryOrItsDates(LoadedTable table) {
        return table.shape().key().contains(HistoryNames.VALID_FROM)
                || table.shape().key().equals(List.of(HistoryNames.SNAPSHOT_DATE));
    }

    private List<Model> candidates(LoadedTable table) {
        return Stream.concat(
                        today.plan().models().stream()
                                .filter(model -> model.name().equals(table.name()))
                                .map(model -> new Model(model.name(), model.sql(), model.key())),
                        table
                                .sql()
                                .map(sql -> new Model(
                                        table.name(), sql, table.shape().key()))
                                .stream())
                .toList();
    }

    private void build(long run, Model model) {
        runs.touch(run, model.name());
        if (SqlText.readsClock(model.sql().text())
                || OutsideReads.in(model.sql().text())) {
            runs.cannotClean(
                    run,
                    model.name(),
                    "it reads the clock or a table outside the pipeline, so it would come out otherwise today");
        } else if (failing.contains(model.name())) {
            runs.cannotClean(run, model.name(), "its SQL fails on the rows that are left");
        } else {
            toBuild.computeIfAbsent(run, any -> new LinkedHashMap<>()).put(model.name(), model);
        }
    }

    private void carryOver(long run, long before, String model) {
        if (runs.uncleanableIn(before).contains(model)
                || (runs.touchedIn(before).contains(model)
                        && !runs.uncleanableIn(before).isEmpty())) {
            runs.cannotClean(run, model, "it is that of the run before");
        } else if (runs.touchedIn(before).contains(model)) {
            runs.touch(run, model);
            carriedOver.computeIfAbsent(run, any -> new HashSet<>()).add(model);
        }
    }

    Map<String, Model> toBuildIn(long run) {
        return toBuild.getOrDefault(run, Map.of());
    }

    boolean isCarriedOver(long run, String model) {
        return carriedOver.getOrDefault(run, Set.of()).contains(model);
    }

    /** Every model that is built again for some run. */
    Set<String> models() {
        return toBuild.values().stream()
                .flatMap(models -> models.keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    long runsOf(String model) {
        return toBuild.values().stream()
                .filter(models -> models.containsKey(model))
                .count();
    }
}
