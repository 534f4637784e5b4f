package dev.penstock.loader.erase;

import dev.penstock.check.RunTables;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.Amendment;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One transaction that changes stored versions where they stand, and its account of what it has changed. */
final class Rewrite {
    final Today today;
    final Records records;
    final RawSchema raw;
    final Scratch scratch;
    final Sql sql;
    final KeptRuns runs;
    final GateCopies copies;

    private final Map<List<String>, Long> lines = new LinkedHashMap<>();
    private final Set<String> secondLooks = new LinkedHashSet<>();

    Rewrite(Today today, Records records, RawSchema raw, Scratch scratch) {
        this.today = today;
        this.records = records;
        this.raw = raw;
        this.scratch = scratch;
        this.sql = new Sql(raw.dialect());
        this.runs = new KeptRuns(records);
        this.copies = new GateCopies(records, raw);
    }

    Session session() {
        return records.session();
    }

    /** The raw table, once for each change of its columns and oldest first; then its plain copies. */
    List<Holder> holdersOf(String table, Map<String, List<String>> formerNames) {
        List<Holder> holders = new ArrayList<>();
        for (long run : runs.ids()) {
            runs.get(run)
                    .findStored(table)
                    .map(LoadedTable::shape)
                    .filter(shape -> holders.isEmpty()
                            || !holders.get(holders.size() - 1).shape().equals(shape))
                    .ifPresent(shape -> holders.add(
                            holder(raw.name(), shape, formerNames, OptionalLong.of(holders.isEmpty() ? 0 : run))));
        }
        for (GateCopies.Copy copy : copies.all()) {
            runs.get(copy.run())
                    .find(table)
                    .ifPresent(copied -> holders.add(
                            holder(copy.schema(), copy.shapeOf(copied), formerNames, OptionalLong.empty())));
        }
        return holders;
    }

    private Holder holder(String schema, Shape shape, Map<String, List<String>> formerNames, OptionalLong since) {
        TableName relation = new TableName(schema, shape.name());
        return new Holder(Optional.of(relation), raw.dialect().quote(relation), shape, formerNames, since, sql);
    }

    /** Gives up the runs in which a table has the holder's columns. */
    void cannotClean(Holder holder, String why) {
        for (long run : runs.ids()) {
            runs.get(run)
                    .find(holder.shape().name())
                    .filter(table -> holder.isRaw() && table.shape().equals(holder.shape()) && table.rows() > 0)
                    .ifPresent(table -> runs.cannotClean(run, table.name(), why));
        }
    }

    /** A query for a run's rows of a table, with those in quarantine. */
    String asLanded(long run, LoadedTable table) {
        return table.landed() == null
                ? raw.table(table.shape()).rowsAt(run)
                : new RunTables(sql.dialect(), runs.get(run).rows(raw, run), Optional.empty(), Map.of())
                        .asLanded(table.name());
    }

    boolean finds(Family.InSource rows, String condition) {
        return sql.finds(session(), rows.from() + " where " + condition);
    }

    long count(Holder holder, String condition) {
        return session().count(counting(holder, condition));
    }

    private String counting(Holder holder, String condition) {
        return "select " + sql.dialect().count("*") + " from " + holder.name() + " where " + condition;
    }

    /** @param table the one whose rows they are */
    void delete(Holder holder, String table, String condition) {
        touch(holder, condition, true);
        note(
                holder.relation().orElseThrow(),
                table,
                "removed",
                session().execute("delete from " + holder.name() + " where " + condition));
    }

    /**
     * @param rows the new values, as an item for FROM that goes by {@code w}
     * @param condition matches a row with its new values, unless it has them
     */
    void overwrite(Holder holder, String table, String assignments, String rows, String condition) {
        touch(holder, Sql.exists(rows, "w", condition), false);
        note(
                holder.relation().orElseThrow(),
                table,
                "overwritten",
                session().execute(sql.dialect().update(holder.name(), assignments, rows + " w", condition)));
    }

    void detach(Holder holder, String table, String assignments, String condition) {
        touch(holder, condition, false);
        note(
                holder.relation().orElseThrow(),
                table,
                "detached",
                session().execute("update " + holder.name() + " set " + assignments + " where " + condition));
    }

    private void touch(Holder holder, String condition, boolean deleted) {
        secondLooks.add(counting(holder, condition));
        if (holder.isRaw()) {
            runs.touch(
                    holder.shape().name(),
                    new Amendment(session(), raw.table(holder.shape())).spans(condition),
                    deleted);
        }
    }

    void note(TableName relation, String table, String action, long rows) {
        if (rows > 0) {
            lines.merge(List.of(relation.toString(), table, action), rows, Long::sum);
        }
    }

    List<Receipt.Line> lines() {
        return lines.entrySet().stream()
                .map(line -> new Receipt.Line(
                        line.getKey().get(0),
                        line.getKey().get(1),
                        line.getKey().get(2),
                        line.getValue()))
                .toList();
    }

    /** @throws PenstockException if a row is left that was to go or to change */
    void lookAgain() {
        if (secondLooks.stream().anyMatch(query -> session().count(query) > 0)) {
            throw new PenstockException(
                    records.pipeline(),
                    "a second look still found a row, so nothing was erased",
                    "See whether a trigger or a row policy on Penstock's tables keeps rows from changing.");
        }
    }

    /** Empties a column in these runs. Where the newest run has it too, the versions that it holds were made from other values, and stay. */
    long blank(Shape table, StoredColumn column, NavigableSet<Long> among) {
        return runs.get(runs.newest())
                        .find(table.name())
                        .filter(now -> now.shape().columns().contains(column))
                        .isPresent()
                ? new Amendment(session(), raw.table(table)).blankClosed(column, among.first(), among.last())
                : raw.blank(session(), new TableName(raw.name(), table.name()), column.storedAs());
    }
}
