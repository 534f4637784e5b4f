package dev.penstock.connector.sqlserver;

import static dev.penstock.warehouse.sqlserver.SqlServerSql.quote;
import static java.util.stream.Collectors.joining;

import dev.penstock.connector.Checksums;
import java.util.ArrayList;
import java.util.List;

/** The statements that hash a table's rows. Values go in as bytes, so neither collation nor language has a say. */
record ChecksumSql(Hashed hashed) {
    TableSql.Bound rows(List<Attribute> columns, Checksums.Part part) {
        List<Object> parameters = new ArrayList<>();
        String where = whereFor(part, parameters);
        return new TableSql.Bound(
                new TableSql(hashed.table())
                        .overRows(rows -> "select %s,\n  %s,\n  %s\nfrom %s%s"
                                .formatted(TableSql.values("t", columns), bucket(), hash(), rows, where)),
                parameters);
    }

    private String whereFor(Checksums.Part part, List<Object> parameters) {
        if (part instanceof Checksums.After after) {
            Attribute cursor = hashed.cursor().orElseThrow();
            parameters.add(WireValues.bound(after.cursor(), cursor));
            return "\nwhere t." + quote(cursor.name()) + " > " + WireValues.parameter(cursor);
        }
        return part instanceof Checksums.InBuckets some ? "\nwhere " + some.condition(bucket()) : "";
    }

    TableSql.Bound sums(int buckets) {
        return new TableSql.Bound(
                new TableSql(hashed.table()).overRows(rows -> """
            select bucket, count_big(*), sum(cast(row_hash as decimal(38,0)))
            from (select %s %% %d as bucket,
              %s as row_hash
            from %s) as hashed
            group by bucket""".formatted(bucket(), buckets, hash(), rows)),
                List.of());
    }

    private String bucket() {
        return "cast(substring(" + digest(hashed.key()) + ", 1, 2) as int)";
    }

    private String hash() {
        return "cast(substring(" + digest(hashed.table().columns()) + ", 1, 8) as bigint)";
    }

    /** Each value follows its length. Unless the first operand is unbounded, the whole is cut at 8,000 bytes. */
    private String digest(List<Attribute> columns) {
        return columns.stream()
                .map(column -> "cast(" + WireValues.selected("t", column) + " as varbinary(max))")
                .map(bytes -> "isnull(cast(datalength(%1$s) as varbinary(8)) + %1$s, 0xFF)".formatted(bytes))
                .collect(joining(
                        "\n    + ",
                        "hashbytes('SHA2_256', cast(0x" + hashed.salt() + " as varbinary(max))\n    + ",
                        ")"));
    }
}
