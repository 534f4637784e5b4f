package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.terminal.Invocation;
import dev.penstock.contracts.Payload;
import dev.penstock.ledger.Ledger;
import dev.penstock.monitor.Site;
import dev.penstock.monitor.access.AccessSettings;
import dev.penstock.monitor.board.Board;
import dev.penstock.monitor.route.Router;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.service.telemetry.Gauge;
import dev.penstock.testkit.LoopbackServer;
import dev.penstock.testkit.TestClock;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.testkit.fabric.TimeTravelStandIn;
import dev.penstock.text.Words;
import dev.penstock.warehouse.Warehouse;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is sent to a Fabric warehouse, which is paid for while it is awake. The manual has the figures that this prints. */
class CostTest extends ProjectTest {
    private final TestClock clock = new TestClock();
    private final TimeTravelStandIn fabric = new TimeTravelStandIn(project.warehouse, clock);
    private Webhook alerts;
    private Metered services;
    private String orders = "orders";

    @BeforeEach
    void createTheSource() throws IOException {
        alerts = new Webhook();
        clock.advance(Duration.between(clock.instant(), Instant.now()));
        project.source.execute("""
    create table customers (id int primary key, name text);
    create table orders (id int primary key, customer int references customers, amount int not null,
                    note text, at timestamptz default now());
    insert into customers values (1, 'Ann'); insert into orders values (1, 1, 10), (2, 1, 20)""");
    }

    @AfterEach
    void stop() {
        Optional.ofNullable(services).ifPresent(Metered::close);
        fabric.close();
        alerts.close();
    }

    private void define(String rest) {
        Project.write(
                project.file,
                "name: sales\n%ssources: {shop: {%s, tables: [customers, %s]}}\n%s\n%s\n"
                        .formatted(TestPipelines.UNUSED_FABRIC, project.source.yaml(), orders, alerts.yaml(), rest));
        command("tracking", "enable");
    }

    private void serve(String rest) {
        define(rest);
        services = new Metered(project.file, fabric, clock, event -> false);
    }

    private Map<String, List<String>> command(String... words) {
        fabric.rest().conflicts().takeStatements();
        StringWriter said = new StringWriter();
        int status = Main.run(
                new Invocation(
                        Map.of(),
                        new PrintWriter(said),
                        new PrintWriter(said),
                        Optional.of(spec -> fabric.warehouse())),
                Stream.concat(Stream.of(words), Stream.of(project.file.toString()))
                        .toArray(String[]::new));
        assertThat(status).as(said.toString()).isZero();
        return Map.of("command", fabric.rest().conflicts().takeStatements());
    }

    private void changeOneRow() {
        project.source.execute("update orders set amount = amount + 1 where id = 1");
    }

    private String shown() {
        return fabric.rows("sales_published", "select amount from sales.orders where id = 1")
                .get(0);
    }

    private static void assertAtMost(int limit, String what, Map<String, List<String>> sent) {
        List<String> all = sent.values().stream().flatMap(List::stream).toList();
        System.out.printf(
                "Statements, %s: %d %s%n",
                what,
                all.size(),
                sent.entrySet().stream()
                        .map(by -> by.getKey() + " " + by.getValue().size())
                        .toList());
        assertThat(all).as(what).hasSizeLessThanOrEqualTo(limit);
    }

    @Test
    void theServicesSendLittleWithALoadAndNothingBetweenLoads() {
        serve("schedule: {every: 1h}\nlate_after: 90m");
        for (int hour = 1; hour <= 3; hour++) {
            assertAtMost(0, "between loads", services.pass(services.untilLoad().minusSeconds(1)));
            assertAtMost(5, "nothing new", services.load());
        }
        assertThat(services.scrape()).contains(Gauge.FRESHNESS_SECONDS.reads(0, "sales"));
        for (String amount : List.of("11", "12")) {
            changeOneRow();
            assertAtMost(35, "one changed row", services.load());
            assertThat(shown()).isEqualTo(amount);
            assertAtMost(0, "between loads", services.pass(services.untilLoad().minusSeconds(1)));
        }
        assertThat(project.warehouse.rows("select body from dq.outbox")).isEmpty();
        assertThat(project.warehouse.rows("select run_id from dq.run where manifest like '%comparedBecause\":\"%'"))
                .as("a position that only a confirmation holds is not lost")
                .containsExactly("1");
        assertThat(alerts.alerts()).isEmpty();
    }

