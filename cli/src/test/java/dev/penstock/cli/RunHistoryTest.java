package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.error.SideBySide;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The history of a database table, whose snapshots are the runs. */
class RunHistoryTest extends ProjectTest {
    private static final String CUSTOMERS = """
            create table customers (id int primary key, city text, seen int);
            insert into customers values (1, 'Oslo', 0), (2, 'Rome', 0)""";

    /** Each version with its interval in snapshots, counted from 1. */
    private List<String> versions(String columns, String history) {
        return project.warehouse.rows("""
                with moments as (select at, rank() over (order by at) as n from (
                    select validfrom as at from %s union select validto from %s where validto is not null) m)
                select %s, f.n, t.n from %s h join moments f on f.at = validfrom left join moments t on t.at = validto
                order by 1, f.n, 2""".formatted(history, history, columns, history));
    }

    private List<String> cities() {
        return versions("id, city", "sales.customers_history");
    }

    @Test
    void aVersionThatOnlyAHeldRunHadIsNeverShown() {
        project.start(
                CUSTOMERS,
                "[{from: customers, history: {ignore: [seen]}, dimension: dim_customer, vault: {hub: customer}}]",
                "checks: {customers: [not_null: city]}");
        project.runAfter("update customers set seen = 1").expect(0);
        assertThat(cities()).containsExactly("1|Oslo|1|<null>", "2|Rome|1|<null>");

        project.runAfter("update customers set city = null where id = 1; insert into customers values (3, 'Typo', 0)")
                .expect(1);
        project.runAfter("update customers set city = 'Bari' where id = 2").expect(1);
        assertThat(cities()).hasSize(2);
        Project.Result fixed = project.runAfter(
                        "update customers set city = 'Oslo' where id = 1; delete from customers where id = 3")
                .expect(0);

        assertThat(cities()).containsExactly("1|Oslo|1|<null>", "2|Rome|1|2", "2|Bari|2|<null>");
        assertThat(project.warehouse.rows("select id from sales.hub_customer")).containsExactlyInAnyOrder("1", "2");
        assertThat(project.warehouse.rows("select city from sales.dim_customer"))
                .containsExactlyInAnyOrder("Unknown", "Oslo", "Rome", "Bari");
        assertThat(fixed.check("customers_history: no_overlap (validfrom, validto)")
                        .get("status")
                        .asText())
                .isEqualTo("passed");
        assertThat(fixed.check("customers_history: one_active (id)")
                        .get("status")
                        .asText())
                .isEqualTo("passed");
        assertThat(project.run().expect(0).json().get("run"))
                .isEqualTo(fixed.json().get("run"));
    }

