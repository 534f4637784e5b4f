package dev.penstock.cli.report;

import dev.penstock.cli.terminal.TextTable;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RowChanges;
import dev.penstock.text.Words;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;

/** A {@link RunReport} for people. */
public record RunText(PrintWriter out) {
    public void print(RunReport report) {
        Run run = report.run();
        out.println(report.pipeline().name() + ", run " + run.id() + ": "
                + run.state().word() + (run.label() == null ? "" : " (" + TextTable.printable(run.label()) + ")"));
        out.println("  started " + Words.time(run.startedAt())
                + report.verdict()
                        .map(verdict -> ", audited " + Words.time(verdict.auditedAt()))
                        .orElse(""));
        out.println("  "
                + report.publishedRun().map(id -> "readers see run " + id).orElse("nothing has been published yet"));
        if (report.manifest().quarantinedRows() > 0) {
            out.println("  " + inQuarantine(report.manifest().quarantinedRows(), report.pipeline()));
        }
        report.requests().stream()
                .filter(request -> !request.reason().isEmpty())
                .forEach(request ->
                        out.println(TextTable.printable("  asked for by " + request.by() + ": " + request.reason())));
        Stream.concat(report.acceptances().stream(), report.decisions().stream())
                .distinct()
                .forEach(decision -> out.println("  " + describe(decision)));
        EvidenceText evidence = new EvidenceText(report.evidence());
        evidence.printFailures(out);
        if (run.state() == RunState.HELD) {
            printNextSteps(report);
        }
        out.println();
        report.comparedWith().ifPresent(id -> out.println("against run " + id + ":"));
        printTables(report, "");
        report.manifest()
                .storage()
                .instant()
                .ifPresent(at ->
                        out.println("in place as of " + Words.time(at) + "; only the net change in rows is known"));
        report.manifest().tables().stream()
                .filter(table -> table.comparedBecause() != null && run.id() > 1)
                .forEach(table ->
                        out.println(TextTable.printable(table.name() + " was read whole: " + table.comparedBecause())));
        if (!report.evidence().results().isEmpty()) {
            evidence.printAll(out);
        }
    }

    private void printNextSteps(RunReport report) {
        String run =
                Words.shellWord(report.pipeline().file()) + " " + report.run().id();
        TextTable steps = new TextTable()
                .row(
                        "fix the cause, then",
                        "penstock run " + Words.shellWord(report.pipeline().file()));
        report.comparedWith().ifPresent(any -> steps.row("see what changed", "penstock diff " + run));
        report.evidence().results().stream()
                .filter(result -> result.status().holds() && result.trace().hashesSql() != null)
                .findFirst()
                .ifPresent(result -> steps.row(
                        "let these rows pass",
                        "penstock accept " + run + " --check " + Words.shellWord(result.name()) + " --reason ..."));
        if (report.manifest().failure() == null || report.manifest().stoppedBeforeTransform()) {
            steps.row("publish it as it is", "penstock release " + run + " --reason ...");
        }
        out.println();
        out.println("what next:");
        steps.print(out, "  ");
    }

    public void printTables(RunReport report, String indent) {
        TextTable table = new TextTable().header(List.of("table", "rows", "added", "changed", "removed"));
        for (LoadedTable loaded : report.manifest().tables()) {
            RowChanges changes = report.changesOf(loaded);
            table.row(
                    loaded.name(),
                    Words.number(loaded.rows()),
                    Words.number(changes.added()),
                    Words.number(changes.changed()),
                    Words.number(changes.removed()));
        }
        table.print(out, indent);
        report.departures().forEach(line -> out.println(indent + TextTable.printable(line)));
    }

    static String inQuarantine(long rows, Pipeline pipeline) {
        return Words.count(rows, "row") + " in quarantine: see the schema " + pipeline.quarantineSchema();
    }

    static String describe(Decision decision) {
        return TextTable.printable(decision.kind().word()
                + (decision.subject() == null ? "" : " " + decision.subject())
                + " by " + decision.by() + " at " + Words.time(decision.at())
                + (decision.until() == null ? "" : ", until " + Words.time(decision.until()))
                + (decision.reason().isEmpty() ? "" : ": " + decision.reason()));
    }
}
