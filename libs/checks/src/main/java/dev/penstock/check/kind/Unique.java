package dev.penstock.check.kind;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.Rule;
import dev.penstock.check.RunNames;
import dev.penstock.check.Scope;
import dev.penstock.sql.Expressions;
import dev.penstock.yaml.Value;
import java.util.List;
import java.util.Optional;

/** No two rows agree in all these columns. As in SQL, a row with a NULL among them agrees with none. */
@JsonTypeName("unique")
public record Unique(List<String> columns) implements FailingRowsRule {

    static Rule read(Value value) {
        return new Unique(value.names());
    }

    @Override
    public String describe() {
        return "unique " + Rule.list(columns);
    }

    @Override
    public Rule resolve(RunNames names) {
        return new Unique(names.columns(columns));
    }

    @Override
    public String failingRows(Scope scope) {
        return duplicates(scope);
    }

    @Override
    public Optional<String> suspects(Scope scope) {
        return Optional.of(repeats(scope, false));
    }

    /** One pass over the columns. Finding the rows takes a join as well, for which each parallel worker groups the whole table. */
    String repeats(Scope scope, boolean nullFails) {
        Expressions dialect = scope.dialect();
        String names = scope.names(columns);
        // DISTINCT sorts, which beats hashing for such types and loses for text.
        if (columns.size() == 1 && scope.shape().column(columns.get(0)).type().isSpelledOneWay()) {
            return scope.select(
                    dialect.count(nullFails ? "*" : names) + " - " + dialect.count("distinct " + names),
                    scope.allRows());
        }
        String anyNull = Scope.bracketed(scope.anyNull(columns));
        return scope.count(scope.select("1 as suspect", scope.allRows()) + "\ngroup by " + names + " having "
                + dialect.count("*") + " > 1" + (nullFails ? " or " : " and not ") + anyNull);
    }

    @Override
    public boolean followsChanges() {
        return true;
    }

    /** Every duplicate has a new row among its copies, but its other copies may be old. */
    @Override
    public String failingRowsAfter(Scope scope, long clean) {
        return duplicates(scope, scope.matchedIn(newRows(scope, clean), columns, columns));
    }

    @Override
    public List<Match> matches(String table) {
        return List.of(new Match(table, columns));
    }

    @Override
    public boolean reads(String column) {
        return columns.contains(column);
    }

    /** A row that has kept its key cannot have become a duplicate in it. */
    String newRows(Scope scope, long clean) {
        return scope.where() == null && columns.equals(scope.shape().key())
                ? scope.newKeysAfter(clean)
                : scope.addedAfter(clean);
    }

    private String duplicates(Scope scope, String... candidates) {
        String names = scope.names(columns);
        String repeated = scope.select(names, scope.allRows(), candidates) + "\ngroup by " + names + " having "
                + scope.dialect().count("*") + " > 1";
        return scope.select("*", scope.allRows(), scope.matchedIn(repeated, columns, columns));
    }
}