    @Test
    void aReleasedVersionStaysAndARolledBackOneGoes() {
        project.start(CUSTOMERS, "[{from: customers, history: true}]", "checks: {customers: [not_null: city]}");
        project.runAfter("update customers set city = null where id = 1").expect(1);
        project.penstock("release", "2", "--reason", "not known yet").expect(0);
        project.runAfter("update customers set city = 'Wrong' where id = 1").expect(0);
        project.penstock("pin", "wrong").expect(0);

        project.penstock("rollback", "--reason", "a bad import").expect(0);
        assertThat(cities()).containsExactly("1|Oslo|1|2", "1|<null>|2|<null>", "2|Rome|1|<null>");
        project.penstock("resume").expect(0);
        project.runAfter("update customers set city = 'Bergen' where id = 1").expect(0);

        assertThat(cities()).containsExactly("1|Oslo|1|2", "1|<null>|2|3", "1|Bergen|3|<null>", "2|Rome|1|<null>");
        assertThat(project.warehouse.rows("select city from sales_wrong.customers_history where isactive"))
                .containsExactlyInAnyOrder("Wrong", "Rome");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages", "tables"})
    void awkwardNamesAndAChangedKeyWorkUnderEachGate(String gate) {
        project.start(
                """
                create table "Order Lines" ("select" int, pos int, "Unit: Price" numeric, "a""b" text, "x]y%s" text,
                    "CamelCase" text, primary key ("select", pos));
                insert into "Order Lines" values (7, 1, 5, 'a', 'x', 'c'), (8, 1, 6, 'a', 'x', 'c'), (9, 1, 1, '', '', '')""",
                "[{from: Order Lines, history: true, dimension: Dim \"Line\", vault: {link: line, hubs: {order: [select], price: ['Unit: Price']}}}]",
                "publish: {gate: " + gate + "}");

        project.runAfter("""
                        update "Order Lines" set pos = 2 where "select" = 7; delete from "Order Lines" where "select" = 9;
                        update "Order Lines" set "a""b" = 'b' where "select" = 8""").expect(0);

        assertThat(versions("\"select\", pos, \"a\"\"b\"", "sales.\"Order Lines_history\""))
                .containsExactly("7|1|a|1|2", "7|2|a|2|<null>", "8|1|a|1|2", "8|1|b|2|<null>", "9|1||1|2");
        assertThat(project.published("\"Dim \"\"Line\"\"\"")).hasSize(6);
        assertThat(project.warehouse.rows("select pos from sales.link_line"))
                .containsExactlyInAnyOrder("1", "1", "1", "2");
        assertThat(project.warehouse.rows("select \"CamelCase\" from sales.\"sat_Order Lines\" where is_deleted"))
                .containsExactly("<null>", "<null>");
    }

    @Test
    void whatCouldNotHaveAHistoryIsRefusedBeforeAnythingIsCreated() {
        String longest = "t".repeat(62);
        String umlauts = "ü".repeat(31);
        project.source.execute("""
                create table %sa (id int primary key); create table %sb (id int primary key);
                create table "%s" (id int primary key); create table keyless (id int);
                create table t (id int primary key, part int, "ValidFrom" date, note text);
                create table u (id int primary key); create table u_history (id int primary key)""".formatted(longest, longest, umlauts));
        Map<String, String> refusals = new LinkedHashMap<>();
        refusals.put(
                "{from: %sa, history: true}, {from: %sb, history: true}".formatted(longest, longest),
                "cuts names after 63 bytes");
        refusals.put("{from: " + umlauts + ", history: true}", umlauts + "_history cannot be used");
        refusals.put("{from: keyless, history: true}", "keyless has no key");
        refusals.put("{from: t, history: true}", "t_history would have two columns named validfrom");
        refusals.put("{from: u, history: true}, u_history", "two tables are named u_history");
        refusals.put("{from: t, history: {ignore: [id]}}", "cannot ignore id");
        refusals.put("{from: t, history: {ignore: [nte]}}", "Did you mean note?");
        refusals.put("{from: t, snapshot_column: note}", "not a date or a timestamp");
        refusals.put("{from: u, history: false, dimension: d}", "`history` is off");
        refusals.put("{from: u, vault: {link: l, hubs: {a: [id]}}}", "needs two hubs or more");
        refusals.put("{from: public.*, history: true}", "cannot apply to a whole schema");
        refusals.put(
                "{from: u, vault: {hub: h}}, {from: t, key: [id, part], vault: {hub: h}}",
                "hub_h cannot be fed by both u (id) and t (id, part)");

        refusals.forEach((tables, message) -> {
            project.define("[" + tables + "]", "");
            assertThat(project.run().expect(2).err()).contains(message, "Fix:");
        });

        assertThat(project.warehouse.rows("select 1 from pg_namespace where nspname like 'sales%'"))
                .isEmpty();
    }

    @Test
    void aRepeatedOrNullKeyHoldsTheRunUntilItIsFixed() {
        project.start(CUSTOMERS, "[{from: customers, key: [city], history: true, free_checks: off}]", "");

        assertThat(reason(project.runAfter("insert into customers values (3, 'Oslo', 0)")))
                .contains("a key more than once", "(city) = (Oslo)");
        assertThat(project.penstock("release", "2", "--reason", "anyway").status())
                .isEqualTo(2);
        assertThat(project.run().expect(1).json().get("run").asInt()).isEqualTo(2);
        assertThat(reason(project.runAfter("update customers set city = null where id = 3")))
                .contains("a NULL in a key", "(city) = (NULL)");
        project.runAfter("update customers set city = 'Bern' where id = 3").expect(0);

        assertThat(cities()).containsExactly("1|Oslo|1|<null>", "2|Rome|1|<null>", "3|Bern|2|<null>");
    }

    private static String reason(Project.Result held) {
        return held.expect(1)
                .check("customers_history: can be built")
                .get("detail")
                .asText();
    }

    @Test
    void changedColumnsMakeNoFalseVersionsAndLoseNoOldValue() {
        project.start(
                "create table item (id int primary key, price numeric(8,3), code int, secret text);"
                        + "insert into item values (1, 1.255, 7, 'x'), (2, 2, 8, 'y')",
                "[{from: item, history: true, dimension: dim_item, load: compare}]",
                "");
        List<String> keys = project.warehouse.rows("select surrogate_key from sales.dim_item");

        project.runAfter("alter table item add colour text").expect(0);
        project.edit("history: true", "history: true, exclude: [secret], rename: {price: cost}");
        project.run().expect(2);
        project.penstock("migrate").expect(0);
        assertThat(project.warehouse.rows("select surrogate_key from sales.dim_item"))
                .hasSameElementsAs(keys);

        project.source.execute(
                "alter table item alter id type bigint, alter price type numeric(6,1), alter code type text");

        project.penstock("migrate").expect(0);
        project.runAfter("update item set colour = 'red' where id = 2").expect(0);

        assertThat(versions("id, cost, code, colour", "sales.item_history"))
                .containsExactly(
                        "1|1.255|7|<null>|1|2",
                        "1|1.300|7|<null>|2|<null>",
                        "2|2.000|8|<null>|1|3",
                        "2|2.000|8|red|3|<null>");
        assertThat(project.published("item_history").toString()).doesNotContain("|x|");
        assertThat(project.warehouse.rows("select surrogate_key from sales.dim_item"))
                .containsAll(keys);
    }

    @Test
    void anotherKeyIsRefusedAndTheAdviceStartsTheHistoryAnew() {
        project.start(CUSTOMERS, "[{from: customers, history: true}]", "");
        project.runAfter("update customers set seen = 1").expect(0);

        project.edit("history: true", "key: [city], history: true");
        assertThat(reason(project.run())).contains("kept by the key (id), not (city)");
        project.edit("history: true", "history: false");
        project.penstock("migrate").expect(0);
        project.edit("history: false", "history: true");
        project.run().expect(0);

        assertThat(cities()).containsExactly("1|Oslo|1|<null>", "2|Rome|1|<null>");
    }

    @Test
    void twoRunsAtOnceApplyAChangeOnce() {
        project.start(CUSTOMERS, "[{from: customers, history: true}]", "");
        project.source.execute(
                "update customers set city = 'Bern' where id = 1; insert into customers values (3, 'Linz', 0)");

        List<Project.Result> results = SideBySide.map(List.of(1, 2), 2, n -> project.run());

        results.forEach(result -> result.expect(0));
        assertThat(cities()).containsExactly("1|Oslo|1|2", "1|Bern|2|<null>", "2|Rome|1|<null>", "3|Linz|2|<null>");
    }

    @Test
    void aTransformSeesThisRunsHistoryButNoHubThatIsFedAfterIt() {
        project.warehouse.execute(
                "create schema marts; create table marts.towns (city text primary key); insert into marts.towns values ('Linz')");
        project.start(CUSTOMERS, "[{from: customers, vault: {link: home, hubs: {customer: [id], town: [city]}}}]", """
                  marts: {type: warehouse, tables: [{from: marts.towns, vault: {hub: town}}]}
                transform: {command: ["true"]}
                """);

        project.runAfter("insert into customers values (3, 'Bern', 0)").expect(0);

        assertThat(project.warehouse.rows(
                        "select table_name from information_schema.views where table_schema = 'sales_next'"))
                .contains("customers_history", "hub_customer", "link_home", "sat_customers")
                .doesNotContain("hub_town");
        assertThat(project.warehouse.rows("select city from sales.hub_town"))
                .containsExactlyInAnyOrder("Oslo", "Rome", "Bern", "Linz");
        assertThat(project.run().expect(0).json().get("run").asInt()).isEqualTo(2);
    }

    @Test
    void tablesThatOtherToolsWriteHaveHistoryAndFeedTheSameHub() {
        project.warehouse.execute("""
                create schema marts; create table marts.done (batch int); insert into marts.done values (1);
                create table marts.scores (customer text primary key, score int); insert into marts.scores values ('2', 5), ('9', 1);
                create table marts.daily (id int, day date); insert into marts.daily values (1, '2025-05-01'), (2, '2025-05-02')""");
        project.start(CUSTOMERS, "[{from: customers, vault: {hub: customer}}]", """
                  marts:
                    type: warehouse
                    ready_when: select max(batch) from marts.done
                    tables:
                      - {from: marts.scores, vault: {hub: customer}}
                      - {from: marts.daily, snapshot_column: day, key: [id], history: true}
                """);

        project.warehouse.execute("update marts.scores set score = 6 where customer = '2'");
        project.runAfter("insert into customers values (3, 'Linz', 0)").expect(0);
        assertThat(project.published("scores_history")).hasSize(2);
        project.warehouse.execute("insert into marts.done values (2)");
        int last = project.run().expect(0).json().get("run").asInt();

        assertThat(versions("customer, score", "sales.scores_history"))
                .containsExactly("2|5|1|2", "2|6|2|<null>", "9|1|1|<null>");
        assertThat(project.warehouse.rows("select id, record_source from sales.hub_customer order by id"))
                .containsExactly("1|shop.customers", "2|shop.customers", "3|shop.customers", "9|marts.scores");
        assertThat(project.published("daily")).containsExactly("2|2025-05-02");
        assertThat(project.published("daily_history")).hasSize(2);
        assertThat(project.run().expect(0).json().get("run").asInt()).isEqualTo(last);
    }

    @Test
    void aSatelliteFollowsItsHubToAnotherName() {
        project.start(
                "create table item (id int primary key, name text); insert into item values (1, 'a'), (2, 'b')",
                "[{from: item, vault: {hub: article}}]",
                "");
        List<String> before = project.warehouse.rows("select article_hk, name from sales.sat_item");
        project.edit("hub: article", "hub: product");

        project.run().expect(0);

        assertThat(project.warehouse.rows("select product_hk, name from sales.sat_item"))
                .hasSize(2)
                .hasSameElementsAs(before);
    }
}
