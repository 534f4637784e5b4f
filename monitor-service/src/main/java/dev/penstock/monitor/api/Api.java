package dev.penstock.monitor.api;

import static dev.penstock.monitor.access.User.Rights.OPERATOR;
import static dev.penstock.monitor.access.User.Rights.VIEWER;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.DecisionDraft;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.explore.ExploreJson;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.ledger.report.ReportJson;
import dev.penstock.monitor.board.Answer;
import dev.penstock.monitor.board.Board;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.board.Submissions;
import dev.penstock.monitor.board.Watched;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Response;
import dev.penstock.monitor.http.Urls;
import dev.penstock.monitor.route.Call;
import dev.penstock.monitor.route.Fields;
import dev.penstock.monitor.route.Redaction;
import dev.penstock.monitor.route.Route;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The HTTP API. {@code openapi.yaml} describes it, and a test keeps the two in step. */
public record Api(Board board, Optional<URI> url, Clock clock) {
    public static final String ROOT = "/api/v1";

    private static final String PIPELINE = ROOT + "/pipelines/{pipeline}";
    private static final Duration TIMEOUT = Duration.ofSeconds(25);
    private static final Duration TIMEOUT_FOR_ALL = Duration.ofSeconds(5);

    /** Under the minute after which proxies and Data Factory give up on a response. */
    private static final int LONGEST_WAIT_SECONDS = 50;

    public List<Route> routes() {
        Response document = Response.resource(Api.class, "openapi.yaml", "application/yaml");
        return List.of(
                Route.get(ROOT + "/openapi.yaml", VIEWER, call -> document),
                Route.get(ROOT + "/pipelines", VIEWER, this::pipelines),
                Route.get(PIPELINE, VIEWER, call -> ok(json(call).status(standing(call)))),
                Route.get(PIPELINE + "/runs", VIEWER, this::timeline),
                Route.get(PIPELINE + "/runs/{run}", VIEWER, this::run),
                Route.get(PIPELINE + "/runs/{run}/rows", OPERATOR, this::rows),
                Route.get(
                        PIPELINE + "/runs/{run}/row",
                        OPERATOR,
                        call -> ok(ExploreJson.of(
                                watched(call).story(keptRun(call), call.required("table"), call.numbered("key"))))),
                Route.get(
                        PIPELINE + "/runs/{run}/lineage",
                        VIEWER,
                        call -> ok(ExploreJson.of(watched(call).lineage(standing(call), call.run())))),
                Route.get(PIPELINE + "/diff", VIEWER, this::diff),
                Route.get(
                        PIPELINE + "/as-of",
                        VIEWER,
                        call -> ok(ExploreJson.of(watched(call).seenAt(call.required("time"))))),
                Route.get(
                        PIPELINE + "/suggestions",
                        OPERATOR,
                        call -> ok(ExploreJson.of(watched(call)
                                .suggestions(standing(call), TIMEOUT)
                                .orThrow()))),
                Route.get(
                        PIPELINE + "/trends",
                        VIEWER,
                        call -> ok(json(call).trends(watched(call).name(), figures(call, standing(call))))),
                Route.post(PIPELINE + "/requests", OPERATOR, this::askForLoad),
                Route.get(PIPELINE + "/requests/{id}", VIEWER, call -> answer(call, idOf(call), waitOf(call))),
                Route.get(PIPELINE + "/decisions", VIEWER, this::decisions),
                Route.post(PIPELINE + "/decisions", OPERATOR, this::decide),
                Route.get(PIPELINE + "/decisions/{id}", VIEWER, call -> decision(call, idOf(call), waitOf(call))),
                Route.post(PIPELINE + "/erasures", OPERATOR, this::erase),
                Route.get(PIPELINE + "/erasures/{id}", OPERATOR, call -> receipt(call, idOf(call), waitOf(call))));
    }

    public static Response explain(Refusal refusal) {
        return Response.json(
                refusal.status(),
                ApiJson.object().put("error", refusal.summary()).put("fix", refusal.fix()));
    }

    private Response pipelines(Call call) {
        ObjectNode root = ApiJson.object();
        ArrayNode pipelines = root.putArray("pipelines");
        ArrayNode unreadable = root.putArray("unreadable");
        board.standings(call.wantsFresh(), TIMEOUT_FOR_ALL).forEach((name, reading) -> {
            try {
                pipelines.add(json(call).status(reading.orThrow()));
            } catch (PenstockException e) {
                unreadable.addObject().put("pipeline", name).put("error", e.summary());
            }
        });
        return ok(root);
    }

    private Response timeline(Call call) {
        Standing standing = standing(call);
        return ok(ReportJson.timeline(standing.name(), standing.runs(), figures(call, standing)));
    }

    private Response diff(Call call) {
        Standing standing = standing(call);
        Watched watched = watched(call);
        RunDiff diff = watched.diff(
                        standing,
                        watched.runNamed(standing, call.required("from")),
                        watched.runNamed(standing, call.required("to")),
                        TIMEOUT)
                .orThrow();
        return ok(ExploreJson.of(new Redaction(call.user()).of(diff)));
    }

