package dev.penstock.bench.peer;

import static java.util.stream.Collectors.joining;

import dev.penstock.bench.lab.Db;
import dev.penstock.bench.shop.ShopTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Writes Debezium's batches as its own JDBC sink would: each key's last state, in rewritten batches, one transaction each. */
final class JdbcWriter implements AutoCloseable {
    private final Connection connection;
    private final AtomicLong written = new AtomicLong();

    JdbcWriter(Db target) {
        this.connection = target.connect("?reWriteBatchedInserts=true&stringtype=unspecified");
    }

    long written() {
        return written.get();
    }

    void write(List<SourceRecord> records) {
        try {
            connection.setAutoCommit(false);
            for (ShopTable table : ShopTable.ALL) {
                Map<Long, Struct> lastByKey = new LinkedHashMap<>();
                records.stream()
                        .filter(record -> record.topic().endsWith(".public." + table.name()))
                        .forEach(record ->
                                lastByKey.put(((Struct) record.key()).getInt64("id"), (Struct) record.value()));
                write(table, lastByKey);
            }
            connection.commit();
            written.addAndGet(records.size());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void write(ShopTable table, Map<Long, Struct> changes) throws SQLException {
        List<String> columns = table.columns();
        String insert = "insert into %s values (%s)"
                .formatted(table.name(), String.join(", ", Collections.nCopies(columns.size(), "?")));
        String upsert = columns.stream()
                .skip(1)
                .map(column -> column + " = excluded." + column)
                .collect(joining(", ", insert + " on conflict (id) do update set ", ""));
        boolean snapshot = changes.values().stream()
                .allMatch(change -> change.getString("op").equals("r"));
        try (PreparedStatement put = connection.prepareStatement(snapshot ? insert : upsert);
                PreparedStatement delete =
                        connection.prepareStatement("delete from " + table.name() + " where id = ?")) {
            for (Map.Entry<Long, Struct> change : changes.entrySet()) {
                Struct row = change.getValue().getStruct("after");
                if (row == null) {
                    delete.setLong(1, change.getKey());
                    delete.addBatch();
                    continue;
                }
                for (int i = 0; i < columns.size(); i++) {
                    Object value = row.get(columns.get(i));
                    boolean isDate = "io.debezium.time.Date"
                            .equals(row.schema().field(columns.get(i)).schema().name());
                    put.setObject(i + 1, isDate && value != null ? LocalDate.ofEpochDay((Integer) value) : value);
                }
                put.addBatch();
            }
            put.executeBatch();
            delete.executeBatch();
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
