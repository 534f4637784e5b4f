package dev.penstock.cli.command;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.report.ReceiptText;
import dev.penstock.cli.terminal.Action;
import dev.penstock.cli.terminal.Exit;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.connector.Sources;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.DecisionDraft;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.ledger.Erasures;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.loader.Loader;
import dev.penstock.pipeline.Pipeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        description = "Erase a key's rows, or some of their columns, from every stored version.",
        footer = {
            "",
            "It loads first, and ends with a receipt. It cannot be undone.",
            "",
            "Example:",
            "  penstock erase sales.yaml customers --key id=17 --columns email,name --reason 'request 2291'"
        })
public final class EraseCommand implements Action {
    @Mixin
    PipelineArgument pipeline = new PipelineArgument();

    @Parameters(index = "1", paramLabel = "TABLE", description = "A source's table.")
    String table = "";

    @Option(
            names = "--key",
            paramLabel = "COLUMN=VALUE",
            description = "Repeat it for each column of the key, and for further rows.")
    List<String> keys = new ArrayList<>();

    @Option(
            names = "--keys-from",
            paramLabel = "FILE",
            description = "A CSV file whose header names the key's columns.")
    @Nullable
    Path keysFrom;

    @Option(
            names = "--columns",
            split = ",",
            paramLabel = "COLUMN",
            description = "Keep the rows, and give these columns today's values in every version.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--cascade", description = "Erase the rows that refer to them too.")
    boolean cascade;

    @Option(names = "--give-up", description = "Give up the runs and pins that cannot be cleaned.")
    boolean giveUp;

    @Option(names = "--print", description = "Show every relation and count, and change nothing.")
    boolean print;

    @Option(names = "--json", description = "Print the receipt as JSON.")
    boolean json;

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "Why, such as a ticket's number; it is kept in the ledger.")
    String reason = "";

    @Override
    public Exit run(Invocation invocation) {
        if (keys.isEmpty() == (keysFrom == null)) {
            throw new PenstockException("erase", "it needs either --key or --keys-from", "Write it like --key id=17.");
        }
        KeyList named = keysFrom == null ? KeyList.typed(keys) : KeyList.in(keysFrom);
        ErasureRequest request = new ErasureRequest(
                table,
                named.columns(),
                named.keys(),
                columns.stream().map(String::strip).toList(),
                cascade,
                giveUp);
        Pipeline read = invocation.read(pipeline.file, Pipeline.Part.values());
        Ledger ledger = invocation.ledgerOf(read);
        RunReport.newest(read, ledger);
        Receipt pending = Receipt.pending(
                UUID.randomUUID().toString(),
                new DecisionDraft(
                                Decision.Kind.ERASE,
                                null,
                                table,
                                null,
                                print ? reason : DecisionDraft.required("--reason", reason))
                        .signedByThisUser(ledger),
                named.keys().size(),
                request.columns());
        Loader loader = invocation.own(() -> new Loader(
                read, Sources.openAll(read), ledger, new SnapshotMover(read, ledger, invocation.progress())));
        ReceiptText text = new ReceiptText(invocation.out(), json);
        if (print) {
            text.printPreview(loader.preview(pending, request));
            return Exit.DONE;
        }
        if (read.maskKey().isEmpty()) {
            read.home().toFile().mkdirs();
        }
        ledger.note(records -> new Erasures(records).submit(pending, request));
        try {
            new SinglePass(read, ledger, invocation).run(loader, () -> loader.load(Loader.Request.PLAIN));
        } catch (PenstockException e) {
            invocation
                    .progress()
                    .report(
                            "the erasure " + pending.id()
                                    + " is recorded, and goes on with the next load that ends well; `penstock erasures` shows it");
            throw e;
        }
        Receipt receipt =
                ledger.read(records -> new Erasures(records).find(pending.id())).orElseThrow();
        if (receipt.state() == Receipt.State.REFUSED) {
            invocation.error(requireNonNull(receipt.note()));
            return Exit.FAILED;
        }
        text.print(receipt);
        return receipt.state() == Receipt.State.DONE ? Exit.DONE : Exit.HELD;
    }
}
