package dev.penstock.testkit;

import static java.util.Objects.requireNonNull;

import dev.penstock.embedded.EmbeddedKafka;
import dev.penstock.embedded.EmbeddedPostgres;
import dev.penstock.embedded.Folders;
import dev.penstock.error.Pause;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.text.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Real servers that all tests of one JVM share. Each starts at first use and stops with the JVM. */
public final class TestServers {
    private static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));
    private static final Deque<Runnable> STOPS = new ArrayDeque<>();

    private static @Nullable EmbeddedPostgres postgres;
    private static @Nullable EmbeddedKafka kafka;
    private static boolean namesStrategies;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(TestServers::stopAll));
    }

    private TestServers() {}

    /** A database of the server that PENSTOCK_TEST_POSTGRES_URL names, else of an embedded one. */
    static synchronized DatabaseSpec postgres(String database) {
        String url = System.getenv("PENSTOCK_TEST_POSTGRES_URL");
        if (url != null) {
            return new DatabaseSpec(
                    DatabaseSpec.Kind.POSTGRES,
                    new Secret(url.replaceFirst("(//[^/]*/)[^?]*", "$1" + database)),
                    System.getenv("PENSTOCK_TEST_POSTGRES_USER"),
                    new Secret(System.getenv().getOrDefault("PENSTOCK_TEST_POSTGRES_PASSWORD", "")));
        }
        if (postgres == null) {
            postgres = EmbeddedPostgres.open(
                    scratchFolder(inMemory()),
                    System.getenv(),
                    "fsync=off",
                    "full_page_writes=off",
                    "jit=off",
                    "wal_init_zero=off",
                    "shared_buffers=48MB",
                    "max_replication_slots=50",
                    "max_connections=200");
            STOPS.push(postgres::close);
            tune(postgres.database("postgres"));
        }
        return postgres.database(database);
    }

    /** That is quicker where checkpoints cost nothing. Before version 15 it was the only way, and had no name. */
    static synchronized boolean copiesDatabasesByFile() {
        postgres("postgres");
        return namesStrategies;
    }

    private static void tune(DatabaseSpec spec) {
        try (Connection admin = TestDatabase.connect(spec)) {
            namesStrategies = admin.getMetaData().getDatabaseMajorVersion() >= 15;
            // The tests log in many thousands of times, and SCRAM is slow on purpose.
            Path rules = Path.of(TestDatabase.rows(admin, "show hba_file").get(0));
            Files.writeString(rules, Files.readString(rules).replace("scram-sha-256", "md5"));
            TestDatabase.execute(
                    admin,
                    "set password_encryption = md5; alter role current_user password '"
                            + requireNonNull(spec.password()).reveal() + "'; select pg_reload_conf()");
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
        // The server takes a moment to read its new rules.
        Pause.of(Duration.ofMillis(200));
    }

    /** The broker that PENSTOCK_TEST_KAFKA names, else an embedded one. */
    public static synchronized String kafka() {
        String servers = System.getenv("PENSTOCK_TEST_KAFKA");
        if (servers != null) {
            return servers;
        }
        if (kafka == null) {
            kafka = EmbeddedKafka.start(scratchFolder(), Map.of());
            STOPS.push(kafka::close);
            kafka.awaitReady();
        }
        return kafka.bootstrapServers();
    }

    /** A folder that a server which runs as another user can reach. It is removed with the JVM. */
    public static Path scratchFolder() {
        return scratchFolder(TEMPORARY);
    }

    /** The tests create and drop thousands of databases, each of hundreds of files, which a disk's journal makes slow. */
    private static Path inMemory() {
        Path shared = Path.of("/dev/shm");
        return Files.isWritable(shared) && shared.toFile().getUsableSpace() > 4L << 30 ? shared : TEMPORARY;
    }

    private static synchronized Path scratchFolder(Path parent) {
        try {
            Path folder = Files.createTempDirectory(parent, "penstock-test-");
            folder.toFile().setExecutable(true, false);
            STOPS.push(() -> {
                try {
                    Folders.delete(folder);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static synchronized void atExit(Runnable stop) {
        STOPS.push(stop);
    }

    /** The root of the checkout whose tests are running. */
    public static Path checkout() {
        Path folder = Path.of("").toAbsolutePath();
        while (!Files.isRegularFile(folder.resolve("penstock"))) {
            folder = requireNonNull(folder.getParent(), "Tests must run inside the checkout");
        }
        return folder;
    }

    private static synchronized void stopAll() {
        STOPS.forEach(Runnable::run);
    }
}
