package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** `runs`, `diff`, `sql` on another run, `suggest` and `show`. */
class LookingAroundTest extends ProjectTest {
    private static final String RANGE = "checks: {orders: [{range: {column: total, min: 0}}]}";

    private void startWithThreeOrders() {
        project.start("""
            create table orders (id int primary key, total numeric(8,2), state text); create table notes (note text);
            insert into orders values (1, 10, 'open'), (2, 20, 'open'), (3, 30, 'open'); insert into notes values ('a'), ('a')""", "[orders, notes]", RANGE);
    }

    private String out(String command, String... rest) {
        return project.penstock(command, rest).expect(0).out().replaceAll(" +", " ");
    }

    @Test
    void diffTellsRowsColumnsAndSumsInEitherDirection() {
        startWithThreeOrders();
        out("pin", "march");
        project.runAfter(
                "update orders set total = 11.5, state = 'paid' where id = 1; update orders set state = 'paid' where id = 2; insert into notes values ('a')");
        project.runAfter(
                        "update orders set state = 'open' where id = 2; delete from orders where id = 3; insert into orders values (4, -1, null)")
                .expect(1);

        assertThat(out("diff", "march", "3"))
                .contains(
                        "from run 1 to run 3: 2 tables differ",
                        "orders: 1 added, 1 changed, 1 removed",
                        "total 1 row -29.50",
                        "changed 1 10.00 -> 11.50 open -> paid",
                        "added 4 -1.00 NULL",
                        "removed 3 30.00 open",
                        "notes: 1 added, 0 changed, 0 removed");
        assertThat(out("diff", "3", "1", "--table", "orders"))
                .contains("total 1 row +29.50", "11.50 -> 10.00", "removed 4")
                .doesNotContain("notes");
        JsonNode usual = project.penstock("diff", "--json").expect(0).json();
        assertThat(usual.get("from") + " " + usual.get("to") + " " + usual.at("/tables/0/columns/2/changed"))
                .isEqualTo("2 3 1");
        assertThat(project.penstock("diff", "9").expect(2).err()).contains("there is no run 9");
    }

    @Test
    void diffComparesTheColumnsThatBothRunsHave() {
        startWithThreeOrders();
        project.runAfter("alter table orders add shop text default 'n'; update orders set total = 12 where id = 1")
                .expect(0);

        assertThat(out("diff"))
                .contains("from run 1 to run 2", "orders: 0 added, 1 changed, 0 removed", "the column shop is new");
    }

    @Test
    void sqlReadsAHeldRunAndWhatReadersSawAtATime() {
        startWithThreeOrders();
        project.runAfter("update orders set total = 100 where id = 1").expect(0);
        project.age("1 hour");
        out("rollback", "--reason", "too much");
        project.runAfter("update orders set total = -5 where id = 1");
        String sum = "with orders as (select * from orders where id < 3) select sum(total) from orders";
        Instant now = Instant.now();

        assertThat(out("sql", sum, "--run", "3")).contains("15.00");
        assertThat(out("sql", sum, "--as-of", now.minusSeconds(1800).toString()))
                .contains("120.00");
        assertThat(out("sql", sum, "--as-of", Words.time(now))).contains("30.00");
        assertThat(project.penstock("sql", sum, "--as-of", "2001-01-01T00:00")
                        .expect(2)
                        .err())
                .contains("readers saw nothing yet", "nearest that is kept is run 1");
        assertThat(project.penstock("sql", sum, "--as-of", "2001-01-01")
                        .expect(2)
                        .err())
                .contains("not a date with a time");
        assertThat(project.penstock("sql", "select * from sales.orders", "--run", "3")
                        .expect(2)
                        .err())
                .contains("Leave the schema out");
        assertThat(out("runs")).containsSubsequence("3 held", "orders: range (total)", "2 rolled back", "1 published");
    }

    @Test
    void aTimeWhoseRunHasExpiredIsNeverAnsweredFromAnother() {
        startWithThreeOrders();
        project.age("100 days");
        String then = Instant.now().minus(Duration.ofDays(90)).toString();
        for (int total = 1; total <= 3; total++) {
            project.runAfter("update orders set total = " + total).expect(0);
            project.age(total < 3 ? "31 days" : "1 second");
        }
        project.run().expect(0);

        Project.Result asked = project.penstock(
                "sql",
                "select * from orders",
                "--as-of",
                Instant.parse(then).minus(Duration.ofDays(62)).toString());

        assertThat(asked.expect(2).err()).contains("run 1, which has expired", "The nearest that is kept is run");
        assertThat(asked.out()).isEmpty();
        assertThat(project.penstock("sql", "select * from orders", "--run", "1")
                        .expect(2)
                        .err())
                .contains("run 1 has expired", "the nearest is 3");
    }

