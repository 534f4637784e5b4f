package dev.penstock.ledger.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ParsedManifestsTest {
    @Test
    void forgetsTheLeastRecentlyReadOnceItIsFull() {
        ParsedManifests parsed = new ParsedManifests(2L * json("a").length());
        Manifest a = parsed.get(json("a"));
        Manifest b = parsed.get(json("b"));
        assertThat(parsed.get(json("a"))).isSameAs(a);

        parsed.get(json("c"));

        assertThat(parsed.get(json("a"))).isSameAs(a);
        assertThat(parsed.get(json("b"))).isEqualTo(b).isNotSameAs(b);
    }

    @Test
    void readsAManifestThatIsTooLargeToKeep() {
        assertThat(new ParsedManifests(1).get(json("a")).toJson()).isEqualTo(json("a"));
    }

    private static String json(String table) {
        return new Manifest(List.of(), List.of(), new Manifest.Failure(table, "it broke")).toJson();
    }
}
