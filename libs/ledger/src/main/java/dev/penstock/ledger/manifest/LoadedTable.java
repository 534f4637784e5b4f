package dev.penstock.ledger.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.sql.SqlTemplate;
import dev.penstock.store.RowChanges;
import dev.penstock.table.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One table of a run.
 *
 * @param recipe a digest of how it is read or derived; another recipe means that it is built again
 * @param revision changes whenever its rows or columns do, so that a model can tell whether a ref has changed
 * @param changes against the run before
 * @param comparedBecause why this run read the whole table, if it did
 * @param provenance absent in a run of format 1, and until the table has been in a whole run
 * @param landed given while quarantine has been through its rows
 */
public record LoadedTable(
        Shape shape,
        List<ForeignKey> foreignKeys,
        String recipe,
        String revision,
        long rows,
        RowChanges changes,
        @Nullable String comparedBecause,
        @Nullable Provenance provenance,
        @Nullable Landed landed) {
    /** The table as its source has it. */
    public record Landed(String revision, long rows) {}

    public LoadedTable(
            Shape shape,
            List<ForeignKey> foreignKeys,
            String recipe,
            String revision,
            long rows,
            RowChanges changes,
            @Nullable String comparedBecause) {
        this(shape, foreignKeys, recipe, revision, rows, changes, comparedBecause, null, null);
    }

    public LoadedTable from(@Nullable Provenance known) {
        return new LoadedTable(shape, foreignKeys, recipe, revision, rows, changes, comparedBecause, known, landed);
    }

    public Map<String, String> comments() {
        return provenance == null ? Map.of() : requireNonNullElse(provenance.comments(), Map.of());
    }

    public Map<String, String> masks() {
        return provenance == null ? Map.of() : requireNonNullElse(provenance.masks(), Map.of());
    }

    /** The query that made it, if it is a model and its run says. */
    public Optional<SqlTemplate> sql() {
        return Optional.ofNullable(provenance).map(Provenance::sql).map(SqlTemplate::new);
    }

    /** As an erasure or a mask has left it. */
    public LoadedTable amended(Shape newShape, String newRecipe, String newRevision, long newRows) {
        return new LoadedTable(
                newShape, foreignKeys, newRecipe, newRevision, newRows, changes, comparedBecause, provenance, landed);
    }

    public boolean accumulates() {
        return provenance != null && provenance.kind() == Provenance.Kind.ACCUMULATED;
    }

    /** A run of format 1 does not say. */
    public boolean mayBeDerived() {
        return provenance == null || provenance.kind() == Provenance.Kind.DERIVED;
    }

    /** Empty for a derived table, and in a run of format 1. */
    public Optional<Provenance.Origin> origin() {
        return Optional.ofNullable(provenance).map(Provenance::origin);
    }

    public List<String> formerNamesOf(String column) {
        return provenance == null ? List.of() : provenance.formerNamesOf(column);
    }

    public String sourceNameOf(String column) {
        return provenance == null ? column : provenance.sourceNameOf(column);
    }

    public String name() {
        return shape.name();
    }

    /** The table as the next run finds it. */
    public LoadedTable carriedOver() {
        return new LoadedTable(shape, foreignKeys, recipe, revision, rows, RowChanges.NONE, null, provenance, landed);
    }

    public LoadedTable withForeignKeys(List<ForeignKey> declared) {
        return new LoadedTable(shape, declared, recipe, revision, rows, changes, comparedBecause, provenance, landed);
    }

    public LoadedTable withChanges(RowChanges counted) {
        return new LoadedTable(
                shape, foreignKeys, recipe, revision, rows, counted, comparedBecause, provenance, landed);
    }

    /** Before quarantine held any row back. */
    public LoadedTable asLanded() {
        return landed == null
                ? this
                : new LoadedTable(
                        shape,
                        foreignKeys,
                        recipe,
                        landed.revision(),
                        landed.rows(),
                        changes,
                        comparedBecause,
                        provenance,
                        null);
    }

    /** What quarantine has left of this table. */
    public LoadedTable quarantined(String newRevision, long newRows) {
        return new LoadedTable(
                shape,
                foreignKeys,
                recipe,
                newRevision,
                newRows,
                changes,
                comparedBecause,
                provenance,
                new Landed(revision, rows));
    }
}
