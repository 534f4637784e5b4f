package dev.penstock.azure;

import dev.penstock.azure.fabric.FabricItem;
import dev.penstock.azure.lake.LakePath;
import dev.penstock.pipeline.FabricSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The Delta logs that a Fabric warehouse writes some time after each commit. Direct Lake sees nothing else. */
public record DeltaLogs(Azure azure, FabricSpec warehouse, String schema) {
    /** Our clock and OneLake's may differ by this much. */
    private static final Duration SLACK = Duration.ofSeconds(10);

    /** The first of these tables whose log has no entry from that time on. */
    public Optional<String> firstBehind(List<String> tables, Instant changedAt) {
        FabricItem item = azure.fabric().warehouse(warehouse.workspace(), warehouse.name());
        LakePath folder = new LakePath(item.workspaceId(), item.id() + "/Tables/" + schema);
        return tables.stream()
                .filter(table -> azure.oneLake().list(folder.resolve(table + "/_delta_log"), false).stream()
                        .allMatch(entry -> entry.modified().isBefore(changedAt.minus(SLACK))))
                .findFirst();
    }
}
