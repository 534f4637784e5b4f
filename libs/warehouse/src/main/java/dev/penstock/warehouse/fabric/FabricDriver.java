package dev.penstock.warehouse.fabric;

import dev.failsafe.RetryPolicy;
import dev.penstock.azure.fabric.FabricItem;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.warehouse.jdbc.Driver;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.sqlserver.SqlServerDriver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** mssql-jdbc as Fabric needs it: Entra tokens only, no isolation levels, and no type with an offset. */
final class FabricDriver implements Driver {
    private static final DateTimeFormatter UTC = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static final int LOGIN_FAILED = 18456;

    /** A cold warehouse has been seen to take 90 seconds, in which it either says nothing or refuses the login. */
    private static final Duration TO_WAKE_UP = Duration.ofMinutes(2);

    private static final Duration POLL = Duration.ofSeconds(5);

    private final Driver sqlServer = new SqlServerDriver();
    private final FabricSite site;
    private final Optional<String> snapshot;

    FabricDriver(FabricSite site, Optional<String> snapshot) {
        this.site = site;
        this.snapshot = snapshot;
    }

    @Override
    public Class<? extends java.sql.Driver> implementation() {
        return sqlServer.implementation();
    }

    /** The host is a setting, since it is looked up only once a connection is needed. */
    @Override
    public String url(DatabaseSpec spec) {
        return "jdbc:sqlserver://";
    }

    @Override
    public Map<String, String> settings(DatabaseSpec spec) {
        FabricItem warehouse = site.warehouse();
        String host = warehouse.properties().path("connectionString").asText();
        if (host.isEmpty()) {
            throw site.azure().fabricApi().unexpected("the warehouse " + warehouse.name() + " has no SQL host");
        }
        Map<String, String> settings = new HashMap<>(sqlServer.settings(spec));
        settings.put("serverName", host);
        settings.put("databaseName", snapshot.orElse(warehouse.name()));
        settings.put("loginTimeout", Long.toString(TO_WAKE_UP.toSeconds()));
        settings.put("encrypt", "true");
        settings.put("trustServerCertificate", "false");
        return settings;
    }

    /** The REST API has shown this identity the warehouse, or the snapshot, so the refusal should pass. */
    @Override
    public Optional<RetryPolicy<Object>> loginRetries() {
        return Optional.of(site.azure()
                .waiting()
                .retrying(
                        fault -> fault instanceof SQLException refusal
                                && refusal.getErrorCode() == LOGIN_FAILED
                                && snapshot.map(new FabricSnapshots(site)::exists)
                                        .orElse(true),
                        (int) TO_WAKE_UP.dividedBy(POLL),
                        POLL));
    }

    /** A token is renewed five minutes before its end, so each transaction of a long load begins with one that holds. */
    @Override
    public Optional<Duration> connectionLife() {
        return Optional.of(Duration.ofMinutes(2));
    }

    @Override
    public boolean isMetered() {
        return true;
    }

    /** The driver's defaults are right, and any error already ends the whole transaction. */
    @Override
    public String sessionSetUp() {
        return "";
    }

    /** Every transaction is a snapshot. */
    @Override
    public void beginSnapshot(Session session) {}

    @Override
    public Object parameter(Instant instant) {
        return UTC.format(instant);
    }

    @Override
    public @Nullable Instant instant(ResultSet result, int column) throws SQLException {
        LocalDateTime value = result.getObject(column, LocalDateTime.class);
        return value == null ? null : value.toInstant(ZoneOffset.UTC);
    }

    @Override
    public Fault classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case 24556, 24706 -> Fault.CONFLICT;
            case 24801 -> Fault.THROTTLED;
            // A system update.
            case 24804 -> Fault.UNREACHABLE;
            // The REST API has just shown the warehouse, so it is most likely still warming up.
            case LOGIN_FAILED ->
                snapshot.isEmpty() && messageOf(error).contains("database was not found")
                        ? Fault.UNREACHABLE
                        : Fault.LOGIN_REFUSED;
            default -> sqlServer.classify(error);
        };
    }

    @Override
    public String fixFor(Fault fault) {
        return switch (fault) {
            case UNREACHABLE ->
                "Check that the capacity is not paused, that port 1433 is open, and that the identity has a role in the workspace.";
            case LOGIN_REFUSED, NO_DATABASE, PERMISSION ->
                "Give the identity the Contributor role in the workspace"
                        + snapshot.map(name -> ", and check that the snapshot " + name + " exists.")
                                .orElse(".");
            case UNTRUSTED ->
                "If a proxy inspects TLS, let port 1433 bypass it, or add its issuer to Java's trust store.";
            case CONFLICT, THROTTLED, LOCK_TIMEOUT, TIME_LIMIT, DISK_FULL, OTHER -> sqlServer.fixFor(fault);
        };
    }

    @Override
    public String messageOf(SQLException error) {
        return sqlServer.messageOf(error);
    }
}
