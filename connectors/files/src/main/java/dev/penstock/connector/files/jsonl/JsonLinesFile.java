package dev.penstock.connector.files.jsonl;

import dev.penstock.connector.files.read.Ending;
import dev.penstock.connector.files.read.Input;
import dev.penstock.connector.files.read.TypedFile;
import dev.penstock.text.Digest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A file with a JSON object on each line. Its columns are the keys that any line has. */
public final class JsonLinesFile extends TypedFile {
    private final Map<String, Integer> keys = new LinkedHashMap<>();
    private final Ending ending;

    public JsonLinesFile(Input input) {
        super(input, false);
        TypedRow last = null;
        try (TypedRows lines = rows()) {
            for (TypedRow row = lines.next(); row != null; row = lines.next()) {
                see(row);
                last = row;
            }
        }
        if (last == null || keys.isEmpty()) {
            throw input.error("it has no object with a key", "Deliver it again, or remove it.");
        }
        // The brace that closes the last object shows that it is whole.
        this.ending = new Ending(
                true,
                true,
                rowCount(),
                Digest.of(last.values().stream()
                        .map(value -> value == null ? "" : "=" + value.text())
                        .toList()));
    }

    public static boolean isNamedSo(Input input) {
        return input.name().matches("(?is).*\\.(jsonl|ndjson)(\\.gz)?");
    }

    @Override
    protected TypedRows rows() {
        return new JsonObjects(input, keys);
    }

    @Override
    protected int positionOf(int index) {
        return index;
    }

    @Override
    protected String placeOf(long row, int position, String column) {
        return "line " + row + ", column " + column;
    }

    @Override
    public String unit() {
        return "line";
    }

    @Override
    public List<String> header() {
        return List.copyOf(keys.keySet());
    }

    @Override
    public boolean namesAllColumns() {
        return false;
    }

    @Override
    public Optional<Ending> ending() {
        return Optional.of(ending);
    }
}
