package dev.penstock.loader.run;

import static java.util.stream.Collectors.toMap;

import dev.penstock.connector.Loss;
import dev.penstock.connector.SourceTable;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.InPlaceTables;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.loader.warehouse.WarehouseSource;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.store.Storage;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.text.Words;
import dev.penstock.warehouse.Warehouse;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.TimeTravel;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Makes a run of tables that another tool writes, with no copy: it fixes an instant, and for the {@code tables} gate
 * clones the tables at it. Nothing tracks their changes, so a count and a checksum tell whether there are any.
 */
public final class InPlaceLoad {
    /** Half of the shortest retention that a warehouse can have. */
    private static final Duration YOUNG = Duration.ofHours(12);

    private final Pipeline pipeline;
    private final Warehouse warehouse;
    private final Lease lease;
    private final Progress progress;
    private final WarehouseSource source;
    private final TimeTravel travel;
    private final Session session;
    private final long id;
    private final Manifest previous;

    public InPlaceLoad(Pipeline pipeline, Warehouse warehouse, Lease lease, Progress progress) {
        this.pipeline = pipeline;
        this.warehouse = warehouse;
        this.lease = lease;
        this.progress = progress;
        this.source = WarehouseSource.allOf(pipeline, warehouse.dialect()).get(0);
        this.travel = warehouse.requireTimeTravel("in_place");
        this.session = lease.records().session();
        this.id = lease.records().runs().newest().map(Run::id).orElse(0L) + 1;
        this.previous = id == 1 ? Manifest.EMPTY : lease.records().runs().manifest(id - 1);
    }

    /** The manifest of the run before. */
    public Manifest previous() {
        return previous;
    }

    /** @throws PenstockException if the pipeline's earlier runs are of the other kind */
    public static void requireSameKind(Pipeline pipeline, Manifest previous) {
        if (!previous.tables().isEmpty() && previous.keepsVersions() == pipeline.isInPlace()) {
            throw new PenstockException(
                    pipeline.file().toString(),
                    "the runs of " + pipeline.name() + " so far were "
                            + (pipeline.isInPlace() ? "copied" : "gated in place")
                            + ", and a pipeline cannot change between the two",
                    "Put `in_place` back as it was, or give the pipeline a new name.");
        }
    }

    /**
     * @param insist whether to make a run even if nothing has changed
     * @return the run that it sealed, if it made one
     */
    public Optional<Long> run(Optional<String> label, boolean insist, List<Loss> allowed) {
        requireSameKind(pipeline, previous);
        progress.workingOn(id);
        Instant startedAt = lease.records().now();
        String name = source.spec().name();
        Optional<String> stored = lease.records().positions().of(name).map(Positions.Position::text);
        Optional<String> ready = source.position(session).filter(now -> insist || source.isReady(now, stored));
        Positions.Position position =
                new Positions.Position(ready.or(() -> stored).orElse(""), startedAt);
        boolean ageing = previous.readAt().filter(this::isAgeing).isPresent();

        Optional<Manifest> run = Optional.empty();
        if (ready.isPresent() || ageing) {
            Manifest now = read(allowed);
            if (ready.isPresent() && !source.position(session).equals(ready)) {
                throw new TransientException("source " + name, "`ready_when` changed as the load began", "Try again.");
            }
            // Until its tool says so, a table that has changed may be half written.
            boolean wanted = isSameAsBefore(now) ? insist || ageing || hasLostItsPast() : ready.isPresent();
            run = Optional.of(now).filter(manifest -> wanted).map(this::withClones);
        } else {
            progress.report(name + ": `ready_when` gives no new value");
        }

        Optional<Manifest> made = run;
        lease.write(records -> {
            records.positions().save(name, position);
            made.ifPresentOrElse(
                    manifest -> {
                        records.runs().saveLoading(id, label.orElse(null), startedAt, manifest);
                        records.runs().seal(id, manifest);
                        records.runs().announce(id, label.orElse(null), manifest, Step.LOAD);
                    },
                    () -> records.audits().unmark(id));
        });
        made.ifPresent(manifest -> {
            progress.report(
                    "run " + id + " loaded: " + Words.count(manifest.tables().size(), "table") + " in place, as of "
                            + manifest.storage().instant().orElseThrow());
            progress.wrote(manifest.changes());
            progress.finished(RunState.LOADED.word());
        });
        return made.map(manifest -> id);
    }

