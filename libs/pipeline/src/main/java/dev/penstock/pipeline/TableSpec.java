package dev.penstock.pipeline;

import dev.penstock.check.FreeChecks;
import dev.penstock.error.Place;
import dev.penstock.pipeline.history.HistorySpec;
import dev.penstock.sql.SqlText;
import dev.penstock.table.ColumnType;
import dev.penstock.text.Digest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a source's {@code tables}.
 *
 * @param where in the source's SQL, over the source's column names
 * @param key empty to take the source's primary key
 */
public record TableSpec(
        Origin origin,
        Optional<String> name,
        List<String> exclude,
        Map<String, String> rename,
        Optional<String> where,
        Map<String, List<Normalization>> normalize,
        Map<String, Mask> mask,
        Load load,
        Optional<Cursor> cursor,
        List<String> key,
        HistorySpec history,
        FreeChecks freeChecks,
        Rounding rounding,
        Place place) {

    public boolean excludes(String column) {
        return exclude.stream().anyMatch(column::equalsIgnoreCase);
    }

    /** Whether rows come and go as time passes. */
    public boolean readsClock() {
        return where.filter(SqlText::readsClock).isPresent()
                || (origin instanceof Query query && SqlText.readsClock(query.sql()));
    }

    public sealed interface Origin {
        /** Its part of a stored {@link Digest}. */
        String recipe();
    }

    /** A table or view; without a schema, the one in the source's default schema. */
    public record Relation(Optional<String> schema, String name) implements Origin {
        @Override
        public String recipe() {
            return "Relation[schema=" + Digest.optional(schema) + ", name=" + name + "]";
        }
    }

    /** Every table of a schema. */
    public record WholeSchema(String schema) implements Origin {
        @Override
        public String recipe() {
            return "WholeSchema[schema=" + schema + "]";
        }
    }

    public record Query(String sql) implements Origin {
        @Override
        public String recipe() {
            return "Query[sql=" + sql + "]";
        }
    }

    /** @param columns by the names that the files give them; one without a type is only named */
    public record FileSet(
            FilePattern pattern,
            Mode mode,
            Map<String, Optional<ColumnType>> columns,
            FileFormat format,
            Optional<String> sheet)
            implements Origin {
        @Override
        public String recipe() {
            return "FileSet[pattern=" + pattern.folder() + pattern.path() + ", mode=" + mode.name() + ", columns="
                    + Digest.map(columns, type -> Digest.optional(type.map(ColumnType::toString)))
                    + ", format=" + format.recipe()
                    + sheet.map(name -> ", sheet=" + name).orElse("") + "]";
        }
    }

    /**
     * Where a value may lose what the warehouse cannot keep, rather than stop the load. It is part of no recipe, since
     * it changes no value that loads without it.
     *
     * @param columns as they were typed
     */
    public record Rounding(boolean everywhere, List<String> columns) {
        public static final Rounding NOWHERE = new Rounding(false, List.of());
    }

    /** What each file of a table is. */
    public enum Mode {
        /** The whole table, as of its date. */
        SNAPSHOT,
        /** More rows. */
        APPEND,
        /** Rows that take the place of those with the same key. */
        UPSERT
    }

    public enum Load {
        /** By its changes where the source can track them, else by compare. */
        AUTO,
        /** As {@link #AUTO}, on the word of the file that no column changes untracked. */
        CHANGES,
        COMPARE
    }

    /**
     * A column whose value grows when a row changes.
     *
     * @param ofSource whether it was named for all the source's tables, of which some may lack it
     */
    public record Cursor(String column, boolean ofSource) {}

    public enum Normalization {
        TRIM,
        UPPER,
        LOWER,
        EMPTY_TO_NULL;

        public @Nullable String apply(String text) {
            return switch (this) {
                case TRIM -> text.strip();
                case UPPER -> text.toUpperCase(Locale.ROOT);
                case LOWER -> text.toLowerCase(Locale.ROOT);
                case EMPTY_TO_NULL -> text.isEmpty() ? null : text;
            };
        }
    }
}
