package dev.penstock.publish.gate;

import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Pointer;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.SnapshotState;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.store.RawSchema;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.TimeTravel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Readers query a warehouse snapshot. For versioned tables it holds the views of the {@code pointer} gate, so that
 * every instant of it shows some verified run. For tables that are gated in place, only a run's own instant does.
 */
record SnapshotGate(RawSchema raw, PublishSpec spec, Warehouse warehouse) implements Gate {

    @Override
    public void show(Lease lease, Showing showing, Consumer<Records> alongside) {
        requireOwnSnapshot(lease.records());
        boolean isNew = entry(lease.records()).isEmpty();
        Consumer<Records> adopting = records -> {
            if (isNew) {
                records.snapshot().adopt(spec.snapshot());
            }
            alongside.accept(records);
        };
        if (showing.manifest().keepsVersions()) {
            new PointerGate(raw, spec).show(lease, showing, adopting);
            return;
        }
        // A table that was altered or made anew after the instant, or an instant out of retention, would break readers.
        showing.manifest().storage().objectionToReading(warehouse).ifPresent(objection -> {
            throw new PenstockException(
                    "run " + showing.run().id(),
                    objection,
                    "Load a new run. If its tool drops and creates the table, use the `tables` gate.");
        });
        new ReaderSwitch(lease.records(), raw, spec)
                .show(lease, showing, 0, (schema, shown, outdated, owed) -> List.of(), adopting);
    }

    @Override
    public boolean showsAtCommit() {
        return false;
    }

    @Override
    public void follow(Lease lease, Showing showing, Consumer<Records> alongside) {
        new SnapshotMove(lease, travel(), spec.snapshot())
                .to(
                        () -> showing.manifest()
                                .storage()
                                .instant()
                                .orElseGet(() ->
                                        justAfterThePointer(lease, showing.run().id())),
                        alongside);
    }

    @Override
    public Optional<Instant> instant() {
        return travel().snapshots().instantOf(spec.snapshot());
    }

    /** If the clock that dated the pointer's commit ran ahead, the instant would show the run before. */
    private Instant justAfterThePointer(Lease lease, long run) {
        Instant instant = travel().fixInstant(lease.records().session());
        String shown = "select run_id " + Pointer.row(lease.records(), raw.dialect());
        if (!warehouse
                .database()
                .with(session -> session.first(
                        warehouse.beginReading(session, Optional.of(instant)).apply(shown), row -> row.number(1)))
                .equals(Optional.of(run))) {
            throw new TransientException(
                    "snapshot " + spec.snapshot(),
                    "the instant " + instant + " does not show run " + run,
                    "Try again.");
        }
        return instant;
    }

    @Override
    public boolean isAsConfigured(Records records) {
        Optional<ReaderSwitch.Shown> shown = new ReaderSwitch(records, raw, spec).last();
        if (shown.isEmpty()) {
            return true;
        }
        boolean fixed = shown.get().manifest().storage().instant().isPresent();
        return Gate.super.isAsConfigured(records)
                && entry(records)
                        .filter(entry -> entry.movingTo() == null && (fixed || entry.followed() == entry.alterations()))
                        .map(SnapshotState.Entry::showsAt)
                        .filter(at -> fixed || at.plus(YOUNG).isAfter(records.now()))
                        .filter(at -> instant().equals(Optional.of(at)))
                        .isPresent();
    }

    /** An audited instant cannot be moved on, since no later one has been audited. */
    @Override
    public void requireLasting(Ledger ledger) {
        Instant now = ledger.clock().instant();
        ledger.recall(Step.PUBLISH, this::entry)
                .map(SnapshotState.Entry::showsAt)
                .filter(at -> at.plus(YOUNG).isBefore(now))
                .ifPresent(at -> {
                    Duration retention = warehouse.database().with(travel()::retention);
                    if (at.plus(retention.multipliedBy(2).dividedBy(3)).isBefore(now)) {
                        throw new PenstockException(
                                "snapshot " + spec.snapshot(),
                                "it shows the instant " + at + ", which the warehouse keeps only until "
                                        + at.plus(retention),
                                "Get a newer run published or released before then, or raise the warehouse's TIME_TRAVEL_RETENTION_PERIOD.");
                    }
                });
    }

    private void requireOwnSnapshot(Records records) {
        records.snapshot().otherUserOf(spec.snapshot()).ifPresent(other -> {
            throw new PenstockException(
                    "publish.snapshot",
                    "the pipeline " + other + " already moves the snapshot " + spec.snapshot(),
                    "Give each pipeline a snapshot of its own.");
        });
    }

    private Optional<SnapshotState.Entry> entry(Records records) {
        return records.snapshot().read().filter(entry -> entry.name().equals(spec.snapshot()));
    }

    private TimeTravel travel() {
        return warehouse.requireTimeTravel("publish.gate: snapshot");
    }
}
