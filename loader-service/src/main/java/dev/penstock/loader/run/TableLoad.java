package dev.penstock.loader.run;

import static java.util.Objects.requireNonNull;

import dev.penstock.connector.Cut;
import dev.penstock.connector.Landing;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.SideBySide;
import dev.penstock.ledger.Progress;
import dev.penstock.store.TableWriter;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.text.KeyedHash;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.RangeWriter;
import dev.penstock.warehouse.dialect.RowRange;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.dialect.ShortCut;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Lands one source table's rows in the run. */
final class TableLoad {
    private final SourceTable table;
    private final RunDraft draft;
    private final Progress progress;
    private final RunDraft.Definition definition;
    private final Optional<KeySpelling> spelling;
    private final WarehouseValues values;
    private final ErasedRows erased;
    private final Optional<ChecksumLoad> checksums;
    private long rowsInParts;

    /** Makes room for the table in the warehouse, so call it outside a transaction. */
    TableLoad(
            SourceTable table,
            String recipe,
            Cut cut,
            Optional<KeyedHash> maskKey,
            RunDraft draft,
            ErasedRows erased,
            Progress progress) {
        this.erased = erased;
        this.table = table;
        this.draft = draft;
        this.progress = progress;
        this.spelling = KeySpelling.of(table, cut);
        this.values = new WarehouseValues(table, draft.raw().dialect());
        Shape shape = draft.prepare(table.landsAs(), table.columns(), table.landedKey());
        if (spelling.isPresent()) {
            draft.prepareForRespelling(table.landsAs());
        }
        draft.noteForeignKeys(table.landsAs(), table.foreignKeys());
        this.definition =
                new RunDraft.Definition(shape, table.identity(), table.foreignKeys(), recipe, spelling.isPresent());
        draft.prepareStaging(definition);
        this.checksums = ChecksumLoad.of(table, cut, maskKey, draft, definition, progress);
    }

    /** @param trusted whether the rows that it has were loaded as they would be now */
    void mirror(boolean trusted, String reason, Runnable readWhole) {
        if (!trusted) {
            table.wordOnClock()
                    .ifPresent(word -> progress.report(table.name() + ": " + word + ". " + SourceTable.USE_A_CURSOR));
        }
        checksums.ifPresentOrElse(load -> load.run(trusted, reason, readWhole, this::withChecksums), readWhole);
    }

    /** The keys alone are those of rows that have just passed the guard. */
    private Rows withChecksums(SourceTable read, Rows rows) {
        return new WarehouseValues(read, draft.raw().dialect())
                .ofTable(read.stored(read.equals(table) ? erased.guard(table, rows, false) : rows));
    }

    /** Rows on their way in, with the short cut that spares parsing them, if there is one. */
    private record Arriving(CountedRows rows, Optional<ShortCut> shortCut) {
        TableWriter.Written compare(TableWriter writer) {
            return shortCut.map(writer::compareUnparsed).orElseGet(() -> writer.compare(rows));
        }

        TableWriter.Written append(TableWriter writer) {
            return shortCut.map(writer::appendUnparsed).orElseGet(() -> writer.append(rows));
        }
    }

    private Arriving arriving(Rows rows) {
        Rows stored = stored(rows);
        CountedRows counted = counted(values.ofTable(stored));
        return new Arriving(counted, stored.shortCutTo(draft.raw().dialect(), counted::countOne));
    }

    void compare(String reason, Rows rows) {
        Arriving arriving = arriving(rows);
        draft.write(definition, reason, arriving::compare);
        reportWhole(arriving.rows().count(), reason);
    }

    boolean takesRanges() {
        return draft.takesRanges(definition);
    }

    void fill(String reason, List<Landing.Range> ranges) {
        progress.report(table.name() + ": reading it in " + ranges.size() + " ranges at once");
        Optional<RangeWriter> gathering = draft.raw().dialect().tables().rangeWriter();
        if (gathering.isPresent()) {
            List<RowRange> read =
                    RowRange.mapAll(List.copyOf(ranges), rows -> arriving(rows).rows());
            TableWriter.Written written = draft.write(
                    definition,
                    reason,
                    writer -> writer.filled(writer.append(gathering.get(), read).opened()));
            reportWhole(written.opened(), reason);
            return;
        }
        draft.asHelper(definition, writer -> {
            // Now, this saves two scans of the table.
            writer.indexVersions();
            return TableWriter.Written.NOTHING;
        });
        long rows = SideBySide.map(ranges, ranges.size(), this::appendAsHelper).stream()
                .mapToLong(TableWriter.Written::opened)
                .sum();
        draft.write(definition, reason, writer -> writer.filled(rows));
        reportWhole(rows, reason);
    }

