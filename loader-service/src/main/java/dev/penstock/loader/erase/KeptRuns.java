package dev.penstock.loader.erase;

import dev.penstock.ledger.Pins;
import dev.penstock.ledger.QuotedText;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.Amendment;
import dev.penstock.text.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The manifests of the runs that have not expired, as an erasure or a mask changes them. */
final class KeptRuns {
    private final NavigableMap<Long, Manifest> manifests = new TreeMap<>();
    private final Set<String> afresh = new TreeSet<>();
    private final Set<Long> amended = new TreeSet<>();
    private final Map<Long, Set<String>> touched = new HashMap<>();

    /** By run and table: why the rows that came from a person cannot be told there. */
    private final NavigableMap<Long, Map<String, String>> uncleanable = new TreeMap<>();

    KeptRuns(Records records) {
        records.runs().all().stream()
                .filter(run -> run.state() != RunState.EXPIRED)
                .forEach(run -> manifests.put(run.id(), records.runs().manifest(run.id())));
    }

    /** Oldest first. */
    List<Long> ids() {
        return List.copyOf(manifests.keySet());
    }

    long newest() {
        return manifests.isEmpty() ? 0 : manifests.lastKey();
    }

    Manifest get(long run) {
        return manifests.getOrDefault(run, Manifest.EMPTY);
    }

    Collection<Manifest> newestFirst() {
        return manifests.descendingMap().values();
    }

    /** A table or a copy, as the last run that has it does. */
    Optional<LoadedTable> last(String table) {
        return newestFirst().stream()
                .flatMap(run -> run.findStored(table).stream())
                .findFirst();
    }

    void amend(long run, UnaryOperator<Manifest> change) {
        manifests.put(run, change.apply(get(run)));
        amended.add(run);
    }

    /** Notes that the run's rows of a table change. */
    void touch(long run, String table) {
        touched.computeIfAbsent(run, any -> new TreeSet<>()).add(table);
        amended.add(run);
    }

    /** The same, for the runs that hold these versions. */
    void touch(String name, List<Amendment.Span> spans, boolean deleted) {
        for (long run : ids()) {
            long rows = spans.stream()
                    .filter(span -> span.includes(run))
                    .mapToLong(Amendment.Span::rows)
                    .sum();
            get(run).findStored(name).filter(any -> rows > 0).ifPresent(table -> {
                touch(run, name);
                amend(
                        run,
                        manifest -> manifest.with(table.amended(
                                table.shape(), table.recipe(), table.revision(), table.rows() - (deleted ? rows : 0))));
            });
        }
    }

    void touchEverywhere(String table) {
        ids().forEach(run -> touch(run, table));
    }

    Set<String> touchedIn(long run) {
        return touched.getOrDefault(run, Set.of());
    }

    Set<String> touched() {
        return touched.values().stream().flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new));
    }

    /** @param why goes on from the table's name */
    void cannotClean(long run, String table, String why) {
        uncleanable.computeIfAbsent(run, any -> new TreeMap<>()).putIfAbsent(table, why);
    }

    /** Has the next load build that table of the newest run. */
    void buildAfresh(String table) {
        afresh.add(table);
    }

    Set<String> uncleanableIn(long run) {
        return uncleanable.getOrDefault(run, Map.of()).keySet();
    }

    Receipt.GivenUp givenUp(List<Pins.Pin> pins) {
        Map<String, Set<String>> byReason = new TreeMap<>();
        uncleanable
                .values()
                .forEach(tables -> tables.forEach((table, why) ->
                        byReason.computeIfAbsent(why, any -> new TreeSet<>()).add(table)));
        return new Receipt.GivenUp(
                List.copyOf(uncleanable.keySet()),
                pins.stream()
                        .filter(pin -> uncleanable.containsKey(pin.run()))
                        .map(Pins.Pin::name)
                        .toList(),
                byReason.entrySet().stream()
                        .map(reason -> Words.cut(String.join(", ", reason.getValue()), 300) + ": " + reason.getKey())
                        .toList());
    }

    /** A recipe that no load works out has the next one make a run, with those tables built afresh. */
    void save(Records records) {
        afresh.addAll(uncleanableIn(newest()));
        for (String name : afresh) {
            LoadedTable table = get(newest()).table(name);
            amend(
                    newest(),
                    run -> run.with(
                            table.amended(table.shape(), table.recipe() + "!", table.revision(), table.rows())));
        }
        for (long run : ids()) {
            Manifest.Failure failure = get(run).failure();
            if (failure != null && !get(run).stoppedBeforeTransform()) {
                amend(run, manifest -> manifest.withFailure(new Manifest.Failure(failure.table(), QuotedText.REMOVED)));
            }
        }
        amended.forEach(run -> records.runs().amend(run, get(run)));
    }
}
