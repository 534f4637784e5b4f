package dev.penstock.loader.history;

import static dev.penstock.table.HistoryNames.*;

import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Scratch.Staged;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The columns that every table of the vault has, and how its rows are replaced so that each keeps its load date. */
final class Lineage {
    static final ColumnType SOURCE = ColumnType.of(ColumnType.Kind.VARCHAR, 200);

    private Lineage() {}

    static List<Column> columns(ColumnType dateType) {
        return List.of(
                new Column(EFFECTIVE_DATE, dateType),
                new Column(LOAD_DATE, Sql.UTC_TIME),
                new Column(RECORD_SOURCE, SOURCE));
    }

    static List<Column> withoutLoadDate(List<Column> columns) {
        return columns.stream()
                .filter(column -> !column.name().equals(LOAD_DATE))
                .toList();
    }

    /** @param join one that narrows the table, which goes by {@code v}; or nothing */
    static Staged stageOld(Scratch scratch, Target target, String join) {
        List<Column> columns = withoutLoadDate(target.shape().visibleColumns());
        return scratch.stage(
                columns,
                "select " + new Sql(target.table().dialect()).list("v", columns) + " from " + target.openRows() + " v"
                        + join);
    }

    static void replace(Scratch scratch, Target target, Staged old, String wanted) {
        String now = new Sql(target.table().dialect())
                .date(Sql.MOMENT.format(target.draft().records().now()), Sql.UTC_TIME);
        target.replace(scratch, old, scratch.stage(old.columns(), wanted), Map.of(LOAD_DATE, now), Optional.empty());
    }
}
