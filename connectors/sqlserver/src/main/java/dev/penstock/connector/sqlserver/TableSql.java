package dev.penstock.connector.sqlserver;

import static dev.penstock.warehouse.sqlserver.SqlServerSql.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.sqlserver.SqlServerDialect;
import dev.penstock.warehouse.sqlserver.SqlServerSql;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * The statements that read one table. Columns are always named, since {@code *} omits hidden ones and needs the right
 * to read excluded ones. The user's {@code where} stands in a query of its own, where it sees only that table.
 */
record TableSql(Selection table) {
    record Bound(String sql, List<Object> parameters) {}

    private static final Dialect T_SQL = new SqlServerDialect();

    /** A user's query in the form in which it will be read. */
    static String described(String query) {
        return T_SQL.over(query, inner -> "select * from " + inner);
    }

    Bound all() {
        return new Bound(overRows(rows -> "select " + values("t", table.columns()) + "\nfrom " + rows), List.of());
    }

    Bound totals(List<Attribute> summed) {
        String sums = summed.stream()
                .map(column -> ", coalesce(sum(cast(t.%s as decimal(38,%d))), 0)"
                        .formatted(
                                quote(column.name()),
                                requireNonNullElse(column.type().scale(), 0)))
                .collect(joining());
        return new Bound(overRows(rows -> "select count_big(*)" + sums + "\nfrom " + rows), List.of());
    }

    /** MAX does not take every type that can be ordered. NULL sorts first. */
    Bound highest(Attribute column) {
        return new Bound(
                overRows(rows -> "select top (1) %s\nfrom %s\norder by t.%s desc"
                        .formatted(WireValues.selected("t", column), rows, quote(column.name()))),
                List.of());
    }

    Bound endOfRange(List<String> after, int rows) {
        List<Object> parameters = new ArrayList<>();
        String sql = "select %s\nfrom %s offset %d rows fetch next 1 rows only"
                .formatted(values("t", table.keyAttributes()), following(after, parameters), rows - 1);
        return new Bound(sql, parameters);
    }

    /** With a lower bound alone the server seeks to it; given two on a key of several columns, it may scan from one. */
    Bound range(List<String> after, int rows) {
        List<Object> parameters = new ArrayList<>();
        String following = following(after, parameters);
        String columns = values("t", table.columns());
        if (table.where().isEmpty()) {
            return new Bound("select top (%d) %s\nfrom %s".formatted(rows, columns, following), parameters);
        }
        String keys = "select top (%d) %s from %s".formatted(rows, names(table.keyAttributes()), following);
        return new Bound(
                "select %s\nfrom (%s) as c\njoin %s on %s".formatted(columns, keys, filtered(name()), sameKey()),
                parameters);
    }

    /** The key comes from the change, since a deleted row has none. */
    Bound changes(long since) {
        String sql = "select %s, %s\nfrom %s\nleft join %s on %s"
                .formatted(
                        values("c", table.keyAttributes()),
                        values("t", table.columns()),
                        changeTable(),
                        filtered(name()),
                        sameKey());
        return new Bound(sql, List.of(since));
    }

    Bound unchangedKey(long since) {
        String sql = "select top (1) %s\nfrom %s as t\nwhere not exists (select 1 from %s where %s)"
                .formatted(names(table.keyAttributes()), name(), changeTable(), sameKey());
        return new Bound(sql, List.of(since));
    }

    Bound keysAmong(List<List<String>> keys) {
        List<Object> parameters = new ArrayList<>();
        StringJoiner any = new StringJoiner("\n   or ");
        for (List<String> key : keys) {
            StringJoiner same = new StringJoiner(" and ", "(", ")");
            for (int i = 0; i < key.size(); i++) {
                same.add(comparison(i, "=", key, parameters));
            }
            any.add(same.toString());
        }
        return new Bound(
                "select %s\nfrom %s as t\nwhere %s".formatted(values("t", table.keyAttributes()), name(), any),
                parameters);
    }

    /** The rows after a key, in the order of the key's index. T-SQL cannot compare rows, hence one term for each column. */
    private String following(List<String> after, List<Object> parameters) {
        StringJoiner any = new StringJoiner(" or ", "\nwhere ", "").setEmptyValue("");
        for (int last = 0; last < after.size(); last++) {
            StringJoiner term = new StringJoiner(" and ", "(", ")");
            for (int i = 0; i < last; i++) {
                term.add(comparison(i, "=", after, parameters));
            }
            term.add(comparison(last, table.key().get(last).descending() ? "<" : ">", after, parameters));
            any.add(term.toString());
        }
        String order = table.key().stream()
                .map(column -> "t." + quote(column.attribute().name()) + (column.descending() ? " desc" : ""))
                .collect(joining(", "));
        return name() + " as t" + any + "\norder by " + order;
    }

    private String comparison(int keyColumn, String operator, List<String> key, List<Object> parameters) {
        Attribute column = table.key().get(keyColumn).attribute();
        parameters.add(WireValues.bound(key.get(keyColumn), column));
        return "t." + quote(column.name()) + " " + operator + " " + WireValues.parameter(column);
    }

    /** @param outer given the rows that pass {@code where} as an item for FROM, named {@code t} */
    String overRows(UnaryOperator<String> outer) {
        return table.origin() instanceof Selection.Query query
                ? T_SQL.over(query.sql(), inner -> outer.apply(filtered(inner)))
                : outer.apply(filtered(name()));
    }

    private String filtered(String from) {
        return "(select %s from %s%s) as t"
                .formatted(
                        SqlServerSql.quoteAll(
                                table.columns().stream().map(Attribute::name).toList()),
                        from,
                        table.where().map(where -> " where (" + where + "\n)").orElse(""));
    }

    private String changeTable() {
        return "changetable(changes " + name() + ", ?) as c";
    }

    private String sameKey() {
        return table.keyAttributes().stream()
                .map(column -> "t." + quote(column.name()) + " = c." + quote(column.name()))
                .collect(joining(" and "));
    }

    /** In a transaction, a memory-optimized table must be given its isolation level. */
    private String name() {
        return quote(table.stored().name()) + (table.isMemoryOptimized() ? " with (snapshot)" : "");
    }

    private static String names(List<Attribute> columns) {
        return columns.stream().map(column -> "t." + quote(column.name())).collect(joining(", "));
    }

    static String values(String alias, List<Attribute> columns) {
        return columns.stream()
                .map(column -> WireValues.selected(alias, column))
                .collect(joining(", "));
    }
}
