package dev.penstock.loader.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Positions;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Runs;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.ForeignKey;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.store.RawSchema;
import dev.penstock.store.Respelling;
import dev.penstock.store.RowChanges;
import dev.penstock.store.RowChecksums;
import dev.penstock.store.Storage;
import dev.penstock.store.TableWriter;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The run that is being built. It enters the ledger with the first transaction that changes anything, so a load
 * that finds nothing new makes no run. After an error it is thrown away, and the next load resumes from the ledger.
 */
public final class RunDraft {
    private final Lease lease;
    private final RawSchema raw;
    private final long id;
    private final Manifest previous;
    private final @Nullable String label;
    private final boolean relabelled;
    private final Instant startedAt;
    private final Map<String, LoadedTable> tables = new LinkedHashMap<>();
    /** What this load has written, which spares counting a table's changes unless it goes on from another. */
    private final Map<String, List<TableWriter.Written>> writes = new HashMap<>();

    private final boolean resumed;

    private Manifest.@Nullable Released released;
    private final Map<String, Provenance> provenance = new HashMap<>();
    private final Map<String, Positions.Position> positions;
    /** Of sources that had nothing new, until the load's last write. */
    private final Map<String, Positions.Position> quiet = new HashMap<>();

    private boolean inLedger;

    private @Nullable Supplier<List<Check>> closing;

    private @Nullable Manifest sealed;

    private boolean unsaved;

    public RunDraft(Lease lease, RawSchema raw, Optional<String> label) {
        this.lease = lease;
        this.raw = raw;
        Runs runs = lease.records().runs();
        Optional<Run> newest = runs.newest();
        Optional<Run> interrupted = newest.filter(run -> run.state() == RunState.LOADING);
        this.inLedger = interrupted.isPresent();
        this.resumed = inLedger;

        this.id = newest.map(Run::id).orElse(0L) + (inLedger ? 0 : 1);
        this.previous = id == 1 ? Manifest.EMPTY : runs.manifest(id - 1);
        this.label = label.or(() -> interrupted.map(Run::label)).orElse(null);
        this.relabelled = interrupted.isPresent() && label.isPresent();
        this.startedAt = lease.records().now();
        this.positions = lease.records().positions().all();
        (inLedger
                        ? runs.manifest(id).stored()
                        : previous.stored().stream()
                                .map(LoadedTable::carriedOver)
                                .toList())
                .forEach(table -> tables.put(table.name(), table));
    }

    public long id() {
        return id;
    }

    /** The loader's fencing number, which keeps its staging apart from a predecessor's. */
    public long fence() {
        return lease.token();
    }

    /** The manifest of the run before. */
    public Manifest previous() {
        return previous;
    }

    /** As the load found it. */
    public Optional<Positions.Position> positionOf(String source) {
        return Optional.ofNullable(positions.get(source));
    }

    /** Comes before these tables of a source are written. */
    public void expect(Map<String, Provenance> planned) {
        provenance.putAll(planned);
    }

    /** The names that a column of a source's table has had, newest first. */
    public List<String> formerNames(String table, String column) {
        return Optional.ofNullable(provenance.get(table))
                .map(now -> now.formerNamesOf(column))
                .or(() -> find(table).map(loaded -> loaded.formerNamesOf(column)))
                .orElse(List.of());
    }

    public boolean hasChanges() {
        return inLedger || unsaved;
    }

    public Optional<LoadedTable> find(String table) {
        return Optional.ofNullable(tables.get(table));
    }

    /** Those that readers are to see. */
    public List<LoadedTable> tables() {
        return tables.values().stream().filter(table -> !isCopy(table)).toList();
    }

    private static boolean isCopy(LoadedTable table) {
        return table.name().startsWith(VersionedTable.RESERVED_PREFIX);
    }

    private Manifest manifest(List<LoadedTable> shown, List<Check> checks, Manifest.@Nullable Failure failure) {
        return new Manifest(
                shown,
                checks,
                failure,
                Storage.versions(raw.layout()),
                tables.values().stream().filter(RunDraft::isCopy).toList(),
                released,
                null);
    }

