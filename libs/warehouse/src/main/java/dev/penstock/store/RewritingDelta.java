package dev.penstock.store;

import static dev.penstock.store.VersionedTable.ADDED;
import static dev.penstock.store.VersionedTable.INSERTED;
import static dev.penstock.store.VersionedTable.REMOVED;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.warehouse.dialect.Dialect;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Applies a {@link Delta} to a table of {@link Layout#CURRENT_AND_PAST} in one statement, with one look-up for each key.
 * A row is rewritten where it lies only if it keeps the table's key, by which {@link ChangedVersions} finds it again.
 */
record RewritingDelta(RunWrites writes, List<String> key, String staging) {
    private static final String STATEMENT = """
        with met as materialized (
          select s.*, o._penstock_at, coalesce(o._penstock_nth, 1) = 1 and not (s.{gone} or coalesce(o._penstock_any, false)) as _penstock_opens,
                 coalesce(o._penstock_keyed, false) as _penstock_keyed
          from {staging} s left join lateral (
            select t.ctid as _penstock_at, {same} as _penstock_same, {keyed} as _penstock_keyed,
                   row_number() over () as _penstock_nth, bool_or({same}) over () as _penstock_any
            from {current} t where {match}) o on true
          where o._penstock_same is not true
            and not (s.{gone} and exists (select 1 from {staging} t where {match} and not t.{gone}))),
        closed as (
          insert into {past} ({all}, {removed}) select {all}, {run} from {current}
          where ctid = any (array(select _penstock_at from met)) returning 1),
        deleted as (
          delete from {current} where ctid = any (array(select _penstock_at from met where not (_penstock_opens and _penstock_keyed)))),
        rewritten as (
          update {current} t set {set}, {added} = {run} from met s
          where t.ctid = s._penstock_at and _penstock_opens and _penstock_keyed),
        inserted as (
          insert into {current} ({columns}, {added}, {inserted}) select {columns}, {run}, {run} from met
          where _penstock_opens and not _penstock_keyed)
        select count(*) filter (where _penstock_opens), (select count(*) from closed), count(*) filter (where _penstock_opens and _penstock_keyed) from met""";

    private static final Pattern PLACE = Pattern.compile("\\{(\\w+)}");

    RowChanges apply() {
        VersionedTable table = writes.table();
        Dialect dialect = writes.dialect();
        List<String> all = writes.allColumns();
        Map<String, String> parts = Map.ofEntries(
                Map.entry("staging", staging),
                Map.entry("current", table.openName()),
                Map.entry("past", table.sqlName()),
                Map.entry("run", Long.toString(writes.run())),
                Map.entry("added", ADDED),
                Map.entry("removed", REMOVED),
                Map.entry("inserted", INSERTED),
                Map.entry("gone", Delta.IS_GONE.name()),
                Map.entry("match", table.sameKey("s", "t", key)),
                Map.entry(
                        "keyed",
                        table.shape().key().isEmpty()
                                ? "false"
                                : table.sameKey("s", "t", table.shape().key())),
                Map.entry(
                        "same",
                        "(not s." + Delta.IS_GONE.name() + " and " + dialect.identical("s", "t", writes.columns())
                                + ")"),
                Map.entry("columns", table.rawColumns()),
                Map.entry("all", all.stream().map(dialect::quote).collect(joining(", "))),
                Map.entry(
                        "set",
                        all.stream()
                                .filter(name -> !name.equals(ADDED))
                                .map(name -> dialect.quote(name) + " = "
                                        + (table.shape().stores(name) ? "s." + dialect.quote(name) : "null"))
                                .collect(joining(", "))));
        String sql = PLACE.matcher(STATEMENT)
                .replaceAll(place -> Matcher.quoteReplacement(requireNonNull(parts.get(place.group(1)))));
        return writes.session()
                .one(
                        sql,
                        row -> new RowChanges(
                                row.number(1) - row.number(3), row.number(3), row.number(2) - row.number(3)));
    }
}
