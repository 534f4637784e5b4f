package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EraseTest extends ProjectTest {
    private static final String MARKER = "zebra.marker";
    private static final String SHOP = """
        create table customers (id int primary key, email text, name text);
        create table orders (id int primary key, customer int references customers, total int, note text);
        create table lines (id int primary key, order_id int references orders);
        insert into customers values (1, 'a@x', 'Ann'), (17, 'zebra.marker@x', 'Zed zebra.marker');
        insert into orders values (1, 1, 10, 'gift'), (2, 17, 20, 'door'), (3, 17, 30, null);
        insert into lines values (1, 1), (2, 2), (3, 3)""";
    private static final String TABLES = """
        [{from: customers, history: true, dimension: dim_customer, vault: {hub: customer}},
            {from: orders, history: true, vault: {link: sale, hubs: {customer: [customer], order: [id]}}}, lines]""";
    private static final String REST = """
        models:
          - {name: spend, key: [id], sql: "select c.id, c.email, sum(total) as total from {{ ref('customers') }} c join {{ ref('orders') }} o on o.customer = c.id group by 1, 2"}
          - {name: tops, sql: "select max(email) as email, max(case when email like '#%' then email::int end) as n from {{ ref('spend') }}"}
        checks:
          customers: [{pattern: {column: email, like: '%@%'}, severity: quarantine}, {length: {column: name, max: 30}, name: short}]
          orders: [reconcile: {sum: [total]}]
        """;
    private static final String DELETE =
            "delete from lines where order_id = 2; delete from orders where id = 2; update orders set customer = 1; delete from customers where id = 17";

    private Project.Result erase(String... words) {
        return project.penstock(
                "erase",
                Stream.concat(Stream.of(words), Stream.of("--reason", "ticket 1"))
                        .toArray(String[]::new));
    }

    private List<String> rows(String query) {
        return project.warehouse.rows(query);
    }

    /** Each kept run's rows of a raw table. */
    private List<String> everyRun(String table, String columns, String condition) {
        return rows(
                "select run_id, %s from dq.run, sales_raw.%s where _penstock_added <= run_id and run_id < coalesce(_penstock_removed, 1e9) and %s order by 1, 2, 3"
                        .formatted(columns, table, condition));
    }

    /** Takes the marker through quarantine, an acceptance, a failed model and a pin. */
    private void live(String gate) {
        project.start(SHOP, TABLES, REST + "publish: {gate: " + gate + "}");
        project.penstock("pin", "march").expect(0);
        project.runAfter("update customers set email = 'zebra.marker' where id = 17")
                .expect(0);
        project.runAfter("update customers set email = '#zebra.marker@x' where id = 17")
                .expect(1);
        project.runAfter(
                        "update customers set email = 'zebra.marker@y', name = name || ' the very long name' where id = 17")
                .expect(1);
        project.penstock("accept", "4", "--check", "short", "--reason", "zebra.marker@y has a long name")
                .expect(0);
        project.runAfter("update customers set name = 'Anna' where id = 1").expect(0);
        assertThat(project.dumpedWith("#" + MARKER)).anyMatch(line -> line.contains("invalid input syntax"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pointer", "stages", "tables"})
    void aPersonLeavesEveryVersionAndEveryOtherRowStays(String gate) {
        live(gate);
        String hashKey =
                rows("select customer_hk from sales.hub_customer where id = 17").get(0);
        assertThat(erase("customers", "--key", "id=17", "--cascade").expect(2).err())
                .contains("the source still has such a row in customers, orders, lines");
        project.source.execute(DELETE);
        assertThat(erase("customers", "--key", "id=17").expect(2).err())
                .contains("stored rows of orders (2 rows), lines (1 row) refer to it", "--cascade");
        Supplier<List<List<String>>> others = () -> List.of(
                everyRun("customers", "id, email, name", "id = 1"),
                everyRun("dim_customer", "surrogate_key, hashdiff", "id is distinct from 17"),
                everyRun("lines", "id, order_id", "id <> 2"),
                everyRun("orders", "id, total", "id <> 2"),
                everyRun("sat_customers", "effective_date, load_date, email", "customer_hk <> '" + hashKey + "'"));
        List<List<String>> before = others.get();
        String dump = project.dump();
        assertThat(erase("customers", "--key", "id=17", "--print").expect(0).out())
                .contains("sales_raw.customers_history", "detached", "built again for");
        assertThat(project.dump()).isEqualTo(dump);

        assertThat(erase("customers", "--key", "id=17", "--cascade").expect(0).out())
                .contains(": done", "ticket 1", "sales_raw.dim_customer", "dq.accepted_row", "Beyond Penstock's reach");

        assertThat(project.dumpedWith(MARKER, hashKey)).isEmpty();
        assertThat(project.folder.resolve("home/erasure-key")).content().hasSize(64);
        assertThat(others.get()).isEqualTo(before);
        assertThat(rows("select id, customer from sales_march.orders order by 1"))
                .containsExactly("1|1", "3|<null>");
        assertThat(rows("select * from sales_march.spend")).containsExactly("1|a@x|10");
        assertThat(rows("select email from sales_march.tops")).containsExactly("a@x");
        assertThat(rows("select count(*) from dq.accepted_row")).containsExactly("0");
        project.penstock("rollback", "1", "--reason", "a trial").expect(0);
        assertThat(project.published("spend")).containsExactly("1|a@x|10");
        project.penstock("check", "--full").expect(0);
        project.penstock("resume").expect(0);
        project.runAfter("update orders set total = 31 where id = 3").expect(0);
        assertThat(project.published("spend")).containsExactly("1|a@x|41");
        assertThat(erase("customers", "--key", "id=17").expect(2).err()).contains("no stored version has that key");
    }

    @Test
    void withColumnsTheRowsStayAndEveryHashIsThatOfTodaysValues() {
        live("stages");
        List<String> members = everyRun("dim_customer", "surrogate_key, validfrom", "true");
        project.source.execute("update customers set email = 'gone@x', name = null where id = 17");

        erase("customers", "--key", "id=17", "--columns", "email,name").expect(0);

        assertThat(project.dumpedWith(MARKER)).isEmpty();
        assertThat(everyRun("dim_customer", "surrogate_key, validfrom", "run_id <= 5"))
                .isEqualTo(members);
        assertThat(rows("select * from sales_march.spend order by 1")).containsExactly("1|a@x|10", "17|gone@x|50");
        assertThat(
                        rows(
                                "select hashdiff from sales_raw.customers_history where id = 17 union select hashdiff from sales_raw.dim_customer where id = 17 union select hashdiff from sales_raw.sat_customers where email = 'gone@x'"))
                .hasSize(1);
        assertThat(erase("customers", "--key", "id=17", "--columns", "id")
                        .expect(2)
                        .err())
                .contains("cannot take another value");
    }

    @Test
    void retiredRenamedAndRetypedColumnsAreReachedAndAKeyThatReturnsWaitsForAPerson() {
        project.start(
                "create table t (id int primary key, mail varchar(20), old text); insert into t values (1, 'a', 'b'), (2, 'zebra.marker', 'zebra.marker'), (3, 'zebra.marker3', 'zebra.marker3')",
                "[t]",
                "");
        project.edit("[t]", "[{from: t, rename: {mail: email}}]");
        project.source.execute("alter table t alter id type bigint, alter mail type text, drop old");
        project.penstock("migrate").expect(0);
        project.source.execute("delete from t where id = 2; update t set mail = repeat('x', 30) where id = 3");
        Project.write(project.folder.resolve("keys.csv"), "\uFEFFID\r\n2\r\n99\r\n");
        assertThat(erase("t", "--keys-from", project.folder.resolve("keys.csv").toString())
                        .expect(2)
                        .err())
                .contains("1 key of the list: number 2");
        assertThat(erase("t", "--key", "id=two").expect(2).err()).contains("a key is not of the type (id bigint)");

        erase("t", "--key", "id=2").expect(0);
        erase("t", "--key", "id=3", "--columns", "email,old").expect(0);

        assertThat(project.dumpedWith(MARKER)).isEmpty();
        assertThat(everyRun("t", "id, mail, old", "run_id = 1")).containsExactly("1|1|a|b", "1|3|<null>|<null>");
        assertThat(project.runAfter("insert into t values (2, 'zebra.marker')")
                        .expect(2)
                        .err())
                .contains("t has a key again that was erased");
        assertThat(project.dumpedWith(MARKER)).isEmpty();
        project.source.execute("update t set mail = 'someone new' where id = 2");
        project.penstock("migrate").expect(0);
        project.runAfter("update t set mail = 'newer' where id = 2").expect(0);
        assertThat(project.published("t")).contains("2|newer");
    }

    private void deliver(String day, String rows) {
        Project.write(project.folder.resolve("t_" + day + ".csv"), ("id,email,v " + rows + " ").replace(' ', '\n'));
    }

    @Test
    void anOldFileDoesNotBringAnyoneBackAndThePublishedRunIsAuditedAgain() throws IOException {
        Project.write(project.file, """
            name: sales
            warehouse: {%s}
            sources: {crm: {type: files, settle: 0s, tables: [{name: t, from: 't_{date}.csv', key: [id], history: true}]}}
            checks: {t: [reconcile: {sum: [v]}, row_count: {min: 3}]}
            publish: {gate: tables}
            """.formatted(project.warehouse.yaml()));
        deliver("2025-01-01", "1,a,1 2,zebra.marker,2 3,zebra.marker3,3");
        deliver("2025-01-02", "1,a,1 2,zebra.marker,5 3,anonymous,3");
        project.run().expect(0);

        assertThat(erase("t", "--key", "id=2").expect(0).out())
                .contains("was audited in full: it now fails t: row_count.");
        erase("t", "--key", "id=3", "--columns", "email").expect(0);
        project.edit(", row_count: {min: 3}", "");
        project.run("--reload", "t").expect(0);

        assertThat(project.dumpedWith(MARKER)).isEmpty();
        assertThat(project.published("t")).containsExactlyInAnyOrder("1|a|1", "3|anonymous|3");
        deliver("2999-01-01", "1,a,1 2,zebra.marker,2 3,c,3");
        Files.setLastModifiedTime(project.folder.resolve("t_2999-01-01.csv"), FileTime.from(Instant.now()));
        assertThat(project.run().expect(2).err()).contains("line 3", "a key again that was erased");
        Files.delete(project.folder.resolve("home/erasure-key"));
        assertThat(project.run().expect(2).err()).contains("is the secret that they are known by");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void runsThatCannotBeCleanedAreNamedAndGoOnlyWhenAsked() {
        project.prepare(SHOP, "[customers]", """
              marts: {type: warehouse, tables: [{name: seen, query: select * from sales_next.customers}]}
            transform: {command: [/bin/sh, -c, exit 0], full_refresh: true}
            models: [{name: aged, sql: "select email, current_date as day from {{ ref('customers') }}"}]
            publish: {gate: stages}""");
        project.run().expect(0);
        project.penstock("pin", "march").expect(0);
        project.source.execute(DELETE);
        assertThat(erase("customers", "--key", "id=17").expect(2).err())
                .contains(
                        "give up runs 1, 2 and the pin march",
                        "aged: it reads the clock",
                        "seen: the transform wrote it");

        assertThat(erase("customers", "--key", "id=17", "--give-up").expect(0).out())
                .contains("Given up: runs 1, 2 and the pin march");

        assertThat(project.dumpedWith(MARKER, "sales_march.")).isEmpty();
        assertThat(rows("select run_id, state from dq.run")).containsExactly("3|published");
        assertThat(project.published("seen")).containsExactly("1|a@x|Ann");
        assertThat(project.penstock("erasures").expect(0).out()).contains("refused", "done");
    }

    @Test
    void theKeyGoesFromTheChecksumsOfACursorToo() {
        project.start(
                "create table logins (login text primary key, changed int); insert into logins values ('MARKER', 1), ('stays', 1)",
                "[{from: logins, cursor: changed}]",
                "");
        project.source.execute("delete from logins where login = 'MARKER'");

        project.penstock("erase", "logins", "--key", "login=MARKER", "--reason", "asked")
                .expect(0);

        assertThat(project.dumpedWith("MARKER")).isEmpty();
        project.runAfter("insert into logins values ('new', 0)").expect(0);
        assertThat(project.published("logins")).containsExactlyInAnyOrder("stays|1", "new|0");
        project.penstock("remove", "--yes").expect(0);
        assertThat(project.dumpedWith("_penstock_checksum")).isEmpty();
    }

    @Test
    void aRunThatOnlyTheErasedRowsHeldIsAuditedAgain() {
        project.start("create table people (id int primary key); insert into people values (1), (2)", "[people]", "");
        Project.write(project.folder.resolve("tiers.csv"), "id,tier\n1,gold\n2,silver\n");
        project.define(
                "[people]",
                "  drops: {type: files, settle: 0s, tables: [{name: tiers, from: tiers.csv, key: [id]}]}\nchecks: {tiers: [references: {columns: [id], table: people}]}");
        project.run().expect(0);
        project.runAfter("delete from people where id = 2; insert into people values (3)")
                .expect(1);

        assertThat(erase("people", "--key", "id=2", "--cascade").expect(0).out())
                .contains("The files of tiers are not changed");

        assertThat(project.published("people")).containsExactlyInAnyOrder("1", "3");
        assertThat(project.published("tiers")).containsExactly("1|gold");
    }

    @Test
    void aSatellitesNameMayHaveBeenAModels() {
        project.start(
                "create table item (id int primary key, name text); insert into item values (1, 'Annabel'), (2, 'Bo')",
                "[{from: item, history: true}]",
                "models: [{name: sat_item, sql: \"select name from {{ ref('item') }}\"}]");
        project.edit("models:", "# models:");
        project.edit("history: true", "vault: {hub: item}");
        project.runAfter("delete from item where id = 1").expect(0);

        project.penstock("erase", "item", "--key", "id=1", "--reason", "asked").expect(0);

        assertThat(project.dumpedWith("Annabel")).isEmpty();
        assertThat(project.warehouse.rows("select name from sales.sat_item")).containsExactly("Bo");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itReachesTheSameSourceTableUnderEveryNameAndNoOtherTable(boolean wholeRows) {
        project.start("""
   create table item (id int primary key, name text); insert into item values (1, 'Annabel'), (2, 'Bo');
   create table other (id int primary key, name text); insert into other values (1, 'Cy')""", "[other, {from: item, name: at_first, rename: {id: no, name: title}}]", "");
        project.penstock("pin", "march").expect(0);
        project.edit(
                "{from: item, name: at_first, rename: {id: no, name: title}}",
                "item, {from: item, name: twin, rename: {name: label}}");
        project.run().expect(0);
        project.source.execute(
                wholeRows ? "delete from item where id = 1" : "update item set name = null where id = 1");

        (wholeRows ? erase("item", "--key", "id=1") : erase("item", "--key", "id=1", "--columns", "name")).expect(0);

        assertThat(project.dumpedWith("Annabel")).isEmpty();
        assertThat(rows("select title from sales_march.at_first"))
                .contains("Bo")
                .hasSize(wholeRows ? 1 : 2);
        assertThat(rows("select name from sales_march.other")).containsExactly("Cy");
    }

    @Test
    void aKeyThatHoldsOnlyWithinOnePartOfATableErasesNothingInAnother() {
        project.start(
                "create table item (shop text, id int, name text, primary key (shop, id)); insert into item values ('eu', 1, 'Annabel'), ('eu', 2, 'Bo'), ('us', 1, 'Cy')",
                "[{from: item, name: eu, key: [id], where: shop = 'eu'}, {from: item, name: us, key: [id], where: shop = 'us'}]",
                "");
        project.source.execute("delete from item where name = 'Annabel'");

        assertThat(erase("eu", "--key", "id=1").expect(0).out()).contains("us has rows of the same table");

        assertThat(project.dumpedWith("Annabel")).isEmpty();
        assertThat(rows("select name from sales.us")).containsExactly("Cy");
    }

    @Test
    void itFindsAKeyAsItWasSpelledBeforeNormalizeAndNamesTheSourcesQueries() {
        project.start(
                "create table item (id text primary key, name text); insert into item values ('a', 'Annabel'), ('b', 'Bo')",
                "[{from: item, history: true}, {name: counted, query: select count(*) as n from item}]",
                "");
        project.edit("history: true", "history: true, normalize: {id: [upper]}");
        project.runAfter("delete from item where id = 'a'").expect(0);

        assertThat(erase("item", "--key", "id=a").expect(0).out()).contains("Earlier rows of counted");

        assertThat(project.dumpedWith("Annabel")).isEmpty();
    }

    @Test
    void aRunWhoseKeysWereHashedOtherwiseMustBeGivenUp() {
        project.start(
                "create table item (id int primary key, name text); insert into item values (1, 'Annabel'), (2, 'Bo')",
                "[{from: item, mask: {id: hash}}]",
                "mask_key: the first of two secrets");
        project.edit("the first", "the second");
        project.penstock("migrate").expect(0);
        project.source.execute("delete from item where id = 1");

        Project.Result refused = erase("item", "--key", "id=1").expect(2);
        assertThat(refused.err() + refused.out()).contains("give up run 1", "masked in another way");
        erase("item", "--key", "id=1", "--give-up").expect(0);

        assertThat(project.dumpedWith("Annabel")).isEmpty();
    }
}
