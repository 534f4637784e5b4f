package dev.penstock.warehouse.fabric;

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
import dev.penstock.warehouse.sqlserver.Comparisons;
import dev.penstock.warehouse.sqlserver.SqlServerAlterations;
import dev.penstock.warehouse.sqlserver.SqlServerDialect;
import dev.penstock.warehouse.sqlserver.SqlServerHashing;
import dev.penstock.warehouse.sqlserver.SqlServerUserTables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A Fabric warehouse. Wherever its T-SQL is SQL Server's, that dialect writes it. */
public final class FabricDialect implements Dialect {
    private static final System.Logger LOG = System.getLogger(FabricDialect.class.getName());
    private static final int MOST_NAME_UNITS = 128;

    private final Dialect sqlServer = new SqlServerDialect();
    private final Tables tables;
    private final FabricViews views;

    public FabricDialect(FabricSite site) {
        this(site, notice -> LOG.log(System.Logger.Level.WARNING, notice));
    }

    FabricDialect(FabricSite site, Consumer<String> admin) {
        this.tables = new FabricTables(
                sqlServer.tables(), new RowWriter(this, site.staging(), CopyInto.FABRIC, RowWriter.MOST_INSERTED_ROWS));
        this.views = new FabricViews(site.signsInAsPerson(), admin);
    }

    @Override
    public String quote(String name) {
        return sqlServer.quote(name);
    }

    @Override
    public Optional<String> objectionTo(String name) {
        return name.length() > MOST_NAME_UNITS || name.contains("/") || name.contains("\\")
                ? Optional.of("Fabric takes names of at most " + MOST_NAME_UNITS + " characters, with no / or \\")
                : Optional.empty();
    }

    @Override
    public Optional<String> objectionTo(String value, ColumnType type) {
        return FabricValues.objectionTo(value, type);
    }

    @Override
    public String typeName(ColumnType type) {
        return FabricTypes.nameOf(type);
    }

    @Override
    public String literal(String value, ColumnType type) {
        return FabricValues.literal(value, type);
    }

    @Override
    public String equal(String left, String right, ColumnType type) {
        return Comparisons.UTF_8.equal(left, right, type);
    }

    @Override
    public String identical(String left, String right, List<Column> columns) {
        return Comparisons.UTF_8.identical(left, right, columns);
    }

    @Override
    public String rowHash(String alias, List<Column> columns) {
        return Comparisons.UTF_8.rowHash(alias, columns);
    }

    @Override
    public String count(String expression) {
        return sqlServer.count(expression);
    }

    /** As on SQL Server, in the one of Fabric's two collations that counts any character as one. */
    @Override
    public String length(String text) {
        return "(len((cast(" + text + " as varchar(max)) + '.') collate Latin1_General_100_CI_AS_KS_WS_SC_UTF8) - 1)";
    }

    @Override
    public Optional<String> matches(String text, String regularExpression) {
        return sqlServer.matches(text, regularExpression);
    }

    @Override
    public String asNumber(String text) {
        return sqlServer.asNumber(text);
    }

    /** A query may name any collation, though a table may not. Without UTF8 the text would lose characters. */
    @Override
    public String folded(String text, List<KeyMatch.Difference> ignored) {
        return sqlServer.folded(text, ignored) + "_UTF8";
    }

    @Override
    public String widened(String number, ColumnType type) {
        return sqlServer.widened(number, type);
    }

    @Override
    public String over(String query, UnaryOperator<String> outer) {
        return sqlServer.over(query, outer);
    }

    @Override
    public String limit(String query, int rows) {
        return sqlServer.limit(query, rows);
    }

    @Override
    public void scanOnce(Session session) {
        sqlServer.scanOnce(session);
    }

    @Override
    public void limitTime(Session session, Duration limit) {
        sqlServer.limitTime(session, limit);
    }

    @Override
    public String asReader(Session session, String schema, String query) {
        return sqlServer.asReader(session, schema, query);
    }

    @Override
    public String withTables(Session session, Map<String, String> named, String query) {
        return sqlServer.withTables(session, named, query);
    }

    @Override
    public Hashing hashing() {
        return new SqlServerHashing("varchar(max)", false);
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
    public Optional<Locks> locks() {
        return Optional.empty();
    }

    @Override
    public Alterations alterations() {
        return new SqlServerAlterations(tables, views);
    }

    @Override
    public UserTables userTables() {
        return new SqlServerUserTables(tables);
    }

    /** Its UPDATE is documented to take one table only. */
    @Override
    public String update(String table, String assignments, String rows, String condition) {
        return "merge " + table + " using " + rows + " on " + condition + " when matched then update set " + assignments
                + ";";
    }
}
