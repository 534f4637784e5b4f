package dev.penstock.connector;

import static java.util.stream.Collectors.toMap;

import dev.penstock.ledger.manifest.ForeignKey;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.pipeline.Mask;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.pipeline.history.Timeline;
import dev.penstock.sql.SqlText;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.CanonicalText;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import dev.penstock.text.Names;
import dev.penstock.warehouse.dialect.Rows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table of the pipeline file, matched against the source's catalog. Column names are the warehouse's, except
 * where they say otherwise.
 *
 * @param relation absent for a query and for files
 * @param identity the columns by which a delta names a row; empty if the table is always compared
 * @param comparedBecause why it is read whole on every load, if it is
 */
public record SourceTable(
        String name,
        TableSpec spec,
        Optional<TableName> relation,
        List<Field> fields,
        List<String> key,
        List<String> identity,
        List<ForeignKey> foreignKeys,
        Optional<String> comparedBecause) {
    /** The fix for {@link #wordOnClock}. */
    public static final String USE_A_CURSOR =
            "To keep every row and read only those that changed, use `cursor: COLUMN` in its place.";

    private static final ColumnType ROWVERSION = ColumnType.of(ColumnType.Kind.BINARY, 8);

    /**
     * A column of the source, and the column that it becomes.
     *
     * @param readType that of its values before they are masked
     */
    public record Field(
            String sourceName,
            Column column,
            List<TableSpec.Normalization> normalize,
            Optional<Mask> mask,
            ColumnType readType) {
        public Field(String sourceName, Column column, List<TableSpec.Normalization> normalize) {
            this(sourceName, column, normalize, Optional.empty(), column.type());
        }

        /** The highest value is stored, so it must be no secret. */
        public boolean canBeCursor() {
            return mask.isEmpty()
                    && (readType.isNumber()
                            || readType.equals(ROWVERSION)
                            || EnumSet.of(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP, ColumnType.Kind.TIMESTAMPTZ)
                                    .contains(readType.kind()));
        }

        public boolean changesValues() {
            return !normalize.isEmpty() || mask.isPresent();
        }

        /** As it was stored before it had {@code normalize}. */
        public Field unnormalized() {
            return new Field(sourceName, column, List.of(), mask, readType);
        }

        /** As it was stored before it had a mask. */
        public Field unmasked() {
            return new Field(sourceName, new Column(column.name(), readType), normalize);
        }

        /** Gives a value as the warehouse is to have it. It serves one thread. */
        public Function<@Nullable String, @Nullable String> storing() {
            Function<String, @Nullable String> masking =
                    mask.map(how -> how.open(readType)).orElse(null);
            return read -> {
                String value = read;
                for (TableSpec.Normalization step : normalize) {
                    value = value == null ? null : step.apply(value);
                }
                return value == null || masking == null ? value : masking.apply(CanonicalText.of(value, readType));
            };
        }
    }

    public boolean isTracked() {
        return comparedBecause.isEmpty();
    }

    /** The column by which changed rows are looked for first. */
    public Optional<Field> cursor() {
        return spec.cursor()
                .filter(any -> !key.isEmpty())
                .flatMap(cursor -> fields.stream()
                        .filter(field -> field.canBeCursor()
                                && !Names.matches(
                                                cursor.column(),
                                                List.of(
                                                        field.sourceName(),
                                                        field.column().name()))
                                        .isEmpty())
                        .findFirst());
    }

    public List<Field> keyFields() {
        return fields.stream()
                .filter(field -> key.contains(field.column().name()))
                .toList();
    }

    /** A `where` on the clock is often meant to load only what is new, which is not what it does. */
    public Optional<String> wordOnClock() {
        return spec.where()
                .filter(SqlText::readsClock)
                .map(where ->
                        "its `where` reads the clock, and a row that no longer meets it is removed from the table");
    }

    /** What its source calls it. */
    public String origin() {
        return spec.origin() instanceof TableSpec.FileSet files
                ? files.pattern()
                        + files.sheet().map(sheet -> ", sheet " + sheet).orElse("")
                : relation.map(TableName::toString).orElse(name);
    }

    /** Whether it is a part of its table, with a key that may hold only within that part. */
    public boolean hasKeyOfItsOwn() {
        return spec.where().isPresent() && (!spec.key().isEmpty() || key.isEmpty());
    }

    public boolean accumulates() {
        return spec.origin() instanceof TableSpec.FileSet files && files.mode() != TableSpec.Mode.SNAPSHOT;
    }

    public Provenance provenance() {
        return new Provenance(
                        accumulates() ? Provenance.Kind.ACCUMULATED : Provenance.Kind.MIRRORED,
                        spec.origin() instanceof TableSpec.WholeSchema whole ? whole.schema() : null,
                        fields.stream()
                                .filter(field -> !field.sourceName()
                                        .equals(field.column().name()))
                                .collect(toMap(field -> field.column().name(), Field::sourceName)),
                        Map.of())
                .withMasks(masks());
    }

    /** The {@linkplain Mask#recipe recipes} of its masks, by column. */
    public Map<String, String> masks() {
        Map<String, String> masks = new TreeMap<>();
        fields.forEach(
                field -> field.mask().ifPresent(mask -> masks.put(field.column().name(), mask.recipe())));
        return masks;
    }

    /** Whether the file's {@code exclude} leaves out a column that the table had then. */
    public boolean excludes(String column, LoadedTable then) {
        return spec.excludes(then.sourceNameOf(column)) && !columnNames().contains(column);
    }

    public List<Column> columns() {
        return fields.stream().map(Field::column).toList();
    }

    public List<String> columnNames() {
        return fields.stream().map(field -> field.column().name()).toList();
    }

    /** Whether {@code allow_rounding} covers the column, by either of its names. */
    public boolean mayRound(Field field) {
        List<String> names = List.of(field.sourceName(), field.column().name());
        return spec.rounding().everywhere()
                || spec.rounding().columns().stream()
                        .anyMatch(typed -> !Names.matches(typed, names).isEmpty());
    }

    public Optional<Column> snapshotColumn() {
        return spec.history()
                .snapshotColumn()
                .map(typed -> Names.resolve(typed, columnNames(), "column of " + name, spec.place()))
                .map(found -> columns().get(columnNames().indexOf(found)));
    }

    /** The key without the snapshot column, which a primary key would include. */
    public List<String> keyInASnapshot() {
        Optional<String> dated = snapshotColumn().map(Column::name);
        return key.stream().filter(column -> !dated.equals(Optional.of(column))).toList();
    }

    /** Whether its rows land through {@link Landing#snapshots}. */
    public boolean comesInDatedSnapshots() {
        return spec.history().kept() && spec.history().timeline() instanceof Timeline.DatedFiles;
    }

    /** The raw table that takes its rows. Readers see only the newest of many snapshots, so those land in a copy. */
    public String landsAs() {
        return snapshotColumn().isPresent() ? copyOf(name) : name;
    }

    public static String copyOf(String table) {
        return VersionedTable.RESERVED_PREFIX + "_copy_" + Digest.of(table);
    }

    /** The columns by which the rows that landed are looked up. */
    public List<String> landedKey() {
        return snapshotColumn().map(column -> List.of(column.name())).orElse(key);
    }

    /** The same table with only those of its columns. */
    public SourceTable only(Collection<String> columns) {
        return new SourceTable(
                name,
                spec,
                relation,
                fields.stream()
                        .filter(field -> columns.contains(field.column().name()))
                        .toList(),
                key,
                identity,
                foreignKeys.stream()
                        .filter(foreignKey -> columns.containsAll(foreignKey.columns()))
                        .toList(),
                comparedBecause);
    }

    /** Where each column of the identity stands among the fields. */
    public List<Integer> identityPositions() {
        return identity.stream().map(columnNames()::indexOf).toList();
    }

    public List<String> identityInSource() {
        return identityPositions().stream().map(i -> fields.get(i).sourceName()).toList();
    }

    /** Differs whenever the rows that were loaded under the earlier settings can no longer be trusted. */
    public String recipe(String source) {
        List<String> parts = new ArrayList<>(List.of(
                source,
                spec.origin() instanceof TableSpec.Query query
                        ? query.sql()
                        : relation.map(table -> table.schema() + "." + table.name())
                                .orElseGet(spec.origin()::recipe),
                spec.where().orElse(""),
                Digest.of(key),
                Digest.of(identity)));
        fields.forEach(field -> parts.addAll(List.of(
                field.sourceName(),
                field.column().name() + " " + field.column().type(),
                Digest.list(field.normalize().stream().map(Enum::name).toList()))));
        masks().forEach((column, mask) -> parts.add(column + " " + mask));
        snapshotColumn().ifPresent(column -> parts.add(column.name()));
        if (comesInDatedSnapshots()) {
            parts.add("history");
        }
        return Digest.of(parts);
    }

    /** Applies {@code normalize} and {@code mask} here rather than in the source, so that they mean the same for every source. */
    public Rows stored(Rows rows) {
        int[] positions = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).changesValues())
                .toArray();
        List<Function<@Nullable String, @Nullable String>> steps =
                IntStream.of(positions).mapToObj(i -> fields.get(i).storing()).toList();
        return positions.length == 0
                ? rows
                : rows.map(row -> {
                    for (int i = 0; i < positions.length; i++) {
                        row[positions[i]] = steps.get(i).apply(row[positions[i]]);
                    }
                    return row;
                });
    }
}