    private TableWriter.Written appendAsHelper(Landing.Range range) {
        AtomicReference<TableWriter.Written> written = new AtomicReference<>();
        range.read(rows -> written.set(draft.asHelper(definition, arriving(rows)::append)));
        return requireNonNull(written.get());
    }

    Landing.Parts inParts(String reason) {
        return new Landing.Parts() {
            @Override
            public void begin() {
                draft.writePart(definition, reason, writer -> {
                    writer.beginParts();
                    return TableWriter.Written.NOTHING;
                });
                progress.report(table.name() + ": reading it in key ranges (" + reason + ")");
            }

            @Override
            public void add(Rows rows) {
                CountedRows counted = counted(values.ofTable(stored(rows)));
                draft.writePart(definition, reason, writer -> writer.addPart(counted));
                rowsInParts += counted.count();
                progress.report(table.name() + ": " + Words.count(rowsInParts, "row") + " read in key ranges");
            }

            @Override
            public void end() {
                draft.write(definition, reason, TableWriter::endParts);
                reportWhole(draft.find(table.landsAs()).orElseThrow().rows(), reason);
            }
        };
    }

    void delta(Rows changes) {
        CountedRows counted = counted(values.ofDelta(stored(changes, true)));
        draft.write(
                definition,
                null,
                writer -> spelling.isPresent()
                        ? writer.delta(spelling.get(), counted)
                        : writer.delta(table.identity(), counted));
        if (counted.count() > 0) {
            progress.report(table.name() + ": " + Words.count(counted.count(), "changed key"));
        }
    }

    void append(String reason, Rows rows) {
        CountedRows counted = counted(values.ofTable(stored(rows)));
        draft.write(definition, null, writer -> writer.append(counted));
        progress.report(table.name() + ": " + Words.count(counted.count(), "row") + " appended (" + reason + ")");
    }

    /** Compares the table with itself, read through its earlier columns. */
    boolean carryOver(Map<String, String> earlierNames) {
        Shape before = draft.find(table.landsAs()).orElseThrow().shape();
        List<StoredColumn> read = new ArrayList<>();
        for (StoredColumn column : definition.shape().columns()) {
            String name = earlierNames.getOrDefault(
                    column.name(),
                    draft.formerNames(table.name(), column.name()).stream()
                            .findFirst()
                            .orElse(column.name()));
            StoredColumn earlier = before.columnNames().contains(name) ? before.column(name) : column;
            if (!holds(column.type(), earlier.type())) {
                return false;
            }
            read.add(new StoredColumn(column.name(), earlier.type(), earlier.storedAs()));
        }
        String rows =
                draft.raw().table(new Shape(before.name(), read, List.of())).rowsAt(draft.id());
        draft.write(
                definition,
                null,
                writer ->
                        read.equals(definition.shape().columns()) ? TableWriter.Written.NOTHING : writer.compare(rows));
        return true;
    }

    private static boolean holds(ColumnType type, ColumnType earlier) {
        boolean whole =
                EnumSet.range(ColumnType.Kind.SMALLINT, ColumnType.Kind.BIGINT).contains(earlier.kind());
        return type.equals(earlier)
                || (type.equals(ColumnType.TEXT) && (whole || earlier.isText()))
                || (whole && (type.equals(ColumnType.BIGINT) || type.equals(ColumnType.of(ColumnType.Kind.DECIMAL))));
    }

    private Rows stored(Rows rows) {
        return stored(rows, false);
    }

    private Rows stored(Rows rows, boolean isDelta) {
        Rows normalized = table.stored(erased.guard(table, rows, isDelta));
        return spelling.map(key -> key.addTo(normalized)).orElse(normalized);
    }

    private CountedRows counted(Rows rows) {
        return new CountedRows(table.name(), rows, progress);
    }

    private void reportWhole(long rows, String reason) {
        progress.report(table.name() + ": read whole, " + Words.count(rows, "row") + " (" + reason + ")");
    }
}
