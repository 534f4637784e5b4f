package dev.penstock.ledger.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.store.Layout;
import dev.penstock.store.RawSchema;
import dev.penstock.store.RowChanges;
import dev.penstock.store.Storage;
import dev.penstock.store.StoredRun;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.RunRows;
import dev.penstock.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the loader records with a run. It is all that the other services know of the sources.
 *
 * @param copies raw tables that only the loader reads: they are neither audited nor published
 * @param retyped the tables in which a mask has since changed a type, so that what shows this run may have the old one
 * @param released the failures that a person has let through on these same source rows, if any
 * @param failure why a step after the sources failed. Such a run is incomplete: it is held, and cannot be released
 */
public record Manifest(
        List<LoadedTable> tables,
        List<Check> checks,
        @Nullable Failure failure,
        Storage storage,
        List<LoadedTable> copies,
        @Nullable Released released,
        @Nullable Set<String> retyped) {
    public static final Manifest EMPTY = new Manifest(List.of(), List.of(), null);

    private static final ParsedManifests PARSED = new ParsedManifests(2_000_000);

    public Manifest {
        tables = TablesByName.of(tables);
        checks = List.copyOf(checks);
        copies = List.copyOf(copies);
    }

    /** @param table the derived table that could not be built */
    public record Failure(String table, String reason) {
        /** Its source tables failed their checks, so the transform did not read them. */
        public static final Failure BEFORE_TRANSFORM =
                new Failure("transform", "it was not run, since the source tables failed their checks");
    }

    /** @param run the one that was held before its transform, and then released */
    public record Released(long run, List<String> checks) {}

    public Manifest(
            List<LoadedTable> tables,
            List<Check> checks,
            @Nullable Failure failure,
            Storage storage,
            List<LoadedTable> copies) {
        this(tables, checks, failure, storage, copies, null, null);
    }

    public Manifest(List<LoadedTable> tables, List<Check> checks, @Nullable Failure failure, Storage storage) {
        this(tables, checks, failure, storage, List.of());
    }

    /** A run in the versioned tables. */
    public Manifest(List<LoadedTable> tables, List<Check> checks, @Nullable Failure failure) {
        this(tables, checks, failure, Storage.versions(Layout.ONE_TABLE));
    }

    public boolean keepsVersions() {
        return storage.keepsVersions();
    }

    /** The instant that every query of its tables must name, if they need one. */
    public Optional<Instant> readAt() {
        return storage.readAt();
    }

    public RunRows rows(RawSchema raw, long run) {
        return new StoredRun(
                raw,
                run,
                storage,
                name -> findStored(name)
                        .map(table -> new StoredRun.Table(
                                table.shape(), table.rows(), table.changes().changed())));
    }

    public Optional<LoadedTable> find(String table) {
        return TablesByName.of(tables).find(table);
    }

    public Optional<LoadedTable> copy(String name) {
        return copies.stream().filter(copy -> copy.name().equals(name)).findFirst();
    }

    public long quarantinedRows() {
        return copies.stream()
                .filter(copy -> QuarantineNames.isHeld(copy.name()))
                .mapToLong(LoadedTable::rows)
                .sum();
    }

    public boolean stoppedBeforeTransform() {
        return Failure.BEFORE_TRANSFORM.equals(failure);
    }

    /** The tables, then the copies. */
    public List<LoadedTable> stored() {
        return Stream.concat(tables.stream(), copies.stream()).toList();
    }

    public List<String> storedNames() {
        return stored().stream().map(LoadedTable::name).toList();
    }

    public LoadedTable table(String table) {
        return find(table).orElseThrow(() -> new IllegalArgumentException("The run has no table " + table));
    }

    public List<String> tableNames() {
        return tables.stream().map(LoadedTable::name).toList();
    }

    public RowChanges changes() {
        return tables.stream().map(LoadedTable::changes).reduce(RowChanges.NONE, RowChanges::plus);
    }

    /** The tables and columns that an earlier run has and this one lacks, a line each. */
    public List<String> departuresSince(Manifest earlier) {
        List<String> lines = new ArrayList<>();
        for (LoadedTable before : earlier.tables()) {
            find(before.name())
                    .ifPresentOrElse(
                            now -> before.shape().columnNames().stream()
                                    .filter(column -> !now.shape().columnNames().contains(column))
                                    .forEach(column -> lines.add(before.name() + ": the column " + column + " leaves")),
                            () -> lines.add(
                                    before.name() + ": the table leaves, with " + Words.count(before.rows(), "row")));
        }
        return lines;
    }

    /** Differs after any edit of a check. */
    public String checksHash() {
        return Check.digestOf(
                checks.stream().map(check -> check.withSourceTotals(null)).toList());
    }

    public Manifest withChecks(List<Check> edited) {
        return new Manifest(tables, edited, failure, storage, copies, released, retyped);
    }

    /** With that table or copy in the place of the one of its name. */
    public Manifest with(LoadedTable amended) {
        UnaryOperator<List<LoadedTable>> swap = all -> all.stream()
                .map(table -> table.name().equals(amended.name()) ? amended : table)
                .toList();
        Set<String> reshaped = new TreeSet<>(requireNonNullElse(retyped, Set.of()));
        find(amended.name())
                .filter(before -> !before.shape().equals(amended.shape()))
                .ifPresent(before -> reshaped.add(before.name()));
        return new Manifest(
                swap.apply(tables),
                checks,
                failure,
                storage,
                swap.apply(copies),
                released,
                reshaped.isEmpty() ? null : reshaped);
    }

    public Manifest withFailure(Failure other) {
        return new Manifest(tables, checks, other, storage, copies, released, retyped);
    }

    /** The table or the copy of that name. */
    public Optional<LoadedTable> findStored(String name) {
        return find(name).or(() -> copy(name));
    }

    public String toJson() {
        return ManifestJson.write(this);
    }

    public static Manifest fromJson(String json) {
        return PARSED.get(json);
    }
}
