package dev.penstock.connector.sqlserver;

import dev.penstock.connector.Checksums;
import dev.penstock.connector.SourceTable;
import dev.penstock.sql.SqlText;
import dev.penstock.store.RowChecksums;
import dev.penstock.warehouse.dialect.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A table's checksums, in the snapshot that is open on the connection. */
record SqlServerChecksums(ServerConnection connection, Hashed hashed) implements Checksums {
    static SqlServerChecksums of(ServerConnection connection, SourceTable table, Selection selection, String salt) {
        return new SqlServerChecksums(
                connection,
                new Hashed(
                        selection,
                        selection.attributesOf(table.keyFields()),
                        table.cursor()
                                .map(cursor ->
                                        selection.attributesOf(List.of(cursor)).get(0)),
                        salt));
    }

    @Override
    public boolean isRepeatable() {
        Selection table = hashed.table();
        return table.origin() instanceof Selection.Stored stored
                && stored.sort() == ServerConnection.Sort.TABLE
                && table.columns().stream().allMatch(column -> column.nature() == Attribute.Nature.PLAIN)
                && table.where().stream().allMatch(SqlText::dependsOnlyOnRow);
    }

    @Override
    public void read(List<SourceTable.Field> fields, Part part, Consumer<Rows> reader) {
        connection.readHashed(hashed, hashed.table().attributesOf(fields), part, reader);
    }

    @Override
    public Map<Integer, RowChecksums.Sum> sums(int buckets) {
        return connection.sums(hashed, buckets);
    }

    @Override
    public Optional<String> highest(SourceTable.Field cursor) {
        return connection.highest(hashed.table(), hashed.cursor().orElseThrow());
    }
}
