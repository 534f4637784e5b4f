package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.connector.Sources;
import dev.penstock.error.Pause;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.loader.Loader;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.warehouse.Warehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Attempts to make readers see something half-loaded or unverified. */
class GuaranteesTest extends ProjectTest {
    private static final String ITEMS =
            "create table item (id int primary key, qty int); insert into item values (1, 1), (2, 2), (3, 3)";
    private static final String POSITIVE = "checks: {item: [{range: {column: qty, min: 0}}]}";

    @Test
    void moneyMovedBetweenTwoTablesAlwaysAddsUp() {
        project.start("""
                create table checking (id int primary key, balance bigint); insert into checking select n, 1000 from generate_series(1, 50) n;
                create table savings (like checking including all); insert into savings select * from checking""", "[public.*]", "");
        AtomicBoolean stop = new AtomicBoolean();
        Set<String> totals = ConcurrentHashMap.newKeySet();
        Set<String> runsSeen = ConcurrentHashMap.newKeySet();
        List<CompletableFuture<Void>> others = new ArrayList<>();
        for (int seed = 0; seed < 2; seed++) {
            Random random = new Random(seed);
            others.add(repeat(
                    project.source,
                    stop,
                    connection -> TestDatabase.execute(connection, """
                    begin; update checking set balance = balance - (%1$d) where id = %2$d;
                    update savings set balance = balance + (%1$d) where id = %3$d; commit""".formatted(
                                    random.nextInt(200) - 100, 1 + random.nextInt(50), 1 + random.nextInt(50)))));
            others.add(repeat(project.warehouse, stop, connection -> {
                String[] seen = TestDatabase.rows(connection, """
                        select (select sum(balance) from sales.checking) + (select sum(balance) from sales.savings), run_id
                        from sales._freshness""").get(0).split("\\|", -1);
                totals.add(seen[0]);
                runsSeen.add(seen[1]);
            }));
        }
        try {
            for (int i = 0; i < 12; i++) {
                (i % 4 == 3 ? project.run("--reload", "savings") : project.run()).expect(0);
            }
        } finally {
            stop.set(true);
            others.forEach(CompletableFuture::join);
        }

        assertThat(totals).containsExactly("100000");
        assertThat(runsSeen).hasSizeGreaterThan(5);
        project.run().expect(0);
        project.assertPublishedEqualsSource("savings");
    }

    @Test
    void aReloadWhoseConnectionIsCutShowsOldRowsOrAllNewOnes() throws SQLException {
        project.start(ITEMS, "[{from: item, load: compare}]", "");
        project.source.execute("insert into item select n, n from generate_series(4, 30000) n");
        AtomicBoolean stop = new AtomicBoolean();
        Set<String> counts = ConcurrentHashMap.newKeySet();
        CompletableFuture<Void> reader = repeat(
                project.warehouse,
                stop,
                connection -> counts.addAll(TestDatabase.rows(connection, "select count(*) from sales.item")));
        try (Connection blocker = project.warehouse.connect()) {
            // The load stops here after it has written its rows, and before it can commit them.
            TestDatabase.execute(blocker, "begin; lock table dq.source_position in exclusive mode");
            CompletableFuture<Project.Result> reload =
                    CompletableFuture.supplyAsync(() -> project.run("--reload", "item"));
            await().atMost(Duration.ofMinutes(2)).until(() -> {
                project.warehouse.rows(
                        "select pg_terminate_backend(pid) from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()");
                return reload.isDone();
            });
            assertThat(reload.join().expect(2).err()).contains("connection was lost");
            assertThat(counts).containsExactly("3");
        }

        project.run("--reload", "item").expect(0);

        await().until(() -> counts.contains("30000"));
        stop.set(true);
        reader.join();
        assertThat(counts).containsExactlyInAnyOrder("3", "30000");
    }

    @Test
    void aReadersGrantSurvivesChangesAndReloads() {
        project.start(ITEMS, "[item]", "");
        String reader = project.warehouse.createRole();
        project.warehouse.execute(
                "grant usage on schema sales to " + reader + "; grant select on sales.item to " + reader);

        project.runAfter("delete from item where id = 1").expect(0);
        assertThat(project.warehouse.rowsAs(reader, "select count(*) from sales.item"))
                .containsExactly("2");

        project.source.execute("delete from item where id = 2");
        project.run("--reload", "item").expect(0);
        assertThat(project.warehouse.rowsAs(reader, "select count(*) from sales.item"))
                .containsExactly("1");
    }

