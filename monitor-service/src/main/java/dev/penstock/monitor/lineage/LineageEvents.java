package dev.penstock.monitor.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.explore.LineageGraph;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent.EventType;
import java.net.URI;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A run that was held or published, as OpenLineage has it: a job for each source, one for each table that is made from
 * others, and one for the gate, whose inputs carry the checks' results. No value of a row is in them.
 */
final class LineageEvents {
    private final OpenLineage model = new OpenLineage(URI.create("urn:penstock"));
    private final Pipeline pipeline;
    private final String namespace;
    private final Event end;
    private final Run run;
    private final Manifest manifest;

    LineageEvents(Pipeline pipeline, String namespace, Event end, Run run, Manifest manifest) {
        this.pipeline = pipeline;
        this.namespace = namespace;
        this.end = end;
        this.run = run;
        this.manifest = manifest;
    }

    List<OpenLineage.RunEvent> of(List<CheckResult> results) {
        List<OpenLineage.RunEvent> events = new ArrayList<>();
        Map<String, List<LoadedTable>> bySource = new LinkedHashMap<>();
        for (LoadedTable table : manifest.tables()) {
            List<String> inputs = LineageGraph.inputsOf(table, manifest);
            if (inputs.isEmpty()) {
                originOf(table)
                        .ifPresent(origin -> bySource.computeIfAbsent(origin.source(), any -> new ArrayList<>())
                                .add(table));
            } else {
                events.addAll(job(
                        "build." + table.name(),
                        EventType.COMPLETE,
                        inputs.stream()
                                .map(input -> model.newInputDataset(warehouse(), nameOf(input), null, null))
                                .toList(),
                        List.of(output(table))));
            }
        }
        bySource.forEach((source, tables) -> events.addAll(
                0,
                job(
                        "load." + source,
                        EventType.COMPLETE,
                        tables.stream()
                                .map(table -> model.newInputDataset(
                                        "penstock://" + pipeline.name() + "/" + source,
                                        originOf(table).orElseThrow().name(),
                                        null,
                                        null))
                                .toList(),
                        tables.stream().map(this::output).toList())));
        Map<String, List<CheckResult>> byTable = results.stream()
                .filter(result -> result.status() != CheckResult.Status.UNJUDGED)
                .collect(groupingBy(CheckResult::table));
        events.addAll(job(
                "publish",
                end.data() instanceof Payload.Published ? EventType.COMPLETE : EventType.FAIL,
                manifest.tables().stream()
                        .map(table -> audited(table, byTable.getOrDefault(table.name(), List.of())))
                        .toList(),
                pipeline.publish().refresh().stream()
                        .map(report ->
                                model.newOutputDataset("powerbi://" + report.workspace(), report.model(), null, null))
                        .toList()));
        return events;
    }

    /** Its id follows from the event's, so that one that is sent again is the same run. */
    private List<OpenLineage.RunEvent> job(
            String step,
            EventType outcome,
            List<OpenLineage.InputDataset> inputs,
            List<OpenLineage.OutputDataset> outputs) {
        return Stream.of(EventType.START, outcome)
                .map(type -> model.newRunEventBuilder()
                        .eventType(type)
                        .eventTime(ZonedDateTime.ofInstant(
                                type == EventType.START ? run.startedAt() : end.time(), ZoneOffset.UTC))
                        .run(model.newRun(UUID.nameUUIDFromBytes((end.id() + " " + step).getBytes(UTF_8)), null))
                        .job(model.newJob(namespace, pipeline.name() + "." + step, null))
                        .inputs(type == EventType.START ? List.of() : inputs)
                        .outputs(type == EventType.START ? List.of() : outputs)
                        .build())
                .toList();
    }

    private OpenLineage.InputDataset audited(LoadedTable table, List<CheckResult> results) {
        return model.newInputDataset(
                warehouse(),
                nameOf(table.name()),
                null,
                model.newInputDatasetInputFacetsBuilder()
                        .dataQualityAssertions(model.newDataQualityAssertionsDatasetFacet(results.stream()
                                .map(result -> model.newDataQualityAssertionsDatasetFacetAssertions(
                                        result.name(),
                                        result.status() == CheckResult.Status.PASSED,
                                        null,
                                        result.status().holds()
                                                ? "error"
                                                : result.status().isTrouble() ? "warn" : null))
                                .toList()))
                        .dataQualityMetrics(model.newDataQualityMetricsInputDatasetFacetBuilder()
                                .rowCount(table.rows())
                                .columnMetrics(model.newDataQualityMetricsInputDatasetFacetColumnMetrics())
                                .build())
                        .build());
    }

    private OpenLineage.OutputDataset output(LoadedTable table) {
        return model.newOutputDataset(
                warehouse(),
                nameOf(table.name()),
                model.newDatasetFacetsBuilder()
                        .version(model.newDatasetVersionDatasetFacet(Long.toString(run.id())))
                        .schema(model.newSchemaDatasetFacet(table.shape().visibleColumns().stream()
                                .map(column -> model.newSchemaDatasetFacetFieldsBuilder()
                                        .name(column.name())
                                        .type(column.type().toString())
                                        .build())
                                .toList()))
                        .build(),
                null);
    }

    private static Optional<Provenance.Origin> originOf(LoadedTable table) {
        return Optional.ofNullable(table.provenance()).map(Provenance::origin);
    }

    /** By OpenLineage's naming, so that other tools' events meet these at the same tables. */
    private String warehouse() {
        return pipeline.warehouse()
                .map(spec -> {
                    String host = spec.address().replaceFirst("/.*", "");
                    return switch (spec.kind()) {
                        case FABRIC -> "fabric://" + host;
                        case SQLSERVER -> "mssql://" + host + (host.contains(":") ? "" : ":1433");
                        default -> "postgres://" + host + (host.contains(":") ? "" : ":5432");
                    };
                })
                .orElse("penstock://embedded");
    }

    private String nameOf(String table) {
        return pipeline.warehouse()
                        .map(DatabaseSpec::address)
                        .filter(address -> address.contains("/"))
                        .map(address -> address.substring(address.indexOf('/') + 1) + ".")
                        .orElse("")
                + pipeline.publish().schema() + "." + table;
    }
}
