package dev.penstock.connector.mysql;

import dev.penstock.connector.jdbc.SqlStates;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.warehouse.jdbc.Driver;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.jdbc.Session;
import java.sql.SQLException;
import java.util.Map;

/** MariaDB Connector/J, which speaks to MySQL too. MySQL's own driver is under the GPL. */
final class MySqlDriver implements Driver {
    static {
        // It would log each error, which may quote a masked value.
        System.setProperty("mariadb.logging.disable", "true");
    }

    @Override
    public Class<? extends java.sql.Driver> implementation() {
        return org.mariadb.jdbc.Driver.class;
    }

    @Override
    public String url(DatabaseSpec spec) {
        return "jdbc:mariadb:" + spec.kind().withoutScheme(spec.url().reveal());
    }

    /** With allowLocalInfile, a server could ask for any file that this process can read. */
    @Override
    public Map<String, String> settings(DatabaseSpec spec) {
        return Map.of(
                "connectTimeout",
                "10000",
                "allowLocalInfile",
                "false",
                "tinyInt1isBit",
                "false",
                "useCatalogTerm",
                "Schema",
                "connectionAttributes",
                "program_name:penstock");
    }

    /** A server's own sql_select_limit would cut tables short, and its write timeout end a read that the warehouse holds up. */
    @Override
    public String sessionSetUp() {
        return "set time_zone = '+00:00', sql_select_limit = 18446744073709551615, net_write_timeout = 3600,"
                + " sql_mode = replace(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', '')";
    }

    /** The first row that is read fixes the snapshot, for all InnoDB's tables. */
    @Override
    public void beginSnapshot(Session session) {
        session.execute("set transaction isolation level repeatable read, read only");
    }

    @Override
    public Fault classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case 1049 -> Fault.NO_DATABASE;
            case 1044, 1142, 1143, 1227 -> Fault.PERMISSION;
            case 1205 -> Fault.LOCK_TIMEOUT;
            // A table was altered or truncated since the snapshot.
            case 1412 -> Fault.CONFLICT;
            case 1317, 1969, 3024 -> Fault.TIME_LIMIT;
            case 1040, 1053, 1927 -> Fault.UNREACHABLE;
            default -> messageOf(error).contains("RSA public key") ? Fault.UNTRUSTED : SqlStates.classify(error);
        };
    }

    @Override
    public String fixFor(Fault fault) {
        return fault == Fault.UNTRUSTED
                ? "MySQL takes a password only over TLS: add ?sslMode=verify-full to the URL, or ?sslMode=trust for a test server."
                : Driver.super.fixFor(fault);
    }

    @Override
    public String messageOf(SQLException error) {
        return String.valueOf(error.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", "");
    }
}
