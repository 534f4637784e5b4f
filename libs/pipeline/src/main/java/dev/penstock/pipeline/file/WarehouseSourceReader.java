package dev.penstock.pipeline.file;

import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.text.KeyedHash;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.util.Optional;

/** A source of type {@code warehouse}. */
final class WarehouseSourceReader {
    private WarehouseSourceReader() {}

    static SourceSpec read(Value value, Optional<KeyedHash> maskKey) {
        Section source = value.section(
                "type", "ready_when", "in_place", "allow_unaudited", "tables", "skip", "new_columns", "allow_rounding");
        Optional<Value> readyWhen = source.optional("ready_when");
        boolean always = readyWhen
                .filter(query -> query.text().equalsIgnoreCase("always"))
                .isPresent();
        SourceSpec spec = SourceReader.of(
                value,
                source,
                new SourceSpec.InWarehouse(
                        readyWhen.filter(query -> !always).map(Value::sql),
                        always,
                        source.optional("in_place").map(Value::flag).orElse(false),
                        source.texts("allow_unaudited")),
                Optional.empty(),
                maskKey);
        spec.tables().stream()
                .filter(table -> table.cursor().isPresent())
                .findFirst()
                .ifPresent(table -> {
                    throw table.place()
                            .error(
                                    "a table in the warehouse takes no `cursor`, since none of its rows is moved",
                                    "Leave it out.");
                });
        for (TableSpec table : spec.tables()) {
            if (!table.normalize().isEmpty() || !table.mask().isEmpty()) {
                throw table.place()
                        .error(
                                (table.mask().isEmpty() ? "`normalize`" : "`mask`")
                                        + " cannot apply to rows that never leave the warehouse",
                                "Do it in the tool that writes the table, or list a `query` in the table's place.");
            }
        }
        return spec;
    }
}