    /** The run as far as it has come, with those checks. */
    public Manifest soFar(List<Check> checks) {
        return manifest(tables(), checks, null);
    }

    public void excuse(Manifest.Released failures) {
        released = failures;
    }

    /** Whether the table differs from the run before. */
    public boolean hasChanged(String table) {
        return !find(table)
                .map(LoadedTable::revision)
                .equals(previous.findStored(table).map(LoadedTable::revision));
    }

    /** Inside {@link #commit}: writes that leave every table as it was make no run. */
    public void tryOut(Runnable trial) {
        Function<LoadedTable, List<Object>> state =
                table -> List.of(table.name(), table.revision(), table.recipe(), table.landed() != null);
        Set<List<Object>> before = tables.values().stream().map(state).collect(toSet());
        boolean unsavedBefore = unsaved;
        trial.run();
        unsaved = unsavedBefore || !tables.values().stream().map(state).allMatch(before::contains);
    }

    /** Inside {@link #commit}: gives a table its rows in quarantine, so that it equals its source again. */
    public void putBack(String table) {
        find(table).filter(loaded -> loaded.landed() != null).ifPresent(loaded -> {
            TableWriter.Written written =
                    HeldRows.of(this, loaded).map(HeldRows::putBack).orElse(TableWriter.Written.NOTHING);
            count(table, written);
            LoadedTable landed = loaded.asLanded();
            tables.put(
                    table,
                    landed.amended(
                            landed.shape(),
                            landed.recipe(),
                            landed.revision(),
                            loaded.rows() + written.opened() - written.closed()));
        });
    }

    /** Says that quarantine has been through a table, which was {@code landed} before. */
    public void noteQuarantined(LoadedTable landed) {
        LoadedTable now = requireNonNull(tables.get(landed.name()));
        // What arrived may all have been held back.
        String revision = previous.find(now.name())
                .filter(before -> hasChanged(now.name())
                        && before.shape().equals(now.shape())
                        && before.rows() == now.rows()
                        && raw.table(now.shape()).changes().isEmpty(records().session(), id - 1, id))
                .orElse(now)
                .revision();
        tables.put(now.name(), landed.quarantined(revision, now.rows()));
    }

    public RawSchema raw() {
        return raw;
    }

    public Records records() {
        return lease.records();
    }

    /** Makes sure that the raw table can hold these columns, in a short transaction of its own if it must change. */
    public Shape prepare(String table, List<Column> columns, List<String> key) {
        return find(table)
                .map(LoadedTable::shape)
                .filter(shape -> shape.visibleColumns().equals(columns))
                .map(shape -> new Shape(table, shape.columns(), key))
                .orElseGet(() -> lease.reshape(records -> {
                    Shape shape = raw.prepare(records.session(), table, columns, key, takenOver(table));
                    records.blankColumns().removeThoseOf(shape);
                    return shape;
                }));
    }

    /** The names that a renamed column has given up, of any table, since histories repeat them; but not those that this one has kept. */
    private Set<String> takenOver(String table) {
        List<StoredColumn> kept =
                find(table).map(loaded -> loaded.shape().columns()).orElse(List.of());
        return provenance.values().stream()
                .flatMap(planned -> planned.formerNames().values().stream())
                .flatMap(List::stream)
                .filter(name -> kept.stream()
                        .noneMatch(column ->
                                column.name().equals(name) && column.storedAs().equals(name)))
                .collect(toSet());
    }

    /** One fenced transaction, which also records the run as far as it has come. */
    public <T> T commit(Function<Records, T> work) {
        return commit(work, lease::writeAndGet);
    }

