package dev.penstock.loader.run;

import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Loss;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.BlankColumns.RawColumn;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.EditedChecks;
import dev.penstock.pipeline.ModelSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.HistoryNames;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.table.Widening;
import dev.penstock.text.Names;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Removes the values of columns that the newest run no longer has. Rows that never change would keep them for good. */
public record RetiredColumns(Lease lease, RawSchema raw) {
    /** Those that no run in the ledger shows. */
    void blankUnshown(Manifest newest) {
        Records records = lease.records();
        Set<RawColumn> unshown = new LinkedHashSet<>();
        raw.valueColumns(records.session())
                .forEach((table, columns) -> columns.forEach(column -> unshown.add(new RawColumn(table, column))));
        unshown.removeAll(storedBy(newest));
        if (!unshown.isEmpty()) {
            unshown.removeAll(records.blankColumns().all());
        }
        for (Run run : unshown.isEmpty() ? List.<Run>of() : records.runs().all()) {
            unshown.removeAll(storedBy(records.runs().manifest(run.id())));
            if (unshown.isEmpty()) {
                return;
            }
        }
        unshown.forEach(column -> blank(column, () -> {}));
    }

    /**
     * An excluded column's, from kept runs too, with what was derived from it. The table's own column comes last, so
     * that a load asks again if this is cut short.
     *
     * @param transformed the tables that a transform writes, which like models may have copied it under any name
     * @param copies removes a column from the gate's plain copies, once the raw table no longer has its values
     * @return the columns that it emptied, each with its table
     */
    public List<String> erase(
            Loss.Excluded excluded,
            Pipeline pipeline,
            Set<String> transformed,
            BiConsumer<String, StoredColumn> copies) {
        Records records = lease.records();
        List<Manifest> runs = records.runs().all().stream()
                .map(run -> records.runs().manifest(run.id()))
                .toList();
        Manifest newest = requireGone(excluded, records);
        Set<String> family = familyOf(excluded.table(), pipeline);
        Set<String> models =
                modelsOver(Stream.concat(family.stream(), transformed.stream()).collect(toSet()), pipeline);
        models.addAll(transformed);
        Map<RawColumn, StoredColumn> columns = new LinkedHashMap<>();
        for (LoadedTable table : runs.stream()
                .filter(run -> shows(run, excluded))
                .flatMap(run -> run.stored().stream())
                .toList()) {
            boolean related =
                    family.contains(table.name()) || (newest.find(table.name()).isEmpty() && table.mayBeDerived());
            table.shape().columns().stream()
                    .filter(column ->
                            (models.contains(table.name()) && !hasOnlyWidened(column, newest.find(table.name())))
                                    || (related && column.name().equals(excluded.column())))
                    .forEach(column -> columns.put(new RawColumn(table.name(), column.storedAs()), column));
        }
        columns.keySet().removeAll(storedBy(newest));
        columns.keySet().removeAll(records.blankColumns().all());
        List<Map.Entry<RawColumn, StoredColumn>> inOrder = columns.entrySet().stream()
                .sorted(Comparator.comparing(column -> column.getKey().table().equals(excluded.table())))
                .toList();
        inOrder.forEach(column ->
                blank(column.getKey(), () -> copies.accept(column.getKey().table(), column.getValue())));
        return inOrder.stream()
                .filter(column -> !column.getKey().table().startsWith(VersionedTable.RESERVED_PREFIX))
                .map(column -> column.getKey().table() + "." + column.getValue().name())
                .distinct()
                .toList();
    }

    /** @return the newest run */
    public static Manifest requireGone(Loss.Excluded excluded, Records records) {
        Manifest newest =
                records.runs().manifest(records.runs().newest().orElseThrow().id());
        if (newest.failure() != null || shows(newest, excluded)) {
            throw new PenstockException(
                    excluded.table() + "." + excluded.column(),
                    "nothing was erased, since no complete run lacks it yet",
                    "See `penstock status`, correct what keeps the run from being built, then migrate again.");
        }
        return newest;
    }

    private static boolean hasOnlyWidened(StoredColumn column, Optional<LoadedTable> now) {
        return now.stream()
                .flatMap(table -> table.shape().columns().stream())
                .anyMatch(later ->
                        later.name().equals(column.name()) && Widening.losesNothing(column.type(), later.type()));
    }

    private void blank(RawColumn column, Runnable then) {
        lease.write(
                records -> raw.blank(records.session(), new TableName(raw.name(), column.table()), column.storedAs()));
        then.run();
        lease.write(records -> records.blankColumns().add(column));
    }

    public static boolean shows(Manifest run, Loss.Excluded excluded) {
        return run.find(excluded.table())
                .filter(table -> table.shape().columnNames().contains(excluded.column()))
                .isPresent();
    }

    private static Set<RawColumn> storedBy(Manifest run) {
        return run.stored().stream()
                .flatMap(table ->
                        table.shape().columns().stream().map(column -> new RawColumn(table.name(), column.storedAs())))
                .collect(toSet());
    }

    /** The table, and those that repeat its columns. */
    private static Set<String> familyOf(String table, Pipeline pipeline) {
        Set<String> family = new HashSet<>(List.of(
                table,
                SourceTable.copyOf(table),
                QuarantineNames.held(table),
                HistoryNames.history(table),
                HistoryNames.satellite(table)));
        pipeline.sources().stream()
                .flatMap(source -> source.tables().stream())
                .filter(spec -> EditedChecks.names(spec, table))
                .forEach(spec -> spec.history().dimension().ifPresent(family::add));
        return family;
    }

    /** A model may have copied the column under any name, so every column that has left it goes. */
    private static Set<String> modelsOver(Set<String> tables, Pipeline pipeline) {
        Set<String> reached = new HashSet<>(tables);
        boolean grew = true;
        while (grew) {
            grew = reached.addAll(pipeline.models().stream()
                    .filter(model -> model.sql().calls().stream()
                            .anyMatch(call ->
                                    !Names.matches(call.table(), reached).isEmpty()))
                    .map(ModelSpec::name)
                    .toList());
        }
        reached.removeAll(tables);
        return reached;
    }
}
