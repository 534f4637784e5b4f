package dev.penstock.contracts;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Events as CloudEvents 1.0 in structured JSON. Reading ignores fields that a later version may add. */
public final class CloudEvents {
    public static final String MEDIA_TYPE = "application/cloudevents+json; charset=utf-8";
    public static final int MOST_BYTES = 256 * 1024;

    private static final String TYPE_PREFIX = "dev.penstock.";
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private CloudEvents() {}

    public static String typeOf(Class<?> payload) {
        return TYPE_PREFIX + payload.getSimpleName();
    }

    public static String write(Event event) {
        return toJson(event).toString();
    }

    public static ObjectNode toJson(Event event) {
        ObjectNode envelope = JSON.createObjectNode()
                .put("specversion", "1.0")
                .put("id", event.id())
                .put("source", "/penstock/" + event.pipeline())
                .put("type", typeOf(event.data().getClass()))
                .put("subject", event.pipeline())
                .put("time", event.time().toString())
                .put("datacontenttype", "application/json");
        return envelope.set("data", JSON.valueToTree(event.data()));
    }

    /** @throws UnreadableEventException if the bytes are not an event */
    public static Event read(byte[] message) {
        if (message.length > MOST_BYTES) {
            throw new UnreadableEventException("it is larger than " + MOST_BYTES + " bytes");
        }
        try {
            JsonNode envelope = JSON.readTree(message);
            if (!text(envelope, "specversion").equals("1.0")) {
                throw new UnreadableEventException("its specversion is not 1.0");
            }
            return storable(new Event(
                    text(envelope, "id"),
                    text(envelope, "subject"),
                    OffsetDateTime.parse(text(envelope, "time")).toInstant(),
                    payload(text(envelope, "type"), envelope.path("data"))));
        } catch (IOException e) {
            throw new UnreadableEventException("it is not JSON of the expected shape");
        } catch (DateTimeParseException e) {
            throw new UnreadableEventException("its time is not an RFC 3339 timestamp");
        }
    }

    /** A request goes into the ledger, where text that no warehouse holds would fail every load after it. */
    private static Event storable(Event event) {
        if (event.data() instanceof Payload.LoadRequested request) {
            String text = event.id() + " " + request.label();
            if (text.indexOf(0) >= 0 || !StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
                throw new UnreadableEventException("its id or label has NUL, or half a surrogate pair");
            }
        }
        return event;
    }

    private static Payload payload(String type, JsonNode data) throws JsonProcessingException {
        Class<?> payload = Arrays.stream(Payload.class.getPermittedSubclasses())
                .filter(candidate -> typeOf(candidate).equals(type))
                .findFirst()
                .orElseThrow(() -> new UnreadableEventException("its type is unknown"));
        if (!data.isObject()) {
            throw new UnreadableEventException("it has no data");
        }
        for (var field : payload.getRecordComponents()) {
            if (!data.hasNonNull(field.getName()) && !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                throw new UnreadableEventException("its data has no " + field.getName());
            }
        }
        return (Payload) JSON.treeToValue(data, payload);
    }

    private static String text(JsonNode envelope, String field) {
        JsonNode value = envelope.path(field);
        if (!value.isTextual()) {
            throw new UnreadableEventException("it has no " + field);
        }
        return value.textValue();
    }
}
