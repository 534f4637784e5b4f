package dev.penstock.connector.postgres;

import static dev.penstock.warehouse.postgres.PostgresSql.literal;
import static dev.penstock.warehouse.postgres.PostgresSql.quote;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.SourceTable;
import dev.penstock.sql.SqlText;
import dev.penstock.store.RowChecksums;
import dev.penstock.table.ColumnType;
import dev.penstock.warehouse.dialect.Rows;
import dev.penstock.warehouse.jdbc.Session;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A row is hashed in its binary form, which tells NULL from empty, bounds each value, and knows no session setting. */
record PostgresChecksums(Session session, PostgresCatalog catalog, TableReader reader, SourceTable table, String salt)
        implements Checksums {
    @Override
    public boolean isRepeatable() {
        return table.relation().isPresent()
                && catalog.relation(table).holdsRows()
                && table.spec().where().stream().allMatch(SqlText::dependsOnlyOnRow);
    }

    @Override
    public void read(List<SourceTable.Field> fields, Part part, Consumer<Rows> rows) {
        reader.read(table, fields, List.of(bucket(), hash(table.fields())), conditionFor(part), rows);
    }

    private Optional<String> conditionFor(Part part) {
        if (part instanceof After after) {
            return Optional.of(quote(table.cursor().orElseThrow().sourceName()) + " > " + literal(after.cursor()));
        }
        return part instanceof InBuckets some ? Optional.of(some.condition(bucket())) : Optional.empty();
    }

    @Override
    public Map<Integer, RowChecksums.Sum> sums(int buckets) {
        // Without the offset the planner expects a group for each key, and sorts the table.
        return RowChecksums.Sum.byBucket(
                session,
                "select bucket, count(*), sum(hash) from (select %s %% %d, %s%s offset 0) as hashed(bucket, hash) group by 1"
                        .formatted(bucket(), buckets, hash(table.fields()), reader.rowsToRead(table)));
    }

    @Override
    public Optional<String> highest(SourceTable.Field cursor) {
        return session.one(
                "select max(" + quote(cursor.sourceName()) + ")" + reader.rowsToRead(table),
                row -> Optional.ofNullable(row.textOrNull(1)));
    }

    /** A whole number is hashed far sooner by itself, but in a way that could be undone. */
    private String bucket() {
        List<SourceTable.Field> key = table.keyFields();
        boolean plain = salt.isEmpty()
                && key.size() == 1
                && EnumSet.range(ColumnType.Kind.SMALLINT, ColumnType.Kind.BIGINT)
                        .contains(key.get(0).readType().kind());
        return "(%s & %d)"
                .formatted(
                        plain
                                ? "pg_catalog.hashint8(coalesce("
                                        + quote(key.get(0).sourceName()) + ", 0))"
                                : hash(key),
                        MOST_BUCKETS - 1);
    }

    /** The server's own hash is quick, and keeps no secret. */
    private String hash(List<SourceTable.Field> fields) {
        String values = fields.stream()
                .map(field ->
                        catalog.attribute(table, field.sourceName()).mapping().castIsExact()
                                ? quote(field.sourceName())
                                : "cast(" + quote(field.sourceName()) + " as text)")
                .collect(joining(", ", salt.isEmpty() ? "" : "cast(" + literal(salt) + " as text), ", ""));
        String bytes = "pg_catalog.record_send(row(" + values + "))";
        return "pg_catalog.hash_array_extended(array[" + (salt.isEmpty() ? bytes : "pg_catalog.sha256(" + bytes + ")")
                + "], 0)";
    }
}
