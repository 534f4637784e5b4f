package dev.penstock.evaluation;

import static java.util.stream.Collectors.joining;

import dev.penstock.check.FailingRowsRule;
import dev.penstock.check.Scope;
import dev.penstock.ledger.AcceptedRows;
import dev.penstock.sql.Expressions;
import dev.penstock.table.Column;
import dev.penstock.table.Shape;
import java.util.List;
import java.util.Optional;

/**
 * Tells accepted failing rows from new ones.
 *
 * @param columns of the failing rows' query
 * @param identity those that make a failing row the one that was accepted
 */
public record AcceptanceSql(Expressions dialect, String failingRows, List<String> columns, List<Column> identity) {
    /**
     * A row is known by its key and the columns that the check reads, so a change in any other column leaves it
     * accepted, and a new wrong value does not.
     */
    public static AcceptanceSql forTableRows(Scope scope, FailingRowsRule rule, String failingRows) {
        Shape shape = scope.shape();

        List<Column> identity = shape.visibleColumns().stream()
                .filter(column ->
                        shape.key().isEmpty() || shape.key().contains(column.name()) || rule.reads(column.name()))
                .toList();
        return new AcceptanceSql(scope.dialect(), failingRows, shape.columnNames(), identity);
    }

    /** Empty where two columns share a name, since the rows could then not be told apart. */
    public static Optional<AcceptanceSql> forQuery(Expressions dialect, String failingRows, List<Column> columns) {
        List<String> names = columns.stream().map(Column::name).distinct().toList();
        return Optional.of(new AcceptanceSql(dialect, failingRows, names, columns))
                .filter(sql -> !columns.isEmpty() && names.size() == columns.size());
    }

    public String hashes() {
        return dialect.over(
                failingRows, inner -> "select " + dialect.rowHash("q", identity) + " as row_hash from " + inner);
    }

    /** The failing rows beyond those accepted. One more copy of an accepted row is a new row. */
    public String withoutAccepted(String pipeline, List<String> decisions) {

        String hash = dialect.rowHash("q", identity);
        return dialect.over(failingRows, inner -> """
                select %s
                from (select q.*, %s as _penstock_hash, row_number() over (partition by %s order by (select 0)) as _penstock_copy
                      from %s) as failing
                where %s""".formatted(
                        columns.stream().map(dialect::quote).collect(joining(", ")),
                        hash,
                        hash,
                        inner,
                        new AcceptedRows(dialect, pipeline).excuseNot(decisions, "_penstock_hash", "_penstock_copy")));
    }
}
