package dev.penstock.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.service.Job;
import dev.penstock.service.Wake;
import dev.penstock.testkit.TestClock;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.testkit.fabric.FabricPeer;
import dev.penstock.testkit.fabric.PowerBiPeer;
import dev.penstock.testkit.fabric.Reply;
import dev.penstock.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The publish service's job, against a real ledger and a stand-in for Power BI, under a clock that the test moves. */
class RefreshTest {
    private static final Map<String, List<String>> TABLES = Map.of("orders", List.of("id"));

    private final FabricPeer peer = new FabricPeer();

    private final TestDatabase database = new TestDatabase();
    private final Warehouse warehouse = Warehouse.open(database.spec());
    private final TestClock clock = new TestClock();
    private final PowerBiPeer powerBi = new PowerBiPeer(peer, clock);
    private final Ledger ledger = new Ledger(warehouse, "sales", clock);
    private final RunFixture runs = new RunFixture(ledger);
    private Job publisher = publisher("");

    @AfterEach
    void close() {
        warehouse.close();
        database.close();
        peer.close();
    }

    private Job publisher(String settings) {
        return publisher(settings, "");
    }

    private Job publisher(String settings, String sections) {
        return new PublishRole()
                .start(
                        TestPipelines.read("name: sales\n" + TestPipelines.UNUSED_SOURCE + peer.yaml() + sections
                                + "publish: {gate: tables, refresh: [{workspace: finance, model: Sales, " + settings
                                + "}]}"),
                        ledger,
                        Progress.SILENT);
    }

    private Optional<Instant> turnAfter(Duration duration) {
        clock.advance(duration);
        return publisher.work(new Wake(List.of(), false)).next();
    }

    private Optional<Instant> turn() {
        return turnAfter(Duration.ofSeconds(30));
    }

    private void publish() {
        runs.passed(TABLES);
        turn();
    }

    private void publishAndRefresh() {
        publish();
        powerBi.end("Completed");
        assertThat(turn()).isEmpty();
    }

    private List<String> recorded() {
        return database.rows("select run_id, state from dq.refresh order by ordinal");
    }

    private String reason() {
        return database.rows("select reason from dq.refresh order by ordinal desc")
                .get(0);
    }

    private List<String> shown() {
        return database.rows("select id from sales.orders");
    }

    @Test
    void aPublishAndNothingElseStartsAWholeRefresh() {
        publisher = publisher(
                "timeout: 1h, apply_refresh_policy: false, objects: [Date, {table: Orders, partition: '2025'}]");
        runs.held(TABLES);
        assertThat(turn()).isEmpty();
        assertThat(peer.signIns()).isEmpty();

        publishAndRefresh();
        turn();

        assertThat(recorded()).containsExactly("2|completed");
        assertThat(powerBi.requests()).hasSize(1);
        JsonNode request = powerBi.requests().get(0);
        assertThat(request.toString())
                .startsWith(
                        "{\"type\":\"full\",\"commitMode\":\"transactional\",\"retryCount\":0,\"timeout\":\"01:00:00\",\"applyRefreshPolicy\":false");
        assertThat(request.findValuesAsText("table")).containsExactly("Date", "Orders");
        assertThat(request.at("/objects/1/partition").asText()).isEqualTo("2025");
    }

