package dev.penstock.ledger.explore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.penstock.check.Rule;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Shape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The versions of one key that kept runs hold, newest first.
 *
 * @param key its values, by column
 * @param cutShort whether there are earlier ones
 */
public record RowStory(String table, Map<String, String> key, List<Version> versions, boolean cutShort) {
    private static final int MOST_VERSIONS = 30;
    private static final int LONGEST_VALUE = 500;

    /**
     * @param from the first kept run that has it
     * @param until the run that changed or removed it
     * @param published whether readers saw it in a run that still stands
     * @param values by column, as that first run had them
     */
    public record Version(
            long from,
            @Nullable Long until,
            Instant loadedAt,
            boolean published,
            Map<String, @Nullable String> values) {}

    private record Span(long added, @Nullable Long removed) {}

    /** @param run whose key for the table is meant */
    public static RowStory of(Pipeline pipeline, Ledger ledger, long run, String table, List<String> key) {
        return ledger.read(records -> {
            Manifest manifest = records.runs().manifest(records.runs().kept(run).id());
            Shape shape = manifest.table(RunDiff.tableNamed(table, manifest.tableNames()))
                    .shape();
            if (!manifest.keepsVersions()
                    || shape.key().isEmpty()
                    || shape.key().size() != key.size()) {
                throw new PenstockException(
                        shape.name(),
                        !manifest.keepsVersions()
                                ? "it is gated in place, and keeps no versions"
                                : shape.key().isEmpty()
                                        ? "it has no key, so no row can be followed"
                                        : "its key is " + Rule.list(shape.key()),
                        "Name a row of a table with a key, by a value for each of its columns.");
            }
            Map<String, String> named = new LinkedHashMap<>();
            IntStream.range(0, key.size()).forEach(i -> named.put(shape.key().get(i), key.get(i)));
            List<Version> versions =
                    versions(records, new RawSchema(ledger.dialect(), pipeline.rawSchema()), shape, key);
            return new RowStory(
                    shape.name(),
                    named,
                    versions.stream().limit(MOST_VERSIONS).toList(),
                    versions.size() > MOST_VERSIONS);
        });
    }

    private static List<Version> versions(Records records, RawSchema raw, Shape shape, List<String> key) {
        NavigableSet<Long> kept = RunDiff.sealed(records).collect(Collectors.toCollection(TreeSet::new));
        NavigableSet<Long> good = new TreeSet<>(records.publishLog().goodRuns());
        Map<Long, Run> runs = records.runs().all().stream().collect(toMap(Run::id, run -> run));
        List<Version> versions = new ArrayList<>();
        List<Span> spans = records.session()
                .list(
                        raw.dialect().limit(raw.table(shape).versionsOf(key), 10 * MOST_VERSIONS),
                        row -> new Span(row.number(1), row.numberOrNull(2)));
        for (Span span : new LinkedHashSet<>(spans)) {
            long end = requireNonNullElse(span.removed(), Long.MAX_VALUE);
            NavigableSet<Long> holding = kept.subSet(span.added(), true, end, false);
            if (holding.isEmpty() || versions.size() > MOST_VERSIONS) {
                continue;
            }
            long first = holding.first();
            Shape then = records.runs()
                    .manifest(first)
                    .find(shape.name())
                    .map(LoadedTable::shape)
                    .filter(other -> other.key().equals(shape.key()))
                    .orElse(shape);
            Sample rows = records.session()
                    .read(raw.table(then).rowsAt(first, key), result -> Sample.next(result, MOST_VERSIONS))
                    .shortened(LONGEST_VALUE);
            for (List<@Nullable String> row : rows.rows()) {
                Map<String, @Nullable String> values = new LinkedHashMap<>();
                IntStream.range(0, row.size())
                        .forEach(i -> values.put(rows.columns().get(i), row.get(i)));
                versions.add(new Version(
                        first,
                        end <= kept.last() ? span.removed() : null,
                        requireNonNull(requireNonNull(runs.get(first)).loadedAt()),
                        !good.subSet(span.added(), end).isEmpty(),
                        values));
            }
        }
        return versions;
    }

    public List<String> columns() {
        return versions.stream()
                .flatMap(version -> version.values().keySet().stream())
                .distinct()
                .toList();
    }
}
