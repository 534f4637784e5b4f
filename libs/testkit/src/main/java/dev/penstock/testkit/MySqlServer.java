package dev.penstock.testkit;

import dev.penstock.embedded.Ports;
import dev.penstock.error.Pause;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real server: the one that PENSTOCK_TEST_MYSQL_URL names, else a MariaDB of this JVM's own. */
public final class MySqlServer {
    private static @Nullable MySqlServer shared;

    private final String address;
    private final String user;
    private final String password;

    private MySqlServer(String address, String user, String password) {
        this.address = address;
        this.user = user;
        this.password = password;
    }

    public static boolean isAvailable() {
        return System.getenv("PENSTOCK_TEST_MYSQL_URL") != null
                || program("mariadbd").isPresent();
    }

    /** @param settings of a server that it starts */
    public static synchronized MySqlServer shared(String... settings) {
        if (shared == null) {
            String url = System.getenv("PENSTOCK_TEST_MYSQL_URL");
            shared = url == null
                    ? start(settings)
                    : new MySqlServer(
                            url,
                            System.getenv().getOrDefault("PENSTOCK_TEST_MYSQL_USER", "root"),
                            System.getenv().getOrDefault("PENSTOCK_TEST_MYSQL_PASSWORD", ""));
        }
        return shared;
    }

    private static MySqlServer start(String... settings) {
        Path folder = TestServers.scratchFolder();
        int port = Ports.free();
        // A server that starts deletes the temporary tables in its tmpdir, whoever made them.
        List<String> common = List.of(
                "--no-defaults",
                "--tmpdir=" + folder,
                "--datadir=" + folder.resolve("data"),
                "--innodb-log-file-size=64M");
        try {
            Process install = run(
                    folder,
                    "mariadb-install-db",
                    common,
                    "--auth-root-authentication-method=normal",
                    "--skip-test-db",
                    "--skip-name-resolve",
                    "--force");
            if (install.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(Files.readString(folder.resolve("mariadb-install-db.log")));
            }
            // A zone and a character set that are not the usual ones, so that code which leans on those fails.
            Process server = run(
                    folder,
                    "mariadbd",
                    Stream.concat(common.stream(), Stream.of(settings)).toList(),
                    "--user=" + System.getProperty("user.name"),
                    "--bind-address=" + Ports.LOOPBACK,
                    "--port=" + port,
                    "--socket=" + folder.resolve("socket"),
                    "--skip-name-resolve",
                    "--innodb-flush-log-at-trx-commit=0",
                    "--default-time-zone=+05:30",
                    "--character-set-server=latin1");
            TestServers.atExit(() -> server.destroyForcibly().onExit().join());
            MySqlServer started = new MySqlServer("jdbc:mariadb://" + Ports.LOOPBACK + ":" + port + "/", "root", "");
            while (!started.answers()) {
                if (!server.isAlive()) {
                    throw new IllegalStateException(Files.readString(folder.resolve("mariadbd.log")));
                }
                Pause.of(Duration.ofMillis(100));
            }
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Process run(Path folder, String program, List<String> first, String... more) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(program(program).orElseThrow().toString()));
        command.addAll(first);
        command.addAll(List.of(more));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(program + ".log").toFile())
                .start();
    }

    private static Optional<Path> program(String name) {
        return Stream.concat(
                        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)),
                        Stream.of("/usr/sbin"))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private boolean answers() {
        try (Connection connection = DriverManager.getConnection(address, user, password)) {
            return connection.isValid(1);
        } catch (SQLException notYet) {
            return false;
        }
    }

    public String url(String database) {
        return address.replaceFirst("(//[^/]*/)[^?]*", "$1" + database);
    }

    /** With every right, and in UTC. One text may hold several statements. */
    public Connection connect(String database) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "user",
                user,
                "password",
                password,
                "allowMultiQueries",
                "true",
                "initSql",
                "set time_zone = '+00:00', sql_select_limit = 1000000000"));
        try {
            return DriverManager.getConnection(url(database), settings);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Makes a database, and a login of the same name and password that may only SELECT from it. */
    public String createDatabase() {
        String name = "test_" + UUID.randomUUID().toString().substring(0, 8);
        execute(
                "",
                "create database %1$s character set utf8mb4; create user %1$s identified by '%1$s'; grant select on %1$s.* to %1$s"
                        .formatted(name));
        return name;
    }

    public void dropDatabase(String name) {
        execute("", "drop database %1$s; drop user %1$s".formatted(name));
    }

    /** The keys by which that login reaches it, for a flow mapping in a pipeline file. */
    public String yaml(String database) {
        return "url: '%1$s', user: %2$s, password: %2$s"
                .formatted(url(database).replace("jdbc:mariadb:", "jdbc:mysql:"), database);
    }

    public void execute(String database, String sql) {
        try (Connection connection = connect(database)) {
            TestDatabase.execute(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
