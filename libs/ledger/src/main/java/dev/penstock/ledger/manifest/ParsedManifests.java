package dev.penstock.ledger.manifest;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The manifests that were read last, by their stored text, since each step reads the same two or three many times. */
final class ParsedManifests {
    private final long mostChars;
    private final Map<String, Manifest> byJson = new LinkedHashMap<>(16, 0.75f, true);
    private long chars;

    ParsedManifests(long mostChars) {
        this.mostChars = mostChars;
    }

    synchronized Manifest get(String json) {
        Manifest manifest = byJson.get(json);
        if (manifest == null) {
            manifest = ManifestJson.read(json);
            byJson.put(json, manifest);
            chars += json.length();
            for (Iterator<String> oldest = byJson.keySet().iterator(); chars > mostChars; oldest.remove()) {
                chars -= oldest.next().length();
            }
        }
        return manifest;
    }
}
