package dev.penstock.pipeline;

import dev.penstock.check.CheckSpec;
import dev.penstock.check.FreeChecks;
import dev.penstock.check.Severity;
import dev.penstock.text.KeyedHash;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One pipeline file.
 *
 * @param warehouse absent for the embedded PostgreSQL
 * @param sources empty unless the file was read with {@link Part#SOURCES}
 * @param lakeViews likewise
 * @param transform likewise
 * @param maskKey likewise
 * @param home the folder that {@code PENSTOCK_HOME} names
 * @param alerts empty unless the file was read with {@link Part#ALERTS}
 * @param lineage likewise
 */
public record Pipeline(
        String name,
        Path file,
        Optional<DatabaseSpec> warehouse,
        List<SourceSpec> sources,
        Optional<LakeViewsSpec> lakeViews,
        Optional<TransformSpec> transform,
        List<ModelSpec> models,
        List<CheckSpec> checks,
        FreeChecks freeChecks,
        Duration checkTimeout,
        PublishSpec publish,
        Optional<Schedule> schedule,
        Deadlines deadlines,
        List<AlertSpec> alerts,
        Optional<LineageSpec> lineage,
        Duration remindAfter,
        Optional<KeyedHash> maskKey,
        Path home) {

    /** The sections whose secrets only one service needs. The others skip them, variables and all. */
    public enum Part {
        SOURCES,
        ALERTS
    }

    public Pipeline with(List<SourceSpec> otherSources, List<CheckSpec> otherChecks) {
        return new Pipeline(
                name,
                file,
                warehouse,
                otherSources,
                lakeViews,
                transform,
                models,
                otherChecks,
                freeChecks,
                checkTimeout,
                publish,
                schedule,
                deadlines,
                alerts,
                lineage,
                remindAfter,
                maskKey,
                home);
    }

    /** The sources whose tables other tools write in the warehouse. */
    public List<SourceSpec> warehouseSources() {
        return sources.stream()
                .filter(source -> source.store() instanceof SourceSpec.InWarehouse)
                .toList();
    }

    /** Whether it gates another tool's tables where they stand. It is known only with {@link Part#SOURCES}. */
    public boolean isInPlace() {
        return sources.stream().anyMatch(SourceSpec::isInPlace);
    }

    /** The sources whose rows are brought into the warehouse. */
    public List<SourceSpec> outsideSources() {
        return sources.stream()
                .filter(source -> !(source.store() instanceof SourceSpec.InWarehouse))
                .toList();
    }

    /** The schema that holds every version of the pipeline's rows. */
    public String rawSchema() {
        return name + "_raw";
    }

    /** The schema where the transform finds the run being loaded. */
    public String nextSchema() {
        return name + "_next";
    }

    /** The schema where engineers find the rows that are held back. */
    public String quarantineSchema() {
        return name + "_quarantine";
    }

    /** It is known in full only with {@link Part#SOURCES}. */
    public boolean hasQuarantine() {
        return checks.stream().anyMatch(check -> check.severity() == Severity.QUARANTINE)
                || Stream.concat(
                                Stream.of(freeChecks),
                                sources.stream()
                                        .flatMap(source -> source.tables().stream())
                                        .map(TableSpec::freeChecks))
                        .anyMatch(free -> free.levels().containsValue(FreeChecks.Level.QUARANTINE));
    }

    /** Whether a load that finds nothing new still has something to judge. */
    public boolean hasCheckOnClock() {
        return checks.stream().anyMatch(CheckSpec::readsClock);
    }

    public Optional<SourceSpec> sourceOf(TableSpec table) {
        return sources.stream()
                .filter(source -> source.tables().contains(table))
                .findFirst();
    }
}
