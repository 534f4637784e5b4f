package dev.penstock.cli;

import static dev.penstock.cli.Served.OPERATOR;
import static dev.penstock.cli.Served.TIMEOUT;
import static dev.penstock.cli.Served.VIEWER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.http.Urls;
import dev.penstock.monitor.route.Route;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The API and the pages over HTTP, before real services. Run 1 is published and run 2 is held, until the last tests. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ApiTest {
    private static final String SALES = "/api/v1/pipelines/sales";
    private static final String JSON = "application/json";
    private static final String RANGE = "orders: range (total)";
    private static final String NIGHTLY = "scheduled__2025-03-02T02:00:00+00:00 / é";

    private static Project project;
    private static Served served;
    private static OpenApiDocument document;

    @BeforeAll
    static void holdARun() {
        project = new Project();
        project.start(
                "create table orders (id int primary key, total int, buyer text); insert into orders values (1, 10, 'a')",
                "[orders]",
                """
                mask_key: sixteen letters or more
                checks:
                  orders:
                    - range: {column: total, min: 0}
                    - {name: lowest total, aggregate: {of: min(total), min: 0}, severity: warn}""");
        served = new Served(project);
        document = OpenApiDocument.parse(
                served.get(VIEWER, "/api/v1/openapi.yaml").expect(200).body());
        // If the load at start-up answered the request, its event would come later, and start a load with its label.
        await().atMost(TIMEOUT)
                .until(() ->
                        served.get(VIEWER, SALES).json().path("state").asText().equals("published"));
        served.settle("requests", "{\"id\": \"idle\"}");
        project.source.execute("insert into orders values (2, -98765432, 'Mr Secret')");
        served.settle("requests", "{\"id\": \"" + NIGHTLY + "\"}");
        await().atMost(TIMEOUT)
                .until(() ->
                        served.get(VIEWER, SALES).json().path("state").asText().equals("held"));
    }

    @AfterAll
    static void stop() {
        served.close();
        project.close();
    }

    private static JsonNode decide(String fields) {
        JsonNode decision = served.settle("decisions", "{" + fields.replace('\'', '"') + ", \"reason\": \"because\"}");
        document.assertDescribes("post", "/pipelines/{pipeline}/decisions", 200, decision);
        return decision;
    }

    @Test
    @Order(1)
    void theDocumentHasJustTheRoutesAndDescribesWhatTheyAnswer() {
        List<Route> routes = served.site.routes().stream()
                .filter(route -> route.path().startsWith("/api/"))
                .toList();
        assertThat(routes)
                .map(route -> route + " " + route.needs().name().toLowerCase(Locale.ROOT))
                .containsExactlyInAnyOrderElementsOf(document.operations());

        String decision = decide("'kind': 'pin', 'name': 'march'").get("id").asText();
        for (Route route : routes) {
            String path = route.path();
            if (route.method().equals("GET") && !path.endsWith(".yaml") && !path.contains("erasures")) {
                String filled = path.replace("{pipeline}", "sales")
                        .replace("{run}", "2")
                        .replace("requests/{id}", "requests/" + Urls.encode(NIGHTLY))
                        .replace("{id}", decision);
                JsonNode body = served.get(
                                OPERATOR,
                                filled + "?"
                                        + Urls.query(
                                                "check",
                                                RANGE,
                                                "from",
                                                "march",
                                                "to",
                                                2,
                                                "table",
                                                "orders",
                                                "key1",
                                                2,
                                                "time",
                                                Instant.now()))
                        .expect(200)
                        .json();
                document.assertDescribes("get", path.substring("/api/v1".length()), 200, body);
            }
        }
        document.assertDescribes(
                "get",
                "/pipelines/{pipeline}",
                404,
                served.get(VIEWER, SALES + "s").expect(404).json());
    }

    @Test
    @Order(1)
    void aDiffAndAStoryShowValuesOnlyToAnOperator() {
        for (String path : List.of(SALES + "/diff?from=1&to=2", "/pipelines/sales/diff?from=1&to=2")) {
            await().atMost(TIMEOUT)
                    .untilAsserted(
                            () -> assertThat(served.get(OPERATOR, path).body()).contains("Mr Secret"));
            assertThat(served.get(VIEWER, path).expect(200).body().replace(",", ""))
                    .contains("orders")
                    .doesNotContain("98765432", "Mr Secret");
        }
        served.get(VIEWER, SALES + "/runs/2/row?table=orders&key1=2").expect(403);
        served.get(OPERATOR, SALES + "/runs/2/row?table=orders&key1=" + Urls.encode("2' or '1'='1"))
                .expect(400);
        assertThat(served.post(SALES + "/requests", JSON, "{\"id\": 5}")
                        .expect(400)
                        .body())
                .contains("id: it is not text");
    }

    /** Each as the manual has it, with what its orchestrator fills in. */
    @Test
    @Order(1)
    void theManualsCallsFromDataFactoryAndAirflowWork() throws IOException {
        String manual = Files.readString(TestServers.checkout().resolve("docs/api.md"));
        UnaryOperator<String> found = pattern -> Pattern.compile(pattern, Pattern.DOTALL)
                .matcher(manual)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        JsonNode activity = new ObjectMapper()
                .readTree(found.apply("From Data Factory.*?```json(.*?)```"))
                .at("/0/typeProperties");
        String site = "https://penstock.example.com";

        JsonNode factory = served.post(
                        activity.get("url").asText().replace(site, ""),
                        activity.at("/headers/Content-Type").asText(),
                        activity.at("/body/value").asText().replace("@{pipeline().RunId}", "idle"))
                .expect(200)
                .json();
        JsonNode airflow = served.post(
                        found.apply("requests.post\\(\\s*\"(.*?)\"").replace(site, ""),
                        JSON,
                        found.apply("json=(\\{.*?}),").replace("run_id", '"' + NIGHTLY + '"'))
                .expect(200)
                .json();

        assertThat(factory.get(found.apply("equals\\(activity\\('Penstock'\\).output.(\\w+)"))
                        .asText())
                .isEqualTo("published");
        assertThat(airflow.get("outcome").asText() + ": "
                        + airflow.get("console").asText())
                .isEqualTo("held: " + served.url + "/pipelines/sales/runs/2");
    }

    @Test
    @Order(1)
    void anIdAsksOnceAndKeepsItsAnswer() {
        JsonNode again = served.post(SALES + "/requests", JSON, "{\"id\": \"" + NIGHTLY + "\"}")
                .expect(200)
                .json();

        assertThat(again.get("outcome").asText()).isEqualTo("held");
        assertThat(again.get("requestedBy").asText()).isEqualTo("ann");
        assertThat(again.get("console").asText()).isEqualTo(served.url + "/pipelines/sales/runs/2");
        assertThat(served.get(VIEWER, SALES + "/runs/2").json().get("label").asText())
                .isEqualTo(NIGHTLY);
        assertThat(project.warehouse.rows("select count(*) from dq.request")).containsExactly("2");
        JsonNode idle = served.get(VIEWER, SALES + "/requests/idle").json();
        assertThat(idle.get("outcome").asText() + " " + idle.get("run")).isEqualTo("published 1");
    }

    @Test
    @Order(1)
    void onlyAnOperatorIsShownAValue() {
        List<String> paths = List.of(
                SALES,
                SALES + "/runs/2",
                SALES + "/trends",
                "/api/v1/pipelines",
                "/pipelines/sales/runs/2",
                Links.check("sales", 2, RANGE),
                Links.check("sales", 2, "orders: lowest total"));
        for (String path : paths) {
            await().atMost(TIMEOUT)
                    .untilAsserted(() -> assertThat(served.get(OPERATOR, path)
                                    .expect(200)
                                    .body()
                                    .replace(",", ""))
                            .as(path)
                            .contains("98765432"));
        }
        assertThat(Stream.concat(paths.stream(), Stream.of("/", "/pipelines/sales", "/pipelines/sales/runs")))
                .allSatisfy(path -> assertThat(
                                served.get(VIEWER, path).expect(200).body().replace(",", ""))
                        .doesNotContain("98765432", "Mr Secret", "sales_raw"));
        assertThat(served.get(OPERATOR, SALES + "/runs/2/rows?" + Urls.query("check", RANGE))
                        .json()
                        .get("rows"))
                .hasToString("[[\"2\",\"-98765432\",\"Mr Secret\"]]");
    }

    @Test
    @Order(1)
    void aPageSaysSoWhileTheLedgerDoesNotAnswer() throws SQLException {
        try (Connection blocker = project.warehouse.connect()) {
            TestDatabase.execute(blocker, "begin; lock table dq.run");

            assertThat(served.get(VIEWER, "/").expect(200).body()).contains("The ledger has not answered yet");
        }
        assertThat(served.get(VIEWER, "/").body()).doesNotContain("has not answered");
    }

    @ParameterizedTest
    @Order(1)
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            requests         | {}                                                     | id: it is missing
            requests         | {"id": "a", "lable": "b"}                              | lable: it has no meaning here
            requests         | {"id": "a", "id": "b"}                                 | names a field twice
            requests         | {"id": ".."}                                           | only dots
            requests         | {"id": "a\\nb"}                                        | control character
            requests         | ["a"]                                                  | not a JSON object
            requests         | ``                                                     | not a JSON object
            requests?wait=51 | {"id": "a"}                                            | up to 50
            decisions        | {"kind": "release", "run": 2, "reason": " "}           | reason: it is empty
            decisions        | {"kind": "release", "run": 2, "reason": "a\\u0000"}    | cannot store
            decisions        | {"kind": "release", "run": 2.5, "reason": "a"}         | whole number
            decisions        | {"kind": "release", "run": 99999999999999999999, "reason": "a"} | not a run's number
            decisions        | {"kind": "rollback", "reason": "a"}                    | run: it is missing
            decisions        | {"kind": "migrate", "reason": "a"}                     | no such decision
            decisions        | {"kind": "accept", "run": 2, "check": "a", "until": "2001-01-01", "reason": "a"} | is past""")
    void badInputIsRefusedByName(String path, String body, String problem) {
        assertThat(served.post(SALES + "/" + path, JSON, body)
                        .expect(400)
                        .json()
                        .get("error")
                        .asText())
                .contains(problem);
    }

    @Test
    @Order(1)
    void aBodyOverTheLimitIsRefused() throws IOException {
        String atTheLimit = "{" + " ".repeat(16 * 1024 - 2) + "}";

        served.post(SALES + "/requests", JSON, atTheLimit).expect(400);
        served.post(SALES + "/requests", JSON, atTheLimit + " ").expect(413).json();
        // Java's own client can hang on an answer that comes before it has sent all.
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(served.url).getPort())) {
            socket.getOutputStream()
                    .write(("POST /sign-in HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5000000\r\n\r\n"
                                    + "x".repeat(5_000_000))
                            .getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 413");
        }
    }

    @Test
    @Order(1)
    void aRefusedFormComesBackWithWhatWasTyped() {
        String form = Urls.query("run", 2, "check", RANGE, "until", "2001-01-01", "reason", "</textarea><b>");

        assertThat(served.post("/pipelines/sales/decide/accept", "application/x-www-form-urlencoded", form)
                        .expect(400)
                        .body())
                .contains("2001-01-01 is past", ">&lt;/textarea&gt;&lt;b&gt;</textarea>");
    }

    @Test
    @Order(2)
    void everyDecisionIsCarriedOutOrRefusedUnderTheCallersName() {
        assertThat(decide("'kind': 'release', 'run': 9").get("outcome").asText())
                .contains("there is no run 9");
        assertThat(decide("'kind': 'accept', 'run': 2, 'check': '" + RANGE + "'")
                        .get("state")
                        .asText())
                .isEqualTo("done");
        assertThat(served.settle("requests", "{\"id\": \"" + NIGHTLY + "\"}")
                        .get("outcome")
                        .asText())
                .isEqualTo("published");
        assertThat(project.published("orders")).hasSize(2);

        decide("'kind': 'rollback', 'run': 1");
        project.source.execute("insert into orders values (3, 30, 'c')");
        assertThat(served.settle("requests", "{\"id\": \"later\"}")
                        .get("outcome")
                        .asText())
                .isEqualTo("rolled_back");
        assertThat(project.published("orders")).hasSize(1);
        decide("'kind': 'resume'");
        decide("'kind': 'unpin', 'name': 'march'");

        assertThat(project.warehouse.rows("select distinct os_user from dq.decision"))
                .containsExactly("ann");
        assertThat(project.warehouse.rows("select kind from dq.decision where state = 'done'"))
                .contains("accept", "rollback", "resume", "unpin");
    }

    @Test
    @Order(3)
    void anErasureIsCarriedOutOnceAndAnswersWithItsReceipt() {
        String request =
                "{'id': 'T-1', 'table': 'orders', 'keys': [{'id': 2}], 'reason': 'Mr Secret asked'}".replace('\'', '"');
        assertThat(served.settle("erasures", request).get("note").asText()).contains("the source still has such a row");
        assertThat(served.post(
                                SALES + "/erasures",
                                JSON,
                                request.replace("[{", "{").replace("}]", "}"))
                        .expect(400)
                        .body())
                .contains("keys");
        project.source.execute("delete from orders where id = 2");

        JsonNode receipt = served.settle("erasures", request.replace("T-1", "T-2"));

        assertThat(receipt.get("state").asText() + " " + receipt.get("by").asText() + " "
                        + receipt.get("reason").asText())
                .isEqualTo("done ann [erased] asked");
        document.assertDescribes(
                "get",
                "/pipelines/{pipeline}/erasures/{id}",
                200,
                served.get(OPERATOR, SALES + "/erasures/T-2").expect(200).json());
        assertThat(served.settle("erasures", request.replace("T-1", "T-2"))).isEqualTo(receipt);
        assertThat(project.dumpedWith("Mr Secret", "98765432")).isEmpty();
        served.get(VIEWER, SALES + "/erasures/T-2").expect(403);
    }

    @Test
    @Order(4)
    void aRequestIsPendingWhileItsLoadWaitsAndFailsWithIt() throws SQLException {
        Served.Reply pending;
        try (Connection blocker = project.warehouse.connect()) {
            TestDatabase.execute(blocker, "begin; lock table dq.fence");
            pending = served.post(SALES + "/requests?wait=1", JSON, "{\"id\": \"a b\"}")
                    .expect(202);
        }
        document.assertDescribes("post", "/pipelines/{pipeline}/requests", 202, pending.json());
        assertThat(pending.headers().firstValue("Location")).contains(served.url + SALES + "/requests/a%20b?wait=1");
        served.settle("requests", "{\"id\": \"a b\"}");

        project.source.execute("alter table orders drop column buyer");
        JsonNode failed = served.settle("requests", "{\"id\": \"broken\"}");

        assertThat(failed.get("outcome").asText()).isEqualTo("failed");
        assertThat(failed.get("failure").asText()).contains("buyer");
    }
}
