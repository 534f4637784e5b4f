package dev.penstock.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A warehouse as each format's release left it must open whole. A dump in {@code stored/} is never edited; a new format
 * gets one more, from {@code -Dpenstock.record=format-N}, which needs {@code pg_dump}.
 */
class StoredFormatTest {
    private static final Path STORED = TestServers.checkout().resolve("cli/src/test/resources/stored");
    private static final String SHOP = """
            create table customers (id int primary key, name text);
            create table orders (id int primary key, customer_id int references customers, total numeric(8,2), status text, placed date, due date);
            insert into customers values (1, 'Zoë'), (2, null);
            insert into orders values (1, 1, 10, 'open', '2025-01-01', '2025-02-01'), (2, 2, 20, 'paid', '2025-01-02', '2025-02-02')""";
    private static final String SLOTS =
            "select slot_name from pg_replication_slots where database = current_database() union select pubname from pg_publication";
    private static final String SECOND = "update orders set total = 11 where id = 1";
    private static final String THIRD = "insert into orders values (3, 1, -1, 'open', '2025-01-03', '2025-02-03')";
    private static final String FOURTH = "update orders set total = -2 where id = 2";

    private final Project project = new Project();

    @BeforeEach
    void createTheSources() throws IOException {
        drop("2025-01-01", "1,gold\n2,silver");
        project.prepare(SHOP, "[public.*]", Files.readString(STORED.resolve("sales.yaml")));
    }

    @AfterEach
    void close() {
        project.close();
    }

