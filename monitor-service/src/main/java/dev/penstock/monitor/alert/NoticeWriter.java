package dev.penstock.monitor.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.contracts.Payload;
import dev.penstock.ledger.Alert;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.report.Timeliness;
import dev.penstock.monitor.http.Links;
import dev.penstock.pipeline.AlertSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.text.Words;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Puts an alert into words: what failed, how many rows, what readers still see, and the next command. */
public record NoticeWriter(Pipeline pipeline, Ledger ledger, Optional<URI> console) {
    private static final int CHECKS_WITH_ROWS = 5;
    private static final int LONGEST_VALUE = 60;

    /** For when the ledger cannot be asked. */
    public Notice fromEventAlone(Alert alert) {
        return write(alert, List.of(), List.of());
    }

    /** @param withRows whether values may be shown: failing rows, measured figures and the database's own words */
    public Notice write(Alert alert, boolean withRows) {
        return ledger.read(records ->
                write(alert, findings(alert.event().data(), records, withRows), List.of(readersSee(records))));
    }

    private Notice write(Alert alert, List<String> findings, List<String> state) {
        Payload data = alert.event().data();
        String file = Words.shellWord(pipeline.file());
        List<String> closing = new ArrayList<>(state);
        List<String> lines = new ArrayList<>(findings);
        String title;
        if (data instanceof Payload.AuditFailed held) {
            List<String> tables = held.failures().stream()
                    .map(Payload.AuditFailed.Failure::table)
                    .distinct()
                    .toList();
            title = "run %d is %sheld: %s failed on %s"
                    .formatted(
                            held.run(),
                            alert.reminder() ? "still " : "",
                            Words.count(held.failedChecks(), "check"),
                            String.join(", ", tables));
            closing.add("Next: penstock show " + file + " " + held.run());
        } else if (data instanceof Payload.Published published) {
            title = alert.kind() == AlertSpec.Kind.RECOVERED
                    ? "recovered: run " + published.run() + " is published"
                    : requireNonNullElse(published.previousRun(), 0L) > published.run()
                            ? "rolled back to run " + published.run()
                            : "run " + published.run() + " is published";
        } else if (data instanceof Payload.ChecksLapsed lapsed) {
            title = "run " + lapsed.run() + " no longer passes "
                    + Words.count(lapsed.failures().size(), "check");
            closing.add("Next: penstock status " + file);
        } else if (data instanceof Payload.RowsQuarantined held) {
            title = "run %d has %s in quarantine, %s of them new"
                    .formatted(held.run(), Words.count(held.rows(), "row"), Words.number(held.newRows()));
            closing.add("They are in the schema " + pipeline.quarantineSchema()
                    + ", and return by themselves once they are right.");
        } else if (data instanceof Payload.ChecksRestored restored) {
            title = "recovered: the checks that had lapsed on run " + restored.run() + " pass again";
        } else if (data instanceof Payload.Late late) {
            title = (alert.reminder() ? "still " : "") + "late: "
                    + Timeliness.describe(late, ledger.clock().instant());
            closing.add("Next: penstock status " + file);
        } else if (data instanceof Payload.OnTime) {
            title = "recovered: no longer late";
        } else if (data instanceof Payload.RefreshFailed failed) {
            title = "the refresh of " + failed.model() + " for run " + failed.run() + " failed";
            lines.add(0, failed.reason());
            closing.add("The model keeps its earlier data. Next: fix that, and refresh it in Power BI.");
        } else if (data instanceof Payload.RefreshCompleted completed) {
            title = "recovered: " + completed.model() + " is refreshed from run " + completed.run();
        } else if (data instanceof Payload.StepRecovered recovered) {
            title = "recovered: the " + recovered.step().word() + " works again";
        } else {
            if (data instanceof Payload.StepFailed failed) {
                title = "the " + failed.step().word() + (alert.reminder() ? " is still failing" : " failed");
                lines.add(0, failed.message());
            } else {
                title = "the warehouse cannot be used";
                lines.add(0, ((Payload.WarehouseUnreachable) data).message());
            }
            closing.add("Next: penstock status " + file);
        }
        String page = data instanceof Payload.AuditFailed held
                ? Links.run(pipeline.name(), held.run())
                : Links.pipeline(pipeline.name());
        return new Notice(alert, pipeline.name() + ": " + title, lines, closing, console.map(url -> url.resolve(page)));
    }

    private List<String> findings(Payload data, Records records, boolean withRows) {
        if (data instanceof Payload.Published published) {
            return records.decisions().on(published.run()).stream()
                    .filter(decision ->
                            decision.kind() == Decision.Kind.RELEASE || decision.kind() == Decision.Kind.ROLLBACK)
                    .map(decision -> decision.kind().word() + " by " + decision.by() + ": " + decision.reason())
                    .toList();
        }
        if (data instanceof Payload.ChecksLapsed lapsed) {
            return findings(records.audits().lapsed(lapsed.run()), lapsed.failures(), withRows);
        }
        if (data instanceof Payload.RowsQuarantined held) {
            return findings(records.audits().results(held.run()), List.of(), withRows);
        }
        return data instanceof Payload.AuditFailed held
                ? findings(records.audits().results(held.run()), held.failures(), withRows)
                : List.of();
    }

    private List<String> findings(
            List<CheckResult> results, List<Payload.AuditFailed.Failure> announced, boolean withRows) {
        List<CheckResult> failed = results.stream()
                .filter(result -> result.status().holds()
                        || (announced.isEmpty() && result.status() == CheckResult.Status.QUARANTINED))
                .toList();
        if (failed.isEmpty()) {
            // The run has been judged again, or has expired, since the event.
            return announced.stream().map(Payload.AuditFailed.Failure::check).toList();
        }
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < failed.size(); i++) {
            CheckResult result = failed.get(i);
            lines.add(result.name() + ": "
                    + (withRows || result.detail() == null ? result.finding() : withoutValues(result)));
            if (withRows && i < CHECKS_WITH_ROWS) {
                Sample.failing(ledger.warehouse(), result)
                        .ifPresent(sample -> lines.addAll(rows(sample.shortened(LONGEST_VALUE))));
            }
        }
        return lines;
    }

    /** A database's error may quote a value, and a figure such as max(salary) is one. */
    public static String withoutValues(CheckResult result) {
        if (result.status() == CheckResult.Status.PASSED) {
            return "within its limits";
        }
        if (result.status() == CheckResult.Status.UNJUDGED) {
            return "nothing to judge yet";
        }
        Long rows = result.failedRows();
        if (rows != null) {
            return Words.count(rows, "row");
        }
        return result.status() == CheckResult.Status.ERROR ? "could not be evaluated" : "outside its limits";
    }

    private static List<String> rows(Sample sample) {
        return sample.rows().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> sample.columns().get(i) + "=" + requireNonNullElse(row.get(i), "NULL"))
                        .collect(joining(", ", "    ", "")))
                .toList();
    }

    private static String readersSee(Records records) {
        return records.runs()
                .published()
                .map(run -> "Readers see run " + run.id() + ", loaded "
                        + Words.timeAndAge(requireNonNull(run.loadedAt()), records.now()) + ".")
                .orElse("Readers see nothing yet: no run has been published.");
    }
}
