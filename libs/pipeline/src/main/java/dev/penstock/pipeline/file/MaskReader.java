package dev.penstock.pipeline.file;

import dev.penstock.pipeline.Mask;
import dev.penstock.text.KeyedHash;
import dev.penstock.text.Secret;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** {@code mask_key}, and a table's {@code mask}. */
final class MaskReader {
    private static final int SHORTEST_KEY = 16;
    private static final String MAKE_ONE =
            "Make one with `openssl rand -hex 32`, keep it for good, and give it as `mask_key: ${MASK_KEY}`.";

    private MaskReader() {}

    static KeyedHash key(Value value) {
        if (value.isNull() || value.anyText().length() < SHORTEST_KEY) {
            throw value.error("is shorter than " + SHORTEST_KEY + " characters, so it could be guessed", MAKE_ONE);
        }
        return new KeyedHash(new Secret(value.anyText()));
    }

    static Map<String, Mask> read(Section table, Optional<KeyedHash> key) {
        Map<String, Mask> masks = new LinkedHashMap<>();
        table.entries("mask").forEach((column, word) -> {
            Mask.Kind kind = word.choice(Mask.Kind.class);
            if (kind == Mask.Kind.HASH && key.isEmpty()) {
                throw word.error("is hashed, and the file has no `mask_key`", MAKE_ONE);
            }
            masks.put(column, new Mask(kind, key.filter(any -> kind == Mask.Kind.HASH)));
        });
        return masks;
    }
}
