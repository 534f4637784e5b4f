package dev.penstock.connector.files;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Landing;
import dev.penstock.connector.Loss;
import dev.penstock.connector.Sieve;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.files.value.RememberedStyle;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.pipeline.history.Timeline;
import dev.penstock.table.Column;
import dev.penstock.warehouse.dialect.Rows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table's files during one load: which there are, what columns they give, and what is owed of them. */
final class TableFiles implements AutoCloseable {
    private final TableSpec spec;
    private final TableSpec.FileSet set;
    private final FilesPosition.Table stored;
    private final String use;
    private final boolean quarantinesKeys;
    private final TableColumns columns;
    private final OpenFiles open;
    private final Backlog backlog;
    private final FileMode mode;
    private final List<String> lookalikes;
    private final LineEnds lineEnds;
    private final List<String> doubts = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean reload;
    private boolean begun;
    private Supplier<Sieve> sieve = () -> Sieve.NONE;

    /** @param unfinished those of all the source's tables */
    TableFiles(
            TableSpec spec,
            Arrivals arrivals,
            List<Unfinished> unfinished,
            FilesPosition.Table stored,
            boolean quarantinesKeys) {
        this.quarantinesKeys = quarantinesKeys;
        this.spec = spec;
        this.set = (TableSpec.FileSet) spec.origin();
        this.stored = stored;
        boolean dated = spec.history().kept() && spec.history().timeline() instanceof Timeline.DatedFiles;
        // Other files are another table's worth of snapshots, but only more increments.
        this.use = set.mode()
                + (dated ? " history" : "")
                + (set.mode() == TableSpec.Mode.SNAPSHOT ? " " + set.pattern().path() : "");

        this.columns = new TableColumns(spec, set, stored);
        this.open = new OpenFiles(arrivals.folder(), set, columns, stored);
        this.backlog = new Backlog(
                arrivals.besides(unfinished), stored.use().equals(use) ? stored : FilesPosition.Table.NEW, set, open);
        this.lineEnds = new LineEnds(open, set.mode() == TableSpec.Mode.SNAPSHOT, stored.ending());
        this.lookalikes = arrivals.lookalikes();
        this.mode = set.mode() != TableSpec.Mode.SNAPSHOT
                ? new Increments(backlog, set, !spec.key().isEmpty())
                : dated
                        ? new DatedSnapshots(backlog)
                        : new NewestSnapshot(
                                backlog, spec.history().snapshotColumn().isPresent());
    }

    /** Reads the pending files through, to learn the table's columns. */
    SourceTable describe() {
        return open.whileUnchanged(() -> {
            if (stored.habits() == null) {
                learnHabits();
            }
            notes.addAll(mode.followRenames());
            List<Arrival> pending = mode.pending();
            String lastRead = backlog.lastRead();
            for (int i = 0; i < pending.size(); i++) {
                Arrival file = pending.get(i);
                boolean newest = i == pending.size() - 1
                        && (mode instanceof NewestSnapshot || file.sortKey().compareTo(lastRead) >= 0);
                columns.meet(open.open(file), newest);
                lineEnds.meet(file).ifPresent(doubts::add);
            }
            doubts.addAll(mode.doubts());
            if (pending.isEmpty() && columns.all().isEmpty()) {
                throw nothingToRead();
            }
            return columns.toSourceTable();
        });
    }

    /** A position of format 1 has none, so the newest file that it has read shows them, if that is still there. */
    private void learnHabits() {
        try {
            backlog.present().stream()
                    .filter(file -> file.complete() && open.wasRead(file))
                    .reduce((older, newer) -> newer)
                    .ifPresent(lineEnds::meet);
        } catch (PenstockException refusedToday) {
            notes.add("a file that has been loaded would now be refused: " + refusedToday.summary());
        }
    }

    /** What a person must settle before {@link #load}. */
    List<Loss> doubts() {
        return doubts.stream()
                .<Loss>map(doubt -> new Loss.DoubtfulFile(spec.name().orElseThrow(), doubt))
                .toList();
    }

    /** See {@link Source#lossOf}. */
    Optional<Loss.Irreplaceable> lossOf(SourceTable table, LoadedTable before, boolean reload) {
        this.reload = reload;
        return new Rebuild(
                        set,
                        use,
                        stored,
                        stored.use().equals(use) ? backlog : new Backlog(backlog.present(), stored, set, open))
                .loses(table, before, reload)
                .filter(why -> before.rows() > 0)
                .map(why -> new Loss.Irreplaceable(table.name(), before.rows(), why));
    }

    /** Files with dates, or that add rows, come and go. Any other is expected to be there. */
    boolean isMissing() {
        return backlog.present().isEmpty()
                && (set.pattern().namesOneFile()
                        || (set.mode() == TableSpec.Mode.SNAPSHOT
                                && !set.pattern().isDated()));
    }

    /** False if its file is missing, or its newest is left for a later load. */
    boolean isCurrent() {
        return backlog.present().stream()
                .reduce((older, newer) -> newer)
                .map(Arrival::complete)
                .orElse(!isMissing());
    }

    private PenstockException nothingToRead() {
        if (!backlog.present().isEmpty()) {
            return new TransientException(
                    open.shown(backlog.present().get(0)),
                    "it " + waiting(backlog.present().get(0)) + ", and "
                            + spec.name().orElseThrow() + " has no other file",
                    "Run it again when the file is complete.");
        }
        return spec.place()
                .error(
                        "no file matches " + set.pattern(),
                        lookalikes.isEmpty()
                                ? "Check `from`, which is relative to the pipeline file. {date} stands for a date such as 2025-05-31 or 20250531."
                                : "The date in " + lookalikes.get(0)
                                        + " cannot be read. Give its format, as in {date:dd-MM-yyyy}.");
    }