    @Test
    void aHeldRunIsNeverRetriedIntoPassingAndIsAuditedAgainOnlyAfterAnEdit() {
        project.start(ITEMS, "[item]", POSITIVE);
        project.runAfter("update item set qty = -1 where id = 1").expect(1);
        String audited = project.warehouse.value("select audited_at from dq.audit_run where run_id = 2");

        project.run().expect(1);
        assertThat(project.warehouse.rows("select audited_at from dq.audit_run where run_id >= 2"))
                .containsExactly(audited);
        assertThat(project.penstock("status").expect(1).out())
                .contains("readers see run 1", "run 2 is held", "item: range (qty)");
        assertThat(project.warehouse.value("select min(qty) from sales.item")).isEqualTo("1");

        project.edit("min: 0", "min: -5");
        JsonNode result = project.run().expect(0).json();

        assertThat(result.get("run").asInt()).isEqualTo(2);
        assertThat(result.get("publishedRun").asInt()).isEqualTo(2);
    }

    @Test
    void anAuditReadsItsOwnRunWhateverWasLoadedSince() {
        project.start(ITEMS, "[item]", POSITIVE);
        Pipeline pipeline = PipelineFile.read(project.file, Map.of(), Set.of(Pipeline.Part.SOURCES));
        try (Warehouse warehouse = Warehouse.open(project.warehouse.spec());
                Loader loader = new Loader(
                        pipeline,
                        Sources.openAll(pipeline),
                        new Ledger(warehouse, "sales", Clock.systemUTC()),
                        Progress.SILENT)) {
            for (int qty : List.of(7, 8, -1)) {
                project.source.execute("update item set qty = " + qty + " where id = 1");
                loader.load(Loader.Request.PLAIN);
            }
        }

        project.run().expect(1);

        assertThat(project.warehouse.rows("select state from dq.run order by run_id"))
                .containsExactly("superseded", "superseded", "published", "held");
        assertThat(project.published("item")).contains("1|8");
    }

    @Test
    void twoRunsAtOnceApplyAChangeOnce() {
        project.start(ITEMS, "[item]", "");
        project.source.execute("update item set qty = 9 where id = 1; insert into item values (4, 4)");

        CompletableFuture<Project.Result> other = CompletableFuture.supplyAsync(project::run);
        project.run().expect(0);
        other.join().expect(0);

        project.assertPublishedEqualsSource("item");
        assertThat(project.warehouse.rows("select run_id from dq.publish_log order by 1"))
                .containsExactly("1", "2");
    }

    @Test
    void aRunThatASecondSourceInterruptedIsFinishedByTheNext() {
        String second = "  prices: {%s, tables: [{query: 'select 6 / min(qty) as n from item', name: ratio}]}"
                .formatted(project.source.yaml());
        project.start(ITEMS, "[item]", second);

        project.runAfter("update item set qty = 0 where id = 1").expect(2);
        assertThat(project.penstock("status", "--json").json().get("state").asText())
                .isEqualTo("loading");
        assertThat(project.published("item")).contains("1|1");

        project.runAfter("update item set qty = 5 where id = 1").expect(0);

        project.assertPublishedEqualsSource("item");
        assertThat(project.penstock("show", "2", "--json")
                        .json()
                        .at("/tables/0/changed")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void expiredRunsLoseTheirRowsAndTheLogKeepsItsEntries() {
        project.start(ITEMS + "; create table gone (id int primary key)", "[item, gone]", "publish: {keep: 1h}");
        project.edit("[item, gone]", "[item]");
        project.runAfter("update item set qty = qty + 10").expect(0);
        project.runAfter("update item set qty = qty + 10").expect(0);
        project.warehouse.letTimePass("2 hours");

        project.run().expect(0);

        project.assertPublishedEqualsSource("item");
        assertThat(project.warehouse.value("select count(*) from sales_raw.item"))
                .isEqualTo("3");
        assertThat(project.warehouse.rows(
                        "select tablename from pg_tables where schemaname = 'sales_raw' and tablename !~ '_current_'"))
                .containsExactly("item");
        assertThat(project.warehouse.rows("select run_id from dq.publish_log")).hasSize(3);
        assertThat(project.penstock("show", "1").expect(2).err()).contains("run 1 has expired");
    }

    private static CompletableFuture<Void> repeat(
            TestDatabase database, AtomicBoolean stop, Consumer<Connection> work) {
        Connection connection = database.connect();
        return CompletableFuture.runAsync(
                () -> {
                    while (!stop.get()) {
                        work.accept(connection);
                        Pause.of(Duration.ofMillis(2));
                    }
                },
                task -> new Thread(task).start());
    }
}
