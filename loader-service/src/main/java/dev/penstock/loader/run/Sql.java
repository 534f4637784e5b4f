package dev.penstock.loader.run;

import static java.util.stream.Collectors.joining;

import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.warehouse.dialect.CanonicalHashes;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.jdbc.Session;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Pieces of SQL over tables whose columns go by the names that readers see. */
public record Sql(Dialect dialect) {
    public static final ColumnType UTC_TIME = ColumnType.of(ColumnType.Kind.TIMESTAMPTZ, 6);

    public static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    public String of(String alias, String column) {
        return alias + "." + dialect.quote(column);
    }

    public String list(String alias, List<Column> columns) {
        return columns.stream().map(column -> of(alias, column.name())).collect(joining(", "));
    }

    /** A select list: each column under its name, with the value that the function gives for it. */
    public String each(List<Column> columns, Function<Column, String> value) {
        return columns.stream()
                .map(column -> value.apply(column) + " as " + dialect.quote(column.name()))
                .collect(joining(", "));
    }

    public String equal(String left, String right, List<Column> columns) {
        return columns.stream()
                .map(column -> dialect.equal(of(left, column.name()), of(right, column.name()), column.type()))
                .collect(joining(" and "));
    }

    /** True of a raw table's open row that has these columns equal to those of {@code alias}. */
    public String equal(VersionedTable table, String alias, List<Column> columns) {
        return columns.stream()
                .map(column -> dialect.equal(table.ofOpenRow(column.name()), of(alias, column.name()), column.type()))
                .collect(joining(" and "));
    }

    public String anyNull(String alias, List<Column> columns) {
        return columns.stream()
                .map(column -> of(alias, column.name()) + " is null")
                .collect(joining(" or ", "(", ")"));
    }

    /** @param rows an item for FROM */
    public static String exists(String rows, String alias, String condition) {
        return "exists (select 1 from " + rows + " " + alias + " where " + condition + ")";
    }

    public String constant(String value, ColumnType type) {
        return typed(dialect.literal(value, type), type);
    }

    public String nothing(ColumnType type) {
        return typed("null", type);
    }

    private String typed(String constant, ColumnType type) {
        return "cast(" + constant + " as " + dialect.typeName(type) + ")";
    }

    public String flag(boolean value) {
        return constant(value ? "t" : "f", ColumnType.BOOLEAN);
    }

    /** @param text a date, or a timestamp in UTC with no offset */
    public String date(String text, ColumnType type) {
        return constant(spelled(text, type), type);
    }

    /** As {@link Rows} carry it. */
    public static String spelled(String date, ColumnType type) {
        return type.kind() == ColumnType.Kind.TIMESTAMPTZ ? canonical(date, type) + "+00" : canonical(date, type);
    }

    /** Gives a date its midnight where the type has a time. */
    public static String canonical(String date, ColumnType type) {
        return type.kind() == ColumnType.Kind.DATE || date.contains(" ") ? date : date + " 00:00:00";
    }

    /** Text is the canonical one, so that it hashes as the value did; but a float's bits would tell readers nothing. */
    public String converted(String value, ColumnType from, ColumnType to) {
        if (from.equals(to)) {
            return value;
        }
        boolean isFloat = from.kind() == ColumnType.Kind.REAL || from.kind() == ColumnType.Kind.DOUBLE;
        return dialect.convert(to.isText() && !isFloat ? dialect.hashing().canonicalText(value, from) : value, to);
    }

    public CanonicalHashes hashes() {
        return new CanonicalHashes(dialect);
    }

    public static List<Column> columns(Shape shape, List<String> names) {
        return names.stream().map(name -> shape.column(name).visible()).toList();
    }

    public static List<Column> joined(List<Column> first, List<Column> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** @param from the FROM and WHERE of a query */
    public boolean finds(Session session, String from) {
        return session.first(dialect.limit("select 1 as one from " + from, 1), row -> true)
                .isPresent();
    }
}
