package dev.penstock.loader.erase;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.check.MeasureRule;
import dev.penstock.check.Rule;
import dev.penstock.connector.Loss;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.ledger.Erasures;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.QuotedText;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Runs;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.LayoutUpgrade;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.transform.TransformState;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.Layout;
import dev.penstock.store.RawSchema;
import dev.penstock.table.TableName;
import dev.penstock.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Changes every stored version for an erasure or a mask. That is one transaction, during which no step may write, so a crash
 * leaves all of it or none. {@link Completion} does the rest.
 */
public record Eraser(Today today, Ledger ledger, Progress progress) {
    /** Undoes a preview's transaction. */
    private static final class Previewed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient Receipt receipt;

        Previewed(Receipt receipt) {
            this.receipt = receipt;
        }
    }

    private interface Work {
        void run(Rewrite rewrite, long fence, Set<String> failingModels);
    }

    private Pipeline pipeline() {
        return today.pipeline();
    }

    private RawSchema raw() {
        return new RawSchema(ledger.dialect(), pipeline().rawSchema(), Layout.bestFor(ledger.dialect()));
    }

    /** What it would do to the rows that have been loaded, and in its note what would stop it. */
    public Receipt preview(Receipt pending, ErasureRequest request) {
        requireVersions();
        try {
            ledger.note(records -> Scratch.with(records.session(), raw(), 0, scratch -> {
                Rewrite rewrite = new Rewrite(today, records, raw(), scratch);
                RowErasure rows = new RowErasure(request, rewrite);
                rows.run();
                Receipt.Effects effects = effects(
                        rewrite,
                        new DerivedTables(today, rewrite.runs, Set.of()),
                        rows.beyondReach(),
                        rows.remembersKeys());
                throw new Previewed(pending.with(
                        Receipt.State.PENDING,
                        effects,
                        objections(rows, request, effects)
                                .map(Eraser::words)
                                .reduce((one, other) -> one + "\n" + other)
                                .orElse(null)));
            }));
            throw new IllegalStateException("A preview never commits");
        } catch (Previewed previewed) {
            return previewed.receipt;
        }
    }

    /** One that cannot be carried out is refused for good, and its keys are forgotten. */
    public void carryOut(String id) {
        try {
            requireVersions();
            rewrite(
                    lease -> {},
                    (rewrite, fence, failing) -> new Erasures(rewrite.records)
                            .request(id)
                            .ifPresent(request -> carryOut(
                                    new Erasures(rewrite.records).find(id).orElseThrow(),
                                    request,
                                    rewrite,
                                    fence,
                                    failing)));
        } catch (PenstockException e) {
            if (e.isTransient()) {
                throw e;
            }
            ledger.note(records -> new Erasures(records)
                    .find(id)
                    .filter(receipt -> receipt.state() == Receipt.State.PENDING)
                    .ifPresent(receipt -> new Erasures(records).save(receipt.refused(words(e)))));
        }
    }

    private void carryOut(Receipt pending, ErasureRequest request, Rewrite rewrite, long fence, Set<String> failing) {
        RowErasure rows = new RowErasure(request, rewrite);
        rows.run();
        DerivedTables derived = new DerivedTables(today, rewrite.runs, failing);
        objections(rows, request, effects(rewrite, derived, List.of(), false))
                .findFirst()
                .ifPresent(objection -> {
                    throw objection;
                });
        Instant now = rewrite.records.now();
        rows.remember(now);
        Receipt receipt = pending.erased(
                now,
                rows.redaction().apply(pending.reason()),
                finish(rewrite, derived, fence, rows.redaction(), rows.beyondReach(), rows.remembersKeys()));
        new Erasures(rewrite.records).save(receipt);
        rewrite.records
                .decisions()
                .addDone(
                        receipt.decision(Decision.Kind.ERASE, receipt.table()),
                        rewrite.runs.newest(),
                        "erased " + Words.count(receipt.keys(), "key")
                                + (receipt.columns().isEmpty() ? "" : " in " + Rule.list(receipt.columns()))
                                + " from every kept run");
        unpin(rewrite.records, receipt);
    }

    private Stream<PenstockException> objections(RowErasure rows, ErasureRequest request, Receipt.Effects effects) {
        return Stream.concat(
                rows.objections().stream(),
                Stream.of(effects.givenUp())
                        .filter(lost -> !lost.runs().isEmpty() && !request.giveUp())
                        .map(lost -> new PenstockException(
                                pipeline().name(),
                                "it would have to give up " + lost.describe(),
                                "With `--give-up` they go, once readers have a run that is clean.")));
    }

    /** The same masks, the last with what they would cost. */
    public List<Loss.Masked> withCost(List<Loss.Masked> masks) {
        Receipt.GivenUp lost = ledger.read(records -> Scratch.with(records.session(), raw(), 0, scratch -> {
            Rewrite rewrite = new Rewrite(today, records, raw(), scratch);
            new PastMasking(masks, rewrite).plan();
            return effects(rewrite, new DerivedTables(today, rewrite.runs, Set.of()), List.of(), false)
                    .givenUp();
        }));
        Loss.Masked last = masks.get(masks.size() - 1);
        return lost.runs().isEmpty()
                ? masks
                : Stream.concat(
                                masks.stream().limit(masks.size() - 1L),
                                Stream.of(new Loss.Masked(
                                        last.table(), last.column(), "; that gives up " + lost.describe())))
                        .toList();
    }

    public void mask(List<Loss.Masked> masks, Decision decision) {
        Consumer<Lease> makeRoom = lease -> inTransaction(lease, rewrite -> new PastMasking(masks, rewrite).makeRoom());
        rewrite(makeRoom, (rewrite, fence, failing) -> {
            if (!failing.isEmpty()) {
                throw new PenstockException(
                        String.join(", ", failing),
                        "its SQL fails on the masked values, so nothing was masked",
                        "Take the model out of the file, run, then migrate again.");
            }
            new PastMasking(masks, rewrite).run();
            Receipt.Effects effects = finish(
                    rewrite,
                    new DerivedTables(today, rewrite.runs, failing),
                    fence,
                    UnaryOperator.identity(),
                    List.of(),
                    false);
            Decision named = new Decision(
                    decision.id(),
                    decision.kind(),
                    null,
                    masks.stream().map(Loss.Masked::table).distinct().collect(joining(", ")),
                    null,
                    decision.reason(),
                    decision.by(),
                    decision.at());
            Receipt receipt = Receipt.pending(
                            decision.id(),
                            named,
                            0,
                            masks.stream().map(Loss.Masked::column).toList())
                    .erased(rewrite.records.now(), decision.reason(), effects);
            new Erasures(rewrite.records).add(receipt);
            unpin(rewrite.records, receipt);
        });
    }

    /** See {@link ExcludedValues}. It is recorded as a decision of its own, by which the console knows to forget what it has read. */
    public List<String> eraseExcluded(Loss.Excluded excluded, Decision migration) {
        List<String> erased = new ArrayList<>();
        rewrite(lease -> {}, (rewrite, fence, failing) -> {
            erased.clear();
            erased.addAll(new ExcludedValues(excluded, rewrite, failing).erase());
            String column = excluded.table() + "." + excluded.column();
            rewrite.records
                    .decisions()
                    .addDone(
                            new Decision(
                                    UUID.randomUUID().toString(),
                                    Decision.Kind.ERASE,
                                    null,
                                    column,
                                    null,
                                    migration.reason(),
                                    migration.by(),
                                    rewrite.records.now()),
                            rewrite.runs.newest(),
                            "erased " + column + " from every kept run");
        });
        return erased;
    }

    private void requireVersions() {
        if (pipeline().isInPlace()) {
            throw new PenstockException(
                    pipeline().name(),
                    "its tables are gated in place, so Penstock holds no version of their rows",
                    "Erase with the tool that writes them, run, and unpin the earlier runs.");
        }
    }

    /** The other steps' leases keep an audit or a publish from reading rows and manifests that disagree. */
    private void rewrite(Consumer<Lease> first, Work work) {
        // Whoever watches for altered tables would wait for the publisher's lease.
        Progress lines = line -> progress.report(line);
        try (Lease load = ledger.lease(Step.LOAD, lines);
                Lease audit = ledger.lease(Step.AUDIT, lines);
                Lease publish = ledger.lease(Step.PUBLISH, lines)) {
            Runs runs = load.records().runs();
            if (runs.newestSealed()
                    .filter(run ->
                            !runs.manifest(run.id()).storage().layOut(raw()).equals(raw()))
                    .isPresent()) {
                new LayoutUpgrade(load, raw(), lines).run();
            }
            first.accept(load);
            Set<String> failing = new TreeSet<>();
            for (boolean done = false; !done; ) {
                try {
                    inTransaction(load, rewrite -> {
                        work.run(rewrite, load.token(), failing);
                        List.of(audit, publish).forEach(other -> other.write(records -> {}));
                    });
                    done = true;
                } catch (ModelReplay.Failed e) {
                    failing.add(e.model);
                }
            }
        }
    }

    private void inTransaction(Lease lease, Consumer<Rewrite> work) {
        lease.reshape(records -> Scratch.with(records.session(), raw(), lease.token(), scratch -> {
            work.accept(new Rewrite(today, records, raw(), scratch));
            return records;
        }));
    }

    /** All that follows once the sources' tables have changed. */
    private Receipt.Effects finish(
            Rewrite rewrite,
            DerivedTables derived,
            long fence,
            UnaryOperator<String> redaction,
            List<String> beyondReach,
            boolean remembersKeys) {
        Records records = rewrite.records;
        new ModelReplay(derived, rewrite, fence).run();
        new AcceptedHashes(rewrite).forgetStale();
        rewrite.copies.emptyStaleTables(rewrite.runs);
        Manifest newest = rewrite.runs.get(rewrite.runs.newest());
        raw().dropLeftovers(
                        records.session(),
                        newest.stored().stream()
                                .filter(table -> !rewrite.runs
                                        .touchedIn(rewrite.runs.newest())
                                        .contains(table.name()))
                                .map(LoadedTable::revision)
                                .collect(toSet()));
        new QuotedText(records).remove(redaction);
        for (long run : rewrite.runs.ids()) {
            rewrite.runs.get(run).checks().stream()
                    .filter(check -> check.rule() instanceof MeasureRule rule
                            && rule.mayQuoteARow()
                            && rewrite.runs.touchedIn(run).contains(check.table()))
                    .forEach(check -> new QuotedText(records).removeFigure(run, check.name()));
        }
        if (newest.tableNames().stream()
                .anyMatch(table -> today.isTransformed(table, newest)
                        && rewrite.runs.uncleanableIn(rewrite.runs.newest()).contains(table))) {
            TransformState.taint(
                    records,
                    rewrite.runs.touched().stream()
                            .filter(table -> today.plan().sourceTables().stream()
                                            .anyMatch(read -> read.name().equals(table))
                                    || (newest.find(table)
                                                    .filter(today::isDerived)
                                                    .isPresent()
                                            && today.plan().models().stream()
                                                    .noneMatch(model ->
                                                            model.name().equals(table))))
                            .collect(toSet()));
        }
        rewrite.runs.save(records);
        auditAgain(rewrite);
        records.runs()
                .published()
                .ifPresent(run -> pipeline()
                        .publish()
                        .refresh()
                        .forEach(model -> records.refreshes().owe(model.name(), run.id())));
        return effects(rewrite, derived, beyondReach, remembersKeys);
    }

    /** A verdict is about rows, and those of the run that waits for the gate have changed. */
    private static void auditAgain(Rewrite rewrite) {
        rewrite.records
                .runs()
                .newestSealed()
                .filter(run -> run.state() == RunState.HELD || run.state() == RunState.PASSED)
                .filter(run -> !rewrite.runs.touchedIn(run.id()).isEmpty()
                        && rewrite.runs.uncleanableIn(run.id()).isEmpty())
                .ifPresent(run -> rewrite.records.runs().auditAgain(run, rewrite.runs.get(run.id()), Step.LOAD));
    }

    private Receipt.Effects effects(
            Rewrite rewrite, DerivedTables derived, List<String> beyondReach, boolean remembersKeys) {
        List<Receipt.Line> lines = new ArrayList<>(rewrite.lines());
        derived.models()
                .forEach(model -> lines.add(new Receipt.Line(
                        new TableName(raw().name(), model).toString(),
                        model,
                        "built again for " + Words.count(derived.runsOf(model), "run"),
                        rewrite.runs.last(model).orElseThrow().rows())));
        return new Receipt.Effects(
                lines,
                rewrite.runs.givenUp(rewrite.records.pins().all()),
                rewrite.records
                        .runs()
                        .published()
                        .map(Run::id)
                        .filter(run -> !rewrite.runs.touchedIn(run).isEmpty())
                        .orElse(null),
                List.of(),
                Stream.concat(
                                beyondReach.stream(),
                                new BeyondReach(rewrite, ledger.warehouse()).list(remembersKeys).stream())
                        .toList());
    }

    private static void unpin(Records records, Receipt receipt) {
        receipt.effects()
                .givenUp()
                .pins()
                .forEach(pin -> records.decisions().submit(receipt.decision(Decision.Kind.UNPIN, pin)));
    }

    /** Without its details, which may quote a row. */
    private static String words(PenstockException refusal) {
        return refusal.summary() + ". " + refusal.fix();
    }
}
