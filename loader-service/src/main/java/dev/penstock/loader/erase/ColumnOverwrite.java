package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.HistoryNames;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.Widening;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The other form of an erasure: the rows stay, and in every version some columns take the values that the source has today. */
final class ColumnOverwrite {
    private final Subject subject;
    private final Family family;
    private final Rewrite rewrite;
    private final Sql sql;
    private final List<Column> columns;

    /** Each key with today's values, which are NULL if it is gone. */
    private final Staged values;

    ColumnOverwrite(Subject subject, List<String> names, Rewrite rewrite) {
        this.subject = subject;
        this.family = subject.family();
        this.rewrite = rewrite;
        this.sql = rewrite.sql;
        Optional<Family.InSource> inSource =
                family.landed().filter(rows -> rows.holder().has(subject.columns()));
        Optional<Holder> landed = inSource.map(Family.InSource::holder);
        this.columns = family.widest(names).stream()
                .map(column -> landed.flatMap(holder -> holder.find(column.name()))
                        .map(now -> new Column(column.name(), now.type()))
                        .orElse(column))
                .toList();
        List<Column> key = subject.keys().columns();
        String today = sql.each(
                columns,
                column -> landed.filter(holder -> holder.find(column.name()).isPresent())
                        .map(holder -> holder.of(column.name()))
                        .orElseGet(() -> sql.nothing(column.type())));
        String join = inSource.map(rows -> " left join " + rows.from() + " on "
                        + rows.holder().matches(subject.columns(), "k", key, List.of()))
                .orElse("");
        List<Column> all = Sql.joined(key, columns);
        this.values = rewrite.scratch.stage(
                all,
                "select %s from (select %s, %s, row_number() over (partition by %2$s order by (select 0)) as _penstock_nth from %s k%s) r where r._penstock_nth = 1"
                        .formatted(
                                sql.list("r", all),
                                sql.list("k", key),
                                today,
                                subject.keys().name(),
                                join));
    }

    Staged values() {
        return values;
    }

    /** Whether the source has rows of one key that differ in those columns. */
    boolean isAmbiguous() {
        return (family.mirrorsADatabase() ? family.mirror() : family.landed())
                .filter(rows -> rows.holder().has(subject.columns())
                        && !present(rows.holder()).isEmpty())
                .filter(rows -> rewrite.finds(
                        rows, Sql.exists(values.name(), "w", byKey(rows.holder()) + " and " + differs(rows.holder()))))
                .isPresent();
    }

    void run() {
        for (Holder holder : family.holders()) {
            if (holder.has(subject.columns())) {
                overwrite(holder, values.name(), byKey(holder));
            } else if (!present(holder).isEmpty()) {
                subject.giveUp(holder);
            }
        }
        Vault vault = new Vault(rewrite);
        vault.satelliteOf(family).ifPresent(feed -> {
            List<Column> key = family.widest(subject.columns());
            Staged hashKeys = vault.hashKeys(family, feed, key, subject::rowsIn);
            Holder staged = new Holder(
                    Optional.empty(),
                    "x",
                    new Shape(
                            "",
                            key.stream()
                                    .map(column -> new StoredColumn(column.name(), column.type(), column.name()))
                                    .toList(),
                            List.of()),
                    Map.of(),
                    OptionalLong.empty(),
                    sql);
            String rows = "(select x.%s, %s from %s x join %s w on %s)"
                    .formatted(
                            hashKeys.columns().get(0).name(),
                            sql.list("w", columns),
                            hashKeys.name(),
                            values.name(),
                            byKey(staged));
            // The row that marks a delete has no values.
            vault.satellites(family)
                    .forEach(satellite -> overwrite(
                            satellite,
                            rows,
                            Vault.among(satellite, "w") + " and " + satellite.of(HistoryNames.IS_DELETED) + " = "
                                    + sql.flag(false)));
        });
        new Hashdiffs(family, rewrite).renew(subject::rowsIn);
    }

    private String byKey(Holder holder) {
        return holder.matches(subject.columns(), "w", subject.keys().columns(), List.of());
    }

    private List<Column> present(Holder holder) {
        return columns.stream()
                .filter(column -> holder.find(column.name()).isPresent())
                .toList();
    }

    private void overwrite(Holder holder, String rows, String match) {
        if (!present(holder).isEmpty()) {
            rewrite.overwrite(
                    holder,
                    family.describe(holder),
                    present(holder).stream()
                            .map(column -> holder.set(column.name()) + fitted(column, holder))
                            .collect(joining(", ")),
                    rows,
                    match + " and " + differs(holder));
        }
    }

    private String differs(Holder holder) {
        return present(holder).stream()
                .map(column -> {
                    ColumnType type = holder.find(column.name()).orElseThrow().type();
                    String stored = sql.dialect().hashing().canonicalText(holder.of(column.name()), type);
                    String wanted = sql.dialect().hashing().canonicalText(fitted(column, holder), type);
                    return "((%s is null and %s is null) or %s)"
                            .formatted(stored, wanted, sql.dialect().equal(stored, wanted, ColumnType.TEXT));
                })
                .collect(joining(" and ", "case when ", " then 0 else 1 end = 1"));
    }

    /** Today's value in the type that the column had then; NULL where that might not hold it. */
    private String fitted(Column column, Holder holder) {
        ColumnType then = holder.find(column.name()).orElseThrow().type();
        String value = sql.of("w", column.name());
        if (Widening.of(column.type(), then).equals(then)) {
            return sql.converted(value, column.type(), then);
        }
        return then.isText() && column.type().isText()
                ? "case when %s <= %d then %s end"
                        .formatted(
                                sql.dialect().length(value),
                                requireNonNullElse(then.size(), Integer.MAX_VALUE),
                                sql.converted(value, column.type(), then))
                : sql.nothing(then);
    }
}
