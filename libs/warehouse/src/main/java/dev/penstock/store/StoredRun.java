package dev.penstock.store;

import dev.penstock.table.RunRows;
import dev.penstock.table.Shape;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** A run's tables, in whichever {@link Storage} has them. */
public record StoredRun(RawSchema raw, long run, Storage storage, Function<String, Optional<Table>> tables)
        implements RunRows {
    /** @param changed how many rows the run itself changed */
    public record Table(Shape shape, long rows, long changed) {}

    @Override
    public boolean has(String table) {
        return tables.apply(table).isPresent();
    }

    @Override
    public Shape shape(String table) {
        return find(table).shape();
    }

    @Override
    public long rowCount(String table) {
        return find(table).rows();
    }

    private Table find(String table) {
        return tables.apply(table).orElseThrow(() -> new IllegalArgumentException("The run has no table " + table));
    }

    @Override
    public String rows(String table) {
        return storage.rows(raw, shape(table), run);
    }

    @Override
    public String noRows(String table) {
        return storage.noRows(raw, shape(table));
    }

    @Override
    public Optional<Instant> readAt() {
        return storage.readAt();
    }

    @Override
    public Optional<Changes> changes(String table) {
        return storage.keepsVersions()
                ? Optional.of(storage.layOut(raw)
                        .table(shape(table))
                        .changes()
                        .ofAtLeast(find(table).changed(), rowCount(table)))
                : Optional.empty();
    }
}