    @Test
    void showLeadsWithWhatFailedAndWhatToDo() {
        startWithThreeOrders();
        project.runAfter("update orders set total = -5 where id = 1").expect(1);

        assertThat(out("show"))
                .containsSubsequence(
                        "run 2: held",
                        "failed: orders: range (total)",
                        "-5.00",
                        "what next:",
                        "penstock diff",
                        "penstock accept",
                        "penstock release",
                        "against run 1",
                        "passed");
    }

    @Test
    void suggestedChecksPassAndQuoteNothingPersonal() {
        project.start("""
            create table categories (id int primary key); insert into categories values (1), (2);
            create table customers (id int primary key, code text, tier text, gender text, credit int, balance int, category_id int, note text);
            insert into customers select i, 'c' || i, (array['it''s', '${x}'])[1 + i % 2], 'xf', i, i, 1 + i % 2, 'n' || i % 15 from generate_series(1, 40) i""", "[categories, customers]", "checks: {customers: [{expression: credit < 1000}]}");
        project.runAfter("update customers set balance = -1, note = null where id = 1")
                .expect(0);
        project.runAfter("update customers set credit = 5000, tier = 'never published' where id = 2")
                .expect(1);
        project.runAfter("update customers set balance = 1, note = 'n', credit = 1, tier = '${x}' where id <= 2")
                .expect(0);

        String yaml = project.penstock("suggest").expect(0).out();

        assertThat(yaml)
                .contains(
                        "not_null: [code, tier, gender, credit, balance, category_id]",
                        "unique: [code]",
                        "range: {column: credit, min: 0}",
                        "references: {columns: [category_id], table: categories, to: [id]}",
                        "accepted_values: {column: tier",
                        "of 3 published runs")
                .doesNotContain("xf", "column: balance", "never published");
        project.define("[categories, customers]", yaml);
        project.runAfter("update customers set credit = 2 where id = 1").expect(0);
        assertThat(out("suggest")).contains("Nothing to suggest");
    }

    @Test
    void aLargePipelinesPagesListWhatMovedOrFailedAndOfferTheRest() {
        project.start(
                IntStream.range(100, 170)
                        .mapToObj(
                                "create table t%1$d (id int primary key, n int); insert into t%1$d values (1, 1)"
                                        ::formatted)
                        .collect(Collectors.joining(";")),
                "[public.*]",
                "checks: {t169: [{range: {column: n, min: 0}}]}");
        project.runAfter("insert into t168 values (2, 1); update t169 set n = -1")
                .expect(1);
        try (Served served = new Served(project)) {
            UnaryOperator<String> page = path -> served.get(Served.OPERATOR, "/pipelines/sales" + path)
                    .expect(200)
                    .body();
            assertThat(page.apply(""))
                    .contains("Rows of t168", "6 of 70 tables", "Passed in 1 of 2 runs")
                    .doesNotContain("t150");
            assertThat(page.apply("/runs/2"))
                    .contains(">t168<", ">t169<", "25 of 70 tables", "?all=true#checks")
                    .doesNotContain("t150");
            assertThat(page.apply("/runs/2?all=true")).contains(">t150<").doesNotContain("Show all");
            assertThat(page.apply("/runs/2/lineage"))
                    .contains("It failed at t169", "50 tables more")
                    .doesNotContain("t150");
        }
    }

    @Test
    void theApiTakesARollbackForNowAndNoOtherTime() {
        startWithThreeOrders();
        project.runAfter("update orders set total = 11 where id = 1").expect(0);
        String rollback = "{\"kind\": \"rollback\", \"run\": 1, \"reason\": \"wrong\", \"when\": \"%s\"}";
        try (Served served = new Served(project)) {
            assertThat(served.post("/api/v1/pipelines/sales/decisions", "application/json", rollback.formatted("later"))
                            .expect(400)
                            .body())
                    .contains("it is not `now`");
            assertThat(served.settle("decisions", rollback.formatted("now"))
                            .get("subject")
                            .asText())
                    .isEqualTo("now");
        }
        assertThat(project.warehouse.rows("select run_id from sales._freshness"))
                .containsExactly("1");
    }
}
