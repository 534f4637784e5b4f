package dev.penstock.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.pipeline.DatabaseSpec;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An empty PostgreSQL database for one test, reached by plain JDBC and none of the product's own code. */
public final class TestDatabase implements TestWarehouse {
    private static @Nullable Connection admin;

    private final String name;
    private final DatabaseSpec spec;
    private final Connection connection;
    private final List<String> roles = new ArrayList<>();

    public TestDatabase() {
        this.name = "test_" + suffix();
        administer("create database " + name + (TestServers.copiesDatabasesByFile() ? " strategy file_copy" : ""));
        this.spec = TestServers.postgres(name);
        this.connection = connect();
    }

    @Override
    public DatabaseSpec spec() {
        return spec;
    }

    /** The keys that reach this database, for a flow mapping in a pipeline file. */
    public String yaml() {
        return "url: \"%s\", user: %s, password: \"%s\""
                .formatted(
                        spec.url().reveal(),
                        spec.user(),
                        requireNonNull(spec.password()).reveal());
    }

    /** Another connection, for a test that holds a transaction open. */
    public Connection connect() {
        return connect(spec);
    }

    /** Its password is its name backwards. */
    @Override
    public String createRole() {
        String role = "role_" + suffix();
        execute("create role " + role + " login password '" + new StringBuilder(role).reverse() + "'");
        roles.add(role);
        return role;
    }

    @Override
    public void execute(String sql) {
        execute(connection, sql);
    }

    public static void execute(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    @Override
    public List<String> rows(String sql) {
        return rows(connection, sql);
    }

    public static List<String> rows(Connection connection, String sql) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(requireNonNullElse(result.getString(i), "<null>"));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    @Override
    public List<String> rowsAs(String role, String sql) {
        execute("set role " + role);
        try {
            return rows(sql);
        } finally {
            execute("reset role");
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        administer("select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + name + "'");
        administer(
                "select pg_drop_replication_slot(slot_name) from pg_replication_slots where not active and database = '"
                        + name + "'");
        administer("drop database " + name + " with (force)");
        roles.forEach(role -> administer("drop role " + role));
    }

    /** On one connection, since a new one costs more than most statements. A test may have ended it. */
    private static synchronized void administer(String sql) {
        try {
            if (admin == null || !admin.isValid(10)) {
                admin = connect(TestServers.postgres("postgres"));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        execute(admin, sql);
    }

    static Connection connect(DatabaseSpec spec) {
        try {
            Connection connection = DriverManager.getConnection(
                    spec.url().reveal(),
                    spec.user(),
                    requireNonNull(spec.password()).reveal());
            execute(connection, "set timezone = 'UTC'");
            return connection;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String suffix() {
        return UUID.randomUUID().toString().substring(0, 8);
    }

    /** Moves every time in the ledger back, as if all clocks had gone on by that interval. */
    public void letTimePass(String interval) {
        rows("""
select format('update dq.%%I set %%s', table_name, string_agg(format('%%1$I = %%1$I - interval %%2$L', column_name, '%s'), ', '))
from information_schema.columns where table_schema = 'dq' and data_type = 'timestamp with time zone'
group by table_name""".formatted(interval)).forEach(this::execute);
    }

    /** The table that holds the open rows of a raw table, as SQL. */
    public String currentOf(String raw) {
        return value("select inhrelid::regclass from pg_inherits where inhparent = '" + raw + "'::regclass");
    }
}
