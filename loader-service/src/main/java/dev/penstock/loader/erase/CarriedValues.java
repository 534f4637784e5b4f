package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNull;

import dev.penstock.connector.Loss;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.RetiredColumns;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.sql.HiddenFlows;
import dev.penstock.sql.SelectItem;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.table.HistoryNames;
import dev.penstock.table.StoredColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Empties the earlier versions of the columns that models made from an excluded column. */
final class CarriedValues {
    private final Loss.Excluded excluded;
    private final Rewrite rewrite;
    private final Set<String> failing;

    /** By a model's revision, since most runs share theirs with others. */
    private final Map<String, Set<String>> tried = new HashMap<>();

    /** @param failing the models whose SQL no longer runs */
    CarriedValues(Loss.Excluded excluded, Rewrite rewrite, Set<String> failing) {
        this.excluded = excluded;
        this.rewrite = rewrite;
        this.failing = failing;
    }

    /** @return those columns, each with its table */
    List<String> erase() {
        List<String> erased = new ArrayList<>();
        for (LoadedTable model : rewrite.runs.newestFirst().stream()
                .flatMap(run -> run.tables().stream())
                .filter(this::isModel)
                .collect(Collectors.toMap(LoadedTable::name, table -> table, (newer, older) -> newer))
                .values()) {
            List<String> columns = erase(model);
            if (!columns.isEmpty()) {
                rewrite.runs.touchEverywhere(model.name());
                rewrite.copies.refill(model.name(), rewrite.runs);
                erased.addAll(columns);
            }
        }
        Collections.sort(erased);
        return erased;
    }

    private List<String> erase(LoadedTable model) {
        Map<StoredColumn, NavigableSet<Long>> carrying = new LinkedHashMap<>();
        for (long run : rewrite.runs.ids()) {
            Manifest manifest = rewrite.runs.get(run);
            manifest.find(model.name())
                    .filter(any -> RetiredColumns.shows(manifest, excluded))
                    .ifPresent(then -> {
                        Set<String> names = carriedBy(then, run, new HashMap<>());
                        then.shape().columns().stream()
                                .filter(column -> names.contains(column.name().toLowerCase(Locale.ROOT)))
                                .forEach(column -> carrying.computeIfAbsent(column, any -> new TreeSet<>())
                                        .add(run));
                    });
        }

        List<String> erased = new ArrayList<>();
        carrying.forEach((column, runs) -> {
            if (rewrite.blank(model.shape(), column, runs) > 0) {
                erased.add(model.name() + "." + column.name());
            }
        });
        return erased;
    }

    private boolean isModel(LoadedTable table) {
        return rewrite.today.plan().models().stream()
                        .anyMatch(model -> model.name().equals(table.name()))
                || table.sql().isPresent();
    }

    /** The names, in lower case, that had the values in that run. */
    private Set<String> carriedBy(LoadedTable table, long run, Map<String, Set<String>> known) {
        if (!known.containsKey(table.name())) {
            known.put(table.name(), Set.of());
            known.put(table.name(), isModel(table) ? follow(table, run, known) : hashesIn(table));
        }
        return requireNonNull(known.get(table.name()));
    }

    private Set<String> hashesIn(LoadedTable table) {
        return rewrite.today.isDerived(table)
                        && table.shape().columnNames().containsAll(List.of(excluded.column(), HistoryNames.HASHDIFF))
                ? Set.of(HistoryNames.HASHDIFF)
                : Set.of();
    }

    private Set<String> follow(LoadedTable model, long run, Map<String, Set<String>> known) {
        String column = excluded.column().toLowerCase(Locale.ROOT);
        Optional<SqlTemplate> now = rewrite.today.plan().models().stream()
                .filter(spec -> spec.name().equals(model.name()))
                .map(ModelSpec::sql)
                .findFirst();
        List<SelectItem> today = now.map(sql -> SelectItem.in(sql.text())).orElse(List.of());
        // A run of format 1 does not have its models' SQL.
        List<SelectItem> then = model.sql()
                .map(sql -> SelectItem.in(sql.text()))
                .orElseGet(() -> Stream.concat(
                                today.stream(),
                                SelectItem.in("select " + rewrite.raw.dialect().quote(column)).stream()
                                        .filter(any -> today.stream()
                                                .noneMatch(item -> item.reads().contains(column))))
                        .toList());
        List<LoadedTable> inputs = model.sql().or(() -> now).stream()
                .flatMap(sql -> sql.calls().stream())
                .flatMap(call -> rewrite.runs.get(run).find(call.table()).stream())
                .toList();
        Set<String> inherited = inputs.stream()
                .flatMap(input -> carriedBy(input, run, known).stream())
                .collect(Collectors.toSet());
        boolean readsIt = inputs.stream()
                .anyMatch(
                        input -> !isModel(input) && input.shape().columnNames().contains(excluded.column()));
        // An item that today's SQL still has cannot have meant the excluded column.
        Set<SelectItem> carrying = then.stream()
                .filter(item -> !Collections.disjoint(item.reads(), inherited)
                        || (readsIt
                                && item.reads().contains(column)
                                && today.stream()
                                        .noneMatch(kept -> kept.tokens().equals(item.tokens()))))
                .collect(Collectors.toCollection(HashSet::new));
        for (boolean grew = true; grew; ) {
            grew = carrying.addAll(then.stream()
                    .filter(item -> carrying.stream()
                            .anyMatch(other ->
                                    other.list() != item.list() && item.reads().contains(other.name())))
                    .toList());
        }
        Set<String> names = carrying.stream().map(SelectItem::name).collect(Collectors.toCollection(HashSet::new));
        // What no item makes came through a star.
        Stream.concat(inherited.stream(), Stream.of(column).filter(any -> readsIt))
                .filter(name -> then.stream().noneMatch(item -> item.name().equals(name)))
                .forEach(names::add);
        model.sql()
                .or(() -> now)
                .filter(sql -> (readsIt || !inherited.isEmpty()) && cannotBeTraced(model, sql, inputs))
                .map(sql -> failing.contains(model.name())
                        ? namesOf(model)
                        : tried(new ModelTrial(rewrite, run, model, sql), known))
                .ifPresent(names::addAll);
        return names;
    }

    private static boolean cannotBeTraced(LoadedTable model, SqlTemplate sql, List<LoadedTable> inputs) {
        Set<String> columns =
                inputs.stream().flatMap(input -> namesOf(input).stream()).collect(Collectors.toSet());
        Set<String> made =
                SelectItem.in(sql.text()).stream().map(SelectItem::name).collect(Collectors.toSet());
        return HiddenFlows.in(sql, columns)
                || namesOf(model).stream().anyMatch(name -> !made.contains(name) && !columns.contains(name));
    }

    /** The excluded column itself is NULL by now. */
    private Set<String> tried(ModelTrial trial, Map<String, Set<String>> known) {
        return tried.computeIfAbsent(
                trial.model().revision(),
                any -> trial.differingWithout(input -> known.getOrDefault(input.name(), Set.of())));
    }

    private static Set<String> namesOf(LoadedTable table) {
        return table.shape().columnNames().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }
}
