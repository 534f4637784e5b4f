package dev.penstock.loader.history;

import static dev.penstock.table.HistoryNames.*;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.check.Rule;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.Widening;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import dev.penstock.warehouse.dialect.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One table's history in the run that is being built: its columns, and how rows of other shapes come to have them. */
final class History {
    private final RunDraft draft;
    private final HistoryTable table;
    private final Sql sql;
    private final List<Column> values;
    private final Target target;
    private final String settings;

    /**
     * Makes room for it in the warehouse, so call it outside a transaction.
     *
     * @param earlier the history that it carries on
     */
    History(RunDraft draft, HistoryTable table, Optional<LoadedTable> earlier) {
        this.draft = draft;
        this.table = table;
        this.sql = new Sql(draft.raw().dialect());
        Optional<Shape> before = earlier.map(LoadedTable::shape);
        earlier.ifPresent(this::requireSameKind);
        ColumnType dateType = widened(new Column(VALID_FROM, table.dateType()), before);
        this.values = table.table().columns().stream()
                .map(column -> new Column(
                        column.name(), table.isSnapshotColumn(column.name()) ? dateType : widened(column, before)))
                .toList();
        List<Column> columns = Sql.joined(
                values,
                List.of(
                        new Column(VALID_FROM, dateType),
                        new Column(VALID_TO, dateType),
                        new Column(IS_ACTIVE, ColumnType.BOOLEAN),
                        new Column(HASHDIFF, CanonicalHashes.HASH)));
        this.settings = Digest.of(Recipe.part(columns), Recipe.part(tracked()));
        this.target = Target.prepare(draft, table.historyName(), columns, table.versionKey(), new Recipe(settings, ""));
    }

    /** Old versions can neither be told apart by another key, nor dated in another way. */
    private void requireSameKind(LoadedTable earlier) {
        Shape shape = earlier.shape();
        boolean sameKey = Set.copyOf(shape.key())
                .equals(table.versionKey().stream()
                        .map(column -> formerName(column, shape))
                        .collect(toSet()));
        if (!sameKey || Recipe.of(earlier).moment().isEmpty() != table.isDated()) {
            throw new PenstockException(
                    table.historyName(),
                    sameKey
                            ? "its snapshots were dated in another way until now"
                            : "it was kept by the key "
                                    + Rule.list(shape.key().stream()
                                            .filter(column -> !column.equals(VALID_FROM))
                                            .toList())
                                    + ", not " + Rule.list(table.key()),
                    "Undo that change. Or start the history anew: pin the published run, turn the table's history off, run `penstock migrate`, then turn it on again.");
        }
    }

    private ColumnType widened(Column column, Optional<Shape> before) {
        return before.flatMap(shape -> former(column.name(), shape))
                .map(old -> Widening.of(old.type(), column.type()))
                .orElse(column.type());
    }

    private Optional<Column> former(String column, Shape before) {
        String name = formerName(column, before);
        return before.visibleColumns().stream()
                .filter(old -> old.name().equals(name))
                .findFirst();
    }

    /** A renamed column keeps its past. */
    private String formerName(String column, Shape before) {
        return Stream.concat(
                        Stream.of(column),
                        draft.formerNames(table.name(), column).stream()
                                .filter(name -> !table.table().columnNames().contains(name)))
                .filter(before.columnNames()::contains)
                .findFirst()
                .orElse(column);
    }

    HistoryTable table() {
        return table;
    }

    Target target() {
        return target;
    }

    String settings() {
        return settings;
    }

    /** The table's own columns, each in a type that holds all that it has ever held. */
    List<Column> values() {
        return values;
    }

    List<Column> key() {
        return Sql.columns(target.shape(), table.key());
    }

    ColumnType dateType() {
        return target.shape().column(VALID_FROM).type();
    }

    List<Column> tracked() {
        return values.stream().filter(column -> table.tracks(column.name())).toList();
    }

    boolean hasSettingsOf(LoadedTable history) {
        return history.shape().equals(target.shape())
                && Recipe.of(history).settings().equals(settings);
    }

    /** An item for FROM: the snapshot's rows with the history's types. */
    String typed(Scratch.Staged snapshot) {
        Map<String, ColumnType> types = snapshot.columns().stream().collect(toMap(Column::name, Column::type));
        String typed = sql.each(
                values,
                column -> sql.converted(
                        sql.of("g", column.name()), requireNonNull(types.get(column.name())), column.type()));
        return "(select " + typed + " from " + snapshot.name() + " g)";
    }

    /** An item for FROM: rows that have the history's types, with their {@code hashdiff}. */
    String hashed(Scratch.Staged rows) {
        return "(" + withHashdiff("select * from " + rows.name()) + ")";
    }

    private String withHashdiff(String query) {
        return "select c.*, " + sql.hashes().hashdiff("c", tracked()) + " as " + HASHDIFF + " from (" + query + ") c";
    }

    /** Makes it the history of that run, in today's columns and hashed by today's settings. Without one, empty. */
    void carryOn(Optional<LoadedTable> earlier, long run) {
        if (earlier.isEmpty()) {
            target.become(Rows.of(List.of()));
        } else {
            Shape before = earlier.get().shape();
            String typed = sql.each(
                    target.shape().visibleColumns().stream()
                            .filter(column -> !column.name().equals(HASHDIFF))
                            .toList(),
                    column -> former(table.isSnapshotColumn(column.name()) ? VALID_FROM : column.name(), before)
                            .map(old -> sql.converted(sql.of("g", old.name()), old.type(), column.type()))
                            .orElseGet(() -> sql.nothing(column.type())));
            target.become(withHashdiff("select " + typed + " from ("
                    + target.draft().raw().table(before).rowsAt(run) + ") g"));
        }
        target.table()
                .indexOpenRows(
                        draft.records().session(),
                        Stream.concat(table.key().stream(), Stream.of(VALID_TO)).toList(),
                        target.table().stored(VALID_TO) + " is null");
    }
}
