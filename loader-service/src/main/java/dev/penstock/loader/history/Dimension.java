package dev.penstock.loader.history;

import static dev.penstock.table.HistoryNames.*;

import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The Type 2 dimension: a history with surrogate keys, default dates and the Unknown member. */
record Dimension(String name, HistoryTable table, Versions history, Sql sql) implements Derivation {
    private static final String FIRST_DAY = "1900-01-01";
    private static final String LAST_DAY = "9999-12-31";
    private static final String UNKNOWN = "Unknown";

    @Override
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>(List.of(new Column(SURROGATE_KEY, ColumnType.BIGINT)));
        columns.addAll(history.shape().visibleColumns());
        columns.add(new Column(EFFECTIVE_FROM, history.dateType()));
        columns.add(new Column(EFFECTIVE_TO, history.dateType()));
        return columns;
    }

    @Override
    public List<String> key() {
        return List.of(SURROGATE_KEY);
    }

    @Override
    public String settings() {
        return "dimension";
    }

    @Override
    public List<HistoryTable> sources() {
        return List.of(table);
    }

    @Override
    public void buildWhole(Scratch scratch, Target target) {
        target.become(members() + "\nunion all\nselect " + sql.each(columns(), this::ofUnknownMember));
        target.index(table.versionKey(), Optional.empty());
    }

    /** A version that came or went can change which later one is its key's first. */
    @Override
    public void applyChanges(Scratch scratch, Target target) {
        String touched = " join %s t on %s and h.validfrom >= t.%s"
                .formatted(history.touched(scratch, table.key()).name(), sameKey("t"), Versions.SINCE);
        target.replace(
                scratch,
                scratch.stage(columns(), "select h.* from " + target.openRows() + " h" + touched),
                scratch.stage(columns(), members() + touched),
                Map.of(),
                Optional.empty());
    }

    private String members() {
        String isLater = Sql.exists(history.all(), "e", sameKey("e") + " and e.validfrom < h.validfrom");
        return """
                select %s as surrogate_key, h.*,
                  case when h.validfrom < %s or %s then h.validfrom else %s end as effective_from,
                  coalesce(h.validto, %s) as effective_to
                from %s h""".formatted(
                        sql.hashes().surrogateKey("h", Sql.columns(history.shape(), table.versionKey())),
                        day(FIRST_DAY),
                        isLater,
                        day(FIRST_DAY),
                        day(LAST_DAY),
                        history.all());
    }

    private String ofUnknownMember(Column column) {
        ColumnType type = column.type();
        return switch (column.name()) {
            case SURROGATE_KEY -> sql.constant("-1", type);
            case VALID_FROM, EFFECTIVE_FROM -> day(FIRST_DAY);
            case EFFECTIVE_TO -> day(LAST_DAY);
            case IS_ACTIVE -> sql.flag(true);
            case HASHDIFF -> sql.nothing(type);
            default ->
                type.isText()
                                && Objects.requireNonNullElse(type.size(), UNKNOWN.length()) >= UNKNOWN.length()
                                && !table.key().contains(column.name())
                        ? sql.constant(UNKNOWN, type)
                        : sql.nothing(type);
        };
    }

    private String sameKey(String alias) {
        return sql.equal(alias, "h", Sql.columns(history.shape(), table.key()));
    }

    private String day(String date) {
        return sql.date(date, history.dateType());
    }
}
