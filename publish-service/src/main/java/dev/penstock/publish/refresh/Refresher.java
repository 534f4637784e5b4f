package dev.penstock.publish.refresh;

import dev.penstock.azure.Azure;
import dev.penstock.azure.DeltaLogs;
import dev.penstock.azure.powerbi.SemanticModel;
import dev.penstock.contracts.Step;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Refresh;
import dev.penstock.ledger.RunState;
import dev.penstock.pipeline.AzureSpec;
import dev.penstock.pipeline.DatabaseSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.RefreshSpec;
import dev.penstock.publish.gate.GateListener;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Refreshes each semantic model after every move of the gate, at least once. What is owed and what is running are in
 * the ledger, so any publisher can take over from any other.
 */
public final class Refresher implements GateListener {
    private final Ledger ledger;
    private final List<ModelRefresher> models;

    /** When a rollback that waits is to look again. */
    private Optional<Instant> rollbackTurn = Optional.empty();

    public Refresher(Pipeline pipeline, Ledger ledger, Progress progress) {
        this.ledger = ledger;
        Map<AzureSpec, Azure> identities = new HashMap<>();
        this.models = pipeline.publish().refresh().stream()
                .map(spec -> {
                    Azure azure = identities.computeIfAbsent(
                            spec.azure(), identity -> new Azure(identity, NotNow.INSTEAD_OF_WAITING));
                    Optional<DeltaLogs> logs = pipeline.warehouse()
                            .flatMap(DatabaseSpec::fabric)
                            .filter(any -> spec.mode() == RefreshSpec.Mode.DIRECT_LAKE)
                            .map(warehouse -> new DeltaLogs(
                                    azure, warehouse, pipeline.publish().schema()));
                    return new ModelRefresher(spec, new SemanticModel(azure, spec), logs, ledger, progress);
                })
                .toList();
    }

    /**
     * Takes the steps that are due. Call it without the publisher's lease.
     *
     * @return when to call again, while any refresh is open
     */
    public Optional<Instant> follow() {
        return rollbackTurn
                .filter(ledger.clock().instant()::isBefore)
                .or(() ->
                        models.stream().flatMap(model -> follow(model).stream()).min(Comparator.naturalOrder()));
    }

    private Optional<Instant> follow(ModelRefresher model) {
        while (true) {
            Instant now = ledger.clock().instant();
            List<Refresh> open = model.openAmong(
                    ledger.recall(Step.PUBLISH, records -> records.refreshes().open()));
            Optional<Instant> next = open.stream().findFirst().map(model::nextTurn);
            if (next.isEmpty() || next.get().isAfter(now)) {
                return next;
            }
            // A rollback must not queue behind calls to a service that is slow to answer.
            if (ledger.recall(Step.PUBLISH, Refresher::gateIsAboutToMove)) {
                return Optional.of(now.plusSeconds(1));
            }
            model.step(open.get(0), open.size() > 1);
        }
    }

    private static boolean gateIsAboutToMove(Records records) {
        return records.moves().open().isPresent()
                || records.decisions().pending().stream()
                        .anyMatch(decision -> decision.kind() == Decision.Kind.ROLLBACK);
    }

    /** An Import model reads table after table, so a publish in its midst would leave it with parts of two runs. */
    public boolean holdsGate(Records records) {
        List<Refresh> open = open(records);
        return models.stream().anyMatch(model -> model.openAmong(open).stream().anyMatch(model::holdsGate));
    }

    /**
     * Asks after refreshes that someone else started, if the gate is free and about to move forward. Call it without the lease.
     *
     * @return when to ask again, if the gate is to wait
     */
    public Optional<Instant> busyElsewhere() {
        return models.isEmpty() || !ledger.recall(Step.PUBLISH, this::gateWouldAdvance)
                ? Optional.empty()
                : models.stream()
                        .flatMap(model -> model.busyElsewhere().stream())
                        .findFirst();
    }

    private boolean gateWouldAdvance(Records records) {
        return !gateIsAboutToMove(records)
                && !holdsGate(records)
                && (!records.runs().inState(RunState.PASSED).isEmpty()
                        || records.decisions().pending().stream()
                                .anyMatch(decision -> decision.kind() == Decision.Kind.RELEASE));
    }

    @Override
    public boolean makeWay(Lease lease) {
        List<Refresh> open = open(lease.records());
        rollbackTurn = models.stream()
                .flatMap(model -> model.stop(lease, model.openAmong(open)).stream())
                .max(Comparator.naturalOrder());
        return rollbackTurn.isEmpty();
    }

    /** Only a rollback that does not wait moves a gate that is held. */
    @Override
    public void beforeMove(Lease lease) {
        List<Refresh> open = open(lease.records());
        models.forEach(model -> model.openAmong(open).stream()
                .filter(refresh -> refresh.state().isUnderWay())
                .forEach(refresh -> model.cancelBeforeMove(lease, refresh)));
    }

    @Override
    public void moved(Records records, long run) {
        rollbackTurn = Optional.empty();
        models.forEach(model -> records.refreshes().owe(model.name(), run));
    }

    private List<Refresh> open(Records records) {
        return models.isEmpty() ? List.of() : records.refreshes().open();
    }
}
