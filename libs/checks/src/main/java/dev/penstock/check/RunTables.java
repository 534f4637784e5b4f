package dev.penstock.check;

import static java.util.stream.Collectors.joining;

import dev.penstock.error.PenstockException;
import dev.penstock.sql.Expressions;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.RunRows;
import dev.penstock.table.Shape;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The run under audit, and the runs that its checks may compare it with.
 *
 * @param pins by name, in lower case
 */
public record RunTables(Expressions dialect, RunRows current, Optional<RunRows> published, Map<String, RunRows> pins) {
    public static final String NEEDS_TWO_INSTANTS =
            "it compares rows with those of another run, and under the snapshot gate a query of in-place tables reads only one instant";

    /** The published run, if it has that table. */
    public Optional<RunRows> publishedWith(String table) {
        return published.filter(version -> version.has(table));
    }

    public String render(SqlTemplate template) {
        return template.render(this::rowsOf, dialect()::quote);
    }

    private String rowsOf(SqlTemplate.Call call) {
        String table = call.table();

        return switch (call.rows()) {
            case REF -> current.rows(table);

            case PUBLISHED ->
                publishedWith(table)
                        .map(version -> asToday(version, table, version.rows(table)))
                        .orElse(current.noRows(table));
            case CHANGED ->
                current.changes(table)
                        .map(changes -> changes.added(
                                publishedWith(table).map(RunRows::run).orElse(0L), current.run()))
                        .orElseGet(() -> new DifferenceSql(new Scope(this, table, null)).newRows());
        };
    }

    /** Gives another run's rows the columns of this one, so that one condition fits both. A new column is NULL. */
    public String asToday(RunRows other, String table, String rows) {
        if (other.run() != current.run()
                && Stream.of(other, current).anyMatch(run -> run.readAt().isPresent())) {
            throw new PenstockException(
                    "run " + other.run(), NEEDS_TWO_INSTANTS, "Release this run, or take the check out.");
        }
        Shape then = other.shape(table);
        Shape now = current.shape(table);
        if (then.columns().equals(now.columns())) {
            return rows;
        }

        String columns = now.columns().stream()
                .map(column -> dialect.convert(
                                then.columnNames().contains(column.name()) ? dialect.quote(column.name()) : "null",
                                column.type())
                        + " as " + dialect.quote(column.name()))
                .collect(joining(", "));
        return "select " + columns + " from (" + rows + ") as earlier";
    }

    /** The table as its source has it: the rows in quarantine stand in for what readers get under their keys. */
    public String asLanded(String table) {
        String held = QuarantineNames.held(table);
        if (!current.has(held) || current.rowCount(held) == 0) {
            return current.rows(table);
        }
        Shape shape = current.shape(table);
        String sameKey = shape.key().stream()
                .map(shape::column)
                .map(column -> dialect.equal(
                        "h." + dialect.quote(column.name()), "t." + dialect.quote(column.name()), column.type()))
                .collect(joining(" and "));
        return """
                select %1$s from (%2$s) as t where not exists (select 1 from (%3$s) as h where %4$s)
                union all select %1$s from (%3$s) as h where %5$s = 0""".formatted(
                        shape.columnNames().stream().map(dialect::quote).collect(joining(", ")),
                        current.rows(table),
                        current.rows(held),
                        sameKey,
                        QuarantineNames.DELETED.name());
    }
}