    @Test
    void aDailyScheduleWakesTheWarehouseOnceMoreToMoveTheSnapshotAndItsLoadTidiesUp() {
        serve("schedule: {every: 1d}\npublish: {keep: 1h}");
        assertAtMost(0, "between loads", services.pass(Duration.ofHours(15)));
        assertAtMost(20, "the snapshot's move", services.pass(Duration.ofHours(2)));
        assertThat(fabric.moves()).hasSize(2);
        assertAtMost(0, "between loads", services.pass(services.untilLoad().minusSeconds(1)));
        changeOneRow();
        services.load();
        project.warehouse.execute("update dq.run set warehouse_moved_at = now() - interval '1 day'");
        services.pass(services.untilLoad().minusSeconds(1));
        assertAtMost(30, "nothing new, with the day's tidying", services.load());
        assertThat(project.warehouse.rows("select run_id from dq.run")).containsExactly("2");
        assertThat(project.warehouse.rows("select ordinal from dq.source_position"))
                .hasSize(1);
    }

    @Test
    void theNextLoadMakesUpForALostEventAndLatenessAndAStrayMoveStillAlert() {
        serve("schedule: {every: 1h}\nlate_after: 150m\nstuck_after: 3h");
        int amount = 10;
        for (Class<?> type : List.of(Payload.LoadCompleted.class, Payload.AuditPassed.class)) {
            services.lost = event -> type.isInstance(event.data());
            changeOneRow();
            services.load();
            assertThat(shown()).isEqualTo("" + amount);
            services.lost = event -> false;
            services.load();
            assertThat(shown()).isEqualTo("" + ++amount);
        }
        fabric.set("sales_published", fabric.moves().get(0));
        services.pass(Duration.ofSeconds(1));
        assertThat(shown()).isEqualTo("12");
        assertThat(alerts.alerts()).first().asString().startsWith("failed");

        services.lost = event -> true;
        changeOneRow();
        services.pass(Duration.ofHours(3));
        assertThat(alerts.alerts()).last().asString().startsWith("late");
        services.lost = event -> false;
        services.load();
        assertThat(shown()).isEqualTo("13");
        assertThat(alerts.alerts()).last().asString().startsWith("recovered");
    }

    @Test
    void withNoScheduleTheLoaderSeesThatItsRunArrives() {
        define("");
        services = new Metered(project.file, fabric, clock, event -> event.data() instanceof Payload.LoadCompleted);
        assertThat(fabric.moves()).isEmpty();
        services.pass(Duration.ofMinutes(5));
        assertThat(shown()).isEqualTo("10");
        assertAtMost(0, "between loads", services.pass(Duration.ofHours(15)));
    }

    @Test
    void aFreshnessCheckCostsNothingUntilItMayHaveLapsedAndAnExcludedColumnNever() {
        orders = "{from: orders, exclude: [note]}";
        serve("schedule: {every: 1h}\nchecks: {orders: [{freshness: {column: at, max_age: 1d}}]}");
        assertAtMost(5, "nothing new, with a freshness check", services.load());
        changeOneRow();
        assertAtMost(36, "one changed row, with a freshness check", services.load());
        project.warehouse.execute("update dq.run set started_at = started_at - interval '1 day'");
        assertAtMost(35, "nothing new, with a freshness check that is judged again", services.load());
        assertThat(project.warehouse.rows("select run_id from dq.recheck where due_at is null"))
                .containsExactly("2");
    }

    @Test
    void aLoadThatWaitsForAVerdictWakesTheAudit() {
        orders = "{from: orders, history: true}";
        serve("schedule: {every: 1h}");
        services.lost = event -> event.data() instanceof Payload.LoadCompleted;
        changeOneRow();
        services.load();
        services.load();
        assertThat(shown()).isEqualTo("11");
    }

    @Test
    void aCommandSendsNotMuchMore() {
        define("");
        command("run");
        assertAtMost(15, "penstock run, nothing new", command("run"));
        changeOneRow();
        assertAtMost(48, "penstock run, one changed row", command("run"));
        assertThat(shown()).isEqualTo("11");
    }

    @Test
    void aConsolePageThatIsLeftOpenAsksNothingAndSaysHowOldItIs() {
        define("");
        command("run");
        Board board = new Board();
        Warehouse warehouse = fabric.warehouse();
        board.add(PipelineFile.read(project.file, Map.of(), Set.of()), new Ledger(warehouse, "sales", clock));
        Router site = Site.of(board, AccessSettings.from(Map.of(AccessSettings.OWN_TOKEN, Served.OPERATOR)), clock);
        try (LoopbackServer server = new LoopbackServer().serve(site::on)) {
            Function<String, String> overview = header -> server.send(
                            "GET", "/", Map.of("authorization", "Bearer " + Served.OPERATOR, header, "true"), "")
                    .body();
            assertThat(overview.apply("accept")).contains("sales is published", "As of " + Words.time(clock.instant()));
            fabric.rest().conflicts().takeStatements();

            clock.advance(Duration.ofHours(8));

            assertThat(overview.apply("penstock-follow")).doesNotContain("As of " + Words.time(clock.instant()));
            assertThat(fabric.rest().conflicts().takeStatements()).isEmpty();
            assertThat(overview.apply("accept")).contains("As of " + Words.time(clock.instant()));
        }
    }
}
