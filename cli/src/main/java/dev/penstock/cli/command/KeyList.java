package dev.penstock.cli.command;

import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.loader.FirstRows;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.text.Words;
import dev.penstock.yaml.YamlText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that a person names for an erasure. Its errors quote none of them. */
record KeyList(List<String> columns, List<List<String>> keys) {
    /** A column's second value belongs to the second key, and so on. */
    static KeyList typed(List<String> pairs) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String pair : pairs) {
            int sign = pair.indexOf('=');
            if (sign < 1) {
                throw new PenstockException("--key", "it names no column", "Write it like --key id=17.");
            }
            values.computeIfAbsent(pair.substring(0, sign), column -> new ArrayList<>())
                    .add(pair.substring(sign + 1));
        }
        int count = pairs.size() / values.size();
        if (values.values().stream().anyMatch(own -> own.size() != count)) {
            throw new PenstockException(
                    "--key",
                    "one column has more values than another",
                    "Give every column of the key once for each row.");
        }
        return new KeyList(
                List.copyOf(values.keySet()),
                IntStream.range(0, count)
                        .mapToObj(i ->
                                values.values().stream().map(own -> own.get(i)).toList())
                        .toList());
    }

    /** It is read as a source's file is, with every value as text. */
    static KeyList in(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new PenstockException(file.toString(), "there is no such file", "Check the path.");
        }
        List<String> columns = read(file, List.of(), 1).table().fields().stream()
                .map(SourceTable.Field::sourceName)
                .toList();
        FirstRows.Read read = read(file, columns, ErasureRequest.MOST_KEYS + 1);
        if (read.cutShort() || read.rows().isEmpty()) {
            throw new PenstockException(
                    file.toString(),
                    read.cutShort()
                            ? "it has more than " + Words.count(ErasureRequest.MOST_KEYS, "key") + ", or 2 MB of them"
                            : "it has a header and no key",
                    read.cutShort()
                            ? "Split it."
                            : "Name the key's columns in its first line, and give a key in each further one.");
        }
        List<List<String>> keys = new ArrayList<>();
        for (@Nullable String[] row : read.rows()) {
            keys.add(Stream.of(row)
                    .map(value -> Optional.ofNullable(value)
                            .orElseThrow(() -> new PenstockException(
                                    file.toString(),
                                    "key number " + (keys.size() + 1) + " lacks a value",
                                    "Give it, or take the line out.")))
                    .toList());
        }
        return new KeyList(columns, keys);
    }

    private static FirstRows.Read read(Path file, List<String> columns, int most) {
        String yaml =
                "name: keys\nsources: {keys: {type: files, settle: 0s, tables: [{name: keys, from: %s, columns: {%s}}]}}"
                        .formatted(
                                YamlText.scalar(file.getFileName().toString()),
                                columns.stream()
                                        .map(column -> YamlText.scalar(column) + ": text")
                                        .collect(joining(", ")));
        Pipeline pipeline = PipelineFile.parse(yaml, file.toAbsolutePath(), Map.of(), Set.of(Pipeline.Part.SOURCES));
        SourceSpec spec = pipeline.sources().get(0);
        try (Source source = Sources.open(pipeline, spec)) {
            return new FirstRows(pipeline, spec).of(source.tables().get(0), most);
        }
    }
}