    /**
     * Commits what a source's last step writes, with the position that it reaches. On a metered warehouse, the position
     * of a step that has sent nothing waits for {@link #seal} or {@link #endUnsealed}.
     */
    String commitRead(String source, Supplier<String> step, Instant readAt, boolean mayWait) {
        return commit(
                records -> {
                    Positions.Position reached = new Positions.Position(step.get(), readAt);
                    if (mayWait
                            && positions.containsKey(source)
                            && !hasChanges()
                            && records.session().database().isMetered()
                            && !records.session().hasSentInTransaction()) {
                        quiet.put(source, reached);
                    } else {
                        records.positions().save(source, reached);
                    }
                    if (mayWait && closing != null && unsaved && !inLedger) {
                        Manifest whole = withChanges(closing.get(), null);
                        records.runs().addSealed(id, label, startedAt, whole);
                        announce(records, whole, true);
                        sealed = whole;
                    }
                    return reached.text();
                },
                lease::writeIfAny);
    }

    /**
     * Says that the next source's rows are the run's last. If one transaction writes them and all the others, it also seals
     * the run, which still only inserts into the ledger.
     */
    public void sealWithNextSource(Supplier<List<Check>> checks) {
        closing = checks;
    }

    boolean sealsWithThisSource() {
        return closing != null;
    }

    /** Whether the source's position has yet to be committed. */
    public boolean isQuiet(String source) {
        return quiet.containsKey(source);
    }

    /** @param currentAt given if the run before has been found to be current */
    public void endUnsealed(Optional<Instant> currentAt, boolean last) {
        Optional<Instant> confirmed = currentAt.filter(at -> id > 1);
        if (confirmed.isPresent() || !quiet.isEmpty()) {
            lease.write(records -> {
                confirmed.ifPresentOrElse(
                        at -> records.confirmations().save(id - 1, at, quiet),
                        () -> quiet.forEach(records.positions()::save));
                if (last) {
                    lease.letGoWithThisWrite();
                }
            });
            quiet.clear();
        }
    }

    private <T> T commit(Function<Records, T> work, Function<Function<Records, T>, T> transaction) {
        Map<String, LoadedTable> before = new LinkedHashMap<>(tables);
        boolean unsavedBefore = unsaved;
        try {
            T result = transaction.apply(records -> {
                T done = work.apply(records);
                if (unsaved && sealed == null) {
                    save(records, manifest(tables(), List.of(), null));
                }
                return done;
            });
            inLedger |= unsaved;
            unsaved = false;
            return result;
        } catch (RuntimeException e) {
            // The run may yet be sealed as incomplete, and must not then claim what was rolled back.
            tables.clear();
            tables.putAll(before);
            unsaved = unsavedBefore;
            throw e;
        }
    }

    private void save(Records records, Manifest manifest) {
        if (inLedger) {
            records.runs().saveLoading(id, label, startedAt, manifest);
        } else {
            records.runs().begin(id, label, startedAt, manifest);
        }
    }

    /** Adds the columns that a table needs if its keys can be respelled. Readers never see them. */
    void prepareForRespelling(String table) {
        if (!raw.missing(records().session(), table, Respelling.COLUMNS).isEmpty()) {
            lease.reshape(records -> raw.prepare(records.session(), table, Respelling.COLUMNS, List.of()));
        }
    }

    /**
     * What a table is to be, apart from its rows.
     *
     * @param respelled whether each row ends with the values of {@link Respelling#COLUMNS}
     */
    public record Definition(
            Shape shape, List<String> identity, List<ForeignKey> foreignKeys, String recipe, boolean respelled) {
        public Definition(Shape shape, List<String> identity, List<ForeignKey> foreignKeys, String recipe) {
            this(shape, identity, foreignKeys, recipe, false);
        }
    }

