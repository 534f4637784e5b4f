package dev.penstock.cli.demo;

import static java.util.stream.Collectors.joining;

import dev.penstock.cli.report.EvidenceText;
import dev.penstock.cli.report.ReaderQuery;
import dev.penstock.cli.report.RunText;
import dev.penstock.contracts.CloudEvents;
import dev.penstock.contracts.Payload;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.report.RunReport;
import java.io.PrintWriter;
import java.util.List;

/** What the demo tells. Every figure that it prints is read back from the ledger, the views or the webhook. */
public final class Story {
    private static final String INDENT = "   ";
    private static final String TOTALS =
            "select (select run_id from _freshness) as run, count(*) as orders, sum(total) as revenue from orders";

    private static final String ONE_CUSTOMER =
            "select id, name, country, validfrom, validto, isactive from customers_history where id = 7 order by validfrom";

    private static final String HELD_BACK =
            "select id, _check, _since_run from shop_quarantine.customers union all select id, _check, _since_run from shop_quarantine.orders";

    private final DemoStage stage;
    private final PrintWriter out;
    private long lastRun;

    public Story(DemoStage stage, PrintWriter out) {
        this.stage = stage;
        this.out = out;
    }

    public void tell() {
        out.println("Running, each in a process of its own: "
                + stage.services().processes().entrySet().stream()
                        .map(process ->
                                process.getKey() + " (pid " + process.getValue().pid() + ")")
                        .collect(joining(", ")));
        out.println("The pipeline file: " + stage.pipeline().file());

        chapter("1. The first load");
        reportRun(RunState.PUBLISHED);
        askAsAnalyst("An analyst's query:");

        chapter("2. A day's changes: new orders, shipments, cancellations, and a customer who moves");
        stage.shop().tradeForADay();
        stage.requestLoad();
        reportRun(RunState.PUBLISHED);
        askAsAnalyst("The analyst's query:");

        chapter("3. A bad load: an import writes orders for a customer that does not exist, and garbles another");
        stage.shop().importOrdersOfAnUnknownCustomer();
        stage.requestLoad();
        reportRun(RunState.HELD);
        reportAlert();
        askAsAnalyst("The analyst's query still returns the earlier totals:");

        chapter("4. The source is fixed: one customer is added, the other put right");
        stage.shop().fixTheImport();
        stage.requestLoad();
        reportRun(RunState.PUBLISHED);
        reportAlert();
        askAsAnalyst("The analyst's query:");

        chapter("5. Seven more orders, one of them by a new customer with a bad email address");
        stage.shop().signUpWithABadEmail();
        stage.requestLoad();
        reportRun(RunState.PUBLISHED);
        reportAlert();
        out.println(INDENT + "She and her order wait in quarantine, where an engineer can see why:");
        ReaderQuery.print(stage.pipeline(), stage.ledger().warehouse(), HELD_BACK, out, INDENT + "  ");
        askAsAnalyst("The analyst has the other six orders:");
        chapter("6. The address is corrected, and the rows come back by themselves");
        stage.shop().correctTheEmail();
        stage.requestLoad();
        reportRun(RunState.PUBLISHED);
        askAsAnalyst("The analyst's query:");
        chapter("7. One customer's history: it has the move, and nothing of the run that was held");
        ReaderQuery.print(stage.pipeline(), stage.ledger().warehouse(), ONE_CUSTOMER, out, INDENT);
    }

    private void chapter(String title) {
        out.println();
        out.println(title);
    }

    private void reportRun(RunState expected) {
        RunReport report = stage.awaitRunAfter(lastRun);
        lastRun = report.run().id();
        new RunText(out).printTables(report, INDENT);
        List<CheckResult> failed = report.evidence().results().stream()
                .filter(result -> result.status().holds())
                .toList();
        out.printf(
                "%sRun %d is %s: %d of %d checks passed.%n",
                INDENT,
                lastRun,
                report.run().state().word(),
                report.evidence().results().stream()
                        .filter(result -> result.status() == CheckResult.Status.PASSED)
                        .count(),
                report.evidence().results().size());
        failed.forEach(result -> new EvidenceText(report.evidence()).printFailure(result, out, INDENT));
        if (report.run().state() != expected) {
            throw new PenstockException(
                    "the demo", "run " + lastRun + " should have been " + expected.word(), "Report this as a bug.");
        }
    }

    private void reportAlert() {
        AlertReceiver.Received alert = stage.awaitAlert();
        String said = alert.event().data() instanceof Payload.AuditFailed held
                ? "run " + held.run() + " is held by "
                        + held.failures().stream()
                                .map(failure -> failure.check() + ", " + failure.failedRows() + " rows")
                                .collect(joining("; "))
                : alert.event().data() instanceof Payload.Published published
                        ? "run " + published.run() + " is published"
                        : alert.event().data() instanceof Payload.RowsQuarantined held
                                ? "run " + held.run() + " has " + held.rows() + " rows in quarantine"
                                : CloudEvents.write(alert.event());
        out.println(INDENT + "The webhook received the alert \"" + alert.kind() + "\": " + said + ".");
    }

    private void askAsAnalyst(String lead) {
        out.println(INDENT + lead);
        ReaderQuery.print(stage.pipeline(), stage.ledger().warehouse(), TOTALS, out, INDENT + "  ");
    }
}
