package dev.penstock.ledger;

import dev.penstock.pipeline.PublishSpec;
import dev.penstock.warehouse.dialect.Dialect;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline's row of {@code dq.pointer}: the run that is shown, and how, where and to whom.
 *
 * @param stage the one that is shown where the gate has stages, else 0
 */
public record Pointer(long run, PublishSpec.GateKind gate, int stage, String schema, List<String> readers) {
    /** A role's name may hold a comma or a blank, but in practice no line break. */
    private static final String SEPARATOR = "\n";

    public static Pointer of(long run, int stage, PublishSpec spec) {
        return new Pointer(run, spec.gate(), stage, spec.schema(), spec.readers());
    }

    public static Optional<Pointer> read(Records records) {
        return records.rows(Part.POINTER)
                .findFirst()
                .map(row -> new Pointer(
                        row.number("run_id"),
                        row.word("gate", PublishSpec.GateKind.class),
                        (int) row.number("stage"),
                        row.text("schema_name"),
                        row.text("readers").lines().toList()));
    }

    /** The FROM and WHERE that find the row. */
    public static String row(Records records, Dialect dialect) {
        return "from dq.pointer where pipeline = " + LedgerSchema.literal(dialect, records.pipeline());
    }

    public void write(Records records, @Nullable Instant loadedAt, String verdict, long quarantined) {
        @Nullable
        Object[] values = {run, gate, stage, loadedAt, verdict, schema, String.join(SEPARATOR, readers), quarantined};
        if (records.execute(
                        "update dq.pointer set run_id = ?, gate = ?, stage = ?, loaded_at = ?, verdict = ?, schema_name = ?, readers = ?, quarantined_rows = ? where pipeline = ?",
                        values)
                == 0) {
            records.execute(
                    "insert into dq.pointer (run_id, gate, stage, loaded_at, verdict, schema_name, readers, quarantined_rows, pipeline) values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    values);
        }
    }
}
