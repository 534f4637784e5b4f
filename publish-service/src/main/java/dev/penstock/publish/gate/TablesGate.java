package dev.penstock.publish.gate;

import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Records;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.store.RawSchema;
import dev.penstock.warehouse.Warehouse;
import java.util.function.Consumer;

/** Readers query plain tables, which one transaction brings to a run, or in which it swaps the run's clones. */
record TablesGate(RawSchema raw, PublishSpec spec, Warehouse warehouse) implements Gate {
    @Override
    public void show(Lease lease, Showing showing, Consumer<Records> alongside) {
        ReaderSwitch.Contents tables = !showing.manifest().keepsVersions()
                ? clones(lease, showing)
                : (schema, shown, outdated, owed) ->
                        new ReaderTables(schema, showing.manifest().storage().layOut(raw)).bring(shown, showing);
        new ReaderSwitch(lease.records(), raw, spec).show(lease, showing, 0, tables, alongside);
    }

    private ReaderSwitch.Contents clones(Lease lease, Showing showing) {
        Records records = lease.records();
        ReaderClones clones = ReaderClones.take(
                lease,
                warehouse,
                new ReaderSchema(records, raw.dialect(), spec.schema(), ReaderSchema.Holds.TABLES),
                new ReaderSwitch(records, raw, spec)
                        .last()
                        .filter(shown -> shown.pointer().gate() == spec.gate()
                                && shown.pointer().schema().equals(spec.schema()))
                        .map(ReaderSwitch.Shown::manifest),
                showing.manifest());
        return (schema, shown, outdated, owed) -> clones.swapIn();
    }
}