    /** Run 1 is pinned, run 3 is shown with a row accepted, and run 4 is held. */
    @Test
    @EnabledIfSystemProperty(named = "penstock.record", matches = ".+")
    void recordADump() throws IOException, InterruptedException {
        project.run().expect(0);
        project.penstock("pin", "january", "--reason", "the month's close").expect(0);
        drop("2025-02-01", "1,gold\n2,gold");
        project.runAfter(SECOND).expect(0);
        project.runAfter(THIRD).expect(1);
        project.penstock("accept", "3", "--check", "orders: positive", "--reason", "a refund")
                .expect(0);
        project.run().expect(0);
        project.runAfter(FOURTH).expect(1);
        project.warehouse.execute("update dq.decision set os_user = 'operator'");

        DatabaseSpec spec = project.warehouse.spec();
        ProcessBuilder builder = new ProcessBuilder(
                "pg_dump",
                "--no-owner",
                "--rows-per-insert=1000",
                "-U",
                spec.user(),
                spec.url().reveal().substring("jdbc:".length()));
        builder.environment().put("PGPASSWORD", spec.password().reveal());
        Process dump = builder.start();
        String sql = new String(dump.getInputStream().readAllBytes(), UTF_8);
        assertThat(dump.waitFor()).isZero();
        try (OutputStream out = new GZIPOutputStream(
                Files.newOutputStream(STORED.resolve(System.getProperty("penstock.record") + ".sql.gz")))) {
            // Without psql's own commands.
            out.write(sql.replaceAll("(?m)^\\\\(un)?restrict .*$", "").getBytes(UTF_8));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = "format-1")
    void opensWholeAndGoesOn(String format) throws IOException, SQLException {
        restore(format);

        assertThat(project.penstock("status").out()).contains("readers see run 3", "january");
        for (String run : List.of("1", "2", "3", "4")) {
            assertThat(project.penstock("show", run, "--json").json().get("checks"))
                    .hasSizeGreaterThan(25);
        }
        assertThat(project.penstock("show", "4").out()).contains("orders: positive", "-2.00");
        assertThat(totals("sales")).isEqualTo("11.00 20.00 -1.00");

        drop("2025-03-01", "1,silver\n2,gold");
        project.runAfter("update orders set total = 22 where id = 2").expect(0);

        assertThat(totals("sales")).as("with the refund still accepted").isEqualTo("11.00 22.00 -1.00");
        assertThat(totals("sales_january")).isEqualTo("10.00 20.00");
        assertThat(
                        project.warehouse.rows(
                                "select distinct reloptions from pg_class where relkind = 'v' and relname <> '_freshness' and relnamespace::regnamespace::text like 'sales%'"))
                .containsExactly("{security_barrier=true}");
        project.penstock("pin", "today").expect(0);
        assertThat(Stream.of("sales", "sales_january", "sales_today")
                        .map(schema -> project.warehouse.value("select pg_get_viewdef('" + schema + ".orders')")))
                .as("the views are today's, which find closed versions by an index")
                .allMatch(view -> view.contains(Long.toString(Long.MAX_VALUE)));
        assertThat(project.warehouse.rows("select id, tier, validfrom from sales.accounts_history order by 1, 3"))
                .containsExactly(
                        "1|gold|2025-01-01", "1|silver|2025-03-01", "2|silver|2025-01-01", "2|gold|2025-02-01");

        project.penstock("rollback", "2", "--reason", "a trial").expect(0);

        assertThat(totals("sales")).isEqualTo("11.00 20.00");
        assertThat(project.warehouse.rows("select run_id from dq.publish_log order by ordinal"))
                .containsExactly("1", "2", "3", "5", "2");
    }

    @Test
    void theLedgerGainsItsKeysButForATableWhoseRowsBreakThem() throws IOException, SQLException {
        restore("format-1");
        project.warehouse.execute("insert into dq.publish_log select * from dq.publish_log where run_id = 1");

        assertThat(project.penstock("status").expect(1).out()).contains("readers see run 3");

        assertThat(project.warehouse.rows("select run_id from dq.publish_log where run_id = 1"))
                .hasSize(2);
        assertThat(
                        project.warehouse.rows(
                                "select conrelid::regclass from pg_constraint where contype = 'p' and connamespace = 'dq'::regnamespace"))
                .contains("dq.run", "dq.pin", "dq.check_result")
                .doesNotContain("dq.publish_log");
        assertThatThrownBy(() -> project.warehouse.execute("insert into dq.run select * from dq.run"))
                .hasMessageContaining("duplicate key");
        assertThatThrownBy(() -> project.warehouse.execute("update dq.run set state = null"))
                .hasMessageContaining("not-null");
    }

    @Test
    void aSlotOfFormat1GoesOnWithNoWholeRead() throws IOException, SQLException {
        String slot = restoreWithItsSlot();

        assertThat(project.call("tracking", "enable", project.file.toString(), "--print")
                        .out())
                .doesNotContain("publication");
        for (String total : List.of("22", "23")) {
            assertThat(project.runAfter("update orders set total = " + total + " where id = 2")
                            .expect(0)
                            .err())
                    .contains("orders: 1 changed key")
                    .doesNotContain("orders: read whole", "customers: read whole");
        }
        assertThat(totals("sales")).isEqualTo("11.00 23.00 -1.00");
        assertThat(project.source.rows(SLOTS)).containsExactly(slot);
    }

    @Test
    void aSlotOfFormat1ThatAnotherWarehouseHasMovedOnIsLeftToThatOne() throws IOException, SQLException {
        String slot = restoreWithItsSlot();
        project.source.execute("update orders set total = 22 where id = 2");
        project.source.execute("select pg_replication_slot_advance('" + slot + "', pg_current_wal_lsn())");

        assertThat(project.run().expect(2).err()).contains("not enabled for this warehouse");
        project.call("tracking", "disable", project.file.toString()).expect(0);
        assertThat(project.source.rows(SLOTS)).containsExactly(slot);
    }

    private void restore(String format) throws IOException, SQLException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(STORED.resolve(format + ".sql.gz")));
                Connection restoring = project.warehouse.connect()) {
            TestDatabase.execute(restoring, new String(in.readAllBytes(), UTF_8));
        }
        drop("2025-02-01", "1,gold\n2,gold");
        project.source.execute(String.join(";", SECOND, THIRD, FOURTH));
    }

    /** No dump can hold a slot, so a script makes it, and its position, as that format's release did. Returns its name. */
    private String restoreWithItsSlot() throws IOException, SQLException {
        project.call("tracking", "disable", project.file.toString()).expect(0);
        restore("format-1");
        project.source.execute(Files.readString(STORED.resolve("format-1-slot.sql")));
        String slot = project.source.value("select pg_temp.slot()");
        project.source.execute("select pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        project.warehouse.execute("update dq.source_position set position = '"
                + project.source.value("select pg_temp.stored_position()") + "' where source_name = 'shop'");
        return slot;
    }

    private String totals(String schema) {
        return project.warehouse.value("select string_agg(total::text, ' ' order by id) from " + schema + ".orders");
    }

    private void drop(String date, String rows) {
        Project.write(project.folder.resolve("accounts_" + date + ".csv"), "id,tier\n" + rows + "\n");
    }
}
