package dev.penstock.loader.erase;

import static java.util.stream.Collectors.joining;

import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.loader.run.Sql;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.HistoryNames;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.Widening;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A source's table, and those that repeat its columns. */
record Family(String name, Rewrite rewrite) {
    Optional<SourceTable> table() {
        return rewrite.today.table(name);
    }

    Map<String, List<String>> formerNames() {
        return table().map(rewrite.today.tables()::get)
                .or(() -> rewrite.runs.last(name).map(LoadedTable::provenance))
                .map(Provenance::formerNames)
                .orElse(Map.of());
    }

    List<String> key() {
        return table().map(SourceTable::keyInASnapshot)
                .orElseGet(() -> rewrite.runs.last(name).orElseThrow().shape().key());
    }

    boolean comesFromFiles() {
        return table().filter(table -> table.spec().origin() instanceof TableSpec.FileSet)
                .isPresent();
    }

    /** Whether the next load would bring back what the source still has. */
    boolean mirrorsADatabase() {
        return table().isPresent() && !comesFromFiles();
    }

    /** Those that have its rows' own columns and no hash. */
    List<String> plainNames() {
        return List.of(name, SourceTable.copyOf(name), QuarantineNames.held(name));
    }

    /** Its history and its dimension. */
    List<String> datedNames() {
        return Stream.concat(
                        Stream.of(HistoryNames.history(name)),
                        rewrite
                                .today
                                .history(name)
                                .flatMap(history -> history.spec().dimension())
                                .stream())
                .filter(this::isDerived)
                .toList();
    }

    /** A source's table may have such a name too. */
    private boolean isDerived(String table) {
        return rewrite.runs
                .last(table)
                .filter(rewrite.today::isDerived)
                .filter(found -> found.shape().columnNames().contains(HistoryNames.HASHDIFF))
                .isPresent();
    }

    List<Holder> holders() {
        return holdersOf(
                Stream.concat(plainNames().stream(), datedNames().stream()).toList());
    }

    List<Holder> holdersOf(List<String> tables) {
        return tables.stream()
                .flatMap(table -> rewrite.holdersOf(table, formerNames()).stream())
                .toList();
    }

    List<Holder> history() {
        return holdersOf(datedNames().stream().limit(1).toList()).stream()
                .filter(Holder::isRaw)
                .toList();
    }

    /** What a receipt calls the rows of that holder. */
    String describe(Holder holder) {
        String table = holder.shape().name();
        return QuarantineNames.isHeld(table)
                ? name + " in quarantine"
                : table.startsWith(VersionedTable.RESERVED_PREFIX) ? name + " as it landed" : table;
    }

    /** A source's rows of today.
     *
     * @param from the item for FROM whose alias the holder is */
    record InSource(Holder holder, String from) {}

    /** What the source has. */
    Optional<InSource> mirror() {
        return inNewest(SourceTable.copyOf(name)).or(this::landed);
    }

    /** The same, but of many snapshots only the newest. */
    Optional<InSource> landed() {
        return inNewest(name);
    }

    private Optional<InSource> inNewest(String table) {
        long run = rewrite.runs.newest();
        return rewrite.runs
                .get(run)
                .findStored(table)
                .map(found -> new InSource(
                        new Holder(
                                Optional.empty(),
                                "_penstock_today",
                                Holder.asShown(found.shape()),
                                formerNames(),
                                OptionalLong.empty(),
                                rewrite.sql),
                        "(" + rewrite.asLanded(run, found) + ") _penstock_today"));
    }

    /** Every column that a kept run has, by its newest name. */
    Set<String> columnNames() {
        Set<String> names = new LinkedHashSet<>();
        holdersOf(List.of(name)).forEach(holder -> names.addAll(holder.shape().columnNames()));
        formerNames().forEach((column, former) -> {
            if (names.removeAll(former)) {
                names.add(column);
            }
        });
        table().ifPresent(table -> table.columnNames().stream()
                .filter(column -> holdersOf(List.of(name)).stream()
                        .anyMatch(holder -> holder.find(column).isPresent()))
                .forEach(names::add));
        return names;
    }

    /** These columns, each in a type that holds whatever it has ever held. */
    List<Column> widest(List<String> columns) {
        List<Holder> holders = holders();
        return columns.stream()
                .map(column -> new Column(
                        column,
                        holders.stream()
                                .flatMap(holder -> holder.find(column).stream())
                                .map(StoredColumn::type)
                                .reduce(Widening::of)
                                .orElse(ColumnType.TEXT)))
                .toList();
    }

    /** A query for the distinct values that some columns have in the stored versions that meet a condition on others. */
    String valuesOf(List<Column> columns, List<String> read, Function<Holder, String> condition) {
        Sql sql = rewrite.sql;
        return Stream.concat(
                        Stream.of("select " + sql.each(columns, column -> sql.nothing(column.type())) + " where 1 = 0"),
                        holders().stream()
                                .filter(holder ->
                                        holder.isRaw() && holder.has(Holder.namesOf(columns)) && holder.has(read))
                                .map(holder -> "select " + holder.list(columns) + " from " + holder.name() + " where "
                                        + condition.apply(holder)))
                .collect(joining("\nunion "));
    }
}
