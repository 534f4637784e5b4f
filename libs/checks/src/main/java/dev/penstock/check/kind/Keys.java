package dev.penstock.check.kind;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.Rule;
import dev.penstock.check.RunNames;
import dev.penstock.check.Scope;
import java.util.List;
import java.util.Optional;

/** The key is unique, and no part of it is NULL. */
@JsonTypeName("keys")
public record Keys(List<String> columns) implements FailingRowsRule {

    @Override
    public String describe() {
        return "keys " + Rule.list(columns);
    }

    @Override
    public Rule resolve(RunNames names) {
        return new Keys(names.columns(columns));
    }

    @Override
    public String failingRows(Scope scope) {
        return broken(scope, scope.allRows(), new Unique(columns).failingRows(scope));
    }

    @Override
    public Optional<String> suspects(Scope scope) {
        return Optional.of(new Unique(columns).repeats(scope, true));
    }

    @Override
    public boolean followsChanges() {
        return true;
    }

    @Override
    public String failingRowsAfter(Scope scope, long clean) {
        return broken(
                scope, new Unique(columns).newRows(scope, clean), new Unique(columns).failingRowsAfter(scope, clean));
    }

    /** A NULL equals nothing, so no row is in both parts. */
    private String broken(Scope scope, String rows, String duplicates) {
        return scope.select("*", rows, scope.anyNull(columns)) + "\nunion all\n" + duplicates;
    }
}
