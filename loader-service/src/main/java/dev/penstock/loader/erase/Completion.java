package dev.penstock.loader.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.contracts.Step;
import dev.penstock.error.TransientException;
import dev.penstock.evaluation.AuditPlan;
import dev.penstock.evaluation.Evaluation;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Erasures;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.run.Purge;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.store.RawSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Ends an erasure whose rows have changed: it gives up the runs that could not be cleaned, purges, and audits what readers see. */
public record Completion(Pipeline pipeline, Ledger ledger, Progress progress) {
    /** It is safe to repeat. Returns whether the erasure still waits. */
    public boolean advance(String id) {
        try (Lease lease = ledger.lease(Step.LOAD, progress)) {
            Receipt receipt = new Erasures(lease.records()).find(id).orElseThrow();
            if (receipt.state() != Receipt.State.WAITING) {
                return false;
            }
            RawSchema raw = new RawSchema(ledger.dialect(), pipeline.rawSchema());
            Receipt.Effects effects = receipt.effects();
            Optional<String> obstacle = effects.givenUp().runs().isEmpty()
                    ? Optional.empty()
                    : giveUp(effects.givenUp().runs(), raw);
            if (obstacle.isPresent()) {
                if (!obstacle.get().equals(receipt.note())) {
                    lease.write(records ->
                            new Erasures(records).save(receipt.with(Receipt.State.WAITING, effects, obstacle.get())));
                    progress.report("the erasure " + id + " waits: " + obstacle.get());
                }
                return true;
            }
            lease.forget();
            if (!lease.records().runs().inState(RunState.EXPIRED).isEmpty()) {
                new Purge(lease, raw).run();
            }
            Optional<Run> shown = lease.records()
                    .runs()
                    .published()
                    .filter(any -> effects.auditedRun() != null
                            || !effects.givenUp().runs().isEmpty());
            Receipt.Effects audited = new Receipt.Effects(
                    effects.lines(),
                    effects.givenUp(),
                    shown.map(Run::id).orElse(null),
                    shown.map(run -> nowFailing(run, raw)).orElse(List.of()),
                    effects.beyondReach());
            lease.write(records -> new Erasures(records).save(receipt.with(Receipt.State.DONE, audited, null)));
            progress.report("the erasure " + id + " is done");
            return false;
        }
    }

    /** Returns why it cannot yet, if it cannot. */
    private Optional<String> giveUp(List<Long> ids, RawSchema raw) {
        return ledger.read(records -> obstacle(records, ids)).or(() -> {
            try (Lease publish = ledger.lease(Step.PUBLISH, progress)) {
                Optional<String> obstacle = obstacle(publish.records(), ids);
                if (obstacle.isEmpty()) {
                    publish.write(records -> expire(records, ids, raw));
                }
                return obstacle;
            }
        });
    }

    private static List<Run> kept(Records records, List<Long> ids) {
        return records.runs().all().stream()
                .filter(run -> ids.contains(run.id()) && run.state() != RunState.EXPIRED)
                .toList();
    }

    private Optional<String> obstacle(Records records, List<Long> ids) {
        Optional<Run> newest = records.runs().newestSealed();
        return kept(records, ids).stream()
                .filter(run -> (run.state() != RunState.HELD && run.state() != RunState.SUPERSEDED)
                        || newest.equals(Optional.of(run))
                        || records.moves().isOpenFor(run.id()))
                .findFirst()
                .map(run -> "run " + run.id()
                        + " goes once a later one is published; `penstock status` says what holds that up")
                .or(() -> records.pins().all().stream()
                        .filter(pin -> ids.contains(pin.run()))
                        .findFirst()
                        .map(pin -> "the pin " + pin.name() + " still keeps run " + pin.run()
                                + "; `penstock unpin` says why, if it cannot go"));
    }

    private static void expire(Records records, List<Long> ids, RawSchema raw) {
        List<Run> runs = kept(records, ids);
        if (!runs.isEmpty() && !records.runs().expire(runs)) {
            throw new TransientException(
                    records.pipeline(), "a run that was to be given up is being audited again", "Try again.");
        }
        new GateCopies(records, raw).emptyStaleTables(new KeptRuns(records));
    }

    /** A check that compares with the run before judged a change, which an erasure is not. */
    private List<String> nowFailing(Run run, RawSchema raw) {
        Set<String> failedBefore = ledger.read(records -> records.audits().results(run.id())).stream()
                .filter(result -> result.status().holds())
                .map(CheckResult::name)
                .collect(toSet());
        AuditPlan plan = ledger.read(records -> {
            Manifest manifest = records.runs().manifest(run.id());
            return AuditPlan.read(
                    records,
                    raw,
                    run,
                    manifest.withChecks(manifest.checks().stream()
                            .filter(check -> !check.comparesWithPublished())
                            .toList()),
                    AuditPlan.Reading.EVERYTHING,
                    requireNonNull(run.loadedAt()));
        });
        return new Evaluation(plan, ledger.warehouse())
                .results().stream()
                        .filter(result -> result.status().holds() && !failedBefore.contains(result.name()))
                        .map(CheckResult::name)
                        .toList();
    }
}
