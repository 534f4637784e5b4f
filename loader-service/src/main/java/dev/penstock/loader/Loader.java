package dev.penstock.loader;

import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Loss;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.lakeviews.ScheduledRefresh;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Dropped;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.ledger.Erasures;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.Rechecks;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.erase.Completion;
import dev.penstock.loader.erase.Eraser;
import dev.penstock.loader.erase.Today;
import dev.penstock.loader.history.VerdictAwaited;
import dev.penstock.loader.plan.EditedChecks;
import dev.penstock.loader.plan.Migration;
import dev.penstock.loader.run.ErasedRows;
import dev.penstock.loader.run.FreshStart;
import dev.penstock.loader.run.Purge;
import dev.penstock.loader.run.RetiredColumns;
import dev.penstock.loader.run.SourceLoad;
import dev.penstock.loader.transform.TransformState;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import dev.penstock.table.StoredColumn;
import dev.penstock.text.Words;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Builds runs, and deletes expired ones. It is the only writer of the raw schema. */
public final class Loader implements AutoCloseable {
    /** @param reload tables to read whole, as a person typed them */
    public record Request(Optional<String> label, List<String> reload) {
        public static final Request PLAIN = new Request(Optional.empty(), List.of());
    }

    private final Pipeline pipeline;
    private final List<Source> sources;
    private final Ledger ledger;
    private final Progress progress;
    private final TrackingWatch tracking;

    /** Whether the last load ended well, which on a metered warehouse spares a look for dropped tables. */
    private boolean sound;

    /** The erasures that were open when the last load began, if that ended well. */
    private List<String> openErasures = List.of();

    public Loader(Pipeline pipeline, List<Source> sources, Ledger ledger, Progress progress) {
        this.pipeline = pipeline;
        this.sources = sources;
        this.ledger = ledger;
        this.progress = progress;
        this.tracking = new TrackingWatch(sources, ledger, progress);
        sources.forEach(source -> source.loadInto(ledger));
    }

    /**
     * Loads what has changed, and finishes an interrupted run. After any error it is safe to call again.
     *
     * @return the run that it sealed; empty if nothing had changed
     * @throws VerdictAwaited before it has done anything
     */
    public Optional<Long> load(Request request) {
        ledger.forget(Step.LOAD);
        return loadIf(request, records -> true);
    }

    /**
     * Goes on from the last look.
     *
     * @param stillOwed asked once this is the only loader, since the one before it may have done the work
     */
    Optional<Long> loadIf(Request request, Predicate<Records> stillOwed) {
        return load(request, stillOwed, List.of(), (records, run) -> {});
    }

    /** What stops {@link #load} until a person says yes. */
    public List<Loss> lossesAwaitingConsent() {
        ledger.forget(Step.LOAD);
        return survey(catalogs(), List.of(), Migration::awaitingConsent);
    }

    /** That, as it is once these columns count as renamed and these tables are reloaded, and the excluded columns that kept runs still hold. */
    public List<Loss> migration(List<String> renames, List<String> reload) {
        ledger.forget(Step.LOAD);
        Map<Source, List<SourceTable>> catalogs = catalogs();
        List<Loss> losses = survey(catalogs, reload, migration -> migration.with(renames));
        List<Loss.Masked> masks = masksAmong(losses);
        return masks.isEmpty()
                ? losses
                : Stream.concat(
                                losses.stream().filter(loss -> !masks.contains(loss)),
                                eraser(catalogs, losses).withCost(masks).stream())
                        .toList();
    }

    private static List<Loss.Masked> masksAmong(List<Loss> losses) {
        return losses.stream()
                .filter(Loss.Masked.class::isInstance)
                .map(Loss.Masked.class::cast)
                .toList();
    }

    private Eraser eraser(Map<Source, List<SourceTable>> catalogs, List<Loss> allowed) {
        return new Eraser(
                ledger.read(records -> {
                    Pipeline whole = TransformState.withModels(pipeline, records);
                    Migration now = new Migration(whole, records, ledger.dialect(), catalogs, List.of());
                    return new Today(whole, now.plan(), now.tables(allowed));
                }),
                ledger,
                progress);
    }

    /** What an erasure would do to the rows that have been loaded. It changes nothing. */
    public Receipt preview(Receipt pending, ErasureRequest request) {
        ledger.forget(Step.LOAD);
        return eraser(catalogs(), List.of()).preview(pending, request);
    }

    /** Whether {@link #erase} or {@link #completeErasures} may have work. */
    public boolean hasErasures() {
        return !openErasures.isEmpty();
    }

