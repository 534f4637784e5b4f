package dev.penstock.ledger;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code dq.erasure}, kept for ever. Anyone may ask for one; only the loader carries it out. */
public record Erasures(Records records) {
    /** Records a request and wakes the loader, unless its id has asked before. */
    public void submit(Receipt pending, ErasureRequest request) {
        if (find(pending.id()).isEmpty()) {
            add(pending, LedgerJson.write(request));
            records.outbox().add(Step.LOAD, null, new Payload.LoadRequested(null));
        }
    }

    /** For one that needed no request. */
    public void add(Receipt receipt) {
        add(receipt, null);
    }

    private void add(Receipt receipt, @Nullable String request) {
        records.execute(
                "insert into dq.erasure (state, erasure_id, requested_at, request, receipt, pipeline) values (?, ?, ?, ?, ?, ?)",
                receipt.state(),
                receipt.id(),
                records.now(),
                request,
                LedgerJson.write(receipt));
    }

    /** The ids of those that are pending or waiting, oldest first. */
    public List<String> open() {
        return idsOf(records.rows(Part.ERASURES));
    }

    public List<String> pending() {
        return idsOf(records.rows(Part.ERASURES)
                .filter(row -> row.word("state", Receipt.State.class) == Receipt.State.PENDING));
    }

    private static List<String> idsOf(Stream<Cells> rows) {
        return rows.sorted(Comparator.comparing(row -> row.instant("requested_at")))
                .map(row -> row.text("erasure_id"))
                .distinct()
                .toList();
    }

    public Optional<Receipt> find(String id) {
        return records.first(
                "select receipt from dq.erasure where erasure_id = ? and pipeline = ?",
                row -> LedgerJson.read(row.text(1), Receipt.class),
                id);
    }

    /** Oldest first. */
    public List<Receipt> all() {
        return records.list(
                "select receipt from dq.erasure where pipeline = ? order by requested_at",
                row -> LedgerJson.read(row.text(1), Receipt.class));
    }

    /** Empty once it is no longer pending. */
    public Optional<ErasureRequest> request(String id) {
        return records.first(
                "select request from dq.erasure where request is not null and erasure_id = ? and pipeline = ?",
                row -> LedgerJson.read(row.text(1), ErasureRequest.class),
                id);
    }

    /** Its request, and so its keys, are gone from then on. */
    public void save(Receipt receipt) {
        records.execute(
                "update dq.erasure set state = ?, request = null, receipt = ? where erasure_id = ? and pipeline = ?",
                receipt.state(),
                LedgerJson.write(receipt),
                receipt.id());
    }
}