    @Test
    void aDataOnlyRefreshLeavesTheModelRecalculated() {
        publisher = publisher("type: data_only");

        publishAndRefresh();

        assertThat(recorded()).containsExactly("1|completed");
        assertThat(powerBi.answersQueries()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Failed", "Cancelled", "Disabled"})
    void anyEndButCompletedIsAFailureWithItsReasonAndNoData(String end) {
        publish();
        turn();
        turn();
        assertThat(recorded()).containsExactly("1|running");

        powerBi.end(
                end,
                "Column '<oii>id</oii>' has a duplicate value '<pii>Ann</pii>'.",
                "The value 'O'Neil' is too long.");
        assertThat(turn()).isEmpty();

        assertThat(reason())
                .contains(end, "Column 'id' has a duplicate", "is too long")
                .doesNotContain("Ann", "Neil");
        assertThat(ledger.<List<Event>>read(records -> records.outbox().unnoticed()))
                .extracting(Event::data)
                .contains(new Payload.RefreshFailed(1, "finance/Sales", reason()));
        assertThat(shown()).containsExactly("1");
        assertThat(powerBi.requests()).hasSize(1);
    }

    @Test
    void anOlderRefreshIsNotTakenForOneThatIsNotListedYet() {
        publishAndRefresh();
        publish();
        powerBi.hideFor(2);

        for (int poll = 0; poll < 3; poll++) {
            assertThat(turn()).isPresent();
            assertThat(recorded()).containsExactly("1|completed", "2|running");
        }
        powerBi.end("Completed");
        turn();

        assertThat(recorded()).containsExactly("1|completed", "2|completed");
        assertThat(powerBi.requests()).hasSize(2);
    }

    @Test
    void aStandardRefreshIsFollowedInTheHistory() {
        publisher = publisher("type: standard");
        publishAndRefresh();

        assertThat(powerBi.requests())
                .extracting(JsonNode::toString)
                .containsExactly("{\"notifyOption\":\"NoNotification\"}");
        assertThat(recorded()).containsExactly("1|completed");
    }

    @Test
    void theGateWaitsForItsOwnRefreshAlsoAfterARestart() {
        publish();
        runs.decide(Decision.Kind.RELEASE, runs.held(TABLES), null);
        runs.passed(TABLES);
        publisher = publisher("");
        turn();
        assertThat(shown()).containsExactly("1");

        powerBi.end("Completed");
        turn();

        assertThat(shown()).containsExactly("3");
        assertThat(recorded()).containsExactly("1|completed", "3|running");
    }

    @Test
    void throttlingAndSomeoneElsesRefreshAreWaitedOut() {
        peer.next("POST", powerBi.path(), Reply.throttled(100));
        publish();
        turn();
        assertThat(peer.calls())
                .filteredOn(call -> call.method().equals("POST"))
                .hasSize(1);

        powerBi.begin();
        turnAfter(Duration.ofSeconds(70));
        assertThat(recorded()).containsExactly("1|owed");

        powerBi.end("Completed");
        turn();
        assertThat(recorded()).containsExactly("1|running");
    }

    @Test
    void theGateWaitsForSomeoneElsesRefreshAndForAnAnswerButNotPastTheTimeout() {
        publisher = publisher("timeout: 1h");
        publishAndRefresh();
        powerBi.begin();
        runs.decide(Decision.Kind.RELEASE, runs.held(TABLES), null);
        Optional<Instant> next = turn();
        assertThat(shown()).containsExactly("1");
        assertThat(next.orElseThrow()).isAfter(clock.instant());
        powerBi.end("Completed");
        peer.next("GET", powerBi.path(), Reply.throttled(100));
        turn();
        assertThat(shown()).containsExactly("1");
        turnAfter(Duration.ofSeconds(100));
        assertThat(shown()).containsExactly("2");
        powerBi.end("Completed");
        turn();

        powerBi.begin();
        publish();
        assertThat(shown()).containsExactly("2");
        turnAfter(Duration.ofHours(1));
        assertThat(shown()).containsExactly("3");
    }

    @Test
    void whenAnAnswerIsLostWhateverRunsIsWaitedOutAndAnotherIsStarted() {
        peer.next("POST", powerBi.path(), Reply.LOST);
        publish();
        powerBi.begin();
        publisher = publisher("");
        publish();
        assertThat(recorded()).containsExactly("1|starting");
        assertThat(shown()).containsExactly("1");

        powerBi.end("Completed");
        turn();

        assertThat(recorded()).containsExactly("1|running");
    }

    @Test
    void aRollbackCancelsTheRefreshAndStartsAnother() {
        publishAndRefresh();
        publish();
        runs.decide(Decision.Kind.ROLLBACK, 2L, null);
        turn();
        assertThat(recorded()).as("after a rollback that is refused").containsExactly("1|completed", "2|running");

        runs.decide(Decision.Kind.ROLLBACK, null, null);
        turn();

        assertThat(powerBi.statuses()).containsExactly("Completed", "Cancelled", "Unknown");
        assertThat(recorded()).containsExactly("1|completed", "2|cancelled", "1|running");
    }

    @ParameterizedTest
    @ValueSource(strings = {"standard", "unlisted", "someone else's", "unreachable"})
    void aRollbackWaitsForARefreshThatItCannotCancel(String why) {
        publisher = publisher(why.equals("standard") ? "type: standard" : "");
        publishAndRefresh();
        publish();
        switch (why) {
            case "unlisted" -> powerBi.hideFor(2);
            case "someone else's" -> {
                powerBi.end("Completed");
                turn();
                powerBi.begin();
            }
            case "unreachable" -> Stream.of(1, 2).forEach(unused -> peer.next("DELETE", ".*", Reply.status(503)));
            default -> {}
        }
        runs.decide(Decision.Kind.ROLLBACK, 1L, null);
        runs.passed(TABLES);
        assertThat(turn().orElseThrow()).isAfter(clock.instant());
        turn();
        assertThat(shown()).containsExactly("2");
        powerBi.end("Completed");
        turn();
        turn();
        assertThat(shown()).containsExactly("1");
        assertThat(recorded()).containsExactly("1|completed", "2|completed", "1|running");
    }

    @Test
    void aRollbackThatIsRepeatedWithNowGoesBackOnce() {
        publishAndRefresh();
        publishAndRefresh();
        publishAndRefresh();
        powerBi.begin();
        runs.decide(Decision.Kind.ROLLBACK, 2L, null);
        turn();
        runs.decide(Decision.Kind.ROLLBACK, 2L, Decision.NOW);
        turnAfter(Duration.ZERO);
        assertThat(shown()).containsExactly("2");
        assertThat(database.rows("select state from dq.decision")).containsExactly("done", "done");
    }

    @Test
    void aRollbackForNowDoesNotWaitForPowerBi() {
        publishAndRefresh();
        publish();
        peer.next("DELETE", ".*", Reply.status(503));
        runs.decide(Decision.Kind.ROLLBACK, null, Decision.NOW);

        turn();
        assertThat(shown()).containsExactly("1");
        turn();

        assertThat(powerBi.statuses()).containsExactly("Completed", "Cancelled", "Unknown");
    }

    @Test
    void nothingHoldsTheGateForEver() {
        publisher = publisher("timeout: 1h");
        publish();
        turnAfter(Duration.ofMinutes(76));
        assertThat(reason()).contains("still running after its `timeout`");
        assertThat(powerBi.statuses()).containsExactly("Cancelled");

        publish();
        powerBi.hideFor(10);
        turnAfter(Duration.ofMinutes(11));
        assertThat(reason()).contains("does not list it");

        publish();
        assertThat(turnAfter(Duration.ofMinutes(61))).isEmpty();
        assertThat(reason()).contains("could not be started in 60m", "busy");
    }

    @Test
    void aReframeWaitsForTheDeltaLogWithTheGateHeld() {
        String workspace = peer.addWorkspace("Data");
        String log = "%s/%s/Tables/sales/orders/_delta_log/"
                .formatted(workspace, peer.addItem(workspace, "warehouses", "wh", Map.of()));
        peer.lake().put(log + "0.json", new byte[1], clock.instant().minusSeconds(60));
        publisher = publisher(
                "mode: direct_lake, automatic_updates: false",
                "warehouse: {type: fabric, workspace: Data, name: wh, staging_lakehouse: s}\n");
        publish();
        publish();
        turnAfter(Duration.ofMinutes(10));
        assertThat(powerBi.requests()).isEmpty();
        assertThat(shown()).containsExactly("1");

        peer.lake().put(log + "1.json", new byte[1], clock.instant());
        turn();

        assertThat(recorded()).containsExactly("1|running");
    }
}
