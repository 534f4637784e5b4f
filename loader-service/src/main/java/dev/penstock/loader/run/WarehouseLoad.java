package dev.penstock.loader.run;

import static java.util.stream.Collectors.toSet;

import dev.penstock.connector.Catalog;
import dev.penstock.connector.Loss;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.TableSelection;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.loader.plan.EditedChecks;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.loader.plan.LossGuard;
import dev.penstock.loader.warehouse.WarehouseCatalog;
import dev.penstock.loader.warehouse.WarehouseSource;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.store.TableWriter;
import dev.penstock.table.Shape;
import dev.penstock.table.TableName;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Dialect;
import dev.penstock.warehouse.dialect.UserTables;
import dev.penstock.warehouse.jdbc.DatabaseException;
import dev.penstock.warehouse.jdbc.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Compares the tables of every {@code warehouse} source, inside the warehouse and all at one moment. */
public final class WarehouseLoad {
    private record Reading(WarehouseSource source, String position, List<SourceTable> tables) {}

    private final Pipeline pipeline;
    private final RunDraft draft;
    private final Progress progress;
    private final Dialect dialect;
    private final Session session;
    private final List<WarehouseSource> sources;

    public WarehouseLoad(Pipeline pipeline, RunDraft draft, Progress progress) {
        this.pipeline = pipeline;
        this.draft = draft;
        this.progress = progress;
        this.dialect = draft.raw().dialect();
        this.session = draft.records().session();
        this.sources = WarehouseSource.allOf(pipeline, dialect);
    }

    public Set<String> ownAmong(Set<String> tables) {
        return tables.stream()
                .filter(table -> sources.stream().anyMatch(source -> loadsAny(source, Set.of(table))))
                .collect(toSet());
    }

    private boolean loadsAny(WarehouseSource source, Set<String> tables) {
        return draft.tables().stream().anyMatch(table -> source.loaded(landed(table)) && tables.contains(table.name()));
    }

    private LoadedTable landed(LoadedTable table) {
        return draft.find(SourceTable.copyOf(table.name())).orElse(table);
    }

    /**
     * @param described adds what the tool that writes a table knows of it
     * @return the plan with these tables in it; empty if no run can be made until a source is ready
     */
    public Optional<LoadPlan> run(
            LoadPlan plan,
            Set<String> reload,
            List<Loss> allowed,
            BiFunction<String, Provenance, Provenance> described) {
        Instant readAt = draft.records().now();
        Map<WarehouseSource, String> ready = new LinkedHashMap<>();
        List<SourceTable> written = new ArrayList<>();
        for (WarehouseSource source : sources) {
            Optional<String> position = source.position(session)
                    .filter(now -> source.isReady(now, storedPosition(source)) || loadsAny(source, reload));
            if (position.isPresent()) {
                ready.put(source, position.get());
                continue;
            }
            List<SourceTable> kept = waitFor(source, readAt);
            if (kept.isEmpty()) {
                return Optional.empty();
            }
            written.addAll(kept);
        }
        LossGuard guard =
                new LossGuard(pipeline, draft.records(), new Manifest(draft.tables(), List.of(), null), allowed);
        if (ready.isEmpty()) {
            return Optional.of(whole(plan, written, guard));
        }
        WarehouseCatalog catalog = new WarehouseCatalog(session, dialect);
        List<Reading> readings = new ArrayList<>();
        ready.forEach(
                (source, position) -> readings.add(new Reading(source, position, select(source, catalog, guard))));
        List<SourceTable> tables =
                readings.stream().flatMap(reading -> reading.tables().stream()).toList();
        written.addAll(tables);
        LoadPlan whole = whole(plan, written, guard);

        readings.forEach(reading -> guard.provenanceOf(reading.source().spec(), reading.tables())
                .forEach((table, provenance) -> draft.expect(Map.of(table, described.apply(table, provenance)))));
        compare(readings, catalog.entriesOf(tables), readAt);
        List<TableName> views = catalog.viewsLeftOut(pipeline.warehouseSources(), tables);
        if (!views.isEmpty() && draft.hasChanges()) {
            progress.report("a * takes no views, so " + views.get(0)
                    + (views.size() == 1 ? " is" : " and " + (views.size() - 1) + " more are")
                    + " left out; list a view by its name, or use `transform.dbt`");
        }
        return Optional.of(whole);
    }

    private LoadPlan whole(LoadPlan plan, List<SourceTable> written, LossGuard guard) {
        guard.requireConsent(guard.lossesOfLeaving(
                Stream.concat(plan.sourceTables().stream(), written.stream()).toList()));
        return plan.with(pipeline, written);
    }

    private Optional<String> storedPosition(WarehouseSource source) {
        return draft.positionOf(source.spec().name()).map(Positions.Position::text);
    }

