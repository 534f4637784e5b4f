package dev.penstock.check.kind;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.Rule;
import dev.penstock.check.RunNames;
import dev.penstock.check.Scope;
import dev.penstock.sql.Expressions;
import dev.penstock.sql.SqlTemplate;
import java.util.List;
import java.util.Optional;

/**
 * A dbt test, as dbt compiled it, on the run's own rows.
 *
 * @param failCalc the figure that dbt takes of the failing rows; the other two are conditions on that
 */
@JsonTypeName("dbt_test")
public record DbtTest(SqlTemplate query, String failCalc, String warnIf, String errorIf) implements FailingRowsRule {
    @Override
    public String describe() {
        return "dbt test";
    }

    @Override
    public List<String> sql() {
        return List.of(query.text());
    }

    @Override
    public Rule resolve(RunNames names) {
        return new DbtTest(query.resolve(names::table), failCalc, warnIf, errorIf);
    }

    @Override
    public String failingRows(Scope scope) {
        return scope.tables().render(query);
    }

    @Override
    public boolean findsTableRows() {
        return false;
    }

    @Override
    public boolean filtersTable() {
        return false;
    }

    /** Whether a single failing row is enough, as it is for any other check. */
    public boolean allowsNoFailure() {
        return (failCalc + warnIf + errorIf).replace(" ", "").equalsIgnoreCase("count(*)!=0!=0");
    }

    @Override
    public Optional<String> grade(Expressions dialect, String failingRows) {
        return Optional.of(dialect.over(
                        failingRows,
                        inner -> "select case when %s %s then 1 else 0 end, case when %1$s %s then 1 else 0 end from %s"
                                .formatted(failCalc, errorIf, warnIf, inner)))
                .filter(any -> !allowsNoFailure());
    }
}
