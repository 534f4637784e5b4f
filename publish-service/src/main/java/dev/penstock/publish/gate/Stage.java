package dev.penstock.publish.gate;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Stages;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.PlainCopy;
import dev.penstock.store.RawSchema;
import dev.penstock.table.Column;
import dev.penstock.table.Shape;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.dialect.Tables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * One of the two schemas of plain tables behind the {@code stages} gate, with its row of {@code dq.stage}. Like the raw
 * tables, these only ever gain columns, so that the readers' views stay valid while it is brought to another run.
 */
record Stage(Records records, RawSchema raw, int number) {
    static List<Stage> both(Records records, RawSchema raw) {
        return List.of(new Stage(records, raw, 1), new Stage(records, raw, 2));
    }

    Stage other() {
        return new Stage(records, raw, 3 - number);
    }

    TableName of(String table) {
        return new TableName(schema(), table);
    }

    private String schema() {
        return new Stages(records).schemaOf(number);
    }

    /** The run whose rows it holds. */
    Optional<Long> run() {
        return new Stages(records).runIn(number);
    }

    Manifest manifest() {
        return run().map(records.runs()::manifest).orElse(Manifest.EMPTY);
    }

    /** Gives it every table and column of a run. This is DDL, so keep its transaction short. */
    void widen(Manifest next) {
        Manifest held = manifest();
        Set<String> present = present();
        if (held.tables().isEmpty()) {
            adopt(present);
        }
        for (LoadedTable table : next.tables()) {
            Optional<Shape> before = held.find(table.name()).map(LoadedTable::shape);
            List<Column> columns = table.shape().rawColumns();
            if (!present.contains(table.name())) {
                tables().create(records.session(), of(table.name()), columns);
                if (before.isPresent()) {
                    // Someone dropped it, so the stage no longer holds its run.
                    new Stages(records).holdNothing(number);
                }
            } else if (!before.equals(Optional.of(table.shape()))) {
                tables().missing(records.session(), of(table.name()), columns)
                        .forEach(column -> tables().addColumn(records.session(), of(table.name()), column));
            }
        }
    }

    private void adopt(Set<String> present) {
        tables().createSchemaIfMissing(records.session(), schema());
        if (isAdopted()) {
            return;
        }
        if (!present.isEmpty()) {
            throw new PenstockException(
                    "schema " + schema(),
                    "the stages gate needs it, and it holds tables that this pipeline did not make",
                    "Rename that schema, or choose another gate.");
        }
        new Stages(records).add(number);
    }

    boolean isAdopted() {
        return new Stages(records).exists(number);
    }

    /** Call it once it has been {@linkplain #widen widened} for that run. */
    void bring(Gate.Showing showing) {
        Function<Shape, PlainCopy> copy = shape -> new PlainCopy(
                records.session(),
                showing.manifest().storage().layOut(raw).table(shape),
                of(shape.name()),
                shape.rawColumns());
        for (Shape shape :
                new PlainCopies(copy).bring(run().orElse(0L), manifest().tables(), showing)) {
            copy.apply(shape).empty();
            copy.apply(shape).fill(showing.run().id());
        }
        new Stages(records).hold(number, showing.run().id());
    }

    void dropAllBut(Set<String> needed) {
        present().stream()
                .filter(table -> !needed.contains(table))
                .forEach(table ->
                        records.session().execute("drop table " + raw.dialect().quote(of(table))));
    }

    void drop() {
        if (isAdopted()) {
            dropAllBut(Set.of());
            records.session().execute("drop schema " + raw.dialect().quote(schema()));
            new Stages(records).remove(number);
        }
    }

    private Set<String> present() {
        return new TreeSet<>(tables().namesIn(records.session(), schema()));
    }

    private Tables tables() {
        return raw.dialect().tables();
    }
}
