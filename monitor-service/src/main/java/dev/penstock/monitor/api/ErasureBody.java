package dev.penstock.monitor.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.route.Fields;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The body of a request for an erasure. Its errors quote no key. */
record ErasureBody(String id, String reason, ErasureRequest request) {
    static ErasureBody of(byte[] body) {
        ObjectNode root = Fields.objectIn(body);
        require(
                root,
                "keys",
                keys -> keys.isArray()
                        && !keys.isEmpty()
                        && keys.valueStream().allMatch(key -> key.isObject() && !key.isEmpty()));
        require(
                root,
                "columns",
                names -> names.isMissingNode()
                        || (names.isArray() && names.valueStream().allMatch(JsonNode::isTextual)));
        List.of("cascade", "giveUp")
                .forEach(flag -> require(root, flag, value -> value.isMissingNode() || value.isBoolean()));
        Fields fields = Fields.of(root.deepCopy().remove(List.of("keys", "columns", "cascade", "giveUp")));
        fields.allowOnly("id", "table", "keys", "columns", "cascade", "giveUp", "reason");
        if (!fields.requestId().matches("[\\w.:-]{1,64}")) {
            throw Refusal.badInput("id", "it is not up to 64 letters, digits and . : _ -", "Use the ticket's number.");
        }
        List<Fields> keys = root.path("keys")
                .valueStream()
                .map(key -> Fields.of(key, column -> true))
                .toList();
        List<String> names = root.path("keys")
                .path(0)
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
        keys.forEach(key -> key.allowOnly(names.toArray(String[]::new)));
        return new ErasureBody(
                fields.requestId(),
                fields.reason(),
                new ErasureRequest(
                        fields.name("table"),
                        names,
                        keys.stream()
                                .map(key -> names.stream().map(key::name).toList())
                                .toList(),
                        root.path("columns").valueStream().map(JsonNode::asText).toList(),
                        root.path("cascade").asBoolean(),
                        root.path("giveUp").asBoolean()));
    }

    private static void require(ObjectNode root, String field, Predicate<JsonNode> form) {
        if (!form.test(root.path(field))) {
            throw Refusal.badInput(
                    field,
                    "it is missing, or has the wrong form",
                    "Write it like {\"keys\": [{\"id\": 17}], \"columns\": [\"email\"], \"cascade\": false}.");
        }
    }
}