    /**
     * Carries out the erasures that were asked for before the last load, so that they know the sources as those stood afterwards.
     *
     * @return whether a run must be loaded in place of one that is given up
     */
    public boolean erase() {
        List<String> due = ledger.read(records -> new Erasures(records).pending()).stream()
                .filter(openErasures::contains)
                .toList();
        if (!due.isEmpty()) {
            due.forEach(eraser(catalogs(), List.of())::carryOut);
        }
        openErasures = List.of();
        return ledger.read(records -> due.stream()
                .flatMap(id -> new Erasures(records).find(id).stream())
                .anyMatch(receipt -> receipt.effects()
                        .givenUp()
                        .runs()
                        .contains(records.runs().newest().map(Run::id).orElse(0L))));
    }

    /** Returns whether one still waits for a publish. */
    public boolean completeErasures() {
        return ledger.read(records -> new Erasures(records).open()).stream()
                .map(new Completion(pipeline, ledger, progress)::advance)
                .toList()
                .contains(true);
    }

    private List<Loss> survey(
            Map<Source, List<SourceTable>> catalogs, List<String> reload, Function<Migration, List<Loss>> question) {
        return ledger.read(records -> Stream.of(
                        freshStart(records).losses().stream(),
                        question
                                .apply(new Migration(
                                        TransformState.withModels(pipeline, records),
                                        records,
                                        ledger.dialect(),
                                        catalogs,
                                        reload))
                                .stream(),
                        new ErasedRows(pipeline, ledger, records, List.of()).awaitingConsent().stream(),
                        TransformState.awaitingConsent(pipeline, records).stream())
                .flatMap(Function.identity())
                .toList());
    }

    private FreshStart freshStart(Records records) {
        return new FreshStart(new Dropped(pipeline, records, ledger.dialect()));
    }

    /**
     * A load that goes ahead with these losses, and with no other that has come since a person saw them.
     *
     * @param copies erases an excluded column from the gate's plain copies
     */
    public Optional<Long> migrate(List<Loss> losses, Decision decision, BiConsumer<String, StoredColumn> copies) {
        String outcome = losses.stream().map(Loss::describe).collect(joining("; "));
        List<String> tables = losses.stream()
                .flatMap(loss -> loss.reread().stream())
                .distinct()
                .toList();
        ledger.forget(Step.LOAD);
        sound = false;
        // Asked again, since an earlier attempt may have masked them, and no value may be masked twice.
        if (!masksAmong(losses).isEmpty()) {
            Map<Source, List<SourceTable>> catalogs = catalogs();
            Optional.of(masksAmong(survey(catalogs, List.of(), migration -> migration.awaitingConsent(losses))))
                    .filter(masks -> !masks.isEmpty())
                    .ifPresent(masks -> eraser(catalogs, losses).mask(masks, decision));
            ledger.forget(Step.LOAD);
        }
        Optional<Long> run = load(
                new Request(Optional.empty(), tables),
                records -> true,
                losses,
                (records, id) -> records.decisions().addDone(decision, id, outcome));
        List<Loss.Excluded> exclusions = losses.stream()
                .filter(Loss.Excluded.class::isInstance)
                .map(Loss.Excluded.class::cast)
                .toList();
        if (!exclusions.isEmpty()) {
            Eraser eraser = eraser(catalogs(), losses);
            exclusions.forEach(excluded -> eraseExcluded(excluded, eraser, decision, copies));
        }
        return run;
    }

    private void eraseExcluded(
            Loss.Excluded excluded, Eraser eraser, Decision decision, BiConsumer<String, StoredColumn> copies) {
        Manifest newest = ledger.read(records -> RetiredColumns.requireGone(excluded, records));
        Set<String> transformed = new TreeSet<>(eraser.today().transformedIn(newest));
        // A table that the transform writes is none of its inputs.
        if (transformed.contains(excluded.successor().orElse(excluded.table()))) {
            transformed.clear();
        }
        Set<String> erased = new LinkedHashSet<>(eraser.eraseExcluded(excluded, decision));
        try (Lease lease = ledger.lease(Step.LOAD, progress)) {
            erased.addAll(new RetiredColumns(lease, new RawSchema(ledger.dialect(), pipeline.rawSchema()))
                    .erase(excluded, pipeline, transformed, copies));
        }
        if (!erased.isEmpty()) {
            progress.report(String.join(", ", erased) + ": erased from every kept run");
        }
        if (!transformed.isEmpty()) {
            progress.report("Earlier runs keep the other columns of " + Words.cut(String.join(", ", transformed), 300)
                    + ", which the transform wrote and may have made from " + excluded.column()
                    + ". Those go when the runs expire and are unpinned.");
        }
    }

