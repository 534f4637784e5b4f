package dev.penstock.testkit.fabric;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The refresh calls of one semantic model, Sales in the workspace Finance. It runs one refresh at a time, until the
 * test ends it, and refuses a request that Power BI would refuse or would serve only in part.
 */
public final class PowerBiPeer {
    private static final String GROUPS = "/v1.0/myorg/groups";

    private final String refreshes;
    private final Clock clock;
    private final List<Map<String, Object>> history = new ArrayList<>();
    private final List<JsonNode> requests = new ArrayList<>();
    private int unlistedPolls;
    private int runningPolls;
    private volatile boolean scheduled;
    private @Nullable Map<String, Object> scriptedEnd;

    public PowerBiPeer(FabricPeer peer) {
        this(peer, Clock.systemUTC());
    }

    public PowerBiPeer(FabricPeer peer, Clock clock) {
        this.clock = clock;
        String workspace = UUID.randomUUID().toString();
        String model = UUID.randomUUID().toString();
        refreshes = GROUPS + "/" + workspace + "/datasets/" + model + "/refreshes";
        peer.on("GET", GROUPS, call -> listing(workspace, "Finance"));
        peer.on("GET", GROUPS + "/" + workspace + "/datasets", call -> listing(model, "Sales"));
        peer.on(
                "GET",
                refreshes.replace("refreshes", "refreshSchedule"),
                call -> Reply.json(200, Map.of("enabled", scheduled)));
        peer.on("POST", refreshes, this::start);
        peer.on("GET", refreshes, call -> history());
        peer.on("GET", refreshes + "/[^/]+", this::details);
        peer.on("DELETE", refreshes + "/[^/]+", this::cancel);
    }

    /** The path that refreshes are posted to. */
    public String path() {
        return refreshes;
    }

    /** The bodies of the requests that it accepted. */
    public synchronized List<JsonNode> requests() {
        return List.copyOf(requests);
    }

    /** Oldest first. */
    public synchronized List<Object> statuses() {
        return history.stream()
                .<Object>map(refresh -> requireNonNull(refresh.get("status")))
                .toList();
    }

    /** A data-only refresh clears relationships and calculated columns, and queries fail until a later one has rebuilt them. */
    public synchronized boolean answersQueries() {
        return requests.isEmpty()
                || !requests.get(requests.size() - 1).path("type").asText().equalsIgnoreCase("dataOnly");
    }

    public void turnScheduleOn() {
        scheduled = true;
    }

    /** As someone else would, or a schedule. */
    public synchronized String begin() {
        String id = UUID.randomUUID().toString();
        history.add(new HashMap<>(Map.of(
                "requestId",
                id,
                "status",
                "Unknown",
                "startTime",
                clock.instant().toString())));
        return id;
    }

    public synchronized void end(String status, String... errors) {
        history.get(history.size() - 1).putAll(ending(status, errors));
    }

    /** From now on, each refresh ends by itself at its third poll. */
    public synchronized void endEachAs(String status, String... errors) {
        scriptedEnd = ending(status, errors);
    }

    /** For that many polls of its details, the newest refresh is unknown there and in the history. */
    public synchronized void hideFor(int polls) {
        unlistedPolls = polls + 1;
    }

    private static Map<String, Object> ending(String status, String... errors) {
        return Map.of(
                "status",
                status,
                "messages",
                Stream.of(errors)
                        .map(error -> Map.of("code", "0xC1", "message", error, "type", "Error"))
                        .toList());
    }

    private synchronized Reply start(Call call) {
        JsonNode body = call.json();
        if (body.has("notifyOption") ? body.size() > 1 : !body.has("type")) {
            return refusal(400, "InvalidRequest");
        }
        if (statuses().contains("Unknown")) {
            return refusal(400, "RefreshInProgressException");
        }
        requests.add(body);
        runningPolls = 0;
        String id = begin();
        if (body.has("notifyOption")) {
            history.get(history.size() - 1).put("standard", true);
        }
        return Reply.status(202)
                .header("Location", "https://elsewhere.invalid" + refreshes + "/" + id)
                .header("x-ms-request-id", id);
    }

    private synchronized Reply history() {
        List<Map<String, Object>> listed =
                new ArrayList<>(history.subList(0, history.size() - (unlistedPolls > 0 ? 1 : 0)));
        Collections.reverse(listed);
        return Reply.json(200, Map.of("value", listed));
    }

    private synchronized Reply details(Call call) {
        unlistedPolls = Math.max(0, unlistedPolls - 1);
        Optional<Map<String, Object>> refresh = find(call).filter(found -> unlistedPolls == 0);
        if (refresh.isPresent() && scriptedEnd != null && ++runningPolls == 3) {
            refresh.get().putAll(scriptedEnd);
        }
        return refresh.map(found -> Reply.json("Unknown".equals(found.get("status")) ? 202 : 200, found))
                .orElseGet(() -> refusal(404, "ItemNotFound"));
    }

    private synchronized Reply cancel(Call call) {
        return find(call)
                        .filter(refresh -> unlistedPolls == 0 && !refresh.containsKey("standard"))
                        .filter(refresh -> refresh.replace("status", "Unknown", "Cancelled"))
                        .isPresent()
                ? Reply.status(200)
                : refusal(400, "InvalidRequest");
    }

    private Optional<Map<String, Object>> find(Call call) {
        return history.stream()
                .filter(refresh -> call.path().endsWith("/" + refresh.get("requestId")))
                .findFirst();
    }

    private static Reply listing(String id, String name) {
        return Reply.json(200, Map.of("value", List.of(Map.of("id", id, "name", name))));
    }

    private static Reply refusal(int status, String code) {
        return Reply.json(status, Map.of("error", Map.of("code", code, "message", "The request was refused.")));
    }
}
