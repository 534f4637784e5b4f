package dev.penstock.connector.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.connector.Sources;
import dev.penstock.loader.Loader;
import dev.penstock.loader.LoaderFixture;
import dev.penstock.pipeline.Pipeline;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonLinesTest {
    private final Drops drops = new Drops();

    private List<String> read(String text) {
        drops.put("t.jsonl", text.replace('\'', '"'));
        return drops.read("from: t.jsonl");
    }

    @Test
    void valuesAreExactAndKeysComeAndGo() {
        assertThat(read("""
            {'id': 1, 'big': 123456789012345678901234567890, 'price': 0.10, 'zip': '01234', 'at': '2025-03-30T02:30:00Z', 'tags': ['a', 1.10]}

            {'ok': true, 'id': 2, 'price': 1.25e2, 'tags': 'none', 'zip': null}
            """))
                .containsExactly(
                        "id bigint, big decimal, price decimal, zip varchar, at timestamptz(7), tags json, ok boolean",
                        "1|123456789012345678901234567890|0.10|01234|2025-03-30 02:30:00+00|[\"a\",1.10]|<null>",
                        "2|<null>|125.00|<null>|<null>|\"none\"|t");
    }

    @Test
    void packedOrSavedOnWindowsItIsTheSame() {
        List<String> clean = read("{'name': 'Zoë'}\n{'name': ''}\n");
        drops.put(
                "t.ndjson.gz",
                Drops.gzip("\ufeff{\"name\": \"Zoë\"}\r\n{\"name\": \"\"}".getBytes(StandardCharsets.UTF_16LE)));

        assertThat(drops.read("from: t.ndjson.gz")).isEqualTo(clean).containsExactly("name varchar", "Zoë", "");
    }

    @Test
    void aBadLineIsNamed() {
        Map.of(
                        "{'a': 1, 'a': 2}",
                        "not JSON",
                        "{'a': 1",
                        "ends in the middle",
                        "[1]",
                        "not a JSON object",
                        "{'a': NaN}",
                        "not JSON",
                        "{'a': 1e999999999}",
                        "more digits",
                        "{'a': " + "[".repeat(101),
                        "past a limit",
                        "{'a': [" + "1,".repeat(2_100_000) + "1]}",
                        "past a limit")
                .forEach((line, problem) -> assertThatThrownBy(() -> read("{'a': 0}\n" + line))
                        .hasMessageContaining("t.jsonl: line 2")
                        .hasMessageContaining(problem));
    }

    @Test
    void aKeyThatALaterFileLacksStaysAColumn() {
        Pipeline pipeline = drops.pipeline("", "from: 'events_{date}.jsonl', mode: append", "");
        try (LoaderFixture warehouse = new LoaderFixture();
                Loader loader =
                        warehouse.loader(pipeline, Sources.openAll(pipeline).get(0))) {
            drops.put("events_2025-01-01.jsonl", "{\"id\": 1, \"note\": \"rare\"}\n");
            loader.load(Loader.Request.PLAIN);
            drops.put("events_2025-01-02.jsonl", "{\"id\": 2.5}\n");

            loader.load(Loader.Request.PLAIN);

            assertThat(warehouse.rows("t")).containsExactlyInAnyOrder("1.0|rare", "2.5|<null>");
        }
    }
}
