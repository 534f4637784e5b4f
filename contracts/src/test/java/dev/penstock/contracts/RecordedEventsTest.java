package dev.penstock.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Events as a release sent them, one of each kind. Topics and outboxes hold such, so the file is never edited. */
class RecordedEventsTest {
    static List<String> recorded() throws IOException {
        try (InputStream in = RecordedEventsTest.class.getResourceAsStream("/recorded/format-1.jsonl")) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("recorded")
    void eachIsReadWithNothingLost(String json) throws IOException {
        Event event = CloudEvents.read(json.getBytes(UTF_8));

        ObjectMapper mapper = new ObjectMapper();
        assertHolds(mapper.readTree(CloudEvents.write(event)), mapper.readTree(json));
    }

    /** A later version may add fields. */
    private static void assertHolds(JsonNode written, JsonNode recorded) {
        if (recorded.isObject()) {
            recorded.properties().forEach(field -> assertHolds(written.path(field.getKey()), field.getValue()));
        } else if (recorded.isArray()) {
            assertThat(written).hasSameSizeAs(recorded);
            IntStream.range(0, recorded.size()).forEach(i -> assertHolds(written.get(i), recorded.get(i)));
        } else {
            assertThat(written.toString()).isEqualTo(recorded.toString());
        }
    }
}
