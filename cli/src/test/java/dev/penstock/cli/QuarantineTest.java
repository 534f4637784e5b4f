package dev.penstock.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuarantineTest extends ProjectTest {
    private static final String SHOP = """
        create table customers (id int primary key, email text, name text);
        create table orders (id int primary key, customer int references customers, total int);
        create table lines (id int primary key, order_id int references orders);
        insert into customers values (1, 'a@x', 'Ann'), (2, 'b@x', 'Bo');
        insert into orders values (1, 1, 10), (2, 2, 20);
        insert into lines values (1, 1)""";
    private static final String EMAIL = "customers: pattern (email)";
    private static final String CHECKS = """
        checks:
          customers:
            - {pattern: {column: email, like: '%@%'}, severity: quarantine}
            - {unique: [email], severity: quarantine}
          orders:
            - {range: {column: total, min: 0}, severity: quarantine}
            - reconcile: {sum: [total]}
        """;

    private List<String> held(String table) {
        return project.warehouse.rows("select * from sales_quarantine." + table);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages", "tables"})
    void aBadRowWaitsWithItsChildrenAndTheyReturnByThemselves(String gate) {
        project.start(SHOP, "[public.*]", CHECKS + "publish: {gate: " + gate + "}");

        Project.Result run = project.runAfter("""
            insert into customers values (3, 'none', 'Cy'), (4, 'd@x', 'Di'); update customers set email = 'oops', name = 'Anna' where id = 1;
            insert into orders values (3, 3, 30), (4, 1, 40); insert into lines values (3, 3)""").expect(0);

        assertThat(project.published("customers")).containsExactlyInAnyOrder("1|a@x|Ann", "2|b@x|Bo", "4|d@x|Di");
        assertThat(project.published("orders")).containsExactlyInAnyOrder("1|1|10", "2|2|20", "4|1|40");
        assertThat(project.published("lines")).containsExactly("1|1");
        assertThat(held("customers"))
                .containsExactlyInAnyOrder("1|oops|Anna|" + EMAIL + "|2", "3|none|Cy|" + EMAIL + "|2");
        assertThat(held("lines")).containsExactly("3|3|lines: references orders (order_id)|2");
        assertThat(run.json().get("quarantinedRows").asInt()).isEqualTo(4);
        assertThat(run.check(EMAIL).get("status").asText()).isEqualTo("quarantined");
        assertThat(run.check(EMAIL).get("failedRows").asInt()).isEqualTo(2);
        assertThat(project.warehouse.rows("select verdict, quarantined_rows from sales._freshness"))
                .containsExactly("warned|4");
        assertThat(project.penstock("status").out()).contains("4 rows in quarantine", "2 rows held back, with 2 more");
        assertThat(project.run().expect(0).err()).contains("no changes");

        assertThat(project.runAfter("update customers set email = 'c@x' where id = 3")
                        .expect(0)
                        .err())
                .contains("3 added, 0 changed, 0 removed");
        assertThat(held("customers")).containsExactly("1|oops|Anna|" + EMAIL + "|2");
        project.runAfter("update customers set email = 'e@x' where id = 1").expect(0);
        List.of("customers", "orders", "lines").forEach(project::assertPublishedEqualsSource);
        assertThat(project.warehouse.rows("select verdict, quarantined_rows from sales._freshness"))
                .containsExactly("passed|0");
    }

    @Test
    void ofDuplicatesThePublishedOneStaysAndADeleteWaitsForAKeptVersion() {
        project.start(SHOP, "[public.*]", CHECKS);

        project.runAfter("""
            update customers set name = 'Anna' where id = 1; insert into customers values (3, 'a@x', 'Twin');
            update orders set customer = 1, total = -1 where id = 2; delete from customers where id = 2""").expect(0);

        assertThat(project.published("customers")).containsExactlyInAnyOrder("1|a@x|Anna", "2|b@x|Bo");
        assertThat(project.published("orders")).containsExactlyInAnyOrder("1|1|10", "2|2|20");
        assertThat(held("customers"))
                .containsExactlyInAnyOrder(
                        "3|a@x|Twin|customers: unique (email)|2", "2|b@x|Bo|orders: references customers (customer)|2");
        project.runAfter("update orders set total = 1 where id = 2; delete from customers where id = 3")
                .expect(0);
        List.of("customers", "orders").forEach(project::assertPublishedEqualsSource);
    }

    @Test
    void tooManyHoldTheRunCountingThoseThatFollowAndAnAcceptedRowIsPublished() throws IOException {
        try (Webhook alerts = new Webhook()) {
            project.start(SHOP, "[public.*]", CHECKS + alerts.yaml());
            project.runAfter("insert into customers values (3, 'none', 'Cy')").expect(0);
            project.runAfter("update customers set name = 'Bob' where id = 2").expect(0);
            assertThat(alerts.alerts())
                    .singleElement()
                    .asString()
                    .contains("quarantined: ", "run 2 has 1 row in quarantine")
                    .doesNotContain("none");
        }
        assertThat(project.runAfter("insert into orders select i, 3, 1 from generate_series(10, 19) i")
                        .expect(1)
                        .check(EMAIL)
                        .get("detail")
                        .asText())
                .contains("1 row held back, with 10 more", "10 rows or 5%");

        project.penstock("accept", "4", "--check", EMAIL, "--reason", "she has none")
                .expect(0);
        project.run().expect(0);
        List.of("customers", "orders").forEach(project::assertPublishedEqualsSource);
    }

    @Test
    void historyModelsAndPinsHaveOnlyWhatReadersHadAndARollbackChangesTheKeptVersion() {
        project.start(
                SHOP,
                "[{from: customers, history: true}, orders]",
                CHECKS + "models: [{name: m, sql: \"select email from {{ ref('customers') }}\"}]");
        project.runAfter("update customers set email = 'z@x' where id = 1").expect(0);
        project.runAfter("update customers set email = 'oops' where id = 1").expect(0);
        project.penstock("pin", "then", "--reason", "a trial").expect(0);
        assertThat(project.published("m")).containsExactlyInAnyOrder("z@x", "b@x");

        project.penstock("rollback", "1", "--reason", "z is wrong").expect(0);
        project.penstock("resume", "--reason", "fixed").expect(0);
        project.run().expect(0);

        assertThat(project.warehouse.rows("select email from sales.customers_history"))
                .containsExactlyInAnyOrder("a@x", "b@x");
        assertThat(project.warehouse.rows(
                        "select email, quarantined_rows from sales_then.customers, sales_then._freshness where id = 1"))
                .containsExactly("z@x|1");
    }

    @Test
    void nullAndRepeatedKeysWaitAndAnUnchangedRowThatStartsToFailLeaves() {
        project.start(
                "create table t (id int, v int); insert into t values (1, 1), (2, 2), (3, 99)",
                "[{from: t, key: [id]}]",
                "free_checks: {keys: quarantine}");

        project.runAfter("insert into t values (1, 1), (2, 5), (null, 7), (4, 1), (4, 2)")
                .expect(0);
        assertThat(project.published("t")).containsExactlyInAnyOrder("1|1", "2|2", "3|99");
        assertThat(held("t")).hasSize(7);

        project.edit("free_checks", "checks: {t: [{range: {column: v, max: 9}, severity: quarantine}]}\nfree_checks");
        assertThat(project.runAfter("delete from t where id is null or id = 4")
                        .expect(0)
                        .err())
                .contains("0 added, 0 changed, 1 removed");
        assertThat(project.published("t")).containsExactlyInAnyOrder("1|1", "2|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"load: changes", "load: compare", "cursor: id"})
    void aLoadThatFindsNothingLeavesNoTraceAndARowThatIsPutRightIsNoChange(String how) {
        project.start(
                "create table t (id int primary key, v int); insert into t select i, i from generate_series(1, 1500) i",
                "[{from: t, " + how + "}]",
                "checks: {t: [{range: {column: v, min: 0}, severity: quarantine}, reconcile: {sum: [v]}]}");
        assertThat(project.runAfter("update t set v = -1 where id = 1; insert into t values (0, -1)")
                        .expect(0)
                        .err())
                .contains("run 2 loaded: 0 added, 0 changed, 0 removed");
        String versions = "select count(*), max(_penstock_added) from sales_raw.t";
        assertThat(project.run().expect(0).err())
                .contains("no changes")
                .doesNotContain(how.startsWith("load: changes") ? "compared" : "read whole");
        assertThat(project.warehouse.rows(versions)).containsExactly("1500|1");
        assertThat(project.runAfter("update t set v = 1 where id = 1; delete from t where id = 0")
                        .expect(0)
                        .err())
                .contains("run 3 loaded: 0 added, 0 changed, 0 removed");
        assertThat(project.warehouse.rows(versions)).containsExactly("1500|1");
        assertThat(held("t")).isEmpty();
    }

    @Test
    void rowsWaitThroughAChangeOfColumnsAndUnderAnotherKeyThanTheSources() {
        project.start(
                "create table t (id int primary key, code int, v int); insert into t values (1, 10, 1), (2, 20, 2)",
                "[{from: t, key: [code]}]",
                "checks: {t: [{range: {column: v, min: 0}, severity: quarantine}]}");
        project.runAfter("update t set v = -1 where id = 1; update t set code = 21, v = -2 where id = 2")
                .expect(0);
        project.runAfter(
                        "alter table t add note text default 'x', alter v type bigint; insert into t values (3, 30, 3)")
                .expect(0);
        assertThat(project.published("t")).containsExactlyInAnyOrder("1|10|1|<null>", "3|30|3|x");
        project.runAfter("update t set code = code + 2, v = abs(v)").expect(0);
        project.assertPublishedEqualsSource("t");
    }

    @Test
    void aKeptVersionAndTheQuarantinesViewFollowARenameAndAMask() {
        project.start(
                "create table t (id int primary key, v int, code int); insert into t values (1, 1, 7)",
                "[{from: t, load: compare}]",
                "mask_key: sixteen letters or more\nchecks: {t: [{range: {column: v, min: 0}, severity: quarantine}]}");
        project.runAfter("update t set v = -1").expect(0);
        project.source.execute("alter table t rename code to pin; alter table t rename id to nr");
        project.penstock("migrate", "--rename", "t.code=pin", "--rename", "t.id=nr")
                .expect(0);
        assertThat(project.published("t")).containsExactly("1|1|7");

        project.edit("load: compare", "load: compare, mask: {pin: hash}");
        project.penstock("migrate").expect(0);
        assertThat(project.warehouse.rows(
                        "select length(pin) from sales.t union all select length(pin) from sales_quarantine.t"))
                .containsExactly("64", "64");
    }

    @Test
    void whateverIsDoneToTheSourceEachOfItsRowsIsEitherPublishedOrHeld() {
        project.start("""
                create table p (n serial primary key, id int, v int); create table c (id int primary key, p int, v int);
                insert into p (id, v) select i, i from generate_series(1, 6) i; insert into c select i, i, i from generate_series(1, 6) i""", "[{from: p, key: [id]}, {from: c, load: compare}]", """
                free_checks: {keys: quarantine, not_emptied: off}
                checks:
                  p: [{range: {column: v, min: 0}, severity: quarantine, tolerate: 100}, {unique: [v], severity: quarantine, tolerate: 100}]
                  c:
                    - {range: {column: v, min: 0}, severity: quarantine, tolerate: 100}
                    - {references: {columns: [p], table: p, to: [id]}, severity: quarantine, tolerate: 100}""");
        List<String> changes = List.of(
                "update p set v = %2$d where id = %1$d",
                "update p set id = nullif(%1$d, 1) where v = %2$d",
                "insert into p (id, v) values (%d, %d)",
                "delete from p where id = %d or id is null",
                "update c set v = %2$d where id = %1$d",
                "update c set p = %2$d where id = %1$d",
                "insert into c values (%d, %d, 1) on conflict do nothing");
        Random random = new Random(Long.getLong("penstock.seed", 1));
        for (int step = 0; step < 25; step++) {
            String change = random.ints(2, 0, changes.size()).boxed().toList().stream()
                    .map(i -> changes.get(i).formatted(1 + random.nextInt(8), random.nextInt(12) - 3))
                    .collect(joining("; "));
            assertThat(project.runAfter(change).status()).as(change).isBetween(0, 1);
            for (String table : List.of("p", "c")) {
                String columns = table.equals("p") ? "n, id, v" : "id, p, v";
                List<String> stored = project.warehouse.rows(
                        "select %s from sales_raw.%s t where _penstock_removed is null and not exists (select from sales_quarantine.%2$s h where h.id = t.id) union all select %1$s from sales_quarantine.%2$s where _check not like '%s'"
                                .formatted(columns, table, table.equals("p") ? "c:%" : ""));
                assertThat(stored)
                        .as("step %d: %s", step, change)
                        .containsExactlyInAnyOrderElementsOf(project.source.rows("select * from " + table));
            }
            assertThat(
                            project.warehouse.rows(
                                    "select check_name from dq.check_result where status in ('failed', 'error') and detail not like '%tolerate%' and check_name not like '%emptied%'"))
                    .as(change)
                    .isEmpty();
        }
    }

    private void files(String table, String severity) {
        Project.write(
                project.file,
                "name: sales\nwarehouse: {%s}\nsources: {crm: {type: files, settle: 0s, tables: [{name: t, key: [id], %s}]}}\nchecks: {t: [{range: {column: v, min: 0}, severity: %s}]}"
                        .formatted(project.warehouse.yaml(), table, severity));
    }

    private void deliver(String name, String rows) {
        Project.write(project.folder.resolve(name), ("id,v " + rows + " ").replace(' ', '\n'));
        project.run().expect(0);
    }

    @Test
    void turningItOnAndOffLosesNoRowOfAnArchivedFile() throws IOException {
        files("from: 't_*.csv', mode: append", "warn");
        deliver("t_1.csv", "1,1 2,-2");
        Files.delete(project.folder.resolve("t_1.csv"));

        project.edit("warn", "quarantine");
        deliver("t_2.csv", "3,3 4,-4");
        assertThat(project.published("t")).containsExactlyInAnyOrder("1|1", "3|3");

        project.edit("quarantine", "warn");
        project.run().expect(0);
        assertThat(project.published("t")).hasSize(4);
        assertThat(project.warehouse.rows("select viewname from pg_views where schemaname = 'sales_quarantine'"))
                .isEmpty();
    }

    @Test
    void aFilesRepeatedAndMissingKeysWaitToo() {
        files("from: t.csv, free_checks: {keys: quarantine}", "quarantine");
        deliver("t.csv", "1,1 2,2 2,3 ,4");
        assertThat(project.published("t")).containsExactly("1|1");
        assertThat(held("t")).hasSize(3);
    }

    @Test
    void theHistoryOfDatedSnapshotsGetsTheNewestAsReadersDo() throws IOException {
        files("from: 't_{date}.csv', history: true", "quarantine");
        deliver("t_2025-05-01.csv", "1,1 2,2");
        deliver("t_2025-05-02.csv", "1,-1 2,3 3,-3");
        deliver("t_2025-05-03.csv", "1,-1 2,3 3,3");

        assertThat(project.warehouse.rows("select id, v, validfrom, validto from sales.t_history"))
                .containsExactlyInAnyOrder(
                        "1|1|2025-05-01|<null>",
                        "2|2|2025-05-01|2025-05-02",
                        "2|3|2025-05-02|<null>",
                        "3|3|2025-05-03|<null>");
        Files.delete(project.folder.resolve("t_2025-05-03.csv"));
        project.edit("quarantine", "warn");
        project.run().expect(0);
        assertThat(
                        project.warehouse.rows(
                                "select v from sales.t where id = 1 union all select v from sales.t_history where id = 1 and validto is null"))
                .containsExactly("-1", "-1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        checks: {t: [{row_count: {min: 1}, severity: quarantine}]} | `row_count` does not find rows
        checks: {t: [{not_null: [v], severity: quarantine}]}       | t has no key
        free_checks: {not_emptied: quarantine}                     | only `keys` and `references`
        """)
    void whereItCannotWorkTheFileIsRefusedByName(String rest, String told) {
        project.source.execute("create table t (v int)");
        project.define("[t]", rest);

        assertThat(project.run().expect(2).err()).contains("sales.yaml:5", told);
    }
}