    /** The tables as of an instant that it fixes now. */
    private Manifest read(List<Loss> allowed) {
        List<SourceTable> tables = new InPlaceTables(pipeline, source.spec(), lease.records(), warehouse.dialect())
                .select(previous, allowed);
        LoadPlan plan = new LoadPlan(pipeline, List.of(), warehouse.dialect()).with(pipeline, tables);
        if (!takesClones()) {
            InPlaceTables.requireOneInstant(plan.plannedChecks(), pipeline);
            lease.write(records -> records.audits().mark(id));
        }
        Instant at = travel.fixInstant(session);
        List<LoadedTable> measured = warehouse.database().with(reader -> {
            reader.beginSnapshot();
            UnaryOperator<String> atInstant = travel.readAt(reader, at);
            return tables.stream()
                    .map(table -> measure(table, reader, atInstant))
                    .toList();
        });
        Map<String, TableName> originals = tables.stream()
                .collect(toMap(SourceTable::name, table -> table.relation().orElseThrow()));
        return new Manifest(
                measured, plan.checks(measured), null, new Storage.InPlace(at.getEpochSecond(), originals, Map.of()));
    }

    private LoadedTable measure(SourceTable table, Session reader, UnaryOperator<String> atInstant) {
        Dialect dialect = warehouse.dialect();
        Shape shape = new Shape(
                table.name(),
                table.columns().stream()
                        .map(column -> new StoredColumn(column.name(), column.type(), column.name()))
                        .toList(),
                table.key());
        String recipe = source.recipeOf(table);
        String query = "select %s, %s from %s t"
                .formatted(
                        dialect.count("*"),
                        travel.checksum(dialect.rowHash("t", table.columns())),
                        dialect.quote(table.relation().orElseThrow()));
        try {
            return reader.one(atInstant.apply(query), row -> {
                long rows = row.number(1);
                String revision = Digest.of(
                        table.recipe(source.spec().name()),
                        Long.toString(rows),
                        Objects.requireNonNullElse(row.textOrNull(2), ""));
                long before = previous.find(table.name()).map(LoadedTable::rows).orElse(0L);
                return new LoadedTable(
                        shape,
                        table.foreignKeys(),
                        recipe,
                        revision,
                        rows,
                        RowChanges.net(before, rows),
                        null,
                        table.provenance(),
                        null);
            });
        } catch (DatabaseException e) {
            throw e.within("table " + table.name());
        }
    }

    private boolean isSameAsBefore(Manifest now) {
        Function<Manifest, Map<String, String>> revisions =
                manifest -> manifest.tables().stream().collect(toMap(LoadedTable::name, LoadedTable::revision));
        return revisions.apply(now).equals(revisions.apply(previous));
    }

    private boolean isAgeing(Instant at) {
        Duration age = Duration.between(at, lease.records().now());
        return age.compareTo(YOUNG) > 0
                && age.compareTo(travel.retention(session).dividedBy(2)) > 0;
    }

    /** A table that was made anew with the same rows can no longer be read at the last run's instant. */
    private boolean hasLostItsPast() {
        Storage.InPlace last = RunClones.inPlace(previous).orElseThrow();
        return (!takesClones() || last.clones().isEmpty())
                && warehouse
                        .objectionToReading(last.originals().values(), last.at())
                        .isPresent();
    }

    private boolean takesClones() {
        return pipeline.publish().gate() == PublishSpec.GateKind.TABLES;
    }

    private Manifest withClones(Manifest run) {
        if (!takesClones()) {
            return run;
        }
        RunClones clones = new RunClones(lease, new RawSchema(warehouse.dialect(), pipeline.rawSchema()));
        return new Manifest(run.tables(), run.checks(), null, clones.take(run, travel));
    }
}
