package dev.penstock.connector.files;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.connector.files.csv.CsvFile;
import dev.penstock.connector.files.folder.Folder;
import dev.penstock.connector.files.jsonl.JsonLinesFile;
import dev.penstock.connector.files.parquet.ParquetFile;
import dev.penstock.connector.files.read.DataFile;
import dev.penstock.connector.files.read.Expected;
import dev.penstock.connector.files.read.Input;
import dev.penstock.connector.files.value.RememberedStyle;
import dev.penstock.connector.files.xlsx.Workbook;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.pipeline.FileFormat;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.text.Words;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens a table's files during one load, and sees to it that none changes meanwhile. */
final class OpenFiles implements AutoCloseable {
    /** Opening reads a text file through, so the last few are kept. */
    private static final int MOST_KEPT = 32;

    private final Folder folder;
    private final TableSpec.FileSet set;
    private final TableColumns columns;
    private final Map<String, FilesPosition.Seen> read;
    /** As each file was first met, so that it is read the same way every time. */
    private final Map<Arrival, Expected> expected = new HashMap<>();

    private final Map<Arrival, DataFile> opened = new HashMap<>();
    private final Map<Arrival, Input.Fingerprint> fingerprints = new HashMap<>();
    private final Map<String, FilesPosition.Span> snapshots = new HashMap<>();
    private final Set<Arrival> touched = new LinkedHashSet<>();

    /** How the release that remembered no habits read a doubtful number. */
    private static final RememberedStyle OF_FORMAT_1 =
            new RememberedStyle(List.of(FileFormat.DecimalMark.POINT), List.of(), List.of(), 0);

    private final boolean readWithoutHabits;
    private RememberedStyle habits;

    OpenFiles(Folder folder, TableSpec.FileSet set, TableColumns columns, FilesPosition.Table stored) {
        this.folder = folder;
        this.set = set;
        this.columns = columns;
        this.read = stored.files();
        this.readWithoutHabits = stored.habits() == null;
        this.habits = requireNonNullElse(stored.habits(), RememberedStyle.NONE).under(set.format());
    }

    /** With what the files that have been opened show. */
    RememberedStyle habits() {
        return habits;
    }

    /** Whether an earlier load has read these very bytes under this name. */
    boolean wasRead(Arrival file) {
        FilesPosition.Seen before = read.get(file.name());
        return before != null
                && (before.stamp().equals(file.entry().stamp())
                        || before.content().equals(fingerprint(file)));
    }

    /** The file has a row with that value in the {@code snapshot_column}. */
    void noteSnapshot(Arrival file, String date) {
        snapshots.merge(file.name(), new FilesPosition.Span(date, date), FilesPosition.Span::and);
    }

    FilesPosition.@Nullable Span snapshotsIn(Arrival file) {
        FilesPosition.Seen before = read.get(file.name());
        return before == null || snapshots.containsKey(file.name()) ? snapshots.get(file.name()) : before.snapshots();
    }

    Input input(Arrival file) {
        touched.add(file);
        return new Input(folder.fetch(file.entry()), shown(file), set.format());
    }

    String shown(Arrival file) {
        return set.pattern().folder() + file.entry().path();
    }

    Input.Fingerprint fingerprint(Arrival file) {
        return fingerprints.computeIfAbsent(file, wanted -> input(file).fingerprint(Long.MAX_VALUE));
    }

    DataFile open(Arrival file) {
        touched.add(file);
        DataFile data = opened.containsKey(file) ? opened.get(file) : parse(file);
        if (opened.size() < MOST_KEPT) {
            opened.put(file, data);
        }
        return data;
    }

    private DataFile parse(Arrival file) {
        Input input = input(file);
        // Hashing is far faster than parsing, so it is what finds that a file unpacks too far, or breaks off.
        if ((input.isPacked() ? fingerprint(file) : input.fingerprint(1)).length() == 0) {
            throw input.error("it is empty, and has not even a header", "Deliver it again, or remove it.");
        }
        DataFile data = inItsFormat(
                input,
                expected.computeIfAbsent(
                        file,
                        met -> columns.expected(
                                !wasRead(file) ? habits : readWithoutHabits ? OF_FORMAT_1 : habits.atFirst())));
        if (data.header().size() > DataFile.MOST_COLUMNS) {
            throw input.error(
                    "it has more columns than the limit of " + Words.number(DataFile.MOST_COLUMNS),
                    "Split it into several tables.");
        }
        habits = habits.and(data.habits()).under(set.format());
        return data;
    }

    private DataFile inItsFormat(Input input, Expected known) {
        if (input.beginsWith(0xd0, 0xcf, 0x11, 0xe0)) {
            throw input.error(
                    "it is a workbook in the old .xls format, or one with a password",
                    "Save it as .xlsx without a password, or as CSV.");
        }
        if (input.beginsWith('P', 'K', 3, 4)) {
            return new Workbook(input, set.sheet(), known);
        }
        if (input.beginsWith('P', 'A', 'R', '1', 0x15)
                || input.name().toLowerCase(Locale.ROOT).endsWith(".parquet")) {
            return new ParquetFile(input);
        }
        return JsonLinesFile.isNamedSo(input) ? new JsonLinesFile(input) : CsvFile.open(input, known);
    }

    /** Whatever the work found, in rows or in faults, counts only if the files stayed as they were listed. */
    <T> T whileUnchanged(Supplier<T> work) {
        T result;
        try {
            result = work.get();
        } catch (PenstockException e) {
            requireUnchanged();
            throw e;
        }
        requireUnchanged();
        touched.clear();
        return result;
    }

    private void requireUnchanged() {
        for (Arrival file : touched) {
            if (!folder.isUnchanged(file.entry())) {
                throw new TransientException(
                        shown(file),
                        "it changed while it was being read",
                        "Run it again. If its writer pauses for long, raise `settle` or use a `marker`.");
            }
        }
    }

    @Override
    public void close() {
        folder.close();
    }
}
