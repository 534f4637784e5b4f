package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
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
    void theHistoryOfDatedSnapshotsGetsTheNewestAsReadersDo() {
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
