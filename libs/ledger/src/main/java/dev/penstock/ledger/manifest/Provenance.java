package dev.penstock.ledger.manifest;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a table came into its run, which a later load needs in order to tell what its leaving would lose.
 *
 * @param wildcard the schema of the {@code schema.*} that took it, if one did
 * @param sourceNames of the columns that the file renames, by their names in the warehouse
 * @param formerNames of the columns that had other names in the warehouse, newest first
 * @param comments what readers' catalog is to say, by column; the table's own is under the empty name
 * @param masks how each masked column is masked
 * @param sql a model's
 * @param inputs the tables that history or dbt makes it from
 */
public record Provenance(
        Kind kind,
        @Nullable String wildcard,
        Map<String, String> sourceNames,
        Map<String, List<String>> formerNames,
        @Nullable Map<String, String> comments,
        @Nullable Map<String, String> masks,
        @Nullable String sql,
        @Nullable Origin origin,
        @Nullable List<String> inputs) {
    public static final Provenance DERIVED = new Provenance(Kind.DERIVED, null, Map.of(), Map.of());

    /** @param name of the table, or of the files, in that source */
    public record Origin(String source, String name) {}

    public enum Kind {
        /** It equals a table of a source. */
        MIRRORED,
        /** It gathers the rows of many files, which may be gone since. */
        ACCUMULATED,
        /** Penstock makes it from other tables. */
        DERIVED
    }

    public Provenance(
            Kind kind,
            @Nullable String wildcard,
            Map<String, String> sourceNames,
            Map<String, List<String>> formerNames) {
        this(kind, wildcard, sourceNames, formerNames, null, null, null, null, null);
    }

    public static Provenance ofModel(String sql) {
        return new Provenance(Kind.DERIVED, null, Map.of(), Map.of(), null, null, sql, null, null);
    }

    public Provenance withComments(@Nullable Map<String, String> said) {
        return new Provenance(kind, wildcard, sourceNames, formerNames, said, masks, sql, origin, inputs);
    }

    public Provenance withMasks(Map<String, String> byColumn) {
        return new Provenance(
                kind,
                wildcard,
                sourceNames,
                formerNames,
                comments,
                byColumn.isEmpty() ? null : byColumn,
                sql,
                origin,
                inputs);
    }

    public String sourceNameOf(String column) {
        return sourceNames.getOrDefault(column, column);
    }

    public List<String> formerNamesOf(String column) {
        return formerNames.getOrDefault(column, List.of());
    }

    public Provenance withFormerNames(Map<String, List<String>> names) {
        return new Provenance(kind, wildcard, sourceNames, names, comments, masks, sql, origin, inputs);
    }

    public Provenance from(Origin where) {
        return new Provenance(kind, wildcard, sourceNames, formerNames, comments, masks, sql, where, inputs);
    }

    public Provenance madeFrom(@Nullable List<String> tables) {
        return new Provenance(kind, wildcard, sourceNames, formerNames, comments, masks, sql, origin, tables);
    }
}
