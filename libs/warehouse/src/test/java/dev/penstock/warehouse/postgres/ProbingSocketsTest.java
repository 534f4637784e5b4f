package dev.penstock.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.testkit.TestDatabase;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.Session;
import java.io.IOException;
import java.net.Socket;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Test;

class ProbingSocketsTest {
    @Test
    void theServerIsAskedToProbeItsClientToo() {
        try (TestDatabase database = new TestDatabase();
                Database pool = new Database("warehouse", database.spec(), new PostgresDriver());
                Session session = pool.open()) {
            assertThat(session.list(
                            "select name || ' ' || setting from pg_settings where name like 'tcp_keepalives%' order by name",
                            row -> row.text(1)))
                    .containsExactly("tcp_keepalives_count 6", "tcp_keepalives_idle 60", "tcp_keepalives_interval 10");
        }
    }

    @Test
    void theDriverIsGivenSocketsThatProbeAfterAMinute() throws IOException {
        try (TestDatabase database = new TestDatabase();
                Socket socket = new ProbingSockets().createSocket()) {
            assumeTrue(socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE));

            assertThat(new PostgresDriver().settings(database.spec()))
                    .containsEntry("tcpKeepAlive", "true")
                    .containsEntry("socketFactory", ProbingSockets.class.getName());
            assertThat(socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE)).isEqualTo(60);
        }
    }
}
