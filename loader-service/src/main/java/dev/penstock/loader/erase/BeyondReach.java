package dev.penstock.loader.erase;

import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.ErasureSecret;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.text.Words;
import dev.penstock.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What may still hold a value after its erasure, and what to do about each. */
record BeyondReach(Rewrite rewrite, Warehouse warehouse) {
    List<String> list(boolean remembersKeys) {
        Pipeline pipeline = rewrite.today.pipeline();
        List<String> places = new ArrayList<>();
        places.add(
                "Backups and logs of the warehouse and of the sources, and the services' own logs, until they age out. After a restore, erase again.");
        places.add(
                warehouse.timeTravel().isPresent()
                        ? "Fabric's time travel, restore points and Delta files, until the warehouse's retention has passed."
                        : "The database's files, until it uses their space again. On PostgreSQL, VACUUM FULL hastens that.");
        places.add(
                pipeline.publish().refresh().isEmpty()
                        ? "What readers have copied, such as Power BI imports and exports. Refresh or delete them."
                        : "What readers have copied. A refresh of each listed Power BI model follows; an incremental one needs a full refresh of its old partitions.");
        if (!pipeline.warehouseSources().isEmpty()) {
            places.add(
                    "The tables that other tools keep in the warehouse, such as dbt's snapshots and stored test failures. Erase there with that tool.");
        }
        pipeline.lakeViews()
                .ifPresent(any -> places.add(
                        "The lakehouse's tables, views and frozen copies. Erase there with Spark, then VACUUM."));
        Manifest newest = rewrite.runs.get(rewrite.runs.newest());
        name(rewrite.today.plan().history().tables().stream()
                        .filter(table -> table.spec().kept() && rewrite.today.isTransformed(table.name(), newest))
                        .map(HistoryTable::name))
                .ifPresent(tables -> places.add("The history of " + tables
                        + ", which the transform writes. Erase the person's keys there too."));
        name(rewrite.runs.newestFirst().stream()
                        .flatMap(run -> run.tables().stream())
                        .filter(table -> !table.mayBeDerived()
                                && newest.find(table.name()).isEmpty()
                                && !rewrite.runs.touched().contains(table.name()))
                        .map(LoadedTable::name))
                .ifPresent(tables -> places.add("Kept runs' rows of " + tables
                        + ", which left the pipeline. If the person is there, erase there too."));
        name(rewrite.today.tables().keySet().stream()
                        .filter(table -> table.spec().origin() instanceof TableSpec.Query
                                && !rewrite.runs.touched().contains(table.name()))
                        .map(SourceTable::name)
                        .sorted())
                .ifPresent(tables -> places.add("Earlier rows of " + tables
                        + ", whose `query` may read the same table. If the person is there, erase there too."));
        if (remembersKeys && pipeline.maskKey().isEmpty()) {
            places.add("Each key is remembered as a hash, whose secret is in "
                    + new ErasureSecret(pipeline).file().toAbsolutePath()
                    + ". Every loader needs it: keep that file, or make it the `mask_key`.");
        }
        return places;
    }

    private static Optional<String> name(Stream<String> tables) {
        return tables.distinct()
                .sorted()
                .reduce((one, other) -> one + ", " + other)
                .map(names -> Words.cut(names, 300));
    }
}
