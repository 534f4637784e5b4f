package dev.penstock.publish.gate;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Pointer;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What every gate does to show a run: the readers' schema, its grants and the pointer row. It starts from whatever the
 * last publish left, under whichever gate and schema the pipeline then had.
 */
record ReaderSwitch(Records records, RawSchema raw, PublishSpec spec) {
    /** A run that is shown, and how. */
    record Shown(Pointer pointer, Manifest manifest) {}

    interface Contents {
        /**
         * Brings the schema's views or tables to the new run, and returns those that it had to create.
         *
         * @param shown absent unless the schema shows a run with that kind of object
         */
        List<String> fill(ReaderSchema schema, Optional<Shown> shown, boolean outdated, OwedDenials owed);

        /** Whether there is nothing to do, which takes at most one look at the catalog. */
        default boolean isDone(ReaderSchema schema, boolean unchanged) {
            return false;
        }
    }

    /** In one transaction. Where that cannot hold a view's DDL, the views change just before it, in steps that are safe to repeat. */
    void show(Lease lease, Gate.Showing showing, int stage, Contents contents, Consumer<Records> alongside) {
        Optional<Shown> before = last();
        Shown after = new Shown(Pointer.of(showing.run().id(), stage, spec), showing.manifest());
        Optional<ReaderSchema> schema = schemaOf(after);
        Optional<Shown> here =
                before.filter(shown -> schemaOf(shown).map(ReaderSchema::name).equals(schema.map(ReaderSchema::name)));
        OwedDenials owed = owedDenials(lease, before, after);
        boolean asBefore = owed.all().isEmpty()
                && here.filter(shown -> shown.pointer()
                                .equals(Pointer.of(shown.pointer().run(), stage, spec)))
                        .isPresent();
        Supplier<Runnable> opening = () -> schema.filter(target -> !asBefore
                        || !contents.isDone(
                                target,
                                showing.trusting() && layout(here.orElseThrow()).equals(layout(after))))
                .map(target -> open(target, here, showing.manifest(), contents, owed))
                .orElse(() -> {});
        Runnable leaving = () -> before.filter(shown -> here.isEmpty())
                .ifPresent(left -> schemaOf(left).ifPresent(old -> old.dropAllOf(left.manifest())));
        Consumer<Runnable> commit = first -> lease.alter(writing -> {
            first.run();
            before.map(shown -> shown.pointer().gate())
                    .filter(gate -> gate != spec.gate())
                    .ifPresent(this::leave);
            schema.ifPresent(target -> owed.settle(showing.manifest()));
            after.pointer()
                    .write(
                            writing,
                            showing.run().loadedAt(),
                            showing.verdict(),
                            showing.manifest().quarantinedRows());
            alongside.accept(writing);
            return after;
        });
        if (raw.dialect().views().autocommit().isEmpty()) {
            commit.accept(() -> {
                opening.get().run();
                leaving.run();
            });
            return;
        }
        Runnable filling = opening.get();
        if (spec.gate() == PublishSpec.GateKind.TABLES) {
            commit.accept(filling);
        } else {
            filling.run();
            commit.accept(() -> {});
        }
        leaving.run();
    }

    private static List<Object> layout(Shown shown) {
        return List.of(
                shown.pointer().gate(),
                shown.pointer().schema(),
                shown.manifest().tables().stream()
                        .map(table -> List.of(table.shape(), table.comments()))
                        .toList());
    }

    /** The catalog is read only if something that can bear a DENY may go. */
    private OwedDenials owedDenials(Lease lease, Optional<Shown> before, Shown after) {

        OwedDenials owed = OwedDenials.read(records, raw.dialect());
        return before.filter(
                        shown -> schemaOf(shown).isPresent() && !layout(shown).equals(layout(after)))
                .map(shown -> owed.remembering(lease, shown.pointer().schema(), shown.manifest()))
                .orElse(owed);
    }

