package dev.penstock.store;

import static dev.penstock.store.VersionedTable.ADDED;
import static dev.penstock.store.VersionedTable.REMOVED;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.RangeWriter;
import dev.penstock.warehouse.dialect.RowRange;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.ShortCut;
import dev.penstock.warehouse.dialect.Staging;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Writes one run's rows into a versioned table, inside the caller's transaction. Rows that stay the same are left
 * alone, so writing the same input twice changes nothing, except by {@link #append}.
 */
public final class TableWriter {
    /** The last value of a delta's row, after the table's columns: the row is as given. */
    public static final String PRESENT = "f";

    /** The last value of a delta's row: the key is gone, and the other columns mean nothing. */
    public static final String GONE = "t";

    static final String PARTS_PREFIX = VersionedTable.RESERVED_PREFIX + "_parts_";

    /**
     * How many versions a write opened and closed.
     *
     * @param paired how many keys had both, where the write can tell
     */
    public record Written(long opened, long closed, OptionalLong paired) {
        public static final Written NOTHING = new Written(0, 0);

        public Written(long opened, long closed) {
            this(opened, closed, opened == 0 || closed == 0 ? OptionalLong.of(0) : OptionalLong.empty());
        }

        public Optional<RowChanges> changes() {
            return paired.stream()
                    .mapToObj(both -> new RowChanges(opened - both, both, closed - both))
                    .findFirst();
        }

        public boolean changedRows() {
            return opened > 0 || closed > 0;
        }
    }

    private final Session session;
    private final VersionedTable table;
    private final Dialect dialect;
    private final long run;
    private final String stagingName;
    private final List<Column> columns;
    private final RunWrites writes;

    /** Known without counting once this writer has filled an empty table. */
    private OptionalLong openRows = OptionalLong.empty();

    /** @param fence the writer's fencing number, which keeps its staging apart from a predecessor's */
    public TableWriter(Session session, VersionedTable table, long run, long fence) {
        this.session = session;
        this.table = table;
        this.dialect = table.dialect();
        this.run = run;
        this.stagingName = VersionedTable.RESERVED_PREFIX + "_staging_" + fence;
        this.writes = new RunWrites(session, table, run);
        this.columns = writes.columns();
    }

    /** Makes the table equal to these rows, as a multiset: duplicates count. */
    public Written compare(Rows rows) {
        if (!hasOpenRows()) {
            return filled(append(rows).opened());
        }
        Staging staging = stage();
        staging.add(columns, rows);
        Compare compare = new Compare(writes, stagingName);
        Written written = staging.isInline() ? compare.applyFew(staging.from()) : compare.apply(staging.table());
        staging.discard();
        return analyzedAfter(written);
    }

    /** Outside a transaction, readies the room in which rows from outside the warehouse will wait. */
    public void prepareStaging() {
        dialect.tables().prepareStaging(session, table.name(), writes.columnsAnd(Delta.IS_GONE));
    }

    private Staging stage() {
        return dialect.tables().stage(session, table.name(), stagingName, writes.columnsAnd(Delta.IS_GONE));
    }

    private Filler parsed(Rows rows) {
        return (target, targetColumns, tag) ->
                dialect.tables().write(session, target, targetColumns, tag.isPresent() ? stamped(rows) : rows);
    }

    private Rows stamped(Rows rows) {
        Rows once = rows.appending(Long.toString(run));
        return table.isSplit() ? once.appending(Long.toString(run)) : once;
    }

    /** As {@link #compare(Rows)}. */
    public Written compareUnparsed(ShortCut rows) {
        return compare(unparsed(rows));
    }

    private Filler unparsed(ShortCut rows) {
        return (target, targetColumns, tag) -> rows.write(session, target, targetColumns, tag);
    }

    /** Makes the table equal to a query's result. The query is evaluated once. */
    public Written compare(String query) {
        String values = table.shape().columns().stream().map(writes::converted).collect(joining(", "));
        return compare((target, targetColumns, tag) -> session.execute(dialect.over(
                query,
                inner -> "insert into %s (%s) select %s%s from %s"
                        .formatted(
                                target,
                                writes.names(targetColumns),
                                values,
                                (", " + run).repeat(targetColumns.size() - columns.size()),
                                inner))));
    }

    /** As {@link #compare(String)} with no hashing, where no key is NULL or repeated, in the table or in the result. */
    public Written compareByKey(String query) {
        Delta delta = new Delta(
                writes,
                table.shape().key(),
                Staging.temporary(dialect.tables(), session, stagingName, writes.columnsAnd(Delta.IS_GONE)));
        return analyzedAfter(delta.apply(delta.addDifferenceTo(query), () -> {}));
    }

    /**
     * Begins a compare whose rows come in parts, each in a transaction of its own, and forgets an unfinished one. The
     * parts gather in a table that outlives a crash; with no rows to compare them with, they go straight in.
     */
    public void beginParts() {
        if (gathersParts()) {
            session.execute("drop table " + dialect.quote(parts()));
        }
        if (hasOpenRows()) {
            dialect.tables().create(session, parts(), columns);
        }
    }

    public Written addPart(Rows rows) {
        if (gathersParts()) {
            dialect.tables().write(session, dialect.quote(parts()), columns, rows);
            return Written.NOTHING;
        }
        return append(rows);
    }

    /** Adds these rows, whatever the table holds. */
    public Written append(Rows rows) {
        return append(parsed(rows));
    }

    /** As {@link #append(Rows)}. */
    public Written appendUnparsed(ShortCut rows) {
        return append(unparsed(rows));
    }

    /** As {@link #append(Rows)}, for rows that are read side by side. */
    public Written append(RangeWriter writer, List<RowRange> ranges) {
        return append((target, targetColumns, tag) ->
                writer.writeRanges(session, target, targetColumns, RowRange.mapAll(ranges, this::stamped)));
    }

    private Written append(Filler input) {
        return new Written(
                input.fill(
                        table.openName(),
                        Stream.concat(columns.stream(), writes.stamps().stream())
                                .toList(),
                        OptionalLong.of(run)),
                0);
    }

    /** Takes note that the table, which had no open rows, has been given that many. */
    public Written filled(long rows) {
        openRows = OptionalLong.of(rows);
        return analyzedAfter(new Written(rows, 0));
    }

    /** Tells the planner of a large change. */
    public Written analyzedAfter(Written written) {
        if (written.opened() + written.closed() >= RunWrites.WORTH_ANALYZING) {
            writes.analyze();
        }
        return written;
    }

    /** Makes the table equal to the parts together. */
    public Written endParts() {
        Written written = Written.NOTHING;
        if (gathersParts()) {
            String gathered = dialect.quote(parts());
            dialect.tables().analyze(session, gathered);
            written = new Compare(writes, stagingName).apply(gathered);
            session.execute("drop table " + gathered);
        }
        writes.analyze();
        return written;
    }

    private TableName parts() {
        return new TableName(
                table.schema(), PARTS_PREFIX + Digest.of(table.shape().name()));
    }

    private boolean gathersParts() {
        return !dialect.tables().columns(session, parts()).isEmpty();
    }

    /**
     * Applies changed and deleted keys. Each row has one more value than the table has columns, {@link #PRESENT} or
     * {@link #GONE}. No key is present twice; one that is both present and gone is present.
     */
    public Written delta(List<String> key, Rows changes) {
        Delta delta = new Delta(writes, key, stage());
        return delta.apply(delta.add(changes), () -> {});
    }

    /** As {@link #delta(List, Rows)}, and also closes the rows that hold a changed key in an earlier spelling. */
    public Written delta(Respelling respelling, Rows changes) {
        Delta delta = new Delta(writes, Respelling.COLUMN_NAMES, stage());
        return delta.apply(delta.add(changes), () -> {
            for (List<String> stale =
                            respelling.findStale(session, table, delta.staging().from());
                    !stale.isEmpty();
                    stale = respelling.findStale(session, table, delta.staging().from())) {
                delta.add(respelling.gone(stale, columns.size()));
            }
        });
    }

    /** As {@link #delta(List, Rows)} by the table's key, for a query with a last column that is true for a key that is gone. */
    public Written delta(String changes) {
        List<Column> staged = writes.columnsAnd(Delta.IS_GONE);
        Delta delta = new Delta(
                writes, table.shape().key(), Staging.temporary(dialect.tables(), session, stagingName, staged));
        return delta.apply(
                session.execute(
                        "insert into %s (%s) %s".formatted(delta.staging().table(), writes.names(staged), changes)),
                () -> {});
    }

    /**
     * Takes back all that this run has written under some keys, and leaves no trace of it.
     *
     * @param keys a table of them, with the names that readers see
     */
    public Written undo(String keys) {
        return writes.undo(name -> table.shape().key().stream()
                .map(table.shape()::column)
                .map(column -> dialect.equal(
                        "k." + dialect.quote(column.name()), name + "." + table.stored(column.name()), column.type()))
                .collect(joining(" and ", "exists (select 1 from " + keys + " k where ", ")")));
    }

    /** The same, for the rows that have a NULL in their key. */
    public Written undoKeyless() {
        return writes.undo(name -> table.shape().key().stream()
                .map(column -> name + "." + table.stored(column) + " is null")
                .collect(joining(" or ", "(", ")")));
    }

    /** Closes the open rows that meet a condition on the table itself, and returns their number. */
    public long close(String condition) {
        return writes.close(condition);
    }

    /**
     * Opens rows, and returns their number.
     *
     * @param values an expression for each column
     * @param from the FROM and WHERE that those are taken from
     */
    public long open(List<String> values, String from) {
        return writes.insert(String.join(", ", values), from);
    }

    /** Undoes what has been written since that run, in which the table had the same columns. */
    public Written revertTo(long earlier) {
        long closed = close(ADDED + " > " + earlier);
        return new Written(
                open(
                        table.shape().columnNames().stream().map(table::stored).toList(),
                        "%s where %s <= %d and %s > %3$d".formatted(table.sqlName(), ADDED, earlier, REMOVED)),
                closed);
    }

    /** Indexes the columns that deltas and look-ups match on, and those that find a run's changes. */
    public void index(List<List<String>> keys) {
        for (List<String> key :
                keys.stream().filter(names -> !names.isEmpty()).distinct().toList()) {
            table.index(session, key, Optional.empty());
        }
        indexVersions();
    }

    /** Indexes the columns that find a run's changes. A first load adds nothing to these indexes. */
    public void indexVersions() {
        if (table.isSplit()) {
            new Splitting(session, dialect, table.name()).indexRuns(run);
            return;
        }
        Tables tables = dialect.tables();
        // Nobody asks what changed since before the first load, so its rows stay out of this index.
        tables.index(session, table.name(), List.of(ADDED), Optional.of(ADDED + " > " + run));
        tables.index(session, table.name(), List.of(REMOVED), Optional.of(REMOVED + " is not null"));
    }

    /** Comes before the first write under another key, by which rows that were rewritten in place could not be found. */
    public void changeKey() {
        if (table.isSplit()) {
            session.execute("update %s set %s = %s where %2$s <> %3$s"
                    .formatted(table.openName(), VersionedTable.INSERTED, ADDED));
        }
    }

    public long countOpenRows() {
        return openRows.orElseGet(() -> session.count(
                "select " + dialect.count("*") + " from " + table.openName() + " where " + REMOVED + " is null"));
    }

    /** Fills a table with the input, followed by {@code tag} in each further column. */
    private interface Filler {
        long fill(String target, List<Column> targetColumns, OptionalLong tag);
    }

    private Written compare(Filler input) {
        if (!hasOpenRows()) {
            return filled(append(input).opened());
        }
        String staging = dialect.tables().createStaging(session, stagingName, columns);
        input.fill(staging, columns, OptionalLong.empty());
        Written written = new Compare(writes, stagingName).apply(staging);
        session.execute("drop table " + staging);
        return analyzedAfter(written);
    }

    public boolean hasOpenRows() {
        String any = dialect.limit("select 1 as one from " + table.openName() + " where " + REMOVED + " is null", 1);
        return session.first(any, row -> true).isPresent();
    }
}