    private long keptRun(Call call) {
        return standing(call).kept(call.run()).id();
    }

    private Response run(Call call) {
        Standing standing = standing(call);
        RunLine line = standing.kept(call.run());
        return ok(json(call)
                .run(
                        standing,
                        line,
                        watched(call).report(standing, line, TIMEOUT).orThrow()));
    }

    private Response rows(Call call) {
        String check = call.required("check");
        Standing standing = standing(call);
        RunLine line = standing.kept(call.run());
        CheckResult result =
                Watched.resultOf(watched(call).report(standing, line, TIMEOUT).orThrow(), check);
        Optional<Sample> sample =
                watched(call).failingRows(standing, line, result, TIMEOUT).orThrow();
        if (sample.isEmpty() && Watched.hasFailingRows(result)) {
            throw new Refusal(
                    503, result.name(), "its rows cannot be read", "Run its `sql` yourself, to see the error.");
        }
        return ok(ApiJson.rows(result, sample));
    }

    private Response askForLoad(Call call) {
        Duration wait = waitOf(call);
        Fields fields = fieldsOf(call);
        fields.allowOnly("id", "reason");
        desk(call)
                .askForLoad(
                        fields.requestId(),
                        call.user().name(),
                        fields.optionalReason().orElse(""));
        return answer(call, fields.requestId(), wait);
    }

    private Response answer(Call call, String id, Duration wait) {
        Answer answer = desk(call).awaitAnswer(id, wait);
        ObjectNode body = ApiJson.answer(call.segment("pipeline"), answer, base(call));
        return answer.outcome() == Answer.Outcome.PENDING ? pending(call, "/requests/", id, wait, body) : ok(body);
    }

    private Response decisions(Call call) {
        Standing standing = standing(call);
        ObjectNode root = ApiJson.object().put("pipeline", standing.name());
        root.putArray("decisions")
                .addAll(standing.decisions().stream().map(json(call)::decision).toList());
        return ok(root);
    }

    private Response decide(Call call) {
        Duration wait = waitOf(call);
        Fields fields = fieldsOf(call);
        DecisionDraft draft = fields.decision(clock.instant());
        return decision(
                call,
                desk(call).decide(draft, fields.seen(), call.user().name()).id(),
                wait);
    }

    private Response decision(Call call, String id, Duration wait) {
        Decisions.Entry entry = desk(call).awaitDecision(id, wait);
        ObjectNode body = json(call).decision(entry);
        return entry.state() == Decisions.State.PENDING ? pending(call, "/decisions/", id, wait, body) : ok(body);
    }

    private Response erase(Call call) {
        Duration wait = waitOf(call);
        ErasureBody body = ErasureBody.of(call.request().bodyOfType("application/json"));
        desk(call).askForErasure(body.id(), call.user().name(), body.reason(), body.request());
        return receipt(call, body.id(), wait);
    }

    private Response receipt(Call call, String id, Duration wait) {
        Receipt receipt = desk(call).awaitErasure(id, wait);
        JsonNode body = new ObjectMapper().valueToTree(receipt);
        return receipt.state().isOpen() ? pending(call, "/erasures/", id, wait, body) : ok(body);
    }

    /** The form that Data Factory follows by itself. */
    private Response pending(Call call, String collection, String id, Duration wait, JsonNode body) {
        String path = ROOT + "/pipelines/" + Urls.encode(call.segment("pipeline")) + collection + Urls.encode(id);
        return Response.json(202, body)
                .with("Location", base(call) + path + (wait.isZero() ? "" : "?wait=" + wait.toSeconds()))
                .with("Retry-After", "5");
    }

    private String base(Call call) {
        return url.map(URI::toString).orElseGet(call.request()::origin);
    }

    private static Duration waitOf(Call call) {
        String seconds = call.request().parameter("wait").orElse("0");
        if (!seconds.matches("\\d{1,2}") || Integer.parseInt(seconds) > LONGEST_WAIT_SECONDS) {
            throw Refusal.badInput(
                    "wait",
                    "it is not a number of seconds up to " + LONGEST_WAIT_SECONDS,
                    "To wait longer, ask again while the status is 202.");
        }
        return Duration.ofSeconds(Integer.parseInt(seconds));
    }

    private static String idOf(Call call) {
        return new Fields(Map.of("id", call.segment("id"))).requestId();
    }

    private static Fields fieldsOf(Call call) {
        return Fields.ofJson(call.request().bodyOfType("application/json"));
    }

    private Watched watched(Call call) {
        return board.pipeline(call.segment("pipeline"));
    }

    private Submissions desk(Call call) {
        return board.deskOf(call.segment("pipeline"));
    }

    private Standing standing(Call call) {
        return watched(call).standing(call.wantsFresh(), TIMEOUT).orThrow();
    }

    private Figures figures(Call call, Standing standing) {
        return watched(call).figuresOf(standing.runs(), TIMEOUT);
    }

    private static ApiJson json(Call call) {
        return new ApiJson(new Redaction(call.user()));
    }

    private static Response ok(JsonNode body) {
        return Response.json(200, body);
    }
}
