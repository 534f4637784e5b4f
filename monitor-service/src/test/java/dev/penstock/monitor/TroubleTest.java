package dev.penstock.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.embedded.Ports;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.PublishLog;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Refresh;
import dev.penstock.ledger.Refreshes;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.monitor.access.AccessSettings;
import dev.penstock.monitor.board.Board;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.testkit.LoopbackProxy;
import dev.penstock.testkit.LoopbackServer;
import dev.penstock.testkit.TestClock;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.warehouse.Warehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the console says of trouble that is written straight into a real ledger. Run 1 is published. */
class TroubleTest {
    private static final String OPERATOR = "o".repeat(32);
    private static final String VIEWER = "v".repeat(32);

    private final TestDatabase database = new TestDatabase();
    private final Warehouse warehouse = Warehouse.open(database.spec());
    private final TestClock clock = new TestClock();
    private final Ledger ledger = new Ledger(warehouse, "sales", clock);
    private final Board board = new Board();
    private final LoopbackServer server = new LoopbackServer()
            .serve(Site.of(
                    board,
                    AccessSettings.from(Map.of(
                            "PENSTOCK_OPERATOR_TOKENS", "ann=" + OPERATOR, "PENSTOCK_VIEWER_TOKENS", "vic=" + VIEWER)),
                    clock)::on);

    @BeforeEach
    void publishARun() {
        ledger.note(records -> {
            records.runs().saveLoading(1, null, records.now(), Manifest.EMPTY);
            records.runs().seal(1, Manifest.EMPTY);
            records.runs().move(1, RunState.LOADED, RunState.PASSED);
            records.runs().move(1, RunState.PASSED, RunState.PUBLISHED);
            records.publishLog().add(new PublishLog.Entry(1, null, records.now(), "passed", null));
        });
    }

    @AfterEach
    void disconnect() {
        server.close();
        warehouse.close();
        database.close();
    }

    private static Pipeline pipeline(String name, String rest) {
        return TestPipelines.read("name: " + name + "\n" + TestPipelines.UNUSED_SOURCE + rest);
    }

    private LoopbackServer.Reply get(String token, String path) {
        return server.send("GET", path, Map.of("authorization", "Bearer " + token), "");
    }

    /** On a busy machine, a page may first say that it is reading. */
    private String pageThatSays(String token, String path, String... texts) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(get(token, path).body()).contains(texts));
        return get(token, path).body();
    }

    private void change(Consumer<Records> change) {
        ledger.note(change);
        board.receive(Event.of("sales", clock.instant(), new Payload.LoadRequested(null)));
    }

    @Test
    void aFailingStepShowsTheDatabasesOwnWordsOnlyToAnOperator() {
        board.add(pipeline("sales", ""), ledger);
        pageThatSays(VIEWER, "/", "sales is published");

        change(records -> records.failures()
                .record(Step.LOAD, new PenstockException("<b>shop", "it broke", "bad value <i>4111", "Fix it.", null)));

        pageThatSays(OPERATOR, "/pipelines/sales", "The load has been failing", "bad value &lt;i&gt;4111");
        assertThat(pageThatSays(VIEWER, "/pipelines/sales", "&lt;b&gt;shop: it broke"))
                .doesNotContain("4111");
        assertThat(get(VIEWER, "/api/v1/pipelines/sales").body())
                .contains("it broke")
                .doesNotContain("4111");
    }

    @Test
    void latenessShowsEvenWithNoEvent() {
        board.add(pipeline("sales", "late_after: 2h"), ledger);
        pageThatSays(VIEWER, "/", "sales is published");

        clock.advance(Duration.ofHours(3));

        pageThatSays(VIEWER, "/", "sales needs attention", "Late: what readers see was last known to be current");
    }

    @Test
    void aRefreshIsFollowedToItsEnd() {
        Pipeline pipeline = pipeline("sales", """
                azure: {tenant: t, client: c, secret: s}
                publish: {refresh: [{workspace: Finance, model: Sales}]}""");
        board.add(pipeline, ledger);
        change(records ->
                new Refreshes(records).owe(pipeline.publish().refresh().get(0).name(), 1));
        pageThatSays(VIEWER, "/", "sales is published", "is being refreshed from run 1");
        Refresh owed = ledger.read(records -> new Refreshes(records).open().get(0));

        change(records -> new Refreshes(records).save(owed.failed("the gateway is off", records.now())));
        pageThatSays(OPERATOR, "/pipelines/sales", "Refresh failed", "has older data", "the gateway is off");
        assertThat(pageThatSays(VIEWER, "/pipelines/sales", "has older data")).doesNotContain("gateway");
        assertThat(pageThatSays(VIEWER, "/api/v1/pipelines/sales", "\"failed\""))
                .doesNotContain("gateway");

        change(records -> new Refreshes(records).save(owed.into(Refresh.State.COMPLETED, records.now())));
        pageThatSays(VIEWER, "/pipelines/sales", "was refreshed from run 1");
    }

    @Test
    void aWarehouseThatIsGoneNeverPassesForPublishedAndHidesNoOtherPipeline() throws IOException {
        URI server = URI.create(database.spec().url().reveal().substring("jdbc:".length()));
        assumeTrue(InetAddress.getByName(server.getHost()).isLoopbackAddress(), "The proxy reaches only this machine");
        int port = Ports.free();
        Pipeline sales = pipeline(
                "sales", "warehouse: {" + database.yaml().replace(server.getAuthority(), "127.0.0.1:" + port) + "}");
        board.add(pipeline("stock", ""), new Ledger(warehouse, "stock", clock));
        try (Warehouse proxied = Warehouse.open(sales.warehouse().orElseThrow())) {
            try (LoopbackProxy unused = new LoopbackProxy(port, server.getPort(), Duration.ofMinutes(1))) {
                board.add(sales, new Ledger(proxied, "sales", clock));
                pageThatSays(VIEWER, "/", "1 of 2 pipelines is published");
            }
            board.rebalanced();

            pageThatSays(
                    VIEWER,
                    "/",
                    "1 of 2 pipelines needs attention",
                    "The ledger cannot be read",
                    "Readers see run 1",
                    "No run yet");
            assertThat(get(VIEWER, "/api/v1/pipelines/sales").status()).isEqualTo(503);
            assertThat(get(VIEWER, "/api/v1/pipelines").body()).containsSubsequence("stock", "unreadable", "sales");
        }
    }

    @Test
    void aRemovedPipelineGoesAndAnEditedOneStays() {
        Runnable removeFirst = board.add(pipeline("sales", ""), ledger);
        Runnable removeEdited = board.add(pipeline("sales", "late_after: 2h"), ledger);

        removeFirst.run();
        assertThat(get(VIEWER, "/pipelines/sales").status()).isEqualTo(200);
        removeEdited.run();
        assertThat(get(VIEWER, "/pipelines/sales").status()).isEqualTo(404);
    }
}
