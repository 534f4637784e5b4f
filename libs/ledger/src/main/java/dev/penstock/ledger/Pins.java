package dev.penstock.ledger;

import dev.penstock.error.PenstockException;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.warehouse.dialect.Dialect;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** {@code dq.pin}: runs that stay readable for good, each in a schema of its own. */
public record Pins(Records records) {
    /** @param readers those who have been granted its schema */
    public record Pin(String name, long run, String schema, List<String> readers) {}

    public List<Pin> all() {
        return records.rows(Part.PINS)
                .map(row -> new Pin(
                        row.text("pin_name"),
                        row.number("run_id"),
                        row.text("schema_name"),
                        row.text("readers").lines().toList()))
                .sorted(Comparator.comparingLong(Pin::run).thenComparing(Pin::name))
                .toList();
    }

    /** Two pins never differ in case alone. */
    public Optional<Pin> find(String name) {
        return all().stream().filter(pin -> pin.name().equalsIgnoreCase(name)).findFirst();
    }

    public void add(Pin pin, Instant loadedAt, String verdict, long quarantined) {
        records.execute(
                "insert into dq.pin (pin_name, run_id, schema_name, readers, loaded_at, verdict, quarantined_rows, pipeline) values (?, ?, ?, ?, ?, ?, ?, ?)",
                pin.name(),
                pin.run(),
                pin.schema(),
                String.join("\n", pin.readers()),
                loadedAt,
                verdict,
                quarantined);
    }

    public void setReaders(Pin pin, List<String> readers) {
        records.execute(
                "update dq.pin set readers = ? where pin_name = ? and pipeline = ?",
                String.join("\n", readers),
                pin.name());
    }

    public void remove(Pin pin) {
        records.execute("delete from dq.pin where pin_name = ? and pipeline = ?", pin.name());
    }

    /** The FROM and WHERE that find a pin's row. */
    public String row(Pin pin) {
        UnaryOperator<String> word =
                value -> LedgerSchema.literal(records.ledger().dialect(), value);
        return "from dq.pin where pipeline = %s and pin_name = %s"
                .formatted(word.apply(records.pipeline()), word.apply(pin.name()));
    }

    /** @throws PenstockException if a pin cannot have that name */
    public static String schemaFor(String name, PublishSpec spec, Dialect dialect) {
        String schema = spec.schema() + "_" + name;
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
                || name.matches("(?i)(.*_)?(raw|next|quarantine|stage[12])")) {
            throw new PenstockException(
                    "pin " + name,
                    "that cannot be a pin's name",
                    "Use up to 40 letters, digits, underscores and hyphens, such as 2025_03; `raw`, `next`, `quarantine`, `stage1` and `stage2` are Penstock's own.");
        }
        dialect.objectionTo(schema).ifPresent(objection -> {
            throw new PenstockException(
                    "pin " + name, "its schema cannot be named " + schema + ": " + objection, "Choose a shorter name.");
        });
        return schema;
    }
}
