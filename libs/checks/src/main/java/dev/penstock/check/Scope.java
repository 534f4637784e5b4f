package dev.penstock.check;

import static java.util.stream.Collectors.joining;

import dev.penstock.error.PenstockException;
import dev.penstock.sql.Expressions;
import dev.penstock.table.ColumnType;
import dev.penstock.table.KeyMatch;
import dev.penstock.table.RunRows;
import dev.penstock.table.Shape;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One check's table and {@code where}, as pieces of SQL. The table goes by its own name, as a user would write it. */
public record Scope(
        RunTables tables, String table, @Nullable String where) implements RowSql {
    /** An alias that no table of a pipeline can have. */
    static final String OTHER = "_penstock_other";

    public Expressions dialect() {
        return tables.dialect();
    }

    public Shape shape() {
        return tables.current().shape(table);
    }

    public String allRows() {
        return tables.current().rows(table);
    }

    public String addedAfter(long since) {
        return changes().added(since, tables.current().run());
    }

    public String newKeysAfter(long since) {
        return changes().withNewKeys(since, tables.current().run());
    }

    public String removedAfter(long since) {
        return changes().removed(since, tables.current().run());
    }

    public String unchangedSince(long since) {
        return changes().unchanged(since, tables.current().run());
    }

    private RunRows.Changes changes() {
        return tables.current().changes(table).orElseThrow();
    }

    /** The whole of another table, or of this one. */
    public Scope whole(String other) {
        return new Scope(tables, other, null);
    }

    /** A query over those of the given rows that meet {@code where} and these conditions. */
    public String select(String columns, String rows, String... conditions) {
        List<String> all = Stream.concat(Stream.ofNullable(where), Stream.of(conditions))
                .map(Scope::bracketed)
                .toList();
        return "select " + columns + "\nfrom " + from(rows)
                + (all.isEmpty() ? "" : "\nwhere " + String.join("\n  and ", all));
    }

    public String from(String rows) {
        return "(" + rows + ") as " + dialect().quote(table);
    }

    /** Applies {@code where} to the result of a user's own query. */
    public String narrow(String query) {
        String condition = where;
        return condition == null
                ? query
                : dialect().over(query, inner -> "select * from " + inner + " where " + bracketed(condition));
    }

    public String count(String query) {
        return dialect().over(query, inner -> "select " + dialect().count("*") + " from " + inner);
    }

    /** A user's SQL may end in a comment, which would swallow the bracket. */
    public static String bracketed(String sql) {
        return "(" + sql + (sql.contains("--") ? "\n)" : ")");
    }

    @Override
    public List<String> columnNames() {
        return shape().columnNames();
    }

    @Override
    public boolean isText(String name) {
        return shape().column(name).type().isText();
    }

    @Override
    public String literal(String value, String name) {
        return dialect().literal(value, shape().column(name).type());
    }

    @Override
    public String text(String value) {
        return dialect().literal(value, ColumnType.TEXT);
    }

    @Override
    public String length(String name) {
        return dialect().length(column(name));
    }

    @Override
    public String matches(String name, String regularExpression) {
        return dialect().matches(column(name), regularExpression).orElseThrow();
    }

    @Override
    public String asNumber(String name) {
        return dialect().asNumber(column(name));
    }

    @Override
    public String column(String name) {
        return dialect().quote(table) + "." + dialect().quote(name);
    }

    public String names(List<String> columns) {
        return columns.stream().map(dialect()::quote).collect(joining(", "));
    }

    @Override
    public Stream<String> notANumber(List<String> columns) {
        return columns.stream()
                .filter(name -> EnumSet.range(ColumnType.Kind.DECIMAL, ColumnType.Kind.DOUBLE)
                        .contains(shape().column(name).type().kind()))
                .flatMap(name -> dialect().notANumber(column(name)).stream());
    }

    @Override
    public void requireOrdered(String name) {
        ColumnType type = shape().column(name).type();
        if (type.isText()
                || type.kind() == ColumnType.Kind.JSON
                || dialect().typeName(type).equals(dialect().typeName(ColumnType.TEXT))) {
            throw new PenstockException(
                    table,
                    name + " is " + type
                            + ", which is not ordered as numbers or times are; give it such a type, under `columns` or in a model",
                    "Change its type, or take the check out.");
        }
    }

    /** True where some row of a query has these columns equal to those of this table's row. */
    public String matchedIn(String query, List<String> theirs, List<String> own) {
        return matchedIn(query, theirs, own, Collections.nCopies(own.size(), List.of()));
    }

    /** @param ignored for each column, the differences that do not count */
    public String matchedIn(
            String query, List<String> theirs, List<String> own, List<List<KeyMatch.Difference>> ignored) {
        String equal = IntStream.range(0, own.size())
                .mapToObj(i -> Stream.of(OTHER + "." + dialect().quote(theirs.get(i)), column(own.get(i)))
                        .map(side -> ignored.get(i).isEmpty() ? side : dialect().folded(side, ignored.get(i)))
                        .collect(joining(" = ")))
                .collect(joining(" and "));
        return "exists (select 1 from (" + query + ") as " + OTHER + " where " + equal + ")";
    }
}
