package dev.penstock.ledger;

import static java.util.stream.Collectors.joining;

import dev.penstock.sql.Expressions;
import dev.penstock.table.TableName;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The SQL for {@code dq.accepted_row}, which has the hashes of the rows that each acceptance excuses. */
public record AcceptedRows(Expressions dialect, String pipeline) {
    public static final TableName TABLE = new TableName("dq", "accepted_row");

    /**
     * Each copy of a row belongs to one acceptance, and so keeps its own end. The values are literals, since a check's
     * own SQL may hold a question mark.
     */
    public String remember(String decision, List<String> earlier, String hashes) {
        List<String> decisions =
                Stream.concat(earlier.stream(), Stream.of(decision)).toList();
        return dialect.over(hashes, inner -> """
    insert into dq.accepted_row (pipeline, decision_id, row_hash, first_copy, copies)
    select %s, %s, row_hash, nth, nth
    from (select row_hash, row_number() over (partition by row_hash order by (select 0)) as nth from %s) as failing
    where %s""".formatted(
                        LedgerSchema.literal(dialect, pipeline),
                        LedgerSchema.literal(dialect, decision),
                        inner,
                        excuseNot(decisions, "failing.row_hash", "failing.nth")));
    }

    /**
     * Deletes the rows of some acceptances.
     *
     * @param staying a table of the {@code row_hash}es that are to stay
     */
    public String forget(List<String> decisions, String staying) {
        UnaryOperator<String> text = value -> LedgerSchema.literal(dialect, value);
        return "delete from dq.accepted_row where pipeline = %s and decision_id in (%s) and not exists (select 1 from %s s where s.row_hash = dq.accepted_row.row_hash)"
                .formatted(text.apply(pipeline), decisions.stream().map(text).collect(joining(", ")), staying);
    }

    /** From a stored query for a check's failing rows without the accepted ones, the query for just those. */
    public static String onlyAccepted(String rowsSql) {
        return rowsSql.replaceFirst("(?s)(.*)not (exists \\(\\s*select 1 from dq.accepted_row a)", "$1$2");
    }

    /** A condition that none of these acceptances excuses that copy of the row with that hash. */
    public String excuseNot(List<String> decisions, String hash, String copy) {
        UnaryOperator<String> text = value -> LedgerSchema.literal(dialect, value);
        return """
        not exists (
          select 1 from dq.accepted_row a
          where a.pipeline = %s and a.decision_id in (%s) and a.row_hash = %s and %s between coalesce(a.first_copy, 1) and a.copies)""".formatted(text.apply(pipeline), decisions.stream().map(text).collect(joining(", ")), hash, copy);
    }
}