    /** Returns the tables that stay as they were last read. Their tool may be rebuilding them, so none is looked at. */
    private List<SourceTable> waitFor(WarehouseSource source, Instant now) {
        Positions.Position same = new Positions.Position(storedPosition(source).orElse(""), now);
        draft.commit(records -> {
            records.positions().save(source.spec().name(), same);
            return same;
        });
        List<SourceTable> found = draft.tables().stream()
                .filter(table -> source.loadedAsNowSet(landed(table)))
                .map(table -> asLoaded(table, source.spec()))
                .toList();
        // A table with a snapshot column is missing if its first snapshots were refused.
        boolean complete = source.spec().tables().stream()
                .filter(entry -> entry.history().snapshotColumn().isPresent())
                .allMatch(entry -> found.stream().anyMatch(table -> table.spec().equals(entry)));
        List<SourceTable> kept = complete ? found : List.of();
        progress.report(source.spec().name() + ": `ready_when` gives no new value"
                + (kept.isEmpty()
                        ? ", and no run is made until its tables have been read as the file lists them"
                        : ""));
        return kept;
    }

    /** A table that no entry names came in through a {@code schema.*}. */
    private SourceTable asLoaded(LoadedTable table, SourceSpec source) {
        TableSpec entry = Stream.concat(
                        source.tables().stream().filter(spec -> EditedChecks.names(spec, table.name())),
                        source.tables().stream().filter(spec -> spec.origin() instanceof TableSpec.WholeSchema))
                .findFirst()
                .orElseThrow();
        List<SourceTable.Field> fields = landed(table).shape().visibleColumns().stream()
                .map(column -> new SourceTable.Field(column.name(), column, List.of()))
                .toList();
        return new SourceTable(
                table.name(),
                entry,
                Optional.empty(),
                fields,
                table.shape().key(),
                List.of(),
                table.foreignKeys(),
                Optional.empty());
    }

    private List<SourceTable> select(WarehouseSource source, Catalog catalog, LossGuard guard) {
        List<SourceTable> tables = TableSelection.select(source.spec(), catalog);
        WarehouseSource.requireOutsideOwnSchemas(tables, pipeline);
        guard.requireConsent(guard.lossesOf(source.spec(), tables));
        return guard.narrow(source.spec(), tables);
    }

    private void compare(List<Reading> readings, List<UserTables.Entry> entries, Instant readAt) {
        Map<RunDraft.Definition, String> queries = new LinkedHashMap<>();
        for (Reading reading : readings) {
            for (SourceTable table : reading.tables()) {
                Shape shape = draft.prepare(table.landsAs(), table.columns(), table.landedKey());
                queries.put(
                        new RunDraft.Definition(
                                shape,
                                List.of(),
                                table.foreignKeys(),
                                reading.source().recipeOf(table)),
                        reading.source().rowsOf(table));
            }
        }
        queries.keySet().forEach(this::indexIfNew);
        draft.commit(records -> {
            dialect.userTables().holdStill(session, entries);
            Catalog catalog = new WarehouseCatalog(session, dialect);
            for (Reading reading : readings) {
                requireUnmoved(reading, catalog);
                records.positions()
                        .save(reading.source().spec().name(), new Positions.Position(reading.position(), readAt));
            }
            queries.forEach(this::compare);
            return readAt;
        });
    }

    /** Beforehand, since the transaction that holds the tables still cannot create an index. */
    private void indexIfNew(RunDraft.Definition definition) {
        Shape shape = definition.shape();
        if (draft.find(shape.name())
                .filter(table -> table.shape().equals(shape))
                .isEmpty()) {
            draft.commit(records -> {
                new TableWriter(session, draft.raw().table(shape), draft.id(), 0).index(List.of(shape.key()));
                return shape;
            });
        }
    }

    private void requireUnmoved(Reading reading, Catalog catalog) {
        SourceSpec spec = reading.source().spec();
        TableSelection.requireCurrent(spec, catalog, reading.tables());
        if (!reading.source().position(session).equals(Optional.of(reading.position()))) {
            throw new TransientException(
                    "source " + spec.name(), "`ready_when` changed as the load began", "Try again.");
        }
    }

    private void compare(RunDraft.Definition definition, String query) {
        String name = definition.shape().name();
        try {
            if (draft.write(definition, null, writer -> writer.compare(query)).changedRows()
                    && draft.tables().stream().anyMatch(shown -> shown.name().equals(name))) {
                progress.report(name + ": compared in the warehouse, "
                        + Words.count(draft.find(name).orElseThrow().rows(), "row"));
            }
        } catch (DatabaseException e) {
            throw e.within("table " + name);
        }
    }
}
