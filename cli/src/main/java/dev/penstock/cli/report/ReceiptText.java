package dev.penstock.cli.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.check.Rule;
import dev.penstock.cli.terminal.TextTable;
import dev.penstock.ledger.Receipt;
import dev.penstock.text.Words;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** An erasure's {@link Receipt}, to be read or filed. */
public record ReceiptText(PrintWriter out, boolean json) {
    public void print(Receipt receipt) {
        if (json) {
            printJson(receipt);
            return;
        }
        line("Erasure " + receipt.id() + ": " + receipt.state().word());
        new TextTable()
                .row("what", what(receipt))
                .row("who", receipt.by() + " (login " + receipt.login() + ")")
                .row("why", receipt.reason())
                .row("asked", time(receipt.requestedAt()))
                .row(
                        "erased",
                        Optional.ofNullable(receipt.erasedAt())
                                .map(ReceiptText::time)
                                .orElse("nothing"))
                .print(out, "  ");
        Optional.ofNullable(receipt.note())
                .ifPresent(note ->
                        line((receipt.state() == Receipt.State.REFUSED ? "It was refused: " : "It waits: ") + note));
        if (receipt.erasedAt() == null) {
            return;
        }
        Receipt.Effects effects = receipt.effects();
        print(effects, "Given up: ");
        if (receipt.state() == Receipt.State.DONE) {
            line(receipt.keys() == 0 ? "" : "A second look found none of those rows as they were.");
            line(
                    effects.auditedRun() == null
                            ? "The published run did not change, so its verdict stands."
                            : "The published run, " + effects.auditedRun() + ", was audited in full: "
                                    + (effects.nowFailing().isEmpty()
                                            ? "no check fails that did not before."
                                            : "it now fails " + String.join("; ", effects.nowFailing()) + "."));
        }
        printBeyondReach(effects);
    }

    public void printPreview(Receipt receipt) {
        if (json) {
            printJson(receipt);
            return;
        }
        line("Nothing was changed. With the rows that have been loaded so far, erasing " + what(receipt)
                + " would do this:");
        print(receipt.effects(), "It would give up ");
        Optional.ofNullable(receipt.note())
                .ifPresent(note ->
                        note.lines().forEach(objection -> line("As it stands, it would be refused. " + objection)));
        printBeyondReach(receipt.effects());
    }

    public void list(List<Receipt> receipts) {
        if (json) {
            printJson(receipts);
            return;
        }
        TextTable table = new TextTable().header(List.of("id", "state", "asked", "by", "what"));
        receipts.forEach(receipt -> table.row(
                receipt.id(), receipt.state().word(), time(receipt.requestedAt()), receipt.by(), what(receipt)));
        table.print(out, "");
    }

    private void print(Receipt.Effects effects, String givenUp) {
        TextTable table = new TextTable().header(List.of("rows", "were", "of", "in"));
        effects.lines()
                .forEach(line -> table.row(Words.number(line.rows()), line.action(), line.table(), line.relation()));
        if (effects.lines().isEmpty()) {
            line("  No stored version had other values than today's.");
        } else {
            out.println();
            table.print(out, "  ");
        }
        out.println();
        if (!effects.givenUp().runs().isEmpty()) {
            line(givenUp + effects.givenUp().describe() + ".");
        }
    }

    private void printBeyondReach(Receipt.Effects effects) {
        line("Beyond Penstock's reach:");
        effects.beyondReach().forEach(place -> line("  - " + place));
    }

    private static String what(Receipt receipt) {
        String columns = Rule.list(receipt.columns());
        return receipt.keys() == 0
                ? "the clear values of " + receipt.table() + " " + columns
                : (receipt.columns().isEmpty() ? "" : columns + " of ") + Words.count(receipt.keys(), "key") + " of "
                        + receipt.table();
    }

    private static String time(String instant) {
        return Words.time(Instant.parse(instant));
    }

    private void printJson(Object value) {
        out.println(new ObjectMapper().valueToTree(value).toPrettyString());
    }

    private void line(String text) {
        out.println(TextTable.printable(text));
    }
}
