package dev.penstock.loader.history;

import static dev.penstock.table.HistoryNames.*;
import static java.util.stream.Collectors.joining;

import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.plan.VaultTable;
import dev.penstock.loader.plan.VaultTable.Feed;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.text.Digest;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Each key that any of its tables has ever held, with when and where it was first seen. */
record HubOrLink(VaultTable table, RunDraft draft, Sql sql) implements Derivation {
    @Override
    public String name() {
        return table.name();
    }

    @Override
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>(List.of(hashKey()));
        table.hubs().keySet().forEach(hub -> columns.add(new Column(hub, CanonicalHashes.HASH)));
        List<String> names = table.keyColumns();
        for (int i = 0; i < names.size(); i++) {
            int fromEnd = names.size() - i;
            columns.add(new Column(
                    names.get(i),
                    common(
                            feed -> columnsOf(feed)
                                    .get(feed.columns().size() - fromEnd)
                                    .type(),
                            ColumnType.TEXT)));
        }
        columns.addAll(Lineage.columns(dateType()));
        return columns;
    }

    private Column hashKey() {
        return new Column(table.hashKey(), CanonicalHashes.HASH);
    }

    private ColumnType dateType() {
        return common(feed -> history(feed).dateType(), Sql.UTC_TIME);
    }

    private ColumnType common(Function<Feed, ColumnType> typeIn, ColumnType otherwise) {
        List<ColumnType> types = table.feeds().stream().map(typeIn).distinct().toList();
        return types.size() == 1 ? types.get(0) : otherwise;
    }

    @Override
    public List<String> key() {
        return List.of(table.hashKey());
    }

    @Override
    public String settings() {
        return Digest.map(table.hubs(), String::valueOf)
                + table.feeds().stream()
                        .map(feed -> feed.recordSource() + Digest.list(feed.columns()))
                        .collect(joining());
    }

    @Override
    public List<HistoryTable> sources() {
        return table.feeds().stream().map(Feed::table).toList();
    }

    @Override
    public void buildWhole(Scratch scratch, Target target) {
        Lineage.replace(scratch, target, Lineage.stageOld(scratch, target, ""), firstSeenIn(Versions::all));
    }

    /** Only a correction or a held run takes away a first sighting, and then only a search can find the next. */
    @Override
    public void applyChanges(Scratch scratch, Target target) {
        List<Column> columns = Lineage.withoutLoadDate(columns());
        Staged added = scratch.stage(columns, firstSeenIn(Versions::added));
        Staged removed = scratch.stage(columns, firstSeenIn(Versions::removed));
        String lost = "select 1 as one from %s r where not %s and %s"
                .formatted(
                        removed.name(),
                        Sql.exists(
                                added.name(),
                                "a",
                                sameKey("a", "r") + " and (a.effective_date < r.effective_date or " + sameSighting("a")
                                        + ")"),
                        Sql.exists(target.openRows(), "v", sameKey("v", "r") + " and " + sameSighting("v")));
        if (scratch.session().first(sql.dialect().limit(lost, 1), row -> true).isPresent()) {
            buildWhole(scratch, target);
            return;
        }
        Staged old = Lineage.stageOld(scratch, target, " join " + added.name() + " a on " + sameKey("a", "v"));
        Lineage.replace(
                scratch,
                target,
                old,
                first("select * from " + old.name() + " union all select * from " + added.name()));
    }

    private String sameKey(String left, String right) {
        return sql.of(left, table.hashKey()) + " = " + sql.of(right, table.hashKey());
    }

    private static String sameSighting(String alias) {
        return "%s.effective_date = r.effective_date and %s.record_source = r.record_source".formatted(alias, alias);
    }

    private String firstSeenIn(Function<Versions, String> versions) {
        return first(table.feeds().stream()
                .map(feed -> sightings(feed, versions.apply(history(feed))))
                .collect(joining("\nunion all\n")));
    }

    /** Sources are ranked here, since collations would order their names differently. */
    private String first(String sightings) {
        List<String> sources =
                table.feeds().stream().map(Feed::recordSource).sorted().toList();
        String rank = sources.stream()
                .map(source -> " when " + sql.constant(source, Lineage.SOURCE) + " then " + sources.indexOf(source))
                .collect(joining("", "case s.record_source", " end"));
        return """
                select %s from (
                  select s.*, row_number() over (partition by %s order by s.effective_date, %s) as _penstock_rank
                  from (%s) s) f
                where f._penstock_rank = 1""".formatted(
                sql.list("f", Lineage.withoutLoadDate(columns())), sql.of("s", table.hashKey()), rank, sightings);
    }

    private String sightings(Feed feed, String versions) {
        List<Column> own = columnsOf(feed);
        List<Column> columns = Lineage.withoutLoadDate(columns());
        List<String> values = new ArrayList<>(List.of(sql.hashes().hashKey("h", own)));
        int used = 0;
        for (int width : table.hubs().values()) {
            values.add(sql.hashes().hashKey("h", own.subList(used, used + width)));
            used += width;
        }
        for (Column column : own.subList(used, own.size())) {
            values.add(sql.converted(
                    sql.of("h", column.name()),
                    column.type(),
                    columns.get(values.size()).type()));
        }
        values.add(sql.converted("h." + VALID_FROM, history(feed).dateType(), dateType()));
        values.add(sql.constant(feed.recordSource(), Lineage.SOURCE));
        return "select " + sql.each(columns, column -> values.get(columns.indexOf(column))) + " from " + versions
                + " h";
    }

    private List<Column> columnsOf(Feed feed) {
        return Sql.columns(history(feed).shape(), feed.columns());
    }

    private Versions history(Feed feed) {
        return Versions.of(draft, feed.table());
    }
}
