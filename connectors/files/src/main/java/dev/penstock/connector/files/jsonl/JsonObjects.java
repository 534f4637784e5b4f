package dev.penstock.connector.files.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.penstock.connector.files.read.DataFile;
import dev.penstock.connector.files.read.Input;
import dev.penstock.connector.files.read.Text;
import dev.penstock.connector.files.read.TypedFile;
import dev.penstock.connector.files.value.Dates;
import dev.penstock.connector.files.value.TypedValue;
import dev.penstock.connector.files.value.TypedValue.Sort;
import dev.penstock.error.PenstockException;
import dev.penstock.text.Words;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The objects of a file, one after another. No number passes through a float. */
final class JsonObjects implements TypedFile.TypedRows {
    private static final int DEEPEST = 100;
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST)
                    .maxStringLength(DataFile.LONGEST_ROW)
                    .maxNumberLength(TypedValue.MOST_DIGITS)
                    .build())
            .build();

    /** JSON has no dates, and this is how everyone writes them. */
    private static final Pattern MOMENT = Pattern.compile(
            "\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    private final Input input;
    private final Map<String, Integer> keys;
    private final Dates dates = new Dates(List.of());
    private final Text text;
    private final JsonParser parser;
    private long line = 1;
    private long start;

    /** @param keys the position of each; it adds those that it meets */
    JsonObjects(Input input, Map<String, Integer> keys) {
        this.input = input;
        this.keys = keys;
        try {
            this.text = Text.of(input);
            this.parser = JSON.createParser(text);
        } catch (IOException e) {
            throw input.unreadable(e);
        }
    }

    @Override
    public TypedFile.@Nullable TypedRow next() {
        boolean begun = false;
        try {
            JsonToken first = parser.nextToken();
            if (first == null) {
                return null;
            }
            begun = true;
            line = parser.currentTokenLocation().getLineNr();
            start = parser.currentLocation().getCharOffset();
            if (first != JsonToken.START_OBJECT) {
                throw fault(
                        "the line is not a JSON object",
                        "Write one object on each line, with no brackets around them and no commas between them.");
            }
            return object();
        } catch (StreamConstraintsException e) {
            throw fault(
                    "the line is past a limit: " + Words.number(DataFile.LONGEST_ROW) + " characters, " + DEEPEST
                            + " levels of nesting, or " + Words.number(TypedValue.MOST_DIGITS) + " digits in a number",
                    "Make it smaller.");
        } catch (JsonProcessingException e) {
            line = begun ? line : parser.currentLocation().getLineNr();
            throw input.error(
                    "line " + line,
                    e instanceof JsonEOFException
                            ? "the file ends in the middle of this object"
                            : "the line is not JSON",
                    Input.shown(e.getOriginalMessage()),
                    "Correct it, or deliver the file again, whole.");
        } catch (IOException e) {
            throw input.unreadable(e);
        }
    }

    private TypedFile.TypedRow object() throws IOException {
        List<@Nullable TypedValue> values = new ArrayList<>(keys.size());
        while (advance() == JsonToken.FIELD_NAME) {
            int position = positionOf(decoded(parser.currentName()));
            TypedValue value = value(advance());
            while (values.size() <= position) {
                values.add(null);
            }
            values.set(position, value);
        }
        return new TypedFile.TypedRow(line, values);
    }

    private int positionOf(String key) {
        if (!keys.containsKey(key) && (key.isBlank() || keys.size() == DataFile.MOST_COLUMNS)) {
            throw key.isBlank()
                    ? fault("a key has no name", "Give it one.")
                    : fault(
                            "the file has more keys than the limit of " + Words.number(DataFile.MOST_COLUMNS),
                            "Put keys that vary into one nested object.");
        }
        return keys.computeIfAbsent(key, added -> keys.size());
    }

    private @Nullable TypedValue value(JsonToken token) throws IOException {
        return switch (token) {
            case VALUE_NULL -> null;
            case VALUE_TRUE, VALUE_FALSE -> new TypedValue(Sort.FLAG, parser.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> TypedValue.of(parser.getDecimalValue());
            case VALUE_STRING -> string(decoded(parser.getText()));
            default -> new TypedValue(Sort.JSON, decoded(nested()));
        };
    }

    private @Nullable TypedValue string(String value) {
        if (input.format().nullValues().contains(value)) {
            return null;
        }
        Matcher moment = MOMENT.matcher(value);
        if (!moment.matches() || dates.read(value, Dates.Order.DAY_FIRST) == null) {
            return new TypedValue(Sort.TEXT, value);
        }
        return new TypedValue(
                moment.group(1) == null ? Sort.DATE : moment.group(2) == null ? Sort.TIMESTAMP : Sort.TIMESTAMPTZ,
                value);
    }

    private String nested() throws IOException {
        StringWriter copy = new StringWriter();
        try (JsonGenerator writer = JSON.createGenerator(copy)) {
            writer.copyCurrentEvent(parser);
            while (!writer.getOutputContext().inRoot()) {
                if (advance().isNumeric()) {
                    writer.writeNumber(parser.getText());
                } else {
                    writer.copyCurrentEvent(parser);
                }
            }
        }
        return copy.toString();
    }

    private JsonToken advance() throws IOException {
        JsonToken token = parser.nextToken();
        if (parser.currentLocation().getCharOffset() - start > DataFile.LONGEST_ROW) {
            throw new StreamConstraintsException("The object is too long");
        }
        return token;
    }

    private String decoded(String value) {
        if (value.indexOf(Text.UNDECODABLE) >= 0) {
            throw text.undecodable("line " + line);
        }
        return value;
    }

    private PenstockException fault(String problem, String fix) {
        return input.error("line " + line, problem, null, fix);
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw input.unreadable(e);
        }
    }
}
