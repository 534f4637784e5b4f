package dev.penstock.loader.history;

import static dev.penstock.table.HistoryNames.*;

import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.plan.VaultTable;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table's versions under the hash key of its hub or link, and a row for each time that such a key vanished.
 *
 * @param hashKey that column's name
 */
record Satellite(String hashKey, VaultTable.Feed feed, Versions history, Sql sql) implements Derivation {
    @Override
    public String name() {
        return feed.satelliteName();
    }

    @Override
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>(List.of(new Column(hashKey, CanonicalHashes.HASH)));
        columns.addAll(Lineage.columns(history.dateType()));
        columns.add(new Column(HASHDIFF, CanonicalHashes.HASH));
        columns.add(new Column(IS_DELETED, ColumnType.BOOLEAN));
        columns.addAll(Sql.columns(history.shape(), feed.attributes()));
        return columns;
    }

    @Override
    public List<String> key() {
        return List.of(hashKey, EFFECTIVE_DATE);
    }

    @Override
    public String settings() {
        return feed.recordSource() + Digest.list(feed.columns());
    }

    @Override
    public List<HistoryTable> sources() {
        return List.of(feed.table());
    }

    @Override
    public void buildWhole(Scratch scratch, Target target) {
        List<String> byEnd = Stream.concat(feed.table().key().stream(), Stream.of(VALID_TO, VALID_FROM))
                .toList();
        history.table().index(scratch.session(), byEnd, Optional.empty());
        Staged versions = scratch.stage(hashedColumns(), hashed());
        Lineage.replace(scratch, target, Lineage.stageOld(scratch, target, ""), rowsOf(versions));
    }

    /** The version that ends where a changed one begins is read too, since its end may or may not be a delete. */
    @Override
    public void applyChanges(Scratch scratch, Target target) {
        String touched = " join " + history.touched(scratch, feed.columns()).name() + " t on ";
        String ofTouched = hashed() + touched
                + sql.equal("t", "h", Sql.columns(history.shape(), feed.table().key())) + " and t." + Versions.HASH
                + " = " + hash();
        Staged versions = scratch.stage(
                hashedColumns(),
                ofTouched + " where h.validto is null\nunion all\n" + ofTouched + " where h.validto >= t."
                        + Versions.SINCE);
        String since = touched
                + "t.%s = %s and v.effective_date >= t.%s"
                        .formatted(Versions.HASH, sql.of("v", hashKey), Versions.SINCE);
        Lineage.replace(
                scratch,
                target,
                Lineage.stageOld(scratch, target, since),
                "select v.* from (" + rowsOf(versions) + ") v" + since);
    }

    private List<Column> hashedColumns() {
        return Sql.joined(history.shape().visibleColumns(), List.of(new Column(Versions.HASH, CanonicalHashes.HASH)));
    }

    private String hashed() {
        return "select h.*, " + hash() + " from " + history.all() + " h";
    }

    private String hash() {
        return sql.hashes().hashKey("h", Sql.columns(history.shape(), feed.columns()));
    }

    private String rowsOf(Staged versions) {
        List<Column> columns = Lineage.withoutLoadDate(columns());
        String followed = Sql.exists(
                versions.name(),
                "n",
                "n.%s = h.%s and n.validfrom = h.validto".formatted(Versions.HASH, Versions.HASH));
        return "select %s from %s h\nunion all\nselect %s from %s h where h.validto is not null and not %s"
                .formatted(
                        sql.each(columns, column -> value(column, false)),
                        versions.name(),
                        sql.each(columns, column -> value(column, true)),
                        versions.name(),
                        followed);
    }

    private String value(Column column, boolean deleted) {
        if (column.name().equals(hashKey)) {
            return "h." + Versions.HASH;
        }
        return switch (column.name()) {
            case EFFECTIVE_DATE -> "h." + (deleted ? VALID_TO : VALID_FROM);
            case RECORD_SOURCE -> sql.constant(feed.recordSource(), Lineage.SOURCE);
            case IS_DELETED -> sql.flag(deleted);
            default -> deleted ? sql.nothing(column.type()) : sql.of("h", column.name());
        };
    }
}
