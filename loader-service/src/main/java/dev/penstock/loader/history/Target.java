package dev.penstock.loader.history;

import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.Shape;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A derived table of the run that is being built. Its writes belong inside {@link RunDraft#commit}. */
record Target(RunDraft draft, RunDraft.Definition definition) {

    /** Makes room for the table in the warehouse, so call it outside a transaction. */
    static Target prepare(RunDraft draft, String name, List<Column> columns, List<String> key, Recipe recipe) {
        return new Target(
                draft, new RunDraft.Definition(draft.prepare(name, columns, key), List.of(), List.of(), recipe.text()));
    }

    Target madeBy(Recipe recipe) {
        return new Target(draft, new RunDraft.Definition(shape(), List.of(), List.of(), recipe.text()));
    }

    Shape shape() {
        return definition.shape();
    }

    VersionedTable table() {
        return draft.raw().table(shape());
    }

    String openRows() {
        return table().openRows();
    }

    /** A column of the raw table, for a condition on that. */
    String raw(String column) {
        return table().ofOpenRow(column);
    }

    void index(List<String> columns, Optional<String> only) {
        table().index(session(), columns, only);
    }

    void become(String query) {
        write(writer -> writer.compare(query));
    }

    /** As {@link #become(String)}, and sooner, where the key tells apart both the table's rows and the query's. */
    void becomeByKey(String query) {
        write(writer -> writer.compareByKey(query));
    }

    void become(Rows rows) {
        write(writer -> writer.compare(rows));
    }

    void empty() {
        write(writer -> new TableWriter.Written(0, writer.close("1 = 1")));
    }

    /** Notes the recipe. */
    void keepRows() {
        write(writer -> TableWriter.Written.NOTHING);
    }

    /** Undoes what has been written since that run, in which the table had the same columns. */
    void revertTo(long run) {
        write(writer -> writer.revertTo(run));
    }

    /**
     * Puts the wanted rows in the place of the old ones, and leaves alone those that are in both.
     *
     * @param old open rows of the table, with the same columns as {@code wanted}
     * @param stamps the values of the table's other columns in a new row
     * @param among true of every old row in the raw table, to narrow the search
     */
    void replace(
            Scratch scratch,
            Scratch.Staged old,
            Scratch.Staged wanted,
            Map<String, String> stamps,
            Optional<String> among) {
        Sql sql = new Sql(dialect());
        List<Column> key = Sql.columns(shape(), shape().key());
        String same = sql.equal("o", "w", key) + " and " + dialect().identical("o", "w", wanted.columns());
        write(writer -> {
            long closed = 0;
            if (old.rows() > 0) {
                Scratch.Staged stale = scratch.stage(
                        key,
                        "select %s from %s o where not %s"
                                .formatted(sql.list("o", key), old.name(), Sql.exists(wanted.name(), "w", same)));
                String matches = sql.equal(table(), "s", key);
                closed = dialect()
                        .lookingUp(
                                session(),
                                () -> writer.close(among.map(condition -> condition + " and ")
                                                .orElse("")
                                        + Sql.exists(stale.name(), "s", matches)));
            }
            long opened = writer.open(
                    shape().columnNames().stream()
                            .map(name -> stamps.getOrDefault(name, sql.of("w", name)))
                            .toList(),
                    wanted.name() + " w where not " + Sql.exists(old.name(), "o", same));
            return writer.analyzedAfter(new TableWriter.Written(opened, closed));
        });
    }

    /** Of many snapshots in one run, each closes rows that the last one added. No run holds those, so they go. */
    private void write(Function<TableWriter, TableWriter.Written> rows) {
        boolean writtenBefore = draft.hasChanged(shape().name());
        if (draft.write(definition, null, rows).closed() > 0 && writtenBefore) {
            draft.raw().deleteVersionsBetween(session(), shape().name(), draft.id() - 1, draft.id());
        }
    }

    private Dialect dialect() {
        return draft.raw().dialect();
    }

    private Session session() {
        return draft.records().session();
    }
}
