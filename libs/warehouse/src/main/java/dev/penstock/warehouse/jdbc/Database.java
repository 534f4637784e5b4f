package dev.penstock.warehouse.jdbc;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.penstock.pipeline.DatabaseSpec;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.cache.ConnectionCache;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;

/** A pool of connections to one database. It connects at first use, and lets idle connections go. */
public final class Database implements AutoCloseable {
    /** A guard against a leak. Workers are what bound the real number: each holds a few connections at most. */
    private static final int MOST_CONNECTIONS = 500;

    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private final String place;
    private final DatabaseSpec spec;
    private final Driver driver;
    private final Consumer<Session> requirement;
    private final AgroalDataSource pool;
    private volatile boolean fit;

    /** @param role how messages name it, such as "warehouse" */
    public Database(String role, DatabaseSpec spec, Driver driver) {
        this(role, spec, driver, session -> {});
        fit = true;
    }

    /** @param requirement throws if the database is not fit for use; no connection is lent until it has passed once */
    public Database(String role, DatabaseSpec spec, Driver driver, Consumer<Session> requirement) {
        this.requirement = requirement;
        this.place = role + " (" + spec.address() + ")";
        this.spec = spec;
        this.driver = driver;
        var configuration = new AgroalDataSourceConfigurationSupplier();
        var factory = configuration
                .connectionPoolConfiguration()
                .maxSize(MOST_CONNECTIONS)
                // The usual cache is a thread-local, by which each thread would keep a closed pool for good.
                .connectionCache(ConnectionCache.none())
                .reapTimeout(IDLE_LIMIT)
                .maxLifetime(driver.connectionLife().orElse(Duration.ZERO))
                .validateOnBorrow(true)
                .connectionValidator(
                        driver.isMetered() ? Database::isOpen : ConnectionValidator.defaultValidatorWithTimeout(10))
                .connectionFactoryConfiguration()
                .connectionProviderClass(driver.implementation())
                .jdbcUrl(driver.url(spec))
                .trackJdbcResources(false)
                .initialSql(driver.sessionSetUp());
        // A credential is the one thing that the pool works out anew for each connection.
        factory.credential(spec).addSecurityProvider(credential -> credential.equals(spec) ? settings() : null);
        if (spec.user() != null) {
            factory.principal(new NamePrincipal(spec.user()));
        }
        if (spec.password() != null) {
            factory.credential(new SimplePassword(spec.password().reveal()));
        }
        try {
            this.pool = AgroalDataSource.from(configuration);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    /** A ping is a statement. A connection that has died unnoticed fails its first one instead, with a fault that passes. */
    private static boolean isOpen(Connection connection) {
        try {
            return !connection.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }

    public boolean isMetered() {
        return driver.isMetered();
    }

    private Properties settings() {
        Properties settings = new Properties();
        driver.settings(spec).forEach(settings::setProperty);
        return settings;
    }

    public String place() {
        return place;
    }

    public DatabaseSpec spec() {
        return spec;
    }

    public Session open() {
        requireFit();
        return borrow();
    }

    /** A session that takes a connection only once it needs one, since even a login wakes a warehouse. */
    public Session openIfUsed() {
        requireFit();
        return new Session(this, null);
    }

    private void requireFit() {
        if (!fit) {
            try (Session session = borrow()) {
                requirement.accept(session);
            }
            fit = true;
        }
    }

    private Session borrow() {
        return new Session(this, connection());
    }

    Connection connection() {
        try {
            Optional<RetryPolicy<Object>> retries = driver.loginRetries();
            return retries.isEmpty()
                    ? pool.getConnection()
                    : Failsafe.with(List.of(retries.get())).get(() -> pool.getConnection());
        } catch (SQLException e) {
            throw explain(e);
        } catch (FailsafeException e) {
            throw e.getCause() instanceof SQLException refusal ? explain(refusal) : e;
        }
    }

    public <T> T with(Function<Session, T> work) {
        try (Session session = open()) {
            return work.apply(session);
        }
    }

    public void use(Consumer<Session> work) {
        try (Session session = open()) {
            work.accept(session);
        }
    }

    Driver driver() {
        return driver;
    }

    DatabaseException explain(SQLException error) {
        Fault fault = driver.classify(error);
        return new DatabaseException(place, fault, spec.redact(driver.messageOf(error)), driver.fixFor(fault));
    }

    @Override
    public void close() {
        pool.close();
    }
}
