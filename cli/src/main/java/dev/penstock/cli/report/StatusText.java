package dev.penstock.cli.report;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.TextTable;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Failures;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.report.ReportJson;
import dev.penstock.ledger.report.StatusReport;
import dev.penstock.ledger.report.Timeliness;
import dev.penstock.text.Words;
import java.io.PrintWriter;

/** A {@link StatusReport} for people. */
public record StatusText(PrintWriter out) {
    /** Prints it for people or for programs, and returns the exit status that it calls for. */
    public Exit print(StatusReport status, boolean json) {
        if (json) {
            out.println(ReportJson.of(status).toPrettyString());
        } else {
            print(status);
        }
        return status.held().isPresent() ? Exit.HELD : Exit.DONE;
    }

    private void print(StatusReport status) {
        out.println(status.pipeline().name() + ": "
                + status.published().map(run -> shown(status, run)).orElse("nothing has been published yet"));
        status.timeliness()
                .currentAsOf()
                .ifPresent(at -> out.println("  current as of " + Words.timeAndAge(at, status.now())));
        status.timeliness().late().ifPresent(late -> out.println("late: " + Timeliness.describe(late, status.now())));
        status.held().ifPresent(run -> out.println("run " + run.id() + " is held"));
        EvidenceText.list(status.results().stream().filter(result -> result.status() != CheckResult.Status.PASSED))
                .print(out, "  ");
        status.held()
                .ifPresent(run -> out.println("  next: penstock show "
                        + Words.shellWord(status.pipeline().file()) + " " + run.id()));
        if (status.quarantinedRows() > 0) {
            out.println(RunText.inQuarantine(status.quarantinedRows(), status.pipeline()));
        }
        if (!status.lapsed().isEmpty()) {
            out.println(
                    "since its verdict, run " + status.judged().orElseThrow().id() + " no longer passes:");
            EvidenceText.list(status.lapsed().stream()).print(out, "  ");
            out.println("  next: penstock check "
                    + Words.shellWord(status.pipeline().file()));
        }
        status.acceptances()
                .forEach(acceptance ->
                        out.println("in force from run " + acceptance.run() + ": " + RunText.describe(acceptance)));
        status.newest()
                .filter(run -> run.state() != RunState.HELD && run.state() != RunState.PUBLISHED)
                .ifPresent(run -> out.println(
                        run.state() == RunState.SUPERSEDED
                                ? "run " + run.id() + " was rolled back, and returns only by `penstock release`"
                                : "run " + run.id() + " is " + run.state().word()));
        status.rollback().ifPresent(rollback -> {
            out.println("the gate is held after a " + RunText.describe(rollback));
            out.println("  next: penstock resume "
                    + Words.shellWord(status.pipeline().file()));
        });
        if (status.awaitsLoad() && status.rollback().isEmpty()) {
            out.println("the gate waits for a load that begins after the resume");
            out.println(
                    "  next: penstock run " + Words.shellWord(status.pipeline().file()));
        }
        status.pins()
                .forEach(pin ->
                        out.println("pin " + pin.name() + " keeps run " + pin.run() + " as schema " + pin.schema()));
        status.refreshes().forEach(refresh -> out.println(TextTable.printable(refresh.describe(status.now()))));
        for (Failures.Failure failure : status.failures()) {
            out.println("the " + failure.step().word() + " has been failing since "
                    + Words.timeAndAge(failure.since(), status.now()));
            failure.message().lines().forEach(line -> out.println("  " + TextTable.printable(line)));
        }
    }

    private static String shown(StatusReport status, Run run) {
        return "readers see run %d (%s), loaded %s"
                .formatted(
                        run.id(),
                        status.publish().orElseThrow().verdict(),
                        Words.timeAndAge(requireNonNull(run.loadedAt()), status.now()));
    }
}
