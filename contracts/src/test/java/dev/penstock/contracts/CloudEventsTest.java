package dev.penstock.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CloudEventsTest {
    private static final Instant TIME = Instant.parse("2025-03-01T06:00:00.123Z");
    private static final String PUBLISHED =
            CloudEvents.write(new Event("id-1", "sales", TIME, new Payload.Published(2, 1L, "passed")));

    static List<Payload> payloads() {
        return List.of(
                new Payload.LoadRequested("nightly"),
                new Payload.LoadRequested(null),
                new Payload.DecisionMade("id-2", "release", 3L),
                new Payload.LoadCompleted(3, null, 1, 2, 3),
                new Payload.AuditPassed(3, 10, 1),
                new Payload.AuditFailed(
                        3,
                        2L,
                        2,
                        List.of(
                                new Payload.AuditFailed.Failure("orders: keys (id)", "orders", 4L),
                                new Payload.AuditFailed.Failure("orders: sql", "orders", null))),
                new Payload.RecheckAsked(),
                new Payload.ChecksLapsed(
                        3, List.of(new Payload.AuditFailed.Failure("orders: freshness (at)", "orders", null))),
                new Payload.ChecksRestored(3),
                new Payload.RowsQuarantined(7, 3, 1),
                new Payload.Published(1, null, "warned"),
                new Payload.RefreshCompleted(1, "Finance/Sales"),
                new Payload.RefreshFailed(1, "Finance/Sales", "Power BI reports Disabled"),
                new Payload.Late(Step.AUDIT, 3L, TIME.toString()),
                new Payload.OnTime(null),
                new Payload.StepFailed(Step.LOAD, "source shop: the login was refused"),
                new Payload.WarehouseUnreachable(Step.AUDIT, "warehouse: the server cannot be reached"),
                new Payload.TablesAltered(Step.LOAD),
                new Payload.AlertTried(),
                new Payload.LookAsked(Step.AUDIT),
                new Payload.StepRecovered(Step.PUBLISH));
    }

    @ParameterizedTest
    @MethodSource("payloads")
    void readsBackWhatItWroteAndTheSchemaAcceptsIt(Payload payload) throws IOException {
        Event event = Event.of("sales", TIME, payload);
        String json = CloudEvents.write(event);

        assertThat(CloudEvents.read(json.getBytes(UTF_8))).isEqualTo(event);
        assertThat(schema().validate(json, InputFormat.JSON)).isEmpty();
    }

    @Test
    void theSchemaHasEveryPayloadWithExactlyItsFields() throws IOException {
        JsonNode definitions = new ObjectMapper().readTree(schemaText()).get("$defs");
        Class<?>[] types = Payload.class.getPermittedSubclasses();

        assertThat(payloads().stream().<Class<?>>map(Payload::getClass)).containsOnly(types);
        assertThat(definitions.fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(types).map(Class::getSimpleName).toList());
        for (Class<?> type : types) {
            assertThat(definitions.get(type.getSimpleName()).get("properties").fieldNames())
                    .toIterable()
                    .containsExactlyElementsOf(Stream.of(type.getRecordComponents())
                            .map(RecordComponent::getName)
                            .toList());
        }
        assertThat(schema().validate(PUBLISHED.replace("\"run\":2", "\"run\":\"two\""), InputFormat.JSON))
                .isNotEmpty();
    }

    @Test
    void keepsItsWireFormat() {
        assertThat(PUBLISHED).isEqualTo("""
                {"specversion":"1.0","id":"id-1","source":"/penstock/sales","type":"dev.penstock.Published",\
                "subject":"sales","time":"2025-03-01T06:00:00.123Z","datacontenttype":"application/json",\
                "data":{"run":2,"previousRun":1,"verdict":"passed"}}""");
    }

    @Test
    void ignoresFieldsThatALaterVersionAdds() {
        String later = PUBLISHED.replace("\"run\":2", "\"run\":2,\"colour\":\"red\"");

        assertThat(CloudEvents.read(later.getBytes(UTF_8)).data()).isEqualTo(new Payload.Published(2, 1L, "passed"));
    }

    static List<Arguments> unreadable() {
        return List.of(
                Arguments.of("", "specversion"),
                Arguments.of("{secret", "not JSON"),
                Arguments.of(
                        CloudEvents.write(Event.of("sales", Instant.EPOCH, new Payload.LoadRequested("secret\0"))),
                        "NUL"),
                Arguments.of("[".repeat(100_000), "not JSON"),
                Arguments.of(" ".repeat(300_000), "larger"),
                Arguments.of(PUBLISHED.replace("1.0", "0.3"), "specversion"),
                Arguments.of(PUBLISHED.replace("Published", "secret"), "type is unknown"),
                Arguments.of(PUBLISHED.replace("\"run\":2,", ""), "no run"),
                Arguments.of(PUBLISHED.replace("\"passed\"", "null"), "no verdict"),
                Arguments.of(PUBLISHED.replace("2025-03-01T", "secret"), "RFC 3339"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("unreadable")
    void refusesWhatIsNoEventWithoutQuotingIt(String message, String reason) {
        assertThatThrownBy(() -> CloudEvents.read(message.getBytes(UTF_8)))
                .isInstanceOf(UnreadableEventException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("secret");
    }

    private static Schema schema() throws IOException {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schemaText());
    }

    private static String schemaText() throws IOException {
        try (InputStream in = CloudEvents.class.getResourceAsStream("event.schema.json")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
