package dev.penstock.loader;

import dev.penstock.connector.Cut;
import dev.penstock.connector.Landing;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.pipeline.history.HistorySpec;
import dev.penstock.warehouse.dialect.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the start of a source's table by the way that a load takes. The table is read as one that is compared, so this
 * needs no tracking, and leaves the source's as it is.
 */
public record FirstRows(Pipeline pipeline, SourceSpec source) {
    /**
     * @param table as the source has it when it is compared
     * @param cutShort whether the table may have more rows
     */
    public record Read(SourceTable table, List<@Nullable String[]> rows, boolean cutShort) {}

    public Read of(SourceTable table, int most) {
        return Sources.hidingMasked(source, () -> read(table, most));
    }

    private Read read(SourceTable table, int most) {
        try (Source narrowed = Sources.open(pipeline, only(compared(table)))) {
            List<SourceTable> planned = narrowed.tables();
            Collector collector = new Collector(most);
            try (Cut cut = narrowed.open(Optional.empty(), planned)) {
                cut.read(Map.of(table.name(), Cut.ASKED_FOR), collector);
                return new Read(planned.get(0), collector.rows, false);
            } catch (Enough expected) {
                // A reader that merely returned would have the source send the rest of the table.
                return new Read(planned.get(0), collector.rows, true);
            }
        }
    }

    private static TableSpec compared(SourceTable table) {
        TableSpec spec = table.spec();
        TableSpec.Origin origin = spec.origin() instanceof TableSpec.WholeSchema
                ? new TableSpec.Relation(
                        Optional.of(table.relation().orElseThrow().schema()), table.name())
                : spec.origin();
        return new TableSpec(
                origin,
                spec.name(),
                spec.exclude(),
                spec.rename(),
                spec.where(),
                spec.normalize(),
                spec.mask(),
                TableSpec.Load.COMPARE,
                Optional.empty(),
                spec.key(),
                HistorySpec.NONE,
                spec.freeChecks(),
                spec.rounding(),
                spec.place());
    }

    private SourceSpec only(TableSpec table) {
        return new SourceSpec(
                source.name(),
                source.store(),
                List.of(table),
                List.of(),
                source.newColumns(),
                source.reread(),
                1,
                source.retention(),
                source.allowUnnoticedRestore(),
                Optional.empty(),
                source.place());
    }

    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private static final class Collector implements Landing {
        /** Wide rows end the reading sooner, since all are held in memory. */
        private static final long MOST_CHARACTERS = 2_000_000;

        private final List<@Nullable String[]> rows = new ArrayList<>();
        private final int most;

        Collector(int most) {
            this.most = most;
        }

        @Override
        public void requireConsent(Map<String, String> reasons) {}

        @Override
        public void compare(SourceTable table, String reason, Rows read) {
            Rows all = table.stored(read);
            long characters = 0;
            for (@Nullable String[] row = all.next(); row != null; row = all.next()) {
                rows.add(row);
                for (String value : row) {
                    characters += value == null ? 0 : value.length();
                }
                if (rows.size() >= most || characters > MOST_CHARACTERS) {
                    throw new Enough();
                }
            }
        }

        @Override
        public Parts inParts(SourceTable table, String reason) {
            throw new IllegalStateException("Only a step of a load lands parts");
        }

        /** Only files come in several calls, and the first is sample enough. */
        @Override
        public void delta(SourceTable table, Rows changes) {
            throw new Enough();
        }

        @Override
        public void append(SourceTable table, String reason, Rows more) {
            throw new Enough();
        }
    }
}
