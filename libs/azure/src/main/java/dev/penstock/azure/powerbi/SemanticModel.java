package dev.penstock.azure.powerbi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.azure.Azure;
import dev.penstock.azure.fabric.Fabric;
import dev.penstock.azure.rest.Request;
import dev.penstock.azure.rest.Response;
import dev.penstock.azure.rest.Rest;
import dev.penstock.azure.rest.RestException;
import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.RefreshSpec;
import dev.penstock.text.Names;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One model's refreshes, through Power BI's REST API. Its names are looked up at first use. */
public final class SemanticModel {
    private static final String GROUPS = "/v1.0/myorg/groups";
    private static final Pattern BUSY =
            Pattern.compile("(?is).*(RefreshInProgress|already (executing|running|in progress)).*");

    private final Azure azure;
    private final RefreshSpec spec;
    private @Nullable String path;

    public SemanticModel(Azure azure, RefreshSpec spec) {
        this.azure = azure;
        this.spec = spec;
    }

    /** Signs in, and finds the model anew: one that is deleted and published again keeps its name but not its id. */
    public void lookUp() {
        azure.token(spec.azure().cloud().powerBiScope());
        String workspace = GROUPS + "/" + idOf(spec.workspace(), GROUPS, "workspace");
        path = workspace + "/datasets/" + idOf(spec.model(), workspace + "/datasets", "semantic model") + "/refreshes";
    }

    /** @return the refresh's id; empty if the model is busy with another, which may have begun before the publish */
    public Optional<String> startRefresh() {
        Response accepted;
        try {
            accepted = api().send(Request.post(path()).json(options()));
        } catch (RestException e) {
            if (e.status() == 409
                    || (e.status() == 400 && BUSY.matcher(e.reason()).matches())) {
                return Optional.empty();
            }
            throw e;
        }
        return Optional.of(accepted.locationId()
                .or(() -> accepted.header("x-ms-request-id"))
                .or(() -> accepted.header("RequestId"))
                .orElseThrow(() -> api().unexpected("the refresh was accepted with no id to follow it by")));
    }

    private Map<String, Object> options() {
        if (spec.type() == RefreshSpec.Type.STANDARD) {
            return Map.of("notifyOption", "NoNotification");
        }
        Map<String, Object> options = new LinkedHashMap<>();
        // Data alone leaves the model unreadable until it is recalculated. Only a full refresh does both in one
        // transaction.
        options.put("type", spec.type() == RefreshSpec.Type.AUTOMATIC ? "automatic" : "full");
        options.put("commitMode", "transactional");
        options.put("retryCount", 0);
        options.put(
                "timeout",
                DateTimeFormatter.ISO_LOCAL_TIME.format(
                        LocalTime.ofSecondOfDay(spec.timeout().toSeconds())));
        spec.applyRefreshPolicy().ifPresent(apply -> options.put("applyRefreshPolicy", apply));
        if (!spec.objects().isEmpty()) {
            options.put(
                    "objects",
                    spec.objects().stream()
                            .map(part -> part.partition()
                                    .map(partition -> Map.of("table", part.table(), "partition", partition))
                                    .orElse(Map.of("table", part.table())))
                            .toList());
        }
        return options;
    }

    /** Only an enhanced refresh has details, and not at once; the history is searched for the same id. */
    public RefreshStatus statusOf(String id) {
        if (spec.type() != RefreshSpec.Type.STANDARD) {
            try {
                return RefreshStatus.of(api().get(path() + "/" + Request.encode(id)));
            } catch (RestException e) {
                if (e.status() != 404) {
                    throw e;
                }
            }
        }
        return history()
                .filter(entry -> entry.path("requestId").asText().equalsIgnoreCase(id))
                .findFirst()
                .map(RefreshStatus::of)
                .orElse(new RefreshStatus(RefreshStatus.Phase.UNLISTED, ""));
    }

    /** When the newest of the refreshes that are running began, whoever asked for it. */
    public Optional<Instant> runningSince() {
        return history()
                .filter(entry ->
                        RefreshStatus.of(entry).phase() == RefreshStatus.Phase.RUNNING && entry.hasNonNull("startTime"))
                .map(entry -> LocalDateTime.parse(entry.path("startTime").asText(), DateTimeFormatter.ISO_DATE_TIME)
                        .toInstant(ZoneOffset.UTC))
                .max(Comparator.naturalOrder());
    }

    /** Whether Power BI refreshes it by itself. Only an Import model has such a schedule. */
    public boolean isScheduled() {
        return api().get(path().replaceFirst("refreshes$", "refreshSchedule"))
                .path("enabled")
                .asBoolean();
    }

    private Stream<JsonNode> history() {
        return api().send(Request.get(path()).query("$top", "60"))
                .json()
                .path("value")
                .valueStream();
    }

    /** False if Power BI refuses: the refresh has ended, is not listed yet, or is of a kind that cannot be cancelled. */
    public boolean cancel(String id) {
        try {
            api().send(Request.delete(path() + "/" + Request.encode(id)));
            return true;
        } catch (RestException refused) {
            return false;
        }
    }

    /** Not kept, so that a pipeline with nothing to refresh loads no HTTP client. */
    private Rest api() {
        return azure.powerBiApi();
    }

    private String path() {
        if (path == null) {
            lookUp();
        }
        return requireNonNull(path);
    }

    private String idOf(String nameOrId, String list, String noun) {
        if (Fabric.isId(nameOrId)) {
            return nameOrId;
        }
        List<JsonNode> items = api().list(list);
        List<String> names =
                items.stream().map(item -> item.path("name").asText()).toList();
        List<String> matches = Names.matches(nameOrId, names);
        List<String> ids = items.stream()
                .filter(item -> matches.contains(item.path("name").asText()))
                .map(item -> item.path("id").asText())
                .toList();
        if (ids.size() != 1) {
            throw ids.isEmpty()
                    ? new PenstockException(
                            api().place(),
                            "this identity sees no " + noun + " named " + nameOrId,
                            Names.suggest(nameOrId, names) + " It needs the Contributor role in the workspace.")
                    : new PenstockException(
                            api().place(),
                            "more than one " + noun + " is named " + nameOrId,
                            "Give its id instead: " + String.join(" or ", ids) + ".");
        }
        return Request.encode(ids.get(0));
    }
}
