package dev.penstock.ledger.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunLine;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RowChanges;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The reports for programs. Fields may be added, and are never renamed or taken away. */
public final class ReportJson {
    private ReportJson() {}

    public static ObjectNode of(StatusReport status) {
        ObjectNode root =
                head(status.pipeline(), status.newest(), status.published().map(Run::id));
        root.put(
                "publishedAt",
                status.publish().map(entry -> entry.publishedAt().toString()).orElse(null));
        root.put("sourcesReadAt", status.sourcesReadAt().map(Instant::toString).orElse(null));
        root.put(
                "currentAsOf",
                status.timeliness().currentAsOf().map(Instant::toString).orElse(null));
        root.put("late", status.timeliness().late().isPresent());
        root.put("lateAt", status.timeliness().lateAt().map(Instant::toString).orElse(null));
        root.put("gateHeld", status.rollback().isPresent() || status.awaitsLoad());
        root.put("quarantinedRows", status.quarantinedRows());
        ArrayNode pins = root.putArray("pins");
        status.pins()
                .forEach(pin -> pins.addObject()
                        .put("name", pin.name())
                        .put("run", pin.run())
                        .put("schema", pin.schema()));
        ArrayNode checks = root.putArray("checks");
        if (status.judged().equals(status.newest())) {
            status.results().forEach(result -> check(checks.addObject(), result));
        }
        ArrayNode lapsed = root.putArray("lapsed");
        status.lapsed().forEach(result -> check(lapsed.addObject(), result));
        ArrayNode refreshes = root.putArray("refreshes");
        status.refreshes()
                .forEach(refresh -> refreshes
                        .addObject()
                        .put("model", refresh.model())
                        .put("run", refresh.run())
                        .put("state", refresh.state().word())
                        .put("since", refresh.since().toString())
                        .put("reason", refresh.reason()));
        ArrayNode failures = root.putArray("failures");
        status.failures()
                .forEach(failure -> failures.addObject()
                        .put("step", failure.step().word())
                        .put("message", failure.summary())
                        .put("since", failure.since().toString()));
        return root;
    }

    public static ObjectNode of(RunReport report) {
        ObjectNode root = head(report.pipeline(), Optional.of(report.run()), report.publishedRun());
        root.put("comparedWith", report.comparedWith().orElse(null));
        root.put("quarantinedRows", report.manifest().quarantinedRows());
        ArrayNode tables = root.putArray("tables");
        report.manifest()
                .tables()
                .forEach(table -> tables.addObject()
                        .put("name", table.name())
                        .put("rows", table.rows())
                        .put("added", report.changesOf(table).added())
                        .put("changed", report.changesOf(table).changed())
                        .put("removed", report.changesOf(table).removed())
                        .put("comparedBecause", table.comparedBecause()));
        ArrayNode decisions = root.putArray("decisions");
        report.decisions()
                .forEach(decision -> decisions
                        .addObject()
                        .put("kind", decision.kind().word())
                        .put("subject", decision.subject())
                        .put("login", decision.by().login())
                        .put("osUser", decision.by().osUser())
                        .put("at", decision.at().toString())
                        .put("reason", decision.reason()));
        return withEvidence(root, report.evidence());
    }

    /** What {@code check} found. */
    public static ObjectNode ofTrial(Pipeline pipeline, Run run, boolean held, Evidence evidence) {
        ObjectNode root = JsonNodeFactory.instance
                .objectNode()
                .put("pipeline", pipeline.name())
                .put("run", run.id());
        return withEvidence(root.put("wouldBeHeld", held), evidence);
    }

    private static ObjectNode withEvidence(ObjectNode root, Evidence evidence) {
        ArrayNode checks = root.putArray("checks");
        for (CheckResult result : evidence.results()) {
            ArrayNode rows = check(checks.addObject(), result)
                    .put("sql", result.rowsSql())
                    .putArray("sample");
            Optional.ofNullable(evidence.samples().get(result.name()))
                    .ifPresent(sample -> sample.rows().forEach(values -> {
                        ObjectNode row = rows.addObject();
                        for (int i = 0; i < values.size(); i++) {
                            row.put(sample.columns().get(i), values.get(i));
                        }
                    }));
        }
        return root;
    }

    private static ObjectNode head(Pipeline pipeline, Optional<Run> run, Optional<Long> published) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("pipeline", pipeline.name())
                .put("run", run.map(Run::id).orElse(null))
                .put("state", run.map(found -> found.state().word()).orElse(null))
                .put("label", run.map(Run::label).orElse(null))
                .put("loadedAt", run.map(Run::loadedAt).map(Instant::toString).orElse(null))
                .put("publishedRun", published.orElse(null));
    }

    public static ObjectNode check(ObjectNode node, CheckResult result) {
        return node.put("name", result.name())
                .put("table", result.table())
                .put("status", result.status().word())
                .put("failedRows", result.failedRows())
                .put("examinedRows", result.examinedRows())
                .put("acceptedRows", result.trace().acceptedRows())
                .put("changedSince", result.trace().changedSince())
                .put("measured", result.trace().measured())
                .put("detail", result.detail());
    }

    /** @param lines newest first */
    public static ObjectNode timeline(String pipeline, List<RunLine> lines, Figures figures) {
        ObjectNode root = JsonNodeFactory.instance.objectNode().put("pipeline", pipeline);
        ArrayNode runs = root.putArray("runs");
        for (RunLine line : lines) {
            Optional<RowChanges> changes = figures.of(line.id()).map(Figures.OfRun::changes);
            ObjectNode run = runs.addObject()
                    .put("run", line.id())
                    .put("state", line.run().state().word())
                    .put("label", line.run().label())
                    .put(
                            "verdict",
                            line.audit().map(audit -> audit.outcome().word()).orElse(null))
                    .put("released", line.wasReleased())
                    .put("rolledBack", line.rolledBack())
                    .put("startedAt", text(line.run().startedAt()))
                    .put("loadedAt", text(line.run().loadedAt()))
                    .put("auditedAt", text(line.audit().map(RunLine.Audit::at).orElse(null)))
                    .put(
                            "publishedAt",
                            text(line.publish().map(RunLine.Publish::at).orElse(null)))
                    .put("added", changes.map(RowChanges::added).orElse(null))
                    .put("changed", changes.map(RowChanges::changed).orElse(null))
                    .put("removed", changes.map(RowChanges::removed).orElse(null));
            figures.of(line.id()).map(Figures.OfRun::heldBy).orElse(List.of()).forEach(run.putArray("heldBy")::add);
        }
        return root;
    }

    private static @Nullable String text(@Nullable Instant instant) {
        return instant == null ? null : instant.toString();
    }
}
