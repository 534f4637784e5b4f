package dev.penstock.loader.history;

import static dev.penstock.table.HistoryNames.*;
import static java.util.stream.Collectors.joining;

import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Makes a history say what one snapshot says, from the snapshot's date to the next one's, and leaves the rest as it is.
 * Only the keys that differ are rewritten. A snapshot that is newer than all others meets no closed version.
 */
final class Splice {
    /**
     * Dates are canonical text.
     *
     * @param next the date of the snapshot after it
     * @param isNewest whether it is later than every snapshot so far, and so corrects none
     */
    record Period(String date, Optional<String> next, boolean isNewest) {
        static Period newest(String date) {
            return new Period(date, Optional.empty(), true);
        }
    }

    private final History history;
    private final Target target;
    private final Scratch scratch;
    private final Period period;
    private final Sql sql;
    private final List<Column> key;
    private final String date;
    private final String next;

    Splice(History history, Target target, Scratch scratch, Period period) {
        this.history = history;
        this.target = target;
        this.scratch = scratch;
        this.period = period;
        this.sql = new Sql(target.table().dialect());
        this.key = history.key();
        this.date = sql.date(period.date(), history.dateType());
        this.next =
                period.next().map(text -> sql.date(text, history.dateType())).orElse(sql.nothing(history.dateType()));
    }

    /** @param only present if the snapshot is partial: a key that it lacks has gone only if it is among these */
    void apply(Staged snapshot, Optional<Staged> only) {
        String given = history.typed(snapshot);
        // A hash costs several times what a comparison does, so only rows that are not plainly the same get one.
        Staged unlike = scratch.stage(
                history.values(),
                "select s.* from %s s where not %s"
                        .formatted(given, Sql.exists(target.openRows(), "h", covering() + " and " + isIdentical())));
        Staged fresh = lookingUp(() -> scratch.stage(
                Sql.joined(history.values(), List.of(new Column(HASHDIFF, CanonicalHashes.HASH))),
                "select s.* from %s s where not %s"
                        .formatted(
                                history.hashed(unlike),
                                Sql.exists(target.openRows(), "h", covering() + " and " + saysTheSame()))));
        Staged touched = scratch.stage(
                key,
                "select %s from %s s union all select %s from %s h where %s%s and not %s"
                        .formatted(
                                sql.list("s", key),
                                fresh.name(),
                                sql.list("h", key),
                                target.openRows(),
                                covering(),
                                only.map(keys -> " and " + hasKeyIn(keys.name(), "k"))
                                        .orElse(""),
                                hasKeyIn(given, "s")));
        if (touched.rows() == 0) {
            target.keepRows();
            return;
        }
        List<Column> columns = target.shape().visibleColumns();
        Staged old = lookingUp(() -> scratch.stage(
                columns,
                "select h.* from %s h where %s and %s"
                        .formatted(target.openRows(), adjoining(), hasKeyIn(touched.name(), "k"))));
        target.replace(
                scratch,
                old,
                scratch.stage(columns, rewritten(old, fresh)),
                Map.of(),
                period.isNewest() ? Optional.of(target.raw(VALID_TO) + " is null") : Optional.empty());
    }

    private Staged lookingUp(Supplier<Staged> staging) {
        return sql.dialect().lookingUp(scratch.session(), staging);
    }

    private String hasKeyIn(String rows, String alias) {
        return Sql.exists(rows, alias, sql.equal(alias, "h", key));
    }

    /** The version holds at the snapshot's date. */
    private String covering() {
        return period.isNewest()
                ? "h.validto is null"
                : "h.validfrom <= %s and (h.validto is null or h.validto > %s)".formatted(date, date);
    }

    /** The version overlaps the period or touches it, so it may be cut or joined. */
    private String adjoining() {
        return period.isNewest()
                ? "h.validto is null"
                : "(h.validto is null or h.validto >= " + date + ")"
                        + (period.next().isPresent() ? " and h.validfrom <= " + next : "");
    }

    /** Implies {@link #saysTheSame}. */
    private String isIdentical() {
        List<Column> compared = period.isNewest() ? history.tracked() : Sql.joined(history.tracked(), ignored());
        return sql.equal("s", "h", key)
                + (compared.isEmpty() ? "" : " and " + sql.dialect().identical("s", "h", compared));
    }

    private List<Column> ignored() {
        return Sql.columns(target.shape(), history.table().ignored());
    }

    /** A version has the ignored values of its first snapshot, so a correction of that one counts in those too. */
    private String saysTheSame() {
        List<Column> ignored = ignored();
        String same = sql.equal("s", "h", key) + " and s.hashdiff = h.hashdiff";
        return period.isNewest() || ignored.isEmpty()
                ? same
                : same + " and (h.validfrom < " + date + " or " + sql.dialect().identical("s", "h", ignored) + ")";
    }

    /**
     * A key has at most three parts: what came before the period (b), the snapshot's row (s), and what comes after
     * (a). Neighbours with the same values become one version.
     */
    private String rewritten(Staged old, Staged fresh) {
        String before = "(select * from " + old.name() + " where validfrom < " + date + ")";
        String after = "(select * from " + old.name() + " where validto is null or validto > " + next + ")";
        boolean hasAfter = period.next().isPresent();
        String joinAfter = hasAfter ? " left join " + after + " a on " + alike("a", "s") : "";
        String end = hasAfter ? "case when a.hashdiff is null then " + next + " else a.validto end" : next;
        List<Part> parts = new ArrayList<>();
        parts.add(new Part(
                "b",
                "b.validfrom",
                "case when s.hashdiff is null then " + date + " else " + end + " end",
                before + " b left join " + fresh.name() + " s on " + alike("s", "b") + joinAfter));
        parts.add(new Part(
                "s",
                date,
                end,
                fresh.name() + " s" + joinAfter + " where not " + Sql.exists(before, "b", alike("b", "s"))));
        if (hasAfter) {
            parts.add(new Part(
                    "a", next, "a.validto", after + " a where not " + Sql.exists(fresh.name(), "s", alike("s", "a"))));
        }
        return parts.stream().map(this::versions).collect(joining("\nunion all\n"));
    }

    /** Versions with the values of {@code alias}, which is among {@code rows}, and this interval. */
    private record Part(String alias, String from, String to, String rows) {}

    private String alike(String left, String right) {
        return sql.equal(left, right, key) + " and " + left + ".hashdiff = " + right + ".hashdiff";
    }

    private String versions(Part part) {
        String values = history.values().stream()
                .map(column -> history.table().isSnapshotColumn(column.name())
                        ? part.from()
                        : sql.of(part.alias(), column.name()))
                .collect(joining(", "));
        return "select %s, %s, %s, case when %s is null then %s else %s end, %s.hashdiff from %s"
                .formatted(
                        values,
                        part.from(),
                        part.to(),
                        part.to(),
                        sql.flag(true),
                        sql.flag(false),
                        part.alias(),
                        part.rows());
    }
}
