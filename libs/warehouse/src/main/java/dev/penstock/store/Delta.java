package dev.penstock.store;

import static dev.penstock.store.VersionedTable.REMOVED;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.Staging;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Changed and deleted keys in a staging table, and their way from there into the versioned table. */
record Delta(RunWrites writes, List<String> key, Staging staging) {
    static final Column IS_GONE = new Column(VersionedTable.RESERVED_PREFIX + "_gone", ColumnType.BOOLEAN);

    long add(Rows changes) {
        return staging.add(writes.columnsAnd(IS_GONE), changes);
    }

    /** Adds what differs between the table and a query's result, in one pass over both. */
    long addDifferenceTo(String query) {
        Dialect dialect = writes.dialect();
        VersionedTable table = writes.table();
        List<String> storedKey = table.shape().storedAs(key);
        String given = table.shape().columns().stream()
                .map(column -> writes.converted(column) + " as " + dialect.quote(column.storedAs()))
                .collect(joining(", "));
        String values = writes.columns().stream()
                .map(Column::name)
                .map(name -> storedKey.contains(name)
                        ? "coalesce(s.%1$s, t.%1$s)".formatted(dialect.quote(name))
                        : "s." + dialect.quote(name))
                .collect(joining(", "));
        String lacksIt = "." + dialect.quote(storedKey.get(0)) + " is null";
        String gone = dialect.convert(
                "case when s%s then %s else %s end"
                        .formatted(lacksIt, flag(TableWriter.GONE), flag(TableWriter.PRESENT)),
                ColumnType.BOOLEAN);
        String open = "select " + writes.names(writes.columns()) + " from " + table.openName() + " where " + REMOVED
                + " is null";
        return writes.session().execute(dialect.over(query, inner -> """
                insert into %s (%s) select %s, %s
                from (select %s from %s) s full join (%s) t on %s
                where s%s or t%s or not (%s)""".formatted(
                        staging.table(),
                        writes.names(writes.columnsAnd(IS_GONE)),
                        values,
                        gone,
                        given,
                        inner,
                        open,
                        table.sameKey("s", "t", key),
                        lacksIt,
                        lacksIt,
                        dialect.identical("s", "t", writes.columns()))));
    }

    /**
     * Applies what has been added, and discards it.
     *
     * @param complete may add more first
     */
    TableWriter.Written apply(long rows, Runnable complete) {
        TableWriter.Written written = TableWriter.Written.NOTHING;
        if (rows > 0) {
            if (rows >= RunWrites.WORTH_ANALYZING) {
                List<String> matched = Stream.concat(
                                writes.table().shape().storedAs(key).stream(), Stream.of(IS_GONE.name()))
                        .toList();
                writes.dialect().tables().analyze(writes.session(), staging.table(), matched);
            }
            complete.run();
            written = writes.dialect()
                    .lookingUp(writes.session(), writes.table().isSplit() ? this::rewrite : this::closeAndOpen);
        }
        staging.discard();
        return written;
    }

    private TableWriter.Written rewrite() {
        RowChanges done = new RewritingDelta(writes, key, staging.table()).apply();
        return new TableWriter.Written(
                done.added() + done.changed(),
                done.removed() + done.changed(),
                key.equals(writes.table().shape().key()) ? OptionalLong.of(done.changed()) : OptionalLong.empty());
    }

    private TableWriter.Written closeAndOpen() {
        VersionedTable table = writes.table();
        String raw = table.sqlName();
        String present = "s." + IS_GONE.name() + " = " + flag(TableWriter.PRESENT);
        String match = "select 1 from " + staging.from() + " s where " + table.sameKey("s", raw, key);
        long closed = writes.close("exists (%s) and not exists (%s and %s and %s)"
                .formatted(match, match, present, writes.dialect().identical("s", raw, writes.columns())));
        long opened = writes.open(
                staging.from(),
                "%s and not exists (select 1 from %s t where %s and t.%s is null)"
                        .formatted(present, raw, table.sameKey("s", "t", key), REMOVED));
        return new TableWriter.Written(opened, closed);
    }

    private String flag(String value) {
        return writes.dialect().literal(value, ColumnType.BOOLEAN);
    }
}
