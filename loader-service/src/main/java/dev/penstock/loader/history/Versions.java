package dev.penstock.loader.history;

import static dev.penstock.table.HistoryNames.*;

import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import java.util.List;

/** A finished history, as the tables that derive from it read it. Each method gives an item for FROM. */
record Versions(VersionedTable table, long run) {
    /** In {@link #touched}: the hash key of its other columns. */
    static final String HASH = VersionedTable.RESERVED_PREFIX + "_hash";

    /** In {@link #touched}: the earliest {@code validfrom} among the versions that came or went. */
    static final String SINCE = VersionedTable.RESERVED_PREFIX + "_since";

    static Versions of(RunDraft draft, HistoryTable table) {
        return new Versions(
                draft.raw().table(draft.find(table.historyName()).orElseThrow().shape()), draft.id());
    }

    Shape shape() {
        return table.shape();
    }

    ColumnType dateType() {
        return shape().column(VALID_FROM).type();
    }

    String all() {
        return table.openRows();
    }

    String added() {
        return "(" + table.changes().added(run - 1, run) + ")";
    }

    String removed() {
        return "(" + table.changes().removed(run - 1, run) + ")";
    }

    /**
     * Each combination of these columns whose versions this run has changed, once, with {@link #HASH} and
     * {@link #SINCE}. Join it: for an EXISTS with an inequality, PostgreSQL would scan the other table.
     */
    Scratch.Staged touched(Scratch scratch, List<String> names) {
        Sql sql = new Sql(table.dialect());
        List<Column> columns = Sql.columns(shape(), names.stream().distinct().toList());
        String list = sql.list("h", columns);
        String changed = "select %s, %s as %s, h.validfrom from (select * from %s a union all select * from %s r) h"
                .formatted(list, sql.hashes().hashKey("h", Sql.columns(shape(), names)), HASH, added(), removed());
        return scratch.stage(
                Sql.joined(columns, List.of(new Column(HASH, CanonicalHashes.HASH), new Column(SINCE, dateType()))),
                "select %s, h.%s, min(h.validfrom) from (%s) h group by %s, h.%s"
                        .formatted(list, HASH, changed, list, HASH));
    }
}