    private Optional<Long> load(
            Request request, Predicate<Records> stillOwed, List<Loss> allowed, BiConsumer<Records, Long> note) {
        boolean trusted = sound && ledger.isMetered();
        sound = false;
        openErasures = List.of();
        List<String> erasures = ledger.recall(Step.LOAD, records -> new Erasures(records).open());
        Optional<String> resume = ledger.recall(Step.LOAD, records -> {
            VerdictAwaited.check(pipeline, records);
            return records.decisions().resumption().awaitingLoad();
        });
        Map<Source, List<SourceTable>> catalogs = catalogs();
        try (Lease lease = ledger.leaseAfterLook(Step.LOAD, progress)) {
            if (!stillOwed.test(lease.records())) {
                return Optional.empty();
            }
            // Again, since the loader that held the lease may have sealed a run.
            VerdictAwaited.check(pipeline, lease.records());
            if (!trusted) {
                freshStart(lease.records()).makeIfAllowed(lease, allowed);
            }
            pipeline.lakeViews()
                    .ifPresent(spec ->
                            ScheduledRefresh.of(pipeline.name(), spec, progress).run(lease));
            boolean recheck = pipeline.hasCheckOnClock()
                    && newestSealed(lease.records())
                            .map(run ->
                                    new Rechecks(lease.records()).mayDiffer(run, checksOnClock(lease.records(), run)))
                            .orElse(true);
            boolean last = resume.isEmpty();
            RunBuild build = new RunBuild(pipeline, ledger, lease, request, allowed, note, last, recheck, progress);
            Optional<Long> sealed = pipeline.isInPlace() ? build.inPlace() : build.from(catalogs);
            resume.ifPresent(id ->
                    lease.write(records -> records.decisions().resumption().loaded(id)));
            if (sealed.isEmpty() && recheck) {
                newestSealed(lease.records()).ifPresent(run -> askForRecheck(lease, run));
            }
            sound = true;
            openErasures = erasures;
            return sealed;
        }
    }

    private List<Check> checksOnClock(Records records, Run run) {
        return EditedChecks.on(records.runs().manifest(run.id()), pipeline).checks().stream()
                .filter(Check::readsClock)
                .toList();
    }

    private static Optional<Run> newestSealed(Records records) {
        return records.runs().newest().filter(run -> run.state() != RunState.LOADING);
    }

    private void askForRecheck(Lease lease, Run run) {
        List<Check> checks = checksOnClock(lease.records(), run);
        lease.write(records -> {
            new Rechecks(records).askAfterLoad(run.id(), checks);
            lease.letGoWithThisWrite();
        });
    }

    private Map<Source, List<SourceTable>> catalogs() {
        Map<Source, List<SourceTable>> catalogs = new LinkedHashMap<>();
        sources.forEach(source -> catalogs.put(
                source, Sources.hidingMasked(source.spec(), () -> source.tablesAt(() -> positionOf(source)))));
        return catalogs;
    }

    private Optional<String> positionOf(Source source) {
        return ledger.recall(Step.LOAD, records -> Sources.positionOf(source.spec(), pipeline, records));
    }

    /** Records what tracking does to the sources. Returns the fault, if one refuses its own users' writes. */
    public Optional<PenstockException> watchTracking() {
        return tracking.look();
    }

    void distrust() {
        sound = false;
    }

    boolean trackingHasNews() {
        return tracking.hasNews();
    }

    /** Deletes expired runs, once at least that many have gathered. Nothing waits for that, so a fault is only reported. */
    public void purge(int atLeast) {
        if (ledger.recall(Step.LOAD, records -> records.runs().inState(RunState.EXPIRED))
                        .size()
                >= atLeast) {
            try (Lease lease = ledger.lease(Step.LOAD, progress)) {
                new Purge(lease, new RawSchema(ledger.dialect(), pipeline.rawSchema())).run();
            } catch (PenstockException e) {
                progress.report("the expired runs are not deleted yet; the next load tries again. " + e.getMessage());
            }
        }
    }

    /** Between loads, moves each position past log that does not concern the pipeline, so that sources can drop it. */
    public void skipAhead() {
        try (Lease lease = ledger.lease(Step.LOAD, progress)) {
            for (Source source : sources) {
                String name = source.spec().name();
                lease.records()
                        .positions()
                        .of(name)
                        .ifPresent(stored -> source.skipAhead(stored.text()).ifPresent(later -> {
                            lease.write(records ->
                                    records.positions().save(name, new Positions.Position(later, stored.readAt())));
                            SourceLoad.release(source, later);
                        }));
            }
        }
    }

    @Override
    public void close() {
        sources.forEach(Source::close);
    }
}
