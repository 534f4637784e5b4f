package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.monitor.http.Links;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** In real Chromium, while `penstock run` writes beside the services and tells them nothing. Each test goes on from the last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleTruthTest {
    private static final String SALES = "/pipelines/sales";

    private static Project project;
    private static Served served;
    private static Browser browser;

    @BeforeAll
    static void start() {
        assumeTrue(Browser.isInstalled(), "chromium and chromedriver are not on the PATH");
        project = new Project();
        project.start(
                "create table orders (id int primary key, total int, note text); insert into orders values (1, 4711, 'fine'), (2, 20, 'fine')",
                "[orders]",
                """
            models: [{name: revenue, sql: "select sum(total) as total from {{ ref('orders') }}"}]
            checks: {orders: [{range: {column: total, min: 0}}]}""");
        project.penstock("pin", "march").expect(0);
        project.edit("min: 0}}]", "min: 0}}, {name: closed month, unchanged: {pin: march}, where: id > 100}]");
        served = new Served(project);
        browser = new Browser();
        open("/sign-in");
        signIn();
        browser.sees("sales is published");
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
            served.close();
            project.close();
        }
    }

    private static void open(String path) {
        browser.open(served.url + path);
    }

    private static void signIn() {
        browser.type("token", Served.OPERATOR);
        browser.press("Sign in");
    }

    private static String typed(String field) {
        return String.valueOf(browser.evaluate("return document.getElementsByName('" + field + "')[0].value"));
    }

    @Test
    @Order(1)
    void aRunThatTheCommandHeldShowsOnOpenAndNewPagesAndItsRowsEarlierValueIsAClickAway() {
        project.runAfter("update orders set total = -5, note = repeat(e'line\\n', 50) where id = 1")
                .expect(1);

        assertThat(served.get(Served.VIEWER, "/").body()).contains("sales needs attention");
        browser.sees("sales needs attention");
        open(SALES + "/runs/2");
        browser.sees("line and more lines");
        assertThat((Long) browser.evaluate("return document.querySelector('.finding tbody').offsetHeight"))
                .isLessThan(60);
        browser.follow("Versions");
        browser.sees("orders: id = 1", "4711", "not published");
        open(SALES + "/runs/2/lineage");
        browser.sees("It failed at orders.", "Downstream: revenue, the schema sales.");
    }

    @Test
    @Order(2)
    void anOlderHeldRunIsReleasedOnlyWithAWarningAndOnlyAgainstWhatWasSeen() {
        project.runAfter("update orders set total = -6 where id = 1").expect(1);
        open(SALES + "/decide/release?run=3");
        browser.type("reason", "test data");
        assertThat(served.get(Served.OPERATOR, SALES + "/decide/release?run=2").body())
                .contains("It failed its audit", "orders: range (total)", "What changes for readers");
        project.penstock("release", "2", "--reason", "someone else was quicker").expect(0);

        browser.press("Release run 3");

        browser.sees("while readers saw run 1, and they now see run 2", "instead of run 2");
        assertThat(typed("reason")).isEqualTo("test data");
        assertThat(served.settle("decisions", "{\"kind\": \"rollback\", \"run\": 1, \"seen\": 1, \"reason\": \"late\"}")
                        .get("state")
                        .asText())
                .isEqualTo("refused");
        assertThat(project.published("orders")).anyMatch(row -> row.startsWith("1|-5|"));
    }

    @Test
    @Order(3)
    void aFormOutlivesItsSessionAndARolledBackRunSaysSo() {
        String reason = "wrong\n".repeat(19) + "x".repeat(995 - 6 * 19);
        open(SALES + "/decide/rollback");
        browser.sees("instead of run 2", "What changes for readers");
        browser.evaluate("document.getElementsByName('reason')[0].value = `" + reason + "`");
        browser.forgetCookies();
        browser.press("Roll back");
        browser.sees("Your session has ended, so nothing was recorded.");
        signIn();
        browser.sees("Go back to");
        assertThat(typed("reason")).isEqualTo(reason);
        browser.press("Roll back");
        browser.sees("Rollback to run 1 is done");

        open(SALES + "/runs/2");

        browser.sees("It was rolled back, to run 1.", "ann, today");
        assertThat(browser.text()).doesNotContain("Pin…");
        browser.follow("Release…");
        browser.sees("It was rolled back, to run 1.");
    }

    @Test
    @Order(4)
    void aLaterRunShowsWhoAcceptedWhichRowsAndWhyItWasLoaded() {
        project.penstock("resume", "--reason", "go on").expect(0);
        project.runAfter("update orders set total = 21 where id = 2").expect(1);
        project.penstock(
                        "accept",
                        project.penstock("show", "--json").json().get("run").asText(),
                        "--check",
                        "orders: range (total)",
                        "--reason",
                        "a known refund",
                        "--until",
                        "2999-01-01")
                .expect(0);
        project.source.execute("update orders set total = 22 where id = 2");
        JsonNode answer = served.settle("requests", "{\"id\": \"nightly\", \"reason\": \"month end\"}");

        browser.open(answer.get("console").asText());

        browser.sees("ann asked for it: month end", "a known refund", "2999");
        browser.follow("Which rows");
        browser.sees("Accepted rows", "-6");
    }

    @Test
    @Order(5)
    void aBadPinNameIsRefusedOnItsForm() {
        open(SALES + "/decide/pin?run=1");
        browser.type("name", "end of March");
        browser.type("reason", "closed");
        browser.press("Pin run 1");

        browser.sees("that cannot be a pin's name");
        assertThat(typed("name") + ", " + typed("reason")).isEqualTo("end of March, closed");
    }

    @Test
    @Order(5)
    void unpinningWarnsOfTheChecksThatNeedThePin() {
        open(SALES + "/decide/unpin?name=march");

        browser.sees("these checks cannot run", "closed month");
    }

    @Test
    @Order(5)
    void theApiRefusesAnIdThatIsNoText() {
        assertThat(
                        browser.evaluate(
                                "return fetch('/api/v1/pipelines/sales/requests', {method: 'POST', headers: {'Content-Type': 'application/json'}, body: '{\"id\": 5}'}).then(async reply => reply.status + await reply.text())"))
                .asString()
                .startsWith("400")
                .contains("id: it is not text");
    }

    @Test
    @Order(6)
    void everyPageFitsAPhoneWithDatesFromLastYear() {
        project.age("400 days");
        browser.narrowTo(375);
        for (String path : List.of(
                "/",
                SALES,
                SALES + "/runs",
                SALES + "/runs/2",
                SALES + "/runs/2/lineage",
                SALES + "/runs/2/row?table=orders&key1=1",
                SALES + "/diff?from=1&to=2",
                SALES + "/suggestions",
                SALES + "/decide/rollback",
                Links.check("sales", 2, "orders: range (total)"))) {
            open(path);
            assertThat(browser.text()).as(path).doesNotContain("Not found", "Not available", "That did not work");
            assertThat(browser.evaluate("return document.documentElement.scrollWidth"))
                    .as(path)
                    .isEqualTo(375L);
        }
    }
}
