package dev.penstock.loader.run;

import static java.util.Objects.requireNonNull;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.Cut;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.SideBySide;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.store.RowChecksums;
import dev.penstock.text.Digest;
import dev.penstock.text.KeyedHash;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Makes a table equal to its source while moving few rows. Those past the cursor come first. A cursor misses late
 * commits, ties, untouched clocks and deletes, so each bucket whose checksum then still differs is read again.
 */
final class ChecksumLoad {
    /** A smaller table without a cursor is sooner read whole. */
    private static final int FEWEST_ROWS = 1000;

    private static final int ROWS_IN_A_BUCKET = 64;
    private static final int FEWEST_BUCKETS = 64;

    /** They are listed in a statement, and SQL Server cannot plan a much longer list. */
    private static final int MOST_BUCKETS_READ = 4000;

    private final SourceTable table;
    private final Checksums source;
    private final RowChecksums stored;
    private final RunDraft draft;
    private final RunDraft.Definition definition;
    private final String recipe;
    private final Progress progress;

    private ChecksumLoad(
            SourceTable table,
            Checksums source,
            String salt,
            RunDraft draft,
            RunDraft.Definition definition,
            Progress progress) {
        this.table = table;
        this.source = source;
        this.stored = new RowChecksums(draft.raw(), definition.shape());
        this.draft = draft;
        this.definition = definition;
        this.recipe = Digest.of(
                definition.recipe(),
                salt,
                table.cursor().map(SourceTable.Field::sourceName).orElse(""));
        this.progress = progress;
    }

    /** Empty if the table is to be read whole each time. It makes room in the warehouse, so call it outside a transaction. */
    static Optional<ChecksumLoad> of(
            SourceTable table,
            Cut cut,
            Optional<KeyedHash> maskKey,
            RunDraft draft,
            RunDraft.Definition definition,
            Progress progress) {
        if (table.isTracked()) {
            return Optional.empty();
        }
        // A plain hash of a row would give its short masked values away.
        Optional<String> salt = table.masks().isEmpty()
                ? Optional.of("")
                : maskKey.map(key -> key.open().apply("\0checksums").substring(0, 32));
        boolean keyed = !table.key().isEmpty() && table.snapshotColumn().isEmpty();
        Optional<Checksums> source = salt.filter(any -> keyed).flatMap(known -> cut.checksums(table, known));
        if (source.isEmpty()) {
            if (table.cursor().isPresent()) {
                progress.report(
                        table.name() + ": its cursor is not used, since it would miss rows without checksums, and "
                                + (salt.isEmpty()
                                        ? "those of masked values need `mask_key`"
                                        : keyed ? "the source cannot give those" : "a table of snapshots has none"));
            }
            return Optional.empty();
        }
        if (table.cursor().isEmpty()
                && (!source.get().isRepeatable()
                        || draft.find(definition.shape().name())
                                        .map(LoadedTable::rows)
                                        .orElseGet(() -> cut.totals(table, List.of())
                                                .get(0)
                                                .longValue())
                                < FEWEST_ROWS)) {
            return Optional.empty();
        }
        ChecksumLoad load = new ChecksumLoad(table, source.get(), salt.orElseThrow(), draft, definition, progress);
        draft.prepareChecksums(load.stored);
        return Optional.of(load);
    }

    /**
     * @param trusted false if the table is to be read whole, whatever its checksums say
     * @param arriving turns rows of a table with some of these fields into what is stored
     */
    void run(boolean trusted, String reason, Runnable readWhole, BiFunction<SourceTable, Rows, Rows> arriving) {
        Session session = draft.records().session();
        Optional<RowChecksums.State> before = stored.state(session);
        Optional<RowChecksums.State> usable = before.filter(state ->
                trusted && state.recipe().equals(recipe) && state.revision().equals(landed().revision()));
        if (usable.isEmpty() || !catchUp(usable.get(), arriving)) {
            readAll(reason, readWhole, arriving);
        }
        RowChecksums.State now = new RowChecksums.State(
                landed().revision(), recipe, table.cursor().flatMap(source::highest));
        if (!before.equals(Optional.of(now))) {
            stored.save(session, now);
        }
    }

    private void readAll(String reason, Runnable readWhole, BiFunction<SourceTable, Rows, Rows> arriving) {
        Session session = draft.records().session();
        if (source.isRepeatable()) {
            // The source's own way is the faster, and a second scan moves only the keys.
            readWhole.run();
            SourceTable keys = table.only(table.key());
            source.read(
                    keys.fields(), new Checksums.All(), rows -> stored.replaceAll(session, arriving.apply(keys, rows)));
            return;
        }
        long rows = withStaged(new Checksums.All(), arriving, staged -> {
            draft.write(definition, reason, writer -> writer.compare(stored.rowsOf(staged.name())));
            stored.replaceAll(session, staged.name());
            return staged.rows();
        });
        progress.report(table.name() + ": read whole, " + Words.count(rows, "row") + " (" + reason + ")");
    }

