package dev.penstock.check.kind;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.RowRule;
import dev.penstock.check.RunTables;
import dev.penstock.check.Scope;
import dev.penstock.sql.Expressions;
import dev.penstock.table.ColumnType;
import dev.penstock.table.HistoryNames;
import dev.penstock.table.RunRows;
import dev.penstock.table.Shape;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The versions that a table's history has gained since the published run meet this rule. */
@JsonTypeName("past_versions")
public record PastVersions(RowRule each) implements FailingRowsRule {

    @Override
    public String describe() {
        return each.describe() + " in past versions";
    }

    /**
     * Leaves out a version that readers have seen fail, and that has only been closed or cut since; and an active one
     * whose row fails in the table, where the rule itself finds it.
     */
    @Override
    public String failingRows(Scope scope) {
        RunTables tables = scope.tables();
        RunRows current = tables.current();
        String name = HistoryNames.history(scope.table());
        Shape history = current.shape(name);
        Optional<RunRows> published = tables.publishedWith(name);
        UnaryOperator<String> failing = rows -> scope.select("*", rows, each.failure(scope));
        String added = current.changes(name)
                .orElseThrow()
                .added(published.map(RunRows::run).orElse(0L), current.run());
        String isNew = published
                .map(run -> tables.asToday(
                        run, name, run.changes(name).orElseThrow().removed(run.run(), current.run())))
                .map(seen -> "\n  and not exists (select 1 from (%s) o where %s and o.hashdiff = h.hashdiff)"
                        .formatted(failing.apply(seen), sameKey(scope, history, history)))
                .orElse("");
        return """
                select %s, h.validfrom from (%s) h
                where (h.validto is not null or not exists (select 1 from (%s) o where %s))%s""".formatted(
                        scope.names(scope.shape().columnNames()),
                        failing.apply(added),
                        failing.apply(scope.allRows()),
                        sameKey(scope, scope.shape(), history),
                        isNew);
    }

    @Override
    public boolean findsTableRows() {
        return false;
    }

    @Override
    public boolean looksBeyondTable() {
        return true;
    }

    @Override
    public boolean comparesWithPublished(boolean filtered) {
        return true;
    }

    /** Between the history, as {@code h}, and {@code o}, whose key may have a narrower type. */
    private String sameKey(Scope scope, Shape other, Shape history) {
        Expressions dialect = scope.dialect();
        return scope.shape().key().stream()
                .map(column -> {
                    ColumnType type = history.column(column).type();
                    String theirs = "o." + dialect.quote(column);
                    return dialect.equal(
                            other.column(column).type().equals(type) ? theirs : dialect.convert(theirs, type),
                            "h." + dialect.quote(column),
                            type);
                })
                .collect(joining(" and "));
    }

    @Override
    public boolean allowsQuarantine() {
        return false;
    }
}
