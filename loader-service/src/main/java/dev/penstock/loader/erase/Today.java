package dev.penstock.loader.erase;

import dev.penstock.connector.SourceTable;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.pipeline.DbtSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pipeline file held against its sources as they are now.
 *
 * @param tables those of every source
 */
public record Today(Pipeline pipeline, LoadPlan plan, Map<SourceTable, Provenance> tables) {
    Optional<SourceTable> table(String name) {
        return tables.keySet().stream()
                .filter(table -> table.name().equals(name))
                .findFirst();
    }

    Optional<HistoryTable> history(String name) {
        return plan.history().tables().stream()
                .filter(table -> table.name().equals(name) && table.spec().kept())
                .findFirst();
    }

    /** Whether the transform may have written it, and so from any row that it has read. */
    boolean isTransformed(String table, Manifest run) {
        String recipe = run.copy(SourceTable.copyOf(table))
                .or(() -> run.find(table))
                .map(LoadedTable::recipe)
                .orElse("");
        return pipeline.transform().isPresent()
                && Stream.concat(
                                Stream.of(DbtSpec.SOURCE),
                                pipeline.warehouseSources().stream().map(SourceSpec::name))
                        .anyMatch(source -> recipe.startsWith(source + " "));
    }

    /** Whether Penstock makes it from other tables. A run of format 1 does not say, so there it is any that no source has. */
    boolean isDerived(LoadedTable table) {
        return table.mayBeDerived() && table(table.name()).isEmpty();
    }

    /** The tables of that run which the transform may have written. */
    public Set<String> transformedIn(Manifest run) {
        return run.tableNames().stream()
                .filter(table -> isTransformed(table, run))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
