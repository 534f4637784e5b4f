package dev.penstock.pipeline.file;

import static java.util.Objects.requireNonNull;

import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.PublishSpec;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.yaml.Section;
import dev.penstock.yaml.Value;
import java.util.List;
import java.util.Map;

/** What a gate, or gating in place, asks of the rest of the file. */
final class GateRules {
    private GateRules() {}

    static void require(Pipeline pipeline, Section root) {
        boolean fabric = pipeline.warehouse().flatMap(DatabaseSpec::fabric).isPresent();
        PublishSpec.GateKind gate = pipeline.publish().gate();
        Map<String, Value> publish = root.entries("publish");
        if (gate == PublishSpec.GateKind.SNAPSHOT && !fabric) {
            throw requireNonNull(publish.get("gate"))
                    .error("is snapshot, and only a Fabric warehouse has snapshots", "Use pointer, stages or tables.");
        }
        Value snapshot = publish.get("snapshot");
        if (snapshot != null && gate != PublishSpec.GateKind.SNAPSHOT) {
            throw snapshot.error("applies only to the snapshot gate", "Leave it out.");
        }
        pipeline.warehouseSources().stream()
                .filter(SourceSpec::isInPlace)
                .forEach(source -> requireOfInPlace(source, pipeline, fabric, root));
        boolean loadsUnasked = pipeline.schedule().isPresent()
                || pipeline.sources().stream()
                        .anyMatch(source -> source.wakeOn().isPresent());
        if (loadsUnasked && pipeline.transform().isEmpty()) {
            pipeline.warehouseSources().forEach(GateRules::requireReadySign);
        }
    }

    private static void requireReadySign(SourceSpec source) {
        if (source.store() instanceof SourceSpec.InWarehouse tool
                && tool.readyWhen().isEmpty()
                && !tool.alwaysReady()) {
            throw source.place()
                    .error(
                            "a load that starts by itself could catch the tool that writes these tables in the midst of a batch",
                            "Give `ready_when` a query whose value changes when a batch ends, or write `ready_when: always` if each batch is one commit.");
        }
    }

    private static void requireOfInPlace(SourceSpec source, Pipeline pipeline, boolean fabric, Section root) {
        String copy = "take `in_place` out, so that the tables are copied.";
        if (!fabric) {
            throw source.place().error("`in_place` needs a Fabric warehouse", "Name one, or " + copy);
        }
        if (pipeline.sources().size() > 1) {
            throw source.place()
                    .error(
                            "an in-place source must be the pipeline's only one",
                            "Move the others to a pipeline of their own, or " + copy);
        }

        if (pipeline.hasQuarantine()) {
            throw source.place()
                    .error(
                            "in place, a table is shown whole, so no check can have `quarantine`",
                            "Use error or warn, or " + copy);
        }
        PublishSpec publish = pipeline.publish();
        if (publish.gate() != PublishSpec.GateKind.SNAPSHOT && publish.gate() != PublishSpec.GateKind.TABLES) {
            throw source.place()
                    .error(
                            "the " + publish.gate().word() + " gate cannot show tables in place",
                            "Use snapshot or tables, or " + copy);
        }
        for (TableSpec table : source.tables()) {
            if (table.history().kept() || table.history().snapshotColumn().isPresent()) {
                throw table.place()
                        .error(
                                "a table in place can have no history and no `snapshot_column`",
                                "Leave that out, or " + copy);
            }
        }
        for (String key : List.of("models", "transform")) {
            if (root.has(key)) {
                throw root.required(key)
                        .error("cannot be used with `in_place`", "Run the other tool before Penstock, or " + copy);
            }
        }
        if (!root.entries("publish").containsKey("gate")) {
            throw source.place()
                    .error(
                            "`in_place` needs a `publish.gate`, since a snapshot would also show every table that this pipeline does not check",
                            "Add `gate: tables`, which shows readers only audited clones; or `gate: snapshot`, if they query only the listed tables, and only in the snapshot.");
        }
        if (publish.gate() == PublishSpec.GateKind.SNAPSHOT
                && !publish.readers().isEmpty()) {
            throw source.place()
                    .error(
                            "`readers` has nothing to grant: in the snapshot, people query these very tables, with the rights that they have on them",
                            "Leave `readers` out, or use the tables gate.");
        }
        if (source.newColumns() == SourceSpec.NewColumns.IGNORE) {
            throw source.place()
                    .error(
                            "`new_columns: ignore` cannot hide a column of a table that is shown whole",
                            "Leave it out, or " + copy);
        }
        for (TableSpec table : source.tables()) {
            if (table.origin() instanceof TableSpec.Query
                    || table.where().isPresent()
                    || !table.exclude().isEmpty()
                    || !table.rename().isEmpty()
                    || table.history().kept()) {
                throw table.place()
                        .error(
                                "in place, a table is shown whole, with no `query`, `where`, `exclude`, `rename` or `history`",
                                "Do that in the tool that writes it, or " + copy);
            }
        }
    }
}
