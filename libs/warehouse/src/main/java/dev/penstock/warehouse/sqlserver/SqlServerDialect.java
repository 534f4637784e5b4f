package dev.penstock.warehouse.sqlserver;

import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.KeyMatch;
import dev.penstock.warehouse.dialect.Alterations;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.Hashing;
import dev.penstock.warehouse.dialect.Locks;
import dev.penstock.warehouse.dialect.Tables;
import dev.penstock.warehouse.dialect.UserTables;
import dev.penstock.warehouse.dialect.Views;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** SQL Server 2016 SP1 and later, and Azure SQL, as the warehouse. */
public final class SqlServerDialect implements Dialect {
    private static final int MOST_NAME_UNITS = 128;

    private final Tables tables = new SqlServerTables();
    private final SqlServerViews views = new SqlServerViews();
    private final Locks locks = new SqlServerLocks();

    @Override
    public String quote(String name) {
        return SqlServerSql.quote(name);
    }

    @Override
    public Optional<String> objectionTo(String name) {
        return name.length() > MOST_NAME_UNITS
                ? Optional.of("SQL Server takes names of at most " + MOST_NAME_UNITS + " characters")
                : Optional.empty();
    }

    @Override
    public Optional<String> objectionTo(String value, ColumnType type) {
        return SqlServerValues.objectionTo(value, type);
    }

    @Override
    public String typeName(ColumnType type) {
        return SqlServerTypes.nameOf(type);
    }

    @Override
    public String literal(String value, ColumnType type) {
        return SqlServerValues.literal(value, type);
    }

    @Override
    public String equal(String left, String right, ColumnType type) {
        return Comparisons.UTF_16.equal(left, right, type);
    }

    @Override
    public String identical(String left, String right, List<Column> columns) {
        return Comparisons.UTF_16.identical(left, right, columns);
    }

    @Override
    public String rowHash(String alias, List<Column> columns) {
        return Comparisons.UTF_16.rowHash(alias, columns);
    }

    @Override
    public String count(String expression) {
        return "count_big(" + expression + ")";
    }

    /** LEN skips trailing blanks, and counts a surrogate pair as one only under an SC collation. */
    @Override
    public String length(String text) {
        return "(len((cast(" + text + " as nvarchar(max)) + N'.') collate Latin1_General_100_CI_AS_SC) - 1)";
    }

    @Override
    public String asNumber(String text) {
        return "try_cast(" + text + " as decimal(38,18))";
    }

    @Override
    public String folded(String text, List<KeyMatch.Difference> ignored) {
        return text + " collate " + Collations.ignoring(ignored);
    }

    /** Only SQL Server 2025 has regular expressions. */
    @Override
    public Optional<String> matches(String text, String regularExpression) {
        return Optional.empty();
    }

    @Override
    public String widened(String number, ColumnType type) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT -> "cast(" + number + " as decimal(38,6))";
            case REAL -> "cast(" + number + " as float)";
            default -> number;
        };
    }

    @Override
    public String over(String query, UnaryOperator<String> outer) {
        return Subquery.of(query).within(outer);
    }

    @Override
    public String limit(String query, int rows) {
        return Subquery.of(query).limitedTo(rows);
    }

    /** Only a hint on each query could see to that, so it is left to the optimizer. */
    @Override
    public void scanOnce(Session session) {}

    /** The server has no such setting, so the driver cancels. */
    @Override
    public void limitTime(Session session, Duration limit) {
        session.cancelAfter(limit);
    }

    @Override
    public String asReader(Session session, String schema, String query) {
        return AdHocQuery.of(
                query,
                schema,
                Stream.concat(views.namesIn(session, schema).stream(), tables.namesIn(session, schema).stream())
                        .toList());
    }

    @Override
    public String withTables(Session session, Map<String, String> named, String query) {
        return AdHocQuery.of(query, named);
    }

    @Override
    public Hashing hashing() {
        return new SqlServerHashing("nvarchar(max)", true);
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
        return new SqlServerAlterations(tables, views);
    }

    @Override
    public Optional<Locks> locks() {
        return Optional.of(locks);
    }

    @Override
    public UserTables userTables() {
        return new SqlServerUserTables(tables);
    }
}