    /** Writes rows, and notes the table in the manifest. Rows in quarantine are put back first. Call it inside {@link #commit}. */
    public TableWriter.Written write(
            Definition definition, @Nullable String comparedBecause, Function<TableWriter, TableWriter.Written> rows) {
        String name = definition.shape().name();
        Optional<LoadedTable> quarantined = find(name).filter(table -> table.landed() != null);
        boolean untouched = !hasChanged(name);
        putBack(name);
        TableWriter writer = rekeyedWriter(definition);
        TableWriter.Written written = rows.apply(writer);
        boolean indexed = find(name)
                .filter(table -> table.shape().equals(definition.shape()))
                .filter(table -> table.recipe().equals(definition.recipe()))
                .isPresent();
        // A tracked table's compare may follow parts, which leave the indexes for later.
        if (!indexed || (comparedBecause != null && !definition.identity().isEmpty())) {
            writer.index(List.of(
                    definition.respelled() ? List.of(Respelling.LIKENESS.name()) : definition.identity(),
                    definition.shape().key()));
        }
        note(definition, comparedBecause, writer, written);
        if (quarantined.isPresent() && untouched && indexed && !written.changedRows()) {
            // A load that finds nothing new makes no run, so it must leave no trace.
            HeldRows.of(this, quarantined.get()).ifPresent(HeldRows::undoPuttingBack);
            writes.remove(name);
            tables.put(
                    name,
                    requireNonNull(tables.get(name))
                            .quarantined(
                                    quarantined.get().revision(),
                                    quarantined.get().rows()));
        } else {
            unsaved |= quarantined.isPresent();
        }
        return written;
    }

    /** Writes one part of a compare. The run is {@code loading} from then on, even if no row has changed yet. */
    void writePart(Definition definition, String comparedBecause, Function<TableWriter, TableWriter.Written> rows) {
        putBack(definition.shape().name());
        TableWriter writer = rekeyedWriter(definition);
        note(definition, comparedBecause, writer, rows.apply(writer));
        unsaved = true;
    }

    /** Call it outside a transaction. */
    void prepareStaging(Definition definition) {
        if (find(definition.shape().name())
                .filter(table -> table.shape().equals(definition.shape()))
                .isEmpty()) {
            writer(definition).prepareStaging();
        }
    }

    /** Call it outside a transaction. */
    void prepareChecksums(RowChecksums checksums) {
        if (!checksums.exists(records().session())) {
            lease.reshape(records -> {
                checksums.create(records.session());
                return checksums;
            });
            checksums.prepareStaging(records().session());
        }
    }

    /** Whether several threads may fill the table, by {@link #asHelper} or through the warehouse's own range writer. */
    boolean takesRanges(Definition definition) {
        return (lease.takesHelpers() || raw.dialect().tables().rangeWriter().isPresent())
                && find(definition.shape().name()).isEmpty()
                && !writer(definition).hasOpenRows();
    }

    /**
     * Commits rows from another thread, ahead of the position. That is safe only for a table that no manifest has yet:
     * no run shows its rows, and should the load fail, the next one compares them with the source.
     */
    TableWriter.Written asHelper(Definition definition, Function<TableWriter, TableWriter.Written> rows) {
        return lease.writeAsHelper(records -> rows.apply(writer(definition, records)));
    }

    /** A table that is in no manifest may be one that left the pipeline with another key, unless this is the first run. */
    private TableWriter rekeyedWriter(Definition definition) {
        TableWriter writer = writer(definition);
        Function<Shape, List<String>> key = shape -> shape.storedAs(shape.key());
        if (id > 1
                && !find(definition.shape().name())
                        .map(LoadedTable::shape)
                        .map(key)
                        .equals(Optional.of(key.apply(definition.shape())))) {
            writer.changeKey();
        }
        return writer;
    }

    private TableWriter writer(Definition definition) {
        return writer(definition, records());
    }

    private TableWriter writer(Definition definition, Records records) {
        Shape shape = definition.respelled() ? Respelling.addedTo(definition.shape()) : definition.shape();
        return new TableWriter(records.session(), raw.table(shape), id, lease.token());
    }

    private void note(
            Definition definition, @Nullable String comparedBecause, TableWriter writer, TableWriter.Written written) {
        Shape shape = definition.shape();
        count(shape.name(), written);
        Optional<LoadedTable> before = find(shape.name());
        boolean sameShape = before.filter(table -> table.shape().equals(shape)).isPresent();
        boolean sameRecipe = before.filter(table -> table.recipe().equals(definition.recipe()))
                .isPresent();
        boolean sameRows = sameShape && !written.changedRows();
        unsaved |=
                !sameRows || !sameRecipe || before.filter(this::comesAnotherWay).isPresent();
        tables.put(
                shape.name(),
                new LoadedTable(
                        shape,
                        definition.foreignKeys(),
                        definition.recipe(),
                        sameRows
                                ? before.orElseThrow().revision()
                                : UUID.randomUUID().toString(),
                        before.map(table -> table.rows() + written.opened() - written.closed())
                                .orElseGet(writer::countOpenRows),
                        RowChanges.NONE,
                        Optional.ofNullable(comparedBecause)
                                .or(() -> before.map(LoadedTable::comparedBecause))
                                .orElse(null),
                        provenance.getOrDefault(shape.name(), Provenance.DERIVED),
                        null));
    }