    /** False if the table must be read whole after all. */
    private boolean catchUp(RowChecksums.State state, BiFunction<SourceTable, Rows, Rows> arriving) {
        Optional<Applied> byCursor = state.cursor()
                .map(last -> apply(new Checksums.After(last), arriving))
                .orElse(Optional.of(Applied.NOTHING));
        if (byCursor.isEmpty()) {
            return giveUp("some of its keys are missing or repeated");
        }
        int buckets = (int) Math.min(
                Checksums.MOST_BUCKETS,
                Math.max(FEWEST_BUCKETS, 2 * Long.highestOneBit(landed().rows() / ROWS_IN_A_BUCKET)));
        Session session = draft.records().session();
        List<Map<Integer, RowChecksums.Sum>> sums = SideBySide.map(
                List.of(true, false), 2, ofSource -> ofSource ? source.sums(buckets) : stored.sums(session, buckets));
        Map<Integer, RowChecksums.Sum> theirs = sums.get(0);
        Map<Integer, RowChecksums.Sum> ours = sums.get(1);
        List<Integer> differing = IntStream.range(0, buckets)
                .filter(bucket -> !Objects.equals(theirs.get(bucket), ours.get(bucket)))
                .boxed()
                .toList();
        if (differing.size() > Math.min(MOST_BUCKETS_READ, buckets / 2)) {
            return giveUp("much of it has changed");
        }
        Optional<Applied> byBuckets = differing.isEmpty()
                ? Optional.of(Applied.NOTHING)
                : apply(new Checksums.InBuckets(buckets, differing), arriving);
        // Keys that differ in the source and are one here, or that are NULL, leave the numbers unequal.
        if (byBuckets.isEmpty()
                || landed().rows() != rowsIn(theirs)
                || rowsIn(ours) + byBuckets.get().read() - byBuckets.get().replaced() != rowsIn(theirs)) {
            return giveUp("some of its keys are missing or repeated");
        }
        progress.report(table.name() + ": "
                + table.cursor()
                        .map(cursor ->
                                Words.count(byCursor.get().read(), "row") + " by " + cursor.sourceName() + ", and ")
                        .orElse("")
                + (differing.isEmpty()
                        ? "all checksums match"
                        : Words.count(byBuckets.get().read(), "row") + " from the " + Words.number(differing.size())
                                + " of " + Words.count(buckets, "bucket") + " whose checksums differed"));
        return true;
    }

    /** @param replaced how many stored checksums gave way to those of the rows that were read */
    private record Applied(long read, long replaced) {
        static final Applied NOTHING = new Applied(0, 0);
    }

    /** Empty, with nothing written, if the rows cannot be matched by their keys. */
    private Optional<Applied> apply(Checksums.Part part, BiFunction<SourceTable, Rows, Rows> arriving) {
        Session session = draft.records().session();
        Optional<UnaryOperator<String>> inBuckets =
                part instanceof Checksums.InBuckets some ? Optional.of(some::condition) : Optional.empty();
        return withStaged(part, arriving, staged -> {
            if (staged.rows() == 0 && inBuckets.isEmpty()) {
                return Optional.of(Applied.NOTHING);
            }
            if (stored.keysIn(session, staged.name()) != staged.rows()) {
                return Optional.empty();
            }
            draft.write(definition, null, writer -> writer.delta(stored.delta(staged.name(), inBuckets)));
            return Optional.of(new Applied(staged.rows(), stored.replace(session, staged.name(), inBuckets)));
        });
    }

    private <T> T withStaged(
            Checksums.Part part, BiFunction<SourceTable, Rows, Rows> arriving, Function<Scratch.Staged, T> work) {
        return Scratch.with(draft.records().session(), draft.raw(), draft.fence(), scratch -> {
            AtomicReference<Scratch.Staged> staged = new AtomicReference<>();
            source.read(
                    table.fields(),
                    part,
                    rows -> staged.set(
                            scratch.stage(stored.name(), stored.stagedColumns(), arriving.apply(table, rows))));
            return work.apply(requireNonNull(staged.get()));
        });
    }

    private boolean giveUp(String why) {
        progress.report(table.name() + ": checksums cannot spare a whole read, since " + why);
        return false;
    }

    private static long rowsIn(Map<Integer, RowChecksums.Sum> buckets) {
        return buckets.values().stream().mapToLong(RowChecksums.Sum::rows).sum();
    }

    private LoadedTable landed() {
        return draft.find(definition.shape().name()).orElseThrow().asLanded();
    }
}
