package dev.penstock.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.KeyMatch;
import dev.penstock.warehouse.dialect.Alterations;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Hashing;
import dev.penstock.warehouse.dialect.Inheritance;
import dev.penstock.warehouse.dialect.Locks;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.dialect.UserTables;
import dev.penstock.warehouse.dialect.Views;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** PostgreSQL as the warehouse. */
public final class PostgresDialect implements Dialect {
    private static final Set<ColumnType.Kind> DATED =
            EnumSet.of(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP, ColumnType.Kind.TIMESTAMPTZ);
    private static final int MOST_NAME_BYTES = 63;
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private final Tables tables = new PostgresTables();
    private final Views views = new PostgresViews();
    private final Locks locks = new PostgresLocks();

    @Override
    public String quote(String name) {
        return PostgresSql.quote(name);
    }

    @Override
    public Optional<String> objectionTo(String name) {
        return name.getBytes(UTF_8).length > MOST_NAME_BYTES
                ? Optional.of("PostgreSQL cuts names after " + MOST_NAME_BYTES + " bytes")
                : Optional.empty();
    }

    @Override
    public Optional<String> objectionTo(String value, ColumnType type) {
        if (type.kind() == ColumnType.Kind.JSON
                && value.contains("\\u0000")
                && value.replace("\\\\", "").contains("\\u0000")) {
            return Optional.of("PostgreSQL's jsonb cannot hold the character NUL");
        }
        if (DATED.contains(type.kind()) && (value.endsWith("BC") || value.indexOf('-') > 4)) {
            return objectionToYear(value, type.kind() == ColumnType.Kind.DATE ? 5_874_897 : 294_276);
        }
        for (int i = 0; type.isText() && i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == 0) {
                return Optional.of("PostgreSQL's text cannot hold the character NUL");
            }
            if (Character.isSurrogate(c) && Character.isBmpCodePoint(value.codePointAt(i++))) {
                return Optional.of("PostgreSQL's text cannot hold half of a surrogate pair");
            }
        }
        return Optional.empty();
    }

    @Override
    public String typeName(ColumnType type) {
        return PostgresTypes.nameOf(type);
    }

    /** A quoted value takes the column's type, which is right except for a fraction against whole numbers. */
    @Override
    public String literal(String value, ColumnType type) {
        boolean exactNumber = type.isNumber() && type.kind() != ColumnType.Kind.REAL;
        return exactNumber && NUMBER.matcher(value).matches() ? value : PostgresSql.literal(value);
    }

    @Override
    public String equal(String left, String right, ColumnType type) {
        return left + " = " + right;
    }

    @Override
    public String identical(String left, String right, List<Column> columns) {
        return "record_image_eq(" + row(left, columns) + ", " + row(right, columns) + ")";
    }

    @Override
    public String rowHash(String alias, List<Column> columns) {
        return "sha256(record_send(" + row(alias, columns) + "))";
    }

    private String row(String alias, List<Column> columns) {
        return columns.stream()
                .map(column -> alias + "." + quote(column.name()))
                .collect(joining(", ", "row(", ")"));
    }

    @Override
    public String count(String expression) {
        return "count(" + expression + ")";
    }

    @Override
    public String length(String text) {
        return "char_length(" + text + ")";
    }

    @Override
    public Optional<String> matches(String text, String regularExpression) {
        return Optional.of(text + " ~ " + PostgresSql.literal(regularExpression));
    }

    @Override
    public String asNumber(String text) {
        return "case when " + text + " ~ '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+) *$' then cast(" + text
                + " as numeric) end";
    }

    @Override
    public Optional<String> notANumber(String number) {
        return Optional.of(number + " = 'NaN'");
    }

    @Override
    public String folded(String text, List<KeyMatch.Difference> ignored) {
        return PostgresKeyMatches.folded(text, ignored);
    }

    @Override
    public String widened(String number, ColumnType type) {
        return type.kind() == ColumnType.Kind.REAL ? "cast(" + number + " as double precision)" : number;
    }

    @Override
    public String over(String query, UnaryOperator<String> outer) {
        return outer.apply("(\n" + query + "\n) as q");
    }

    @Override
    public String limit(String query, int rows) {
        return over(query, inner -> "select * from " + inner + " limit " + rows);
    }

    @Override
    public void scanOnce(Session session) {
        session.execute("set local enable_nestloop = off");
    }

    @Override
    public <T> T scanning(Session session, Supplier<T> statements) {
        scanOnce(session);
        T result = statements.get();
        session.execute("set local enable_nestloop to default");
        return result;
    }

    /** Without a hash aggregate the keys are sorted, and look-ups in key order cost no more than reading pages in turn. */
    @Override
    public <T> T lookingUp(Session session, Supplier<T> statements) {
        session.execute("set local enable_hashagg = off; set local random_page_cost = 1");
        T result = statements.get();
        session.execute("set local enable_hashagg to default; set local random_page_cost to default");
        return result;
    }

    /** Of a comparison with a value that it cannot see, the planner expects a third; of this, 99.5%. */
    @Override
    public String nearlyAlways(String condition) {
        return "case when " + condition + " then true end is not null";
    }

    @Override
    public void limitTime(Session session, Duration limit) {
        session.execute("set local statement_timeout = " + Math.min(limit.toMillis(), Integer.MAX_VALUE));
    }

    @Override
    public String asReader(Session session, String schema, String query) {
        session.execute("set local search_path = " + quote(schema) + ", public");
        return query;
    }

    @Override
    public String withTables(Session session, Map<String, String> tables, String query) {
        session.execute("set local search_path = ''");
        return tables.entrySet().stream()
                        .map(table -> quote(table.getKey()) + " as not materialized (" + table.getValue() + ")")
                        .collect(joining(", ", "with ", "\n"))
                + over(query, inner -> "select * from " + inner);
    }

    @Override
    public Hashing hashing() {
        return new PostgresHashing();
    }

    @Override
    public Tables tables() {
        return tables;
    }

    @Override
    public Views views() {
        return views;
    }

    @Override
    public Alterations alterations() {
        return new PostgresAlterations(tables, views);
    }

    @Override
    public Optional<Locks> locks() {
        return Optional.of(locks);
    }

    @Override
    public UserTables userTables() {
        return new PostgresUserTables(tables);
    }

    @Override
    public Optional<Inheritance> inheritance() {
        return Optional.of(new PostgresInheritance());
    }

    private static Optional<String> objectionToYear(String value, int lastYear) {
        int year = Integer.parseInt(value.substring(0, value.indexOf('-')));
        boolean held = value.endsWith("BC")
                ? year < 4714 || (year == 4714 && value.compareTo("4714-11-24") >= 0)
                : year <= lastYear;
        return held ? Optional.empty() : Optional.of("PostgreSQL holds only the years 4713 BC to " + lastYear);
    }
}
