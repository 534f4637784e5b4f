package dev.penstock.cli.command;

import dev.penstock.cli.report.ReceiptText;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Erasures;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Receipt;
import dev.penstock.pipeline.Pipeline;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erasures",
        description = "List the erasures, or print one's receipt again.",
        footer = {"", "Example:", "  penstock erasures sales.yaml"})
public final class ErasuresCommand implements Action {
    @Mixin
    PipelineArgument pipeline = new PipelineArgument();

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "The erasure's id.")
    @Nullable
    String id;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public Exit run(Invocation invocation) {
        Pipeline read = invocation.read(pipeline.file);
        Ledger ledger = invocation.ledgerOf(read);
        List<Receipt> all = ledger.exists() ? ledger.read(records -> new Erasures(records).all()) : List.of();
        ReceiptText text = new ReceiptText(invocation.out(), json);
        if (id == null) {
            text.list(all);
        } else {
            text.print(all.stream()
                    .filter(receipt -> receipt.id().equals(id))
                    .findFirst()
                    .orElseThrow(() -> new PenstockException(
                            read.name(), "it has no erasure with that id", "Leave the id out, to list them.")));
        }
        return Exit.DONE;
    }
}
