package dev.penstock.connector.jdbc;

import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.warehouse.jdbc.Driver;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.jdbc.Session;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** The JDBC driver in the jar files that a pipeline file names. It sees none of Penstock's own libraries. */
record NamedDriver(Class<? extends java.sql.Driver> implementation) implements Driver {
    /** For good, since a driver may hold threads and native code. */
    private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    static NamedDriver of(Pipeline pipeline, SourceSpec source) {
        List<Path> jars = source.database().reading().driver().stream()
                .map(jar -> pipeline.file().toAbsolutePath().resolveSibling(jar).normalize())
                .toList();
        jars.stream().filter(jar -> !Files.isRegularFile(jar)).findFirst().ifPresent(jar -> {
            throw source.place()
                    .error("there is no driver at " + jar, "Name its jar file, from the pipeline file's folder.");
        });
        try {
            for (java.sql.Driver driver :
                    ServiceLoader.load(java.sql.Driver.class, LOADERS.computeIfAbsent(jars, NamedDriver::loaderOf))) {
                if (driver.acceptsURL(source.database().url().reveal())) {
                    return new NamedDriver(driver.getClass());
                }
            }
        } catch (SQLException | ServiceConfigurationError | LinkageError e) {
            throw new PenstockException(
                    source.place().toString(),
                    "its driver cannot be started",
                    source.database().redact(e.toString()),
                    "Name a driver for Java 17, and list under `driver` the jar files that it needs too.",
                    null);
        }
        throw source.place()
                .error(
                        "no JDBC driver in " + jars.get(0).getFileName() + " takes this `url`",
                        "Check the jar file, and how its manual begins a URL.");
    }

    private static ClassLoader loaderOf(List<Path> jars) {
        URL[] urls = new URL[jars.size()];
        try {
            for (int i = 0; i < urls.length; i++) {
                urls[i] = jars.get(i).toUri().toURL();
            }
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
        return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
    }

    static boolean givesSnapshots(Connection connection) throws SQLException {
        return connection.getMetaData().supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE);
    }

    /** A connection that is kept would go on reading a database file that has since been replaced. */
    @Override
    public Optional<Duration> connectionLife() {
        return Optional.of(Duration.ofSeconds(1));
    }

    @Override
    public Map<String, String> settings(DatabaseSpec spec) {
        return Map.of();
    }

    @Override
    public String sessionSetUp() {
        return "";
    }

    /** The only level by which JDBC promises that all of a transaction's reads agree. */
    @Override
    public void beginSnapshot(Session session) {
        session.jdbc(open -> {
            if (givesSnapshots(open)) {
                open.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            }
            return open;
        });
    }

    @Override
    public Fault classify(SQLException error) {
        return SqlStates.classify(error);
    }

    @Override
    public String messageOf(SQLException error) {
        return String.valueOf(error.getMessage());
    }
}
