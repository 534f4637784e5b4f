package dev.penstock.monitor.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.Requests;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.report.ReportJson;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.ledger.report.StatusReport;
import dev.penstock.monitor.board.Answer;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.route.Redaction;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The API's answers. Status and run are those of the command's {@code --json}. Fields are only ever added. */
record ApiJson(Redaction redaction) {
    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    ObjectNode status(Standing standing) {
        StatusReport status = standing.status();
        ObjectNode root = ReportJson.of(status).put("readAt", status.now().toString());
        if (!redaction.user().isOperator()) {
            // Power BI's reasons can quote a value.
            root.path("refreshes").forEach(refresh -> ((ObjectNode) refresh).putNull("reason"));
        }
        if (!root.path("checks").isEmpty()) {
            ArrayNode checks = root.putArray("checks");
            status.results().forEach(result -> ReportJson.check(checks.addObject(), redaction.of(result)));
        }
        ArrayNode lapsed = root.putArray("lapsed");
        status.lapsed().forEach(result -> ReportJson.check(lapsed.addObject(), redaction.of(result)));
        return root;
    }

    ObjectNode run(Standing standing, RunLine line, RunReport read) {
        List<Decision> decisions = standing.decisions().stream()
                .filter(entry -> entry.state() == Decisions.State.DONE)
                .map(Decisions.Entry::decision)
                .filter(decision -> Objects.equals(decision.run(), line.id()))
                .sorted(Comparator.comparing(Decision::at))
                .toList();
        return ReportJson.of(new RunReport(
                read.pipeline(),
                read.run(),
                read.manifest(),
                read.verdict(),
                standing.shown(),
                read.comparedWith(),
                read.changes(),
                read.departures(),
                redaction.of(read.evidence()),
                decisions,
                read.acceptances(),
                read.requests()));
    }

    ObjectNode trends(String pipeline, Figures figures) {
        ObjectNode root = object().put("pipeline", pipeline);
        ArrayNode tables = root.putArray("tables");
        figures.tables().forEach(name -> {
            var series = figures.rowsOf(name);
            ArrayNode points = tables.addObject().put("name", name).putArray("runs");
            series.forEach((run, rows) -> points.addObject().put("run", run).put("rows", rows));
        });
        ArrayNode checks = root.putArray("checks");
        figures.checks().forEach(name -> {
            var series = figures.marksOf(name);
            ArrayNode points = checks.addObject().put("name", name).putArray("runs");
            series.forEach((run, mark) -> points.addObject()
                    .put("run", run)
                    .put("status", mark.status().word())
                    .put("failedRows", mark.failedRows())
                    .put("measured", redaction.measured(mark).orElse(null)));
        });
        return root;
    }

    static ObjectNode rows(CheckResult result, Optional<Sample> sample) {
        ObjectNode root = object().put("check", result.name())
                .put("failedRows", result.failedRows())
                .put("sql", result.rowsSql());
        ArrayNode columns = root.putArray("columns");
        ArrayNode rows = root.putArray("rows");
        sample.ifPresent(found -> {
            found.columns().forEach(columns::add);
            for (List<@Nullable String> row : found.rows()) {
                ArrayNode values = rows.addArray();
                row.forEach(values::add);
            }
        });
        return root;
    }

    static ObjectNode answer(String pipeline, Answer answer, String console) {
        Requests.Entry request = answer.request();
        return object().put("pipeline", pipeline)
                .put("id", request.id())
                .put("outcome", answer.outcome().word())
                .put("run", answer.run().orElse(null))
                .put("failure", request.failure())
                .put("requestedBy", request.by())
                .put("reason", request.reason())
                .put("requestedAt", text(request.at()))
                .put(
                        "console",
                        console
                                + answer.run()
                                        .map(run -> Links.run(pipeline, run))
                                        .orElse(Links.pipeline(pipeline)));
    }

    ObjectNode decision(Decisions.Entry entry) {
        Decision decision = entry.decision();
        return object().put("id", decision.id())
                .put("kind", decision.kind().word())
                .put("state", entry.state().name().toLowerCase(Locale.ROOT))
                .put("outcome", redaction.outcome(entry).orElse(null))
                .put("run", decision.run())
                .put("subject", decision.subject())
                .put("until", text(decision.until()))
                .put("reason", decision.reason())
                .put("by", decision.by().osUser())
                .put("at", text(decision.at()));
    }

    private static @Nullable String text(@Nullable Instant instant) {
        return instant == null ? null : instant.toString();
    }
}
