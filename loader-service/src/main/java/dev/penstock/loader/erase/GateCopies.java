package dev.penstock.loader.erase;

import dev.penstock.ledger.Pointer;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Stages;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.store.PlainCopy;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The plain tables that the {@code stages} and {@code tables} gates keep. */
final class GateCopies {
    /** @param stage 0 for the readers' own tables */
    record Copy(String schema, int stage, long run) {
        Shape shapeOf(LoadedTable table) {
            return stage == 0 ? Holder.asShown(table.shape()) : table.shape();
        }
    }

    private final Records records;
    private final RawSchema raw;
    private final List<Copy> copies = new ArrayList<>();

    GateCopies(Records records, RawSchema raw) {
        this.records = records;
        this.raw = raw;
        Optional<Pointer> pointer = Pointer.read(records);
        pointer.filter(shown -> shown.gate() == PublishSpec.GateKind.TABLES)
                .ifPresent(shown -> copies.add(new Copy(shown.schema(), 0, shown.run())));
        Stages stages = new Stages(records);
        IntStream.of(1, 2)
                .filter(stages::exists)
                .forEach(stage -> copies.add(new Copy(
                        stages.schemaOf(stage),
                        stage,
                        pointer.filter(shown -> shown.stage() == stage)
                                .map(Pointer::run)
                                .or(() -> stages.runIn(stage))
                                .orElse(0L))));
    }

    List<Copy> all() {
        return copies;
    }

    /** Fills a table's copies again. A column whose type has changed stays NULL until the publisher has caught up. */
    void refill(String name, KeptRuns runs) {
        for (Copy copy : copies) {
            runs.get(copy.run())
                    .find(name)
                    .filter(any -> runs.touchedIn(copy.run()).contains(name))
                    .ifPresent(table -> refill(copy, table));
        }
    }

    private void refill(Copy copy, LoadedTable table) {
        TableName relation = new TableName(copy.schema(), table.name());
        Map<String, String> types = raw.dialect().tables().columns(records.session(), relation);
        Shape own = copy.shapeOf(table);
        List<StoredColumn> fitting = table.shape().columns().stream()
                .filter(column -> raw.dialect()
                        .typeName(column.type())
                        .equals(types.get(own.column(column.name()).storedAs())))
                .toList();
        PlainCopy plain = new PlainCopy(
                records.session(),
                raw.table(new Shape(table.name(), fitting, List.of())),
                relation,
                fitting.stream().map(column -> own.column(column.name()).raw()).toList());
        plain.empty();
        if (!fitting.isEmpty()) {
            plain.fill(copy.run());
        }
        if (copy.stage() > 0 && fitting.size() < own.columns().size()) {
            new Stages(records).holdNothing(copy.stage());
        }
    }

    /** A stage keeps the rows of a table that its run lacks, and of a run that has expired. */
    void emptyStaleTables(KeptRuns runs) {
        for (Copy copy : copies) {
            for (String table : copy.stage() == 0
                    ? List.<String>of()
                    : raw.dialect().tables().namesIn(records.session(), copy.schema())) {
                if (runs.get(copy.run()).find(table).isEmpty()) {
                    records.session()
                            .execute("delete from " + raw.dialect().quote(new TableName(copy.schema(), table)));
                }
            }
        }
    }
}
