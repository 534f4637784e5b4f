package dev.penstock.cli.report;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.cli.terminal.TextTable;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.report.Evidence;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** {@link Evidence} for people. */
public record EvidenceText(Evidence evidence) {
    private static final int LONGEST_VALUE = 60;
    private static final int LONGEST_FINDING = 400;

    static TextTable list(Stream<CheckResult> results) {
        TextTable table = new TextTable();
        results.forEach(result -> table.row(result.status().word(), result.name(), brief(result)));
        return table;
    }

    /** A command's output is too long for a table's cell. */
    private static String brief(CheckResult result) {
        String detail = requireNonNullElse(result.detail(), "");
        return detail.length() > LONGEST_FINDING && detail.contains("\n")
                ? detail.lines().findFirst().orElseThrow() + " ..."
                : result.finding();
    }

    public void print(PrintWriter out) {
        printFailures(out);
        printAll(out);
    }

    void printAll(PrintWriter out) {
        out.println();
        list(evidence.results().stream()).print(out, "");
    }

    /** Those that hold the run come first. */
    void printFailures(PrintWriter out) {
        for (CheckResult result : evidence.results().stream()
                .sorted(Comparator.comparing(any -> !any.status().holds()))
                .toList()) {
            String detail = requireNonNullElse(result.detail(), "");
            if (detail.contains("\n")) {
                out.println();
                out.println(TextTable.printable(result.name()) + ", in full:");
                detail.lines().forEach(line -> out.println("  " + TextTable.printable(line.replace('\t', ' '))));
            }
            if (result.rowsSql() != null && requireNonNullElse(result.failedRows(), 0L) > 0) {
                out.println();
                printFailure(result, out, "");
                out.println("  all of them:");
                // Not indented: a line break inside a quoted value must stay as it is for the query to be pasted.
                (result.rowsSql() + ";")
                        .lines()
                        .forEach(line -> out.println(TextTable.printable(line.replace('\t', ' '))));
            } else if (result.status().isTrouble() && !detail.contains("\n")) {
                out.println();
                printFailure(result, out, "");
            }
        }
    }

    public void printFailure(CheckResult result, PrintWriter out, String indent) {
        out.println(
                indent + TextTable.printable(result.status().word() + ": " + result.name() + ", " + result.finding()));
        Optional.ofNullable(evidence.samples().get(result.name()))
                .ifPresent(sample ->
                        TextTable.of(sample.shortened(LONGEST_VALUE), true).print(out, indent + "  "));
    }
}
