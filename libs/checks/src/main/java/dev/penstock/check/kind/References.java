package dev.penstock.check.kind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.Rule;
import dev.penstock.check.RunNames;
import dev.penstock.check.Scope;
import dev.penstock.table.KeyMatch;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param to empty until resolved, where the file leaves it to the parent's key
 * @param match that of the source's own foreign key on these columns
 */
@JsonTypeName("references")
public record References(
        List<String> columns,
        String table,
        List<String> to,
        boolean allowNull,
        @Nullable KeyMatch match) implements FailingRowsRule {

    public References(List<String> columns, String table, List<String> to, boolean allowNull) {
        this(columns, table, to, allowNull, null);
    }

    static Rule read(Value value) {
        Section rule = value.section("columns", "table", "to", "allow_null");
        return new References(
                rule.required("columns").names(),
                rule.required("table").text(),
                rule.optional("to").map(Value::names).orElse(List.of()),
                rule.optional("allow_null").map(Value::flag).orElse(true));
    }

    /** Whether a child may be spelled otherwise than its parent. */
    @Override
    public boolean matchesLoosely() {
        return match != null && match.overlooksAny();
    }

    @Override
    public String describe() {
        return "references " + table + " " + Rule.list(columns);
    }

    @Override
    public Rule resolve(RunNames names) {
        String parent = names.table(table);
        List<String> parentColumns = to.isEmpty()
                ? names.keyOf(parent)
                : to.stream().map(column -> names.column(parent, column)).toList();
        if (parentColumns.isEmpty()) {
            throw names.error(parent + " has no key to refer to", "Name its columns with `to:`, or give it a key.");
        }
        if (parentColumns.size() != columns.size()) {
            throw names.error(
                    Rule.list(columns) + " cannot refer to " + parent + " " + Rule.list(parentColumns)
                            + ": the numbers of columns differ",
                    "Give `columns` and `to` the same number of columns, in matching order.");
        }
        List<String> own = names.columns(columns);
        return new References(own, parent, parentColumns, allowNull, names.match(own, parent, parentColumns));
    }

    @Override
    public String failingRows(Scope scope) {
        return scope.select("*", scope.allRows(), orphaned(scope, matchesLoosely()));
    }

    @Override
    public boolean followsChanges() {
        return true;
    }

    @Override
    public String failingRowsAfter(Scope scope, long clean) {
        String gone = parentsGone(scope, clean);
        if (matchesLoosely()) {
            // No index finds the children of a parent that they spell otherwise.
            return scope.select("1 as suspect", scope.addedAfter(clean), orphaned(scope, false))
                    + "\nunion all\nselect 1 from (" + gone + ") as gone";
        }
        return orphansAmong(scope, scope.addedAfter(clean)) + "\nunion all\n"
                + scope.select("*", scope.unchangedSince(clean), scope.matchedIn(gone, to, columns));
    }

    /** Those of a query's rows that have no parent spelled just as they spell it. */
    public String orphansAmong(Scope scope, String rows) {
        return scope.select("*", rows, orphaned(scope, false));
    }

    @Override
    public List<Match> matches(String child) {
        return List.of(new Match(child, columns), new Match(table, to));
    }

    @Override
    public boolean reads(String column) {
        return columns.contains(column);
    }

    /** NOT EXISTS, since NOT IN finds nothing once a parent's key is NULL. */
    private String[] orphaned(Scope scope, boolean loosely) {
        String parents = scope.tables().current().rows(table);

        List<String> conditions = new ArrayList<>();
        if (allowNull) {
            conditions.add(
                    match != null && match.full()
                            ? columns.stream()
                                    .map(name -> scope.column(name) + " is not null")
                                    .collect(joining(" or "))
                            : "not (" + scope.anyNull(columns) + ")");
        }
        conditions.add("not " + scope.matchedIn(parents, to, columns));
        if (loosely) {
            conditions.add("not "
                    + scope.matchedIn(
                            parents, to, columns, requireNonNull(match).ignored()));
        }
        return conditions.toArray(String[]::new);
    }

    private String parentsGone(Scope scope, long clean) {
        Scope parent = scope.whole(table);
        return parent.select(
                parent.names(to), parent.removedAfter(clean), "not " + parent.matchedIn(parent.allRows(), to, to));
    }
}