    private void count(String table, TableWriter.Written written) {
        if (written.changedRows()) {
            writes.computeIfAbsent(table, name -> new ArrayList<>()).add(written);
        }
    }

    private boolean comesAnotherWay(LoadedTable table) {
        Provenance now = provenance.get(table.name());
        return now != null && table.provenance() != null && !now.equals(table.provenance());
    }

    /** A foreign key can come or go with no row changing. That alone is no reason for a run. */
    public void noteForeignKeys(String table, List<ForeignKey> foreignKeys) {
        tables.computeIfPresent(table, (name, loaded) -> loaded.withForeignKeys(foreignKeys));
    }

    /** Drops from the run the tables that have left the pipeline file, and puts the rest in the file's order. */
    public void retainOnly(Set<String> planned) {
        Set<String> names = new LinkedHashSet<>(planned);
        // A fault may have kept a quarantine from ending, and its rows are nowhere else.
        planned.stream()
                .filter(name -> find(name).map(LoadedTable::landed).isPresent())
                .map(QuarantineNames::held)
                .forEach(names::add);
        unsaved |= !names.containsAll(tables.keySet());
        List<LoadedTable> kept =
                names.stream().flatMap(name -> find(name).stream()).toList();
        tables.clear();
        for (LoadedTable table : kept) {
            unsaved |= comesAnotherWay(table);
            Provenance before = requireNonNullElse(table.provenance(), Provenance.DERIVED);
            tables.put(table.name(), table.from(provenance.getOrDefault(table.name(), before)));
        }
    }

    /** From here on the run never changes. */
    public Manifest seal(List<Check> checks, Manifest.@Nullable Failure failure, boolean last) {
        Manifest manifest = sealed != null ? sealed : withChanges(checks, failure);
        if (sealed == null) {
            lease.write(records -> {
                raw.dropLeftovers(records.session());
                if (!inLedger || relabelled) {
                    save(records, manifest);
                }
                records.runs().seal(id, manifest);
                announce(records, manifest, last);
            });
        }
        quiet.clear();
        return manifest;
    }

    private void announce(Records records, Manifest manifest, boolean last) {
        quiet.forEach(records.positions()::save);
        records.runs().announce(id, label, manifest, Step.LOAD);
        if (last) {
            lease.letGoWithThisWrite();
        }
    }

    private Manifest withChanges(List<Check> checks, Manifest.@Nullable Failure failure) {
        return manifest(tables().stream().map(this::withChanges).toList(), checks, failure);
    }

    private LoadedTable withChanges(LoadedTable table) {
        return table.withChanges(previous.find(table.name())
                .map(before -> before.revision().equals(table.revision()) ? RowChanges.NONE : countChanges(table))
                .orElseGet(() -> new RowChanges(table.rows(), 0, 0)));
    }

    private RowChanges countChanges(LoadedTable table) {
        List<TableWriter.Written> all = writes.getOrDefault(table.name(), List.of());
        long closed = all.stream().mapToLong(TableWriter.Written::closed).sum();
        return Optional.of(all)
                .filter(only -> only.size() == 1 && !resumed)
                .flatMap(only -> only.get(0).changes())
                .orElseGet(() -> raw.table(table.shape())
                        .changes()
                        .ofAtLeast(closed, table.rows())
                        .count(records().session(), id - 1, id));
    }

    /** Whether a fault after the sources goes into the run. With nothing new to hold, it is only reported. */
    public boolean isMadeIncompleteBy(PenstockException fault) {
        return !fault.isTransient() && (hasChanges() || previous.failure() != null);
    }
}
