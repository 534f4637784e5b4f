package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.penstock.testkit.fabric.FabricPeer;
import dev.penstock.testkit.fabric.PowerBiPeer;
import dev.penstock.testkit.fabric.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RefreshCommandsTest extends ProjectTest {
    private final FabricPeer peer = new FabricPeer();
    private final PowerBiPeer powerBi = new PowerBiPeer(peer);
    private final List<String> alerts = new CopyOnWriteArrayList<>();
    private HttpServer webhook;

    @BeforeEach
    void prepare() throws IOException {
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            try (exchange) {
                alerts.add(exchange.getRequestHeaders().getFirst("Penstock-Alert") + " "
                        + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                exchange.sendResponseHeaders(204, -1);
            }
        });
        webhook.start();
        project.warehouse.execute("create schema marts; create table marts.t as select 1 as id");
        Project.write(project.file, """
                name: sales
                warehouse: {%s}
                sources: {marts: {type: warehouse, tables: [marts.t]}}
                publish: {refresh: [{workspace: Finance, model: Sales}]}
                alerts: [webhook: "http://127.0.0.1:%d/"]
                %s""".formatted(
                        project.warehouse.yaml(), webhook.getAddress().getPort(), peer.yaml()));
    }

    @AfterEach
    void stop() {
        webhook.stop(0);
        peer.close();
    }

    @Test
    void aFailedRefreshIsAlertedAndEndsTheRunWithTwoAndARollbackRefreshesAgain() {
        powerBi.endEachAs("Failed", "The gateway is offline.");
        assertThat(project.run().expect(2).err())
                .contains("Finance/Sales", "run 1 stays published", "The gateway is offline.");
        assertThat(project.published("t")).containsExactly("1");
        assertThat(alerts)
                .singleElement()
                .asString()
                .startsWith("failed ")
                .contains("RefreshFailed", "The gateway is offline.");
        assertThat(project.penstock("status").out())
                .contains("the refresh of Finance/Sales for run 1 failed", "gateway");
        assertThat(project.run().expect(0).json().at("/refreshes/0/state").asText())
                .isEqualTo("failed");

        powerBi.endEachAs("Completed");
        project.warehouse.execute("insert into marts.t values (2)");
        assertThat(project.run().expect(0).json().at("/refreshes/0/state").asText())
                .isEqualTo("completed");
        assertThat(alerts).hasSize(2).last().asString().startsWith("recovered ");

        project.penstock("rollback", "--reason", "wrong").expect(0);
        assertThat(powerBi.statuses()).containsExactly("Failed", "Completed", "Completed");
    }

    @Test
    void aRollbackGetsPastARunThatIsWaitingForItsRefresh() throws Exception {
        powerBi.endEachAs("Completed");
        project.run().expect(0);
        peer.on(
                "GET",
                powerBi.path() + "/.+",
                call -> Reply.json(200, Map.of("status", powerBi.statuses().size() == 2 ? "Unknown" : "Completed")));
        project.warehouse.execute("insert into marts.t values (2)");
        CompletableFuture<Project.Result> run = CompletableFuture.supplyAsync(project::run);
        await().atMost(Duration.ofMinutes(2))
                .until(() ->
                        project.warehouse.rows("select state from dq.refresh").contains("running"));

        project.penstock("rollback", "--reason", "wrong").expect(0);

        run.get().expect(0);
        assertThat(project.warehouse.rows("select run_id, state from dq.refresh order by ordinal"))
                .containsExactly("1|completed", "2|cancelled", "1|completed");
        assertThat(alerts).isEmpty();
    }

    @Test
    void whatCannotWorkIsNamed() {
        project.edit("model: Sales", "model: Sals");
        assertThat(project.run().expect(2).err()).contains("no semantic model named Sals", "Did you mean Sales?");

        project.edit("model: Sals", "model: Sales, mode: direct_lake");
        assertThat(project.run().expect(2).err()).contains("sales.yaml:4", "Set `gate: tables`");

        project.edit("refresh:", "gate: tables, refresh:");
        assertThat(project.run().expect(2).err()).contains("`automatic_updates: false`");

        project.edit(peer.yaml(), "");
        assertThat(project.run().expect(2).err()).contains("needs an identity");
    }

    @Test
    void aRollbackWaitsForSomeoneElsesRefreshAndItsRepeatWithNowGoesBackOnce() throws Exception {
        powerBi.endEachAs("Completed");
        for (int row = 2; row <= 4; row++) {
            project.warehouse.execute("insert into marts.t values (" + row + ")");
            project.run().expect(0);
        }
        powerBi.begin();
        CompletableFuture<Project.Result> waiting =
                CompletableFuture.supplyAsync(() -> project.penstock("rollback", "--reason", "wrong"));
        await().atMost(Duration.ofMinutes(2))
                .until(() ->
                        !project.warehouse.rows("select 1 from dq.decision").isEmpty());
        assertThat(project.warehouse.rows("select run_id from sales._freshness"))
                .containsExactly("3");

        CompletableFuture<Project.Result> now =
                CompletableFuture.supplyAsync(() -> project.penstock("rollback", "--now", "--reason", "urgent"));
        await().atMost(Duration.ofMinutes(2))
                .until(() ->
                        project.warehouse.rows("select state from dq.decision").equals(List.of("done", "done")));
        powerBi.end("Completed");

        now.get().expect(0);
        waiting.get().expect(0);
        assertThat(project.warehouse.rows("select run_id from sales._freshness"))
                .containsExactly("2");
    }
}
