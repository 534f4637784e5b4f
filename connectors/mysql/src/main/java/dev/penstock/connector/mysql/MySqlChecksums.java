package dev.penstock.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.jdbc.TableQuery;
import dev.penstock.sql.SqlText;
import dev.penstock.store.RowChecksums;
import dev.penstock.table.ColumnType;
import dev.penstock.warehouse.dialect.Rows;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Values are hashed as the bytes that a load would get, so no collation has a say, and the session is set up for both alike. */
record MySqlChecksums(TableQuery query, String salt, boolean holdsRows) implements Checksums {
    @Override
    public boolean isRepeatable() {
        return holdsRows && query.table().spec().where().stream().allMatch(SqlText::dependsOnlyOnRow);
    }

    @Override
    public void read(List<SourceTable.Field> fields, Part part, Consumer<Rows> reader) {
        query.read(fields, List.of(bucket(), hash()), conditionFor(part), reader);
    }

    private Optional<String> conditionFor(Part part) {
        if (part instanceof After after) {
            SourceTable.Field cursor = query.table().cursor().orElseThrow();
            // It has passed through the warehouse, so it goes in as digits alone.
            String bytes = "x'" + HexFormat.of().formatHex(after.cursor().getBytes(UTF_8)) + "'";
            String value = cursor.readType().isNumber()
                    ? new BigDecimal(after.cursor()).toString()
                    : isBinary(cursor) ? "unhex(" + bytes + ")" : "cast(" + bytes + " as char)";
            return Optional.of(query.catalog().quote(cursor.sourceName()) + " > " + value);
        }
        return part instanceof InBuckets some ? Optional.of(some.condition(bucket())) : Optional.empty();
    }

    @Override
    public Map<Integer, RowChecksums.Sum> sums(int buckets) {
        return RowChecksums.Sum.byBucket(
                query.session(),
                "select %s %% %d, count(*), sum(%s)%s group by 1"
                        .formatted(bucket(), buckets, hash(), query.from(Optional.empty())));
    }

    @Override
    public Optional<String> highest(SourceTable.Field cursor) {
        String highest = "max(" + query.catalog().quote(cursor.sourceName()) + ")";
        String spelled = isBinary(cursor)
                ? "hex(" + highest + ")"
                : query.attribute(cursor).selected().apply(highest);
        return query.session()
                .one("select " + spelled + query.from(Optional.empty()), row -> Optional.ofNullable(row.textOrNull(1)));
    }

    private static boolean isBinary(SourceTable.Field field) {
        return field.readType().kind() == ColumnType.Kind.BINARY;
    }

    /** A CRC is far the quicker, but could be undone. */
    private String bucket() {
        String key = bytesOf(query.table().keyFields());
        return salt.isEmpty()
                ? "(crc32(" + key + ") % " + MOST_BUCKETS + ")"
                : "cast(conv(left(sha2(" + key + ", 256), 4), 16, 10) as signed)";
    }

    private String hash() {
        return "cast(conv(left(sha2(" + bytesOf(query.table().fields()) + ", 256), 16), 16, -10) as signed)";
    }

    /** No value holds a comma or is a bare n. A long one is hashed first, since a result past max_allowed_packet is NULL. */
    private String bytesOf(List<SourceTable.Field> fields) {
        return fields.stream()
                .map(field -> {
                    ColumnType type = field.readType();
                    boolean free = type.isText() || isBinary(field) || type.kind() == ColumnType.Kind.JSON;
                    String spelled = !free ? "cast(%s as char)" : type.size() == null ? "sha2(%s, 256)" : "hex(%s)";
                    return "ifnull(" + spelled.formatted(query.selected(field)) + ", 'n')";
                })
                .collect(joining(", ", "concat_ws(',', '" + salt + "', ", ")"));
    }
}
