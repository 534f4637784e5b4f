package dev.penstock.warehouse.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.embedded.Ports;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.FabricSpec;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.jdbc.Database;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Driver;
import dev.penstock.warehouse.jdbc.Fault;
import dev.penstock.warehouse.jdbc.Session;
import dev.penstock.warehouse.sqlserver.Transcript;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricDriverTest {
    private static final String SQL_SCOPE = "https://database.windows.net/.default";

    private final PeerSite fabric = new PeerSite();
    private final FabricDriver driver = fabric.driver();

    @AfterEach
    void stop() {
        fabric.close();
    }

    @Test
    void nothingIsCalledUntilAConnectionIsNeeded() {
        Warehouse.open(fabric.spec).close();

        assertThat(fabric.peer.signIns()).isEmpty();
    }

    @Test
    void itConnectsToTheHostThatFabricNamesWithATokenForSql() {
        Map<String, String> settings = driver.settings(fabric.spec);

        assertThat(settings)
                .containsEntry("serverName", Ports.LOOPBACK)
                .containsEntry("databaseName", "finance_wh")
                .containsEntry("encrypt", "true")
                .containsEntry("loginTimeout", "120")
                .doesNotContainKeys("user", "password", "authentication");
        assertThat(fabric.peer.accepts(settings.get("accessToken"), SQL_SCOPE)).isTrue();
        assertThat(new FabricDriver(fabric.site, Optional.of("erp_published")).settings(fabric.spec))
                .containsEntry("serverName", Ports.LOOPBACK)
                .containsEntry("databaseName", "erp_published");
        assertThat(fabric.peer.calls())
                .filteredOn(call -> call.path().endsWith("/warehouses"))
                .hasSize(1);
    }

    @Test
    void theRealDriverDialsThatHost() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Driver onThatPort = Transcript.replacing(Driver.class, driver, "settings", arguments -> {
                Map<String, String> settings = new HashMap<>(driver.settings(fabric.spec));
                settings.putAll(Map.of("portNumber", "" + server.getLocalPort(), "loginTimeout", "1"));
                return settings;
            });
            try (Database database = new Database("warehouse", fabric.spec, onThatPort)) {
                assertThatThrownBy(database::open)
                        .hasMessageContainingAll(
                                "warehouse (Finance/finance_wh)", "cannot be reached", "capacity is not paused")
                        .hasMessageNotContaining("token-");
            }
            server.setSoTimeout(10_000);
            try (Socket client = server.accept()) {
                assertThat(client.getInputStream().read()).as("a TDS pre-login").isEqualTo(0x12);
            }
        }
    }

    @Test
    void aMisspeltWarehouseIsNamedAtTheFirstConnection() {
        DatabaseSpec misspelt =
                DatabaseSpec.of(new FabricSpec(fabric.peer.identity(), "Finance", "finance_w", Optional.empty()));

        try (Warehouse warehouse = Warehouse.open(misspelt)) {
            assertThatThrownBy(() -> warehouse.database().open())
                    .isExactlyInstanceOf(PenstockException.class)
                    .hasMessageContainingAll("has no warehouse finance_w", "Did you mean finance_wh?");
        }
    }

    @Test
    void aLongLoadSignsInAgainBetweenTransactionsAndNeverInsideOne() {
        Driver shortLived = Transcript.replacing(
                Driver.class, driver, "connectionLife", arguments -> Optional.of(Duration.ofNanos(1)));
        try (Transcript transcript = new Transcript(shortLived);
                Session session = transcript.open()) {
            Supplier<Object> connection = () -> session.jdbc(open -> open);
            Object first = session.inTransaction(connection);

            session.useTransaction(() -> {
                Object second = connection.get();
                session.execute("select 1");
                assertThat(second != first && second == connection.get()).isTrue();
            });
        }
    }

    @ParameterizedTest
    @CsvSource({
        "24556, , CONFLICT",
        "24706, , CONFLICT",
        "24801, , THROTTLED",
        "24804, , UNREACHABLE",
        "6005, , UNREACHABLE",
        "18456, The database was not found, UNREACHABLE",
        "18456, Login failed, LOGIN_REFUSED",
        "208, Invalid object name, OTHER"
    })
    void faultsThatPassAreToldFromThoseThatDoNot(int number, String message, Fault fault) {
        assertThat(driver.classify(new SQLException(message, "S0001", number))).isEqualTo(fault);
    }

    @Test
    void aColdWarehouseGetsTwoMinutesToAcceptALoginAndAMissingSnapshotNone() {
        SQLException refusal = new SQLException("Login failed", "S0001", 18456);
        try (Transcript cold = new Transcript(driver).refuseLogins(18, refusal);
                Transcript shut = new Transcript(driver).refuseLogins(25, refusal)) {
            cold.open().close();
            assertThatThrownBy(shut::open).hasMessageContaining("the login was refused");
        }
        try (Transcript missing =
                new Transcript(new FabricDriver(fabric.site, Optional.of("missing"))).refuseLogins(1, refusal)) {
            assertThatThrownBy(missing::open).hasMessageContaining("the login was refused");
        }
    }

    @Test
    void aCatalogReadThatWaitsBehindDdlGivesUpWithAFaultThatPasses() {
        try (Transcript transcript = new Transcript(driver)
                        .refuse("sys.tables", new SQLException("The query has timed out.", "HY008"));
                Session session = transcript.open()) {
            assertThatThrownBy(() -> new FabricDialect(fabric.site).tables().namesIn(session, "sales"))
                    .isInstanceOfSatisfying(
                            DatabaseException.class,
                            e -> assertThat(e.isTransient()).isTrue())
                    .hasMessageContaining("held a lock");
            session.execute("delete from t");

            assertThat(transcript.limits()).containsExactly(120, 0);
        }
    }

    @Test
    void anInstantIsSentInUtcWhateverTheJvmsZone() {
        assertThat(driver.parameter(Instant.parse("2025-03-30T02:30:00Z"))).isEqualTo("2025-03-30T02:30:00.000000");
    }
}
