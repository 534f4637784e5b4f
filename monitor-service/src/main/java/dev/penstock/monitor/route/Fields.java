package dev.penstock.monitor.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.DecisionDraft;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.text.Words;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What someone has sent for a load or a decision, in a form or as JSON. Both obey the same rules. */
public record Fields(Map<String, String> values) {
    public static final int LONGEST_REASON = 1000;

    private static final int LONGEST_ID = 200;
    private static final int LONGEST_NAME = 2000;
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** What the publisher can carry out. */
    private static final List<Decision.Kind> KINDS = Stream.of(Decision.Kind.values())
            .filter(kind -> !kind.needsSources())
            .toList();

    public static Fields ofJson(byte[] body) {
        return of(objectIn(body));
    }

    public static ObjectNode objectIn(byte[] body) {
        JsonNode root;
        try {
            root = JSON.readTree(body);
        } catch (IOException e) {
            throw Refusal.badInput("the body", "it is not JSON, or names a field twice", "Send one JSON object.");
        }
        if (!(root instanceof ObjectNode object)) {
            throw Refusal.badInput("the body", "it is not a JSON object", "Send one JSON object.");
        }
        return object;
    }

    public static Fields of(JsonNode root) {
        return of(root, Set.of("run", "seen")::contains);
    }

    /** @param mayBeNumber by the field's name */
    public static Fields of(JsonNode root, Predicate<String> mayBeNumber) {
        Map<String, String> values = new HashMap<>();
        root.properties().forEach(field -> {
            JsonNode value = field.getValue();
            boolean numeric = mayBeNumber.test(field.getKey());
            if (value.isTextual() || (numeric && value.isIntegralNumber())) {
                values.put(field.getKey(), value.asText());
            } else if (!value.isNull()) {
                throw Refusal.badInput(
                        Words.cut(field.getKey(), 60),
                        numeric ? "it is neither text nor a whole number" : "it is not text",
                        "See docs/api.md.");
            }
        });
        return new Fields(values);
    }

    public static Decision.Kind kind(String word) {
        return KINDS.stream()
                .filter(kind -> kind.word().equals(word))
                .findFirst()
                .orElseThrow(() -> Refusal.badInput(
                        "kind",
                        "there is no such decision",
                        "Use one of " + KINDS.stream().map(Decision.Kind::word).collect(joining(", ")) + "."));
    }

    /** A misspelt field must not pass for one that was left out. */
    public void allowOnly(String... names) {
        values.keySet().stream()
                .filter(name -> !List.of(names).contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw Refusal.badInput(
                            Words.cut(name, 60),
                            "it has no meaning here",
                            "Use only " + String.join(", ", names) + ".");
                });
    }

    /** It becomes a run's label, and a segment of an address. */
    public String requestId() {
        String id = required("id", LONGEST_ID);
        if (id.matches("\\.+") || id.chars().anyMatch(Character::isISOControl)) {
            throw Refusal.badInput(
                    "id", "it is only dots, or has a control character", "Use the orchestrator's id of its run.");
        }
        return id;
    }

    public String name(String field) {
        return required(field, LONGEST_NAME);
    }

    public String reason() {
        return optionalReason()
                .orElseThrow(() ->
                        Refusal.badInput("reason", "it is empty", "Say why, for whoever reads the ledger later."));
    }

    public Optional<String> optionalReason() {
        return optional("reason", LONGEST_REASON).map(String::strip);
    }

    /** A rollback must name its run, or a repeat of it would go back twice. */
    public DecisionDraft decision(Instant now) {
        Decision.Kind kind = kind(required("kind", LONGEST_NAME));
        return switch (kind) {
            case ROLLBACK -> {
                allowOnly("kind", "run", "seen", "when", "reason");
                yield new DecisionDraft(kind, run(), when(), null, reason());
            }
            case RELEASE -> {
                allowOnly("kind", "run", "seen", "reason");
                yield new DecisionDraft(kind, run(), null, null, reason());
            }
            case ACCEPT -> {
                allowOnly("kind", "run", "check", "until", "reason");
                yield new DecisionDraft(kind, run(), required("check", LONGEST_NAME), until(now), reason());
            }
            case WITHDRAW -> {
                allowOnly("kind", "run", "check", "reason");
                yield new DecisionDraft(
                        kind,
                        values.containsKey("run") ? run() : null,
                        required("check", LONGEST_NAME),
                        null,
                        reason());
            }
            case PIN -> {
                allowOnly("kind", "run", "name", "reason");
                yield new DecisionDraft(
                        kind, values.containsKey("run") ? run() : null, required("name", LONGEST_NAME), null, reason());
            }
            case UNPIN -> {
                allowOnly("kind", "name", "reason");
                yield new DecisionDraft(kind, null, required("name", LONGEST_NAME), null, reason());
            }
            case RESUME, MIGRATE, ERASE -> {
                allowOnly("kind", "seen", "reason");
                yield new DecisionDraft(kind, null, null, null, reason());
            }
        };
    }

    /** The run that readers saw when the sender decided, if the decision is to hold only then. */
    public Optional<Long> seen() {
        return optional("seen", LONGEST_NAME).map(text -> Call.runNumber("seen", text));
    }

    private @Nullable String when() {
        Optional<String> when = optional("when", LONGEST_NAME);
        if (when.isPresent() && !when.get().equals(Decision.NOW)) {
            throw Refusal.badInput("when", "it is not `now`", "Give `now`, or leave it out.");
        }
        return when.orElse(null);
    }

    private Long run() {
        return Call.runNumber("run", required("run", LONGEST_NAME));
    }

    private @Nullable Instant until(Instant now) {
        try {
            return optional("until", 20)
                    .map(day -> DecisionDraft.endOf("until", day, now))
                    .orElse(null);
        } catch (PenstockException e) {
            throw Refusal.of(400, e);
        }
    }

    private String required(String name, int longest) {
        return optional(name, longest).orElseThrow(() -> Refusal.badInput(name, "it is missing", "Give it."));
    }

    private Optional<String> optional(String name, int longest) {
        // A browser counts a line break as one character, and sends two.
        String text = values.getOrDefault(name, "").replace("\r\n", "\n");
        if (text.length() > longest) {
            throw Refusal.badInput(name, "it is over " + Words.number(longest) + " characters", "Shorten it.");
        }
        if (text.indexOf(0) >= 0 || !UTF_8.newEncoder().canEncode(text)) {
            throw Refusal.badInput(name, "it has a character that the ledger cannot store", "Remove it.");
        }
        return text.isBlank() ? Optional.empty() : Optional.of(text);
    }
}
