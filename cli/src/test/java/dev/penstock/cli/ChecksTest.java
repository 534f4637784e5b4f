package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The edges of checks, and their shared settings. */
class ChecksTest extends ProjectTest {
    private Project.Result audit(String ddl, String checks) {
        project.prepare(ddl, "[public.*]", "checks: " + checks);
        return project.run();
    }

    private static String outcome(Project.Result result, String name) {
        JsonNode check = result.check(name);
        return check.get("status").asText() + " " + check.get("failedRows") + "/" + check.get("examinedRows");
    }

    @Test
    void aKeyOfSeveralColumnsFailsOnANullAloneAndUniqueOnlyOnWholeTwins() {
        project.prepare(
                """
   create table t (a int, b text, c int, d text, e int);
   insert into t values (1, 'x', 1, null, null), (2, null, 1, null, null), (3, 'x', 2, 'y', 5), (4, 'x', 2, 'y', 6)""",
                "[{from: t, key: [a, b]}]",
                "checks: {t: [{name: cd, unique: [c, d]}, {name: de, unique: [d, e]}, {name: c, unique: [c]}, {name: e, unique: [e]}]}");

        Project.Result result = project.run().expect(1);

        assertThat(Stream.of("keys (a, b)", "cd", "de", "c", "e")
                        .map(name ->
                                result.check("t: " + name).get("failedRows").asInt()))
                .containsExactly(1, 2, 0, 4, 0);
    }

    @Test
    void aNullAmongTheParentsKeysHidesNoOrphan() {
        audit(
                        "create table p (id int); insert into p values (1), (null); create table c (p int); insert into c values (1), (42)",
                        "{c: [{references: {columns: [p], table: p, to: [id]}}]}")
                .expect(1);

        assertThat(project.penstock("show", "--json")
                        .check("c: references p (p)")
                        .get("sample")
                        .toString())
                .isEqualTo("[{\"p\":\"42\"}]");
    }

    @Test
    void aCompositeReferenceExemptsANullUnlessToldOtherwise() {
        Project.Result result = audit(
                """
                create table p (a int, b text, primary key (a, b)); insert into p values (1, 'a'), (2, 'b');
                create table c (a int, b text); insert into c values (1, 'a'), (1, 'b'), (2, null)""",
                "{c: [{references: {columns: [a, b], table: p}}, {name: strict, references: {columns: [a, b], table: p, allow_null: false}}]}");

        assertThat(outcome(result, "c: references p (a, b)")).isEqualTo("failed 1/3");
        assertThat(outcome(result, "c: strict")).isEqualTo("failed 2/3");
    }

    @Test
    void aRuleThatIsNullFailsUnlessThatIsAllowed() {
        Project.Result result = audit(
                "create table o (ordered int, shipped int); insert into o values (5, 6), (5, null)",
                "{o: [{expression: shipped >= ordered}, {name: lenient, expression: {sql: shipped >= ordered, allow_null: true}}]}");

        assertThat(outcome(result, "o: expression (shipped >= ordered)")).isEqualTo("failed 1/2");
        assertThat(outcome(result, "o: lenient")).isEqualTo("passed 0/2");
    }

    @Test
    void zeroPassesALimitAndNullOrNoRowDoesNot() {
        Project.Result result = audit("create table t (id int)", """
                {t: [{name: zero, aggregate: {query: select 0, max: 5}}, {name: nothing, aggregate: {query: select null::int, max: 5}},
                     {name: no row, aggregate: {query: select 1 where false, max: 5}}]}""").expect(1);

        assertThat(result.check("t: zero").get("status").asText()).isEqualTo("passed");
        assertThat(result.check("t: zero").get("measured").asInt(-1)).isZero();
        for (String name : List.of("t: nothing", "t: no row")) {
            assertThat(result.check(name).get("status").asText()).isEqualTo("error");
            assertThat(result.check(name).get("detail").asText()).startsWith("not evaluated");
        }
    }

    @Test
    void whereTolerateAndSeverityApply() {
        Project.Result result = audit(
                        "create table t (id int primary key, n int); insert into t select i, nullif(i % 50, 0) from generate_series(1, 200) i",
                        """
                {t: [{name: rows, not_null: n, tolerate: 4}, {name: share, not_null: n, tolerate: 2%},
                     {name: warns, not_null: n, tolerate: 1.9%, severity: warn},
                     {name: guarded, expression: 100 / (id - 1) >= 0, where: id > 1 and id < 50},
                     {name: bound, row_count: {max: 190}, tolerate: 10}]}""")
                .expect(0);

        assertThat(Stream.of("rows", "share", "warns", "guarded", "bound").map(name -> outcome(result, "t: " + name)))
                .containsExactly("passed 4/200", "passed 4/200", "warned 4/200", "passed 0/48", "passed 0/200");
        assertThat(project.warehouse.value("select verdict from sales._freshness"))
                .isEqualTo("warned");
    }

    @Test
    void aCheckThatCannotRunHoldsTheRunAndSpoilsNoOther() {
        project.warehouse.execute("create sequence counter");
        Project.Result result = audit(
                        "create table t (id int primary key, doc jsonb); insert into t values (1, '{\"a\": 1}')", """
                {t: [{name: broken, expression: id / 0 = 1, severity: warn}, {name: beside it, expression: "doc ? 'a'"},
                     {name: writes, sql: "select nextval('counter')"}, {name: slow, sql: select pg_sleep(60), timeout: 1s}]}""")
                .expect(1);

        assertThat(result.check("t: broken").get("detail").asText()).contains("division by zero");
        assertThat(outcome(result, "t: beside it")).isEqualTo("passed 0/1");
        assertThat(result.check("t: writes").get("detail").asText()).contains("read-only");
        assertThat(result.check("t: slow").get("detail").asText()).contains("within 1s");
    }

