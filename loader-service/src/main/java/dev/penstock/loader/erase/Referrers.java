package dev.penstock.loader.erase;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.check.kind.References;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.ForeignKey;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.KeyMatch;
import dev.penstock.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows every foreign key and {@code references} check from the rows that are to go, to those that refer to them. */
final class Referrers {
    private record Edge(String child, ForeignKey key) {
        List<List<KeyMatch.Difference>> ignored() {
            return key.match() == null ? List.of() : key.match().ignored();
        }
    }

    /**
     * Past versions that refer to a row which goes, of rows that stay since today they refer to another or to none.
     *
     * @param among true of those versions
     */
    record Detached(Subject staying, List<String> columns, Function<Holder, String> among) {}

    private final Rewrite rewrite;
    private final Sql sql;
    private final List<Subject> going = new ArrayList<>();
    private final List<Detached> detached = new ArrayList<>();
    private final Set<String> referring = new LinkedHashSet<>();
    private final Set<String> stillInSource = new LinkedHashSet<>();

    Referrers(List<Subject> named, Rewrite rewrite) {
        this.rewrite = rewrite;
        this.sql = rewrite.sql;
        List<Edge> edges = edges();
        going.addAll(named);
        named.forEach(
                subject -> noteIfInSource(subject.family(), subject.columns(), holder -> holder.among(subject.keys())));
        for (int i = 0; i < going.size(); i++) {
            Subject parent = going.get(i);
            edges.stream()
                    .filter(edge -> edge.key().table().equals(parent.family().name()))
                    .forEach(edge -> follow(parent, edge));
        }
    }

    /** The named subjects, then those that go with them. */
    List<Subject> going() {
        return going;
    }

    List<Detached> detached() {
        return detached;
    }

    /** How many rows of which tables, in words. */
    Set<String> referring() {
        return referring;
    }

    /** The tables whose source still has such a row. */
    Set<String> stillInSource() {
        return stillInSource;
    }

    /** Of each table as its last whole run has it. What Penstock or the transform makes is built again instead. */
    private List<Edge> edges() {
        Set<String> seen = new HashSet<>();
        Map<List<Object>, Edge> edges = new LinkedHashMap<>();
        for (Manifest run : rewrite.runs.newestFirst()) {
            Map<String, List<ForeignKey>> declared = run.checks().stream()
                    .collect(groupingBy(
                            Check::table,
                            Collectors.flatMapping(
                                    check -> check.rule() instanceof References rule
                                            ? Stream.of(new ForeignKey(
                                                    rule.columns(), rule.table(), rule.to(), true, rule.match()))
                                            : Stream.empty(),
                                    Collectors.toList())));
            for (LoadedTable table : run.tables()) {
                if (!seen.contains(table.name())
                        && !rewrite.today.isDerived(table)
                        && !rewrite.today.isTransformed(table.name(), run)) {
                    Stream.concat(table.foreignKeys().stream(), declared.getOrDefault(table.name(), List.of()).stream())
                            .forEach(key -> edges.putIfAbsent(
                                    List.of(table.name(), key.columns(), key.table(), key.to()),
                                    new Edge(table.name(), key)));
                }
            }
            if (run.failure() == null) {
                seen.addAll(run.tableNames());
            }
        }
        return List.copyOf(edges.values());
    }

    private void follow(Subject parent, Edge edge) {
        Staged parents = referredTo(parent, edge.key().to());
        Family child = new Family(edge.child(), rewrite);
        List<String> columns = edge.key().columns();
        Function<Holder, String> refers = holder -> holder.among(columns, parents, edge.ignored());
        List<Column> key = child.widest(child.key().isEmpty() ? columns : child.key());
        String known = going.stream()
                .filter(other -> other.family().equals(child) && other.columns().equals(Holder.namesOf(key)))
                .map(other -> " and not " + Sql.exists(other.keys().name(), "o", sql.equal("o", "r", key)))
                .collect(joining());
        Staged found = rewrite.scratch.stage(
                key, "select r.* from (" + child.valuesOf(key, columns, refers) + ") r where 1 = 1" + known);
        if (found.rows() == 0) {
            return;
        }
        referring.add(child.name() + (child.key().isEmpty() ? "" : " (" + Words.count(found.rows(), "row") + ")"));
        noteIfInSource(child, columns, refers);
        String stays = child.landed()
                .filter(today -> !child.key().isEmpty()
                        && today.holder().has(child.key())
                        && today.holder().has(columns))
                .map(today -> "exists (select 1 from %s where %s and not %s)"
                        .formatted(
                                today.from(),
                                today.holder().matches(child.key(), "r", key, List.of()),
                                refers.apply(today.holder())))
                .orElse("1 = 0");
        String rows = "select r.* from " + found.name() + " r where ";
        String hasKey = key.stream()
                .map(column -> " and " + sql.of("r", column.name()) + " is not null")
                .collect(joining());
        detached.add(new Detached(new Subject(child, rewrite.scratch.stage(key, rows + stays)), columns, refers));
        Optional.of(rewrite.scratch.stage(key, rows + "not (" + stays + ")" + hasKey))
                .filter(gone -> gone.rows() > 0)
                .ifPresent(gone -> going.add(new Subject(child, gone)));
    }

    /** Without the values that another row has taken since, whose children are that row's. */
    private Staged referredTo(Subject parent, List<String> to) {
        Family family = parent.family();
        List<Column> columns = family.widest(to);
        String taken = family.landed()
                .filter(today -> today.holder().has(to)
                        && today.holder().has(parent.columns())
                        && !to.containsAll(parent.columns()))
                .map(today -> " where not exists (select 1 from %s where %s and not %s)"
                        .formatted(
                                today.from(),
                                today.holder().matches(to, "r", columns, List.of()),
                                today.holder().among(parent.keys())))
                .orElse("");
        return rewrite.scratch.stage(columns, "select r.* from (" + parent.valuesOf(columns) + ") r" + taken);
    }

    private void noteIfInSource(Family family, List<String> columns, Function<Holder, String> condition) {
        family.mirror()
                .filter(today -> family.mirrorsADatabase()
                        && today.holder().has(columns)
                        && rewrite.finds(today, condition.apply(today.holder())))
                .ifPresent(any -> stillInSource.add(family.name()));
    }
}
