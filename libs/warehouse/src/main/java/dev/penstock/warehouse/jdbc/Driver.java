package dev.penstock.warehouse.jdbc;

import dev.failsafe.RetryPolicy;
import dev.penstock.pipeline.DatabaseSpec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What differs between JDBC drivers, for a source and a warehouse alike. */
public interface Driver {
    Class<? extends java.sql.Driver> implementation();

    default String url(DatabaseSpec spec) {
        return spec.url().reveal();
    }

    /** Present where a connection should be made anew now and then, between transactions. */
    default Optional<Duration> connectionLife() {
        return Optional.empty();
    }

    /** Present where a refused login may be a server that is still waking up. */
    default Optional<RetryPolicy<Object>> loginRetries() {
        return Optional.empty();
    }

    /** How long a read of the catalog may take. In T-SQL it waits for every transaction that holds DDL. */
    default Duration catalogLimit() {
        return Duration.ofMinutes(2);
    }

    /** The settings of a connection that is about to be made, such as a fresh token. The URL may override them. */
    Map<String, String> settings(DatabaseSpec spec);

    /** Runs on each new connection, so that nothing depends on the server's or the JVM's locale and zone. */
    String sessionSetUp();

    /** Starts the open transaction as one that sees a single moment and, where the server can see to it, writes nothing. */
    void beginSnapshot(Session session);

    /** An instant as a statement's parameter. */
    default Object parameter(Instant instant) {
        return instant.atOffset(ZoneOffset.UTC);
    }

    default @Nullable Instant instant(ResultSet result, int column) throws SQLException {
        OffsetDateTime value = result.getObject(column, OffsetDateTime.class);
        return value == null ? null : value.toInstant();
    }

    Fault classify(SQLException error);

    default String fixFor(Fault fault) {
        return fault.fix();
    }

    /** The server's own words, without the driver's decoration. */
    String messageOf(SQLException error);

    /** Whether any statement, however small, wakes the server, which is then paid for by the minute. */
    default boolean isMetered() {
        return false;
    }
}