    /** Clears the schema of the other kind of object, and returns what fills it. */
    private Runnable open(
            ReaderSchema schema, Optional<Shown> here, Manifest next, Contents contents, OwedDenials owed) {
        Optional<Manifest> manifest = here.map(Shown::manifest);
        ReaderSchema.Opened opened = schema.open(manifest, Pointer.row(records, raw.dialect()));
        Optional<ReaderSchema> otherKind = here.flatMap(this::schemaOf).filter(old -> old.holds() != schema.holds());
        Map<String, Runnable> rights = new HashMap<>();
        otherKind.ifPresent(old -> {
            Set<String> own = old.own(manifest);
            own.forEach(table ->
                    rights.put(table, raw.dialect().alterations().keepRights(records.session(), old.of(table))));
            old.drop(own);
        });
        return () -> {
            List<String> created = new ArrayList<>(opened.created());
            for (String table :
                    contents.fill(schema, here.filter(shown -> otherKind.isEmpty()), opened.outdated(), owed)) {
                Optional.ofNullable(rights.get(table)).ifPresentOrElse(Runnable::run, () -> created.add(table));
            }
            if (needsGuards()) {
                schema.guard(next);
            }
            schema.comment(manifest.filter(any -> otherKind.isEmpty()), next, created);
            owed.restore(schema.name(), next);
            schema.grant(here.map(shown -> shown.pointer().readers()).orElse(List.of()), spec.readers(), created, next);
        };
    }

    private void leave(PublishSpec.GateKind gate) {
        switch (gate) {
            case STAGES -> Stage.both(records, raw).forEach(Stage::drop);
            case SNAPSHOT -> records.snapshot().forget();
            case POINTER, TABLES -> {}
        }
    }

    boolean isInStep() {
        return last().map(shown -> shown.pointer()
                                .equals(Pointer.of(
                                        shown.pointer().run(), shown.pointer().stage(), spec))
                        && schemaOf(shown)
                                .map(schema -> schema.hasAllOf(records.runs()
                                                .manifest(shown.pointer().run()))
                                        && (!needsGuards()
                                                || schema.unguarded(shown.manifest())
                                                        .isEmpty()))
                                .orElse(true))
                .orElse(true);
    }

    /** The stages hold only verified runs, so the views over them are spared the cost of a barrier. */
    private boolean needsGuards() {
        return spec.gate() != PublishSpec.GateKind.STAGES;
    }

    Optional<Shown> last() {
        return Pointer.read(records)
                .map(pointer -> new Shown(pointer, records.runs().manifest(pointer.run())))
                .map(shown -> schemaOf(shown)
                        .map(schema -> new Shown(shown.pointer(), schema.asItStands(shown.manifest())))
                        .orElse(shown));
    }

    /** In a snapshot of tables that are gated in place, readers query those tables themselves. */
    private Optional<ReaderSchema> schemaOf(Shown shown) {
        PublishSpec.GateKind gate = shown.pointer().gate();
        if (gate == PublishSpec.GateKind.SNAPSHOT && !shown.manifest().keepsVersions()) {
            return Optional.empty();
        }
        return Optional.of(new ReaderSchema(
                records,
                raw.dialect(),
                shown.pointer().schema(),
                gate == PublishSpec.GateKind.TABLES ? ReaderSchema.Holds.TABLES : ReaderSchema.Holds.VIEWS));
    }

    /** Fills the schema with views. */
    Contents withViews(Manifest next, Function<Shape, String> query) {
        if (!next.keepsVersions()) {
            throw new PenstockException(
                    "publish.gate",
                    "the " + spec.gate().word() + " gate cannot show tables that are gated in place",
                    "Use `snapshot` or `tables`.");
        }
        return new Contents() {
            @Override
            public List<String> fill(ReaderSchema schema, Optional<Shown> shown, boolean outdated, OwedDenials owed) {
                return new ReaderViews(schema, query)
                        .shape(
                                shown.map(Shown::manifest),
                                next,
                                outdated
                                        || shown.filter(last -> last.pointer().gate() != spec.gate())
                                                .isPresent(),
                                owed);
            }

            @Override
            public boolean isDone(ReaderSchema schema, boolean unchanged) {
                return (unchanged && spec.gate() != PublishSpec.GateKind.STAGES)
                        || new ReaderViews(schema, query).areSignedAndCurrent(next);
            }
        };
    }
}