    /** Whether {@link #load} is to be called in a transaction of its own, before the one that ends the cut. */
    boolean owesStep(boolean reread) {
        return mode.goesInSteps() && ((reread && !begun) || !mode.pending().isEmpty());
    }

    /** Lands what is owed, or one step of it, and returns the position that this reaches. */
    FilesPosition.Table load(SourceTable table, Optional<String> reread, Landing landing) {
        sieve = () -> landing.sieve(table);
        Load load = new Load(table, reread.filter(reason -> !begun), reload && !begun, landing);
        if (!begun) {
            notePassedOver(load);
            List<Column> found = columns.found(table);
            if (!found.isEmpty() && !mode.pending().isEmpty()) {
                load.note(found.stream().map(Column::toString).collect(joining(", ", "found the types ", "")));
            }
        }
        List<String> habits = open.habits().describe();
        if (!begun
                && !habits.equals(requireNonNullElse(stored.habits(), RememberedStyle.NONE)
                        .describe())) {
            load.note("its files have " + String.join("; ", habits));
        }
        begun = true;
        return open.whileUnchanged(() -> {
            mode.apply(load);
            Map<String, String> loadedAs = new LinkedHashMap<>();
            table.fields()
                    .forEach(field ->
                            loadedAs.put(field.sourceName(), field.column().name()));
            return new FilesPosition.Table(
                    use,
                    columns.all(),
                    loadedAs,
                    columns.dropped(),
                    backlog.seen(),
                    open.habits(),
                    lineEnds.last(),
                    set.pattern().toString(),
                    backlog.repeats().stream()
                            .filter(backlog.seen()::containsKey)
                            .collect(toSet()),
                    backlog.isOverwritten());
        });
    }

    private static String waiting(Arrival file) {
        return file.awaits().map(other -> "came with " + other + ", which ").orElse("") + "is still being written";
    }

    private void notePassedOver(Load load) {
        notes.stream().limit(3).forEach(load::note);
        if (isMissing()) {
            load.note(set.pattern() + " is missing, so the table keeps its rows and is not known to be current");
        }
        lookalikes.stream()
                .limit(3)
                .forEach(path -> load.note(path + " is passed over: its name has no date that can be read"));
        backlog.present().stream()
                .filter(file -> !file.complete())
                .limit(3)
                .forEach(file -> load.note(open.shown(file) + " " + waiting(file) + ", and is left for a later load"));
    }

    /** See {@link Cut#totals}. */
    List<BigDecimal> totals(SourceTable table, List<String> summed) {
        List<Arrival> files = mode.wholeTable()
                .filter(whole -> spec.history().snapshotColumn().isEmpty())
                .orElseThrow(
                        () -> spec.place()
                                .error(
                                        "table " + table.name()
                                                + ": `reconcile` needs a file that is the whole table, and there is none",
                                        "Use it with `mode: snapshot` and no `snapshot_column`, and leave the newest file in its place."));
        int[] positions = summed.stream().mapToInt(table.columnNames()::indexOf).toArray();
        List<BigDecimal> totals = new ArrayList<>(Collections.nCopies(1 + positions.length, BigDecimal.ZERO));
        try (FileRows rows = new FileRows(table, columns, open, files, note -> {}, sieve.get(), !quarantinesKeys)) {
            for (@Nullable String[] row = rows.next(); row != null; row = rows.next()) {
                for (int i = 0; i < totals.size(); i++) {
                    String value = i == 0 ? "1" : row[positions[i - 1]];
                    totals.set(i, value == null ? totals.get(i) : totals.get(i).add(new BigDecimal(value)));
                }
            }
        }
        return totals;
    }

    @Override
    public void close() {
        open.close();
    }

    private final class Load implements FileMode.Target {
        private final SourceTable table;
        private final Optional<String> reread;
        private final Landing landing;

        private final boolean startsAnew;

        Load(SourceTable table, Optional<String> reread, boolean startsAnew, Landing landing) {
            this.table = table;
            this.startsAnew = startsAnew;
            this.reread = reread;
            this.landing = landing;
        }

        @Override
        public Landing landing() {
            return landing;
        }

        @Override
        public SourceTable table() {
            return table;
        }

        @Override
        public Optional<String> reread() {
            return reread;
        }

        @Override
        public boolean startsAnew() {
            return startsAnew;
        }

        @Override
        public FileRows rows(List<Arrival> files) {
            return new FileRows(table, columns, open, files, this::note, sieve.get(), !quarantinesKeys);
        }

        @Override
        public boolean carryOver() {
            if (columns.hadNoValues()) {
                landing.compare(table, "its files so far had no rows", Rows.of(List.of()));
                return true;
            }
            Map<String, String> earlierNames = new HashMap<>();
            for (SourceTable.Field field : table.fields()) {
                Optional.ofNullable(stored.loadedAs().get(field.sourceName()))
                        .ifPresent(name -> earlierNames.put(field.column().name(), name));
            }
            return landing.carryOver(table, earlierNames);
        }

        @Override
        public void note(String line) {
            landing.note(table.name() + ": " + line);
        }
    }
}