    @Test
    void theSourcesForeignKeysAreCheckedAndCanBeTunedOrTurnedOff() {
        project.prepare("""
                create table p (id int primary key); create table c (id int primary key, p int); insert into c values (1, 42);
                alter table c add foreign key (p) references p not valid""", "[public.*]", "free_checks: {}");
        assertThat(outcome(project.run().expect(0), "c: references p (p)")).isEqualTo("warned 1/1");

        project.edit("free_checks: {}", "free_checks: {references: error}");
        project.runAfter("insert into p values (1)").expect(1);

        project.edit("[public.*]", "[public.*, {from: c, free_checks: {references: off}}]");
        assertThat(project.run().expect(0).out()).doesNotContain("references");
    }

    @Test
    void sqlInAFileReadsThePublishedAndTheChangedRows() {
        Project.write(project.folder.resolve("no price doubles.sql"), """
                \uFEFF-- one row for each price that has more than doubled\r
                select c.id from {{ changed('t') }} c join {{ published('t') }} p on p.id = c.id where c.price > 2 * p.price;\r
                """);
        audit(
                        "create table t (id int primary key, price int); insert into t values (1, 10), (2, 10)",
                        "{t: [{sql: no price doubles.sql}]}")
                .expect(0);

        project.runAfter("update t set price = 19").expect(0);

        assertThat(outcome(
                        project.runAfter("update t set price = 39 where id = 2").expect(1), "t: sql"))
                .isEqualTo("failed 1/2");
    }

    @Test
    void relativeChecksCompareWithThePublishedRunAndNotThePreviousOne() {
        audit(
                        "create table t (id int primary key); insert into t select generate_series(1, 100)",
                        "{t: [{row_count_change: {max_drop: 10%}}]}")
                .expect(0);
        project.runAfter("delete from t where id > 50").expect(1);

        assertThat(project.runAfter("delete from t where id = 50")
                        .expect(1)
                        .check("t: row_count_change")
                        .get("detail")
                        .asText())
                .startsWith("from 100 to 49 rows");
    }

    @Test
    void anAnomalyIsQuietUntilItHasHistoryAndLearnsOnlyFromPublishedRuns() {
        audit(
                        "create table t (id int primary key, n int); insert into t values (1, 100)",
                        "{t: [{anomaly: {of: max(n), min_runs: 4}}]}")
                .expect(0);
        for (int n : List.of(5000, 102, 98)) {
            assertThat(project.runAfter("update t set n = " + n).expect(0).out())
                    .contains("it needs 4 published runs");
        }
        project.runAfter("update t set n = 104").expect(0);

        for (int n : List.of(5001, 5002, 5003, 5004, 5005)) {
            project.runAfter("update t set n = " + n).expect(1);
        }
    }

    @Test
    void rangesThatOnlyTouchOverlapIfTheyHoldTheirEnds() {
        Project.Result result = audit(
                "create table t (k int, a int, b int); insert into t values (1, 1, 5), (1, 5, 9), (2, 1, 100), (2, 10, 20), (2, 30, 40), (3, 1, null), (4, 1, 2)",
                "{t: [{name: half open, no_overlap: {from: a, to: b, per: k}}, {name: closed, no_overlap: {from: a, to: b, per: k, inclusive: true}}]}");

        assertThat(outcome(result, "t: half open")).isEqualTo("failed 3/7");
        assertThat(outcome(result, "t: closed")).isEqualTo("failed 5/7");
    }

    @Test
    void checkTriesEditedChecksAndRecordsNothing() {
        audit(
                        "create table t (id int primary key, n int); insert into t values (1, -7)",
                        "{t: [{range: {column: n, min: -9}}]}")
                .expect(0);
        String ledger =
                "select (select string_agg(r::text, '') from dq.run r), (select count(*) from dq.check_result), (select count(*) from dq.outbox)";
        String before = project.warehouse.value(ledger);
        project.edit("min: -9", "min: 0");

        assertThat(project.penstock("check").expect(1).out()).contains("would be held", "-7");

        assertThat(project.warehouse.value(ledger)).isEqualTo(before);
    }

    @Test
    void showCountsAgainstThePublishedRunAndJunitTellsCi() throws Exception {
        audit(
                        "create table t (id int primary key, n int); insert into t values (1, 1), (2, 2), (3, 3)",
                        "{t: [{name: \"<b> & \\e\", range: {column: n, min: 0}}]}")
                .expect(0);
        project.runAfter("update t set n = -1 where id in (1, 2); insert into t values (4, 4), (5, 5)")
                .expect(1);
        project.source.execute("update t set n = 1 where id = 1; delete from t where id in (3, 4)");
        Path report = project.folder.resolve("reports/checks.xml");

        project.run("--junit", report.toString()).expect(1);

        JsonNode table = project.penstock("show", "--json").json().at("/tables/0");
        assertThat(Stream.of("added", "changed", "removed")
                        .map(field -> table.get(field).asInt()))
                .containsExactly(1, 1, 1);
        var suite = javax.xml.parsers.DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(report.toFile())
                .getDocumentElement();
        assertThat(suite.getAttribute("tests") + " " + suite.getAttribute("failures"))
                .isEqualTo("3 1");
        assertThat(suite.getElementsByTagName("failure")
                        .item(0)
                        .getParentNode()
                        .getAttributes()
                        .getNamedItem("name")
                        .getNodeValue())
                .isEqualTo("t: <b> & ?");
    }
}
