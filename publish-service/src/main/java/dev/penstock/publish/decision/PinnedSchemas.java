package dev.penstock.publish.decision;

import static java.util.Objects.requireNonNull;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Pins;
import dev.penstock.ledger.Pins.Pin;
import dev.penstock.ledger.PublishLog;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.Verdict;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.publish.gate.OwedDenials;
import dev.penstock.publish.gate.ReaderClones;
import dev.penstock.publish.gate.ReaderSchema;
import dev.penstock.publish.gate.ReaderViews;
import dev.penstock.store.RawSchema;
import dev.penstock.text.Names;
import dev.penstock.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Carries out {@code pin} and {@code unpin}. Whatever the gate, a pin is views over the versioned tables, or clones of
 * tables that are gated in place.
 */
public record PinnedSchemas(Lease lease, Warehouse warehouse, RawSchema raw, PublishSpec spec) {

    void pin(DecisionOutcome decided) {
        Records records = lease.records();
        String name = requireNonNull(decided.decision().subject());
        Run run = Optional.ofNullable(decided.decision().run())
                .map(records.runs()::kept)
                .or(() -> records.runs().published())
                .orElseThrow(() -> new PenstockException(
                        records.pipeline(), "nothing has been published yet", "Publish a run first."));
        Optional<Pin> existing = records.pins().find(name);
        if (existing.filter(pin -> pin.run() != run.id()).isPresent()) {
            throw new PenstockException(
                    "pin " + name,
                    "it already keeps run " + existing.get().run(),
                    "Unpin it first, or choose another name.");
        }
        Pin pin = existing.orElseGet(
                () -> new Pin(name, run.id(), Pins.schemaFor(name, spec, raw.dialect()), spec.readers()));
        String verdict = verdictOf(records, run);
        String outcome = "run " + run.id() + " stays readable as schema " + pin.schema();
        if (existing.isPresent()) {
            lease.write(writing -> decided.done(writing, run.id(), outcome));
            return;
        }
        Manifest manifest = records.runs().manifest(run.id());
        ReaderSchema schema = schemaOf(pin, manifest);
        Optional<ReaderClones> clones = Optional.of(manifest)
                .filter(pinned -> !pinned.keepsVersions())
                .map(pinned -> ReaderClones.take(lease, warehouse, schema, Optional.empty(), manifest));
        Runnable views = () -> fill(pin, manifest, Optional.empty());
        change(views, writing -> {
            writing.pins().add(pin, requireNonNull(run.loadedAt()), verdict, manifest.quarantinedRows());
            clones.ifPresent(ReaderClones::swapIn);
            clones.ifPresent(swapped -> owedDenials().restore(schema.name(), manifest));
            schema.grant(List.of(), pin.readers(), List.of(), manifest);
            decided.done(writing, run.id(), outcome);
        });
    }

    private OwedDenials owedDenials() {
        return OwedDenials.forPin(lease.records(), raw.dialect(), spec.schema());
    }

    /** Returns the views that it had to create. */
    private List<String> fill(Pin pin, Manifest manifest, Optional<Manifest> shown) {
        ReaderSchema schema = schemaOf(pin, manifest);
        ReaderSchema.Opened opened = schema.open(shown, row(pin));
        List<String> created = new ArrayList<>(opened.created());
        if (manifest.keepsVersions()) {
            OwedDenials owed = owedDenials();
            created.addAll(new ReaderViews(schema, ReaderViews.overVersions(raw, row(pin)))
                    .shape(shown, manifest, opened.outdated(), owed));
            owed.restore(schema.name(), manifest);
            schema.guard(manifest);
            schema.comment(shown, manifest, created);
        }
        return created;
    }

    /** Changes views and the ledger in one transaction, or the views first where a transaction cannot hold that. */
    private void change(Runnable views, Consumer<Records> ledger) {
        boolean beforehand = raw.dialect().views().autocommit().isPresent();
        if (beforehand) {
            views.run();
        }
        lease.reshape(records -> {
            if (!beforehand) {
                views.run();
            }
            ledger.accept(records);
            return records;
        });
    }

    void unpin(DecisionOutcome decided) {
        Pins pins = lease.records().pins();
        String name = requireNonNull(decided.decision().subject());
        Pin pin = pins.find(name)
                .orElseThrow(() -> new PenstockException(
                        lease.records().pipeline(),
                        "there is no pin named " + name,
                        Names.suggest(name, pins.all().stream().map(Pin::name).toList())));
        Manifest manifest = lease.records().runs().manifest(pin.run());
        change(() -> schemaOf(pin, manifest).dropAllOf(manifest), records -> {
            records.pins().remove(pin);
            decided.done(
                    records,
                    pin.run(),
                    "schema " + pin.schema() + " is gone, and run " + pin.run() + " expires like any other");
        });
    }

    /** The pins whose readers are not those of the pipeline file, or that lack a view or its barrier. */
    public static List<Pin> outOfStep(Records records, RawSchema raw, PublishSpec spec) {
        return records.pins().all().stream()
                .filter(pin -> {
                    Manifest manifest = records.runs().manifest(pin.run());
                    ReaderSchema schema =
                            new ReaderSchema(records, raw.dialect(), pin.schema(), ReaderSchema.Holds.VIEWS);
                    return !pin.readers().equals(spec.readers())
                            || (manifest.keepsVersions()
                                    && (!schema.hasAllOf(manifest)
                                            || !schema.unguarded(manifest).isEmpty()));
                })
                .toList();
    }

    public void bringInStep() {
        for (Pin pin : outOfStep(lease.records(), raw, spec)) {
            Manifest manifest = lease.records().runs().manifest(pin.run());
            List<String> created = new ArrayList<>();
            change(
                    () -> created.addAll(fill(
                            pin, manifest, Optional.of(schemaOf(pin, manifest).asItStands(manifest)))),
                    records -> {
                        schemaOf(pin, manifest).grant(pin.readers(), spec.readers(), created, manifest);
                        records.pins().setReaders(pin, spec.readers());
                    });
        }
    }

    /** A pin shows a run to readers, so it takes only one that they may see. */
    private static String verdictOf(Records records, Run run) {
        Optional<String> verdict = records.publishLog().of(run.id()).isPresent()
                ? records.publishLog()
                        .of(run.id())
                        .map(PublishLog.Entry::verdict)
                        .filter(word -> records.publishLog().goodRuns().contains(run.id()))
                : records.audits()
                        .verdict(run.id())
                        .map(Verdict::outcome)
                        .filter(outcome -> outcome != Verdict.Outcome.HELD)
                        .map(Verdict.Outcome::word);
        return verdict.orElseThrow(() -> DecisionOutcome.refusal(
                run, "it has not passed its audit, or was rolled back", "Pin another run, or release this one first."));
    }

    private String row(Pin pin) {
        return lease.records().pins().row(pin);
    }

    private ReaderSchema schemaOf(Pin pin, Manifest manifest) {
        return new ReaderSchema(
                lease.records(),
                raw.dialect(),
                pin.schema(),
                !manifest.keepsVersions() ? ReaderSchema.Holds.TABLES : ReaderSchema.Holds.VIEWS);
    }
}
