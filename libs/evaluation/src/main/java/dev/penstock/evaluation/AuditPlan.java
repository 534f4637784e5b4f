package dev.penstock.evaluation;

import static java.util.stream.Collectors.toSet;

import dev.penstock.check.RunTables;
import dev.penstock.check.Scope;
import dev.penstock.ledger.Audits;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Measurements;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Verdict;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.store.RawSchema;
import dev.penstock.table.RunRows;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * Everything that an audit of one run takes from the ledger, read at one moment.
 *
 * @param at what {@code freshness} counts an age up to
 * @param rollbacks how many there had been, so that a later one voids the verdict
 */
public record AuditPlan(
        String pipeline,
        Run run,
        Instant at,
        Manifest manifest,
        RunTables tables,
        List<Planned> checks,
        long rollbacks) {
    /** Whether a check may build on an earlier clean result. */
    public enum Reading {
        CHANGED_ROWS,
        EVERYTHING
    }

    /** @param manifest the run's own, perhaps with edited checks */
    public static AuditPlan read(
            Records records, RawSchema raw, Run run, Manifest manifest, Reading reading, Instant at) {
        LongFunction<RunRows> version = id -> records.runs().manifest(id).rows(raw, id);
        Map<String, RunRows> pins = new HashMap<>();
        for (Check check : manifest.checks()) {
            check.rule()
                    .comparedPin()
                    .flatMap(records.pins()::find)
                    .ifPresent(pin -> pins.put(pin.name().toLowerCase(Locale.ROOT), version.apply(pin.run())));
        }
        RunTables tables = new RunTables(
                raw.dialect(),
                manifest.rows(raw, run.id()),
                baseline(records, run).map(version::apply),
                pins);

        List<Basis> bases = manifest.checks().stream()
                .map(check -> new Basis(manifest, check))
                .toList();
        Map<String, Audits.Clean> clean = reading == Reading.EVERYTHING || !manifest.keepsVersions()
                ? Map.of()
                : records.audits()
                        .lastClean(
                                bases.stream()
                                        .filter(Basis::followsChanges)
                                        .map(Basis::digest)
                                        .collect(toSet()),
                                run.id());
        List<Decision> acceptances = records.decisions().acceptances();
        List<Planned> checks = bases.stream()
                .map(basis -> new Planned(
                        basis.check(),
                        new Scope(tables, basis.check().table(), basis.check().where()),
                        basis,
                        Optional.of(basis)
                                .filter(Basis::followsChanges)
                                .map(Basis::digest)
                                .map(clean::get),
                        idsFor(basis.check(), acceptances),
                        history(records, basis, run)))
                .toList();
        return new AuditPlan(
                records.pipeline(),
                run,
                at,
                manifest,
                tables,
                checks,
                records.decisions().rollbacks());
    }

    /** The published run; for that run itself, the one that it was audited against, while that is kept. */
    private static Optional<Long> baseline(Records records, Run run) {
        return records.runs()
                .published()
                .map(Run::id)
                .flatMap(shown -> shown != run.id()
                        ? Optional.of(shown)
                        : records.audits()
                                .verdict(shown)
                                .map(Verdict::baseline)
                                .flatMap(records.runs()::find)
                                .filter(earlier -> earlier.state() != RunState.EXPIRED)
                                .map(Run::id));
    }

    private static List<String> idsFor(Check check, List<Decision> acceptances) {
        return acceptances.stream()
                .filter(decision -> check.name().equals(decision.subject()))
                .map(Decision::id)
                .toList();
    }

    private static List<BigDecimal> history(Records records, Basis basis, Run run) {
        return basis.remembered().isPresent() ? new Measurements(records).before(run.id(), basis.digest()) : List.of();
    }

    /** Keeps what its checks need of earlier runs from expiring with those. */
    public void remember(Records records) {
        checks.stream()
                .filter(check -> check.basis().remembered().isPresent())
                .forEach(check ->
                        new Measurements(records).remember(check.basis().digest()));
    }

    public Optional<Long> baseline() {
        return tables.published().map(RunRows::run);
    }

    /** Whether its checks' acceptances are still those that it read. */
    public boolean hasCurrentAcceptances(Records records) {
        List<Decision> current = records.decisions().acceptances();
        return checks.stream().allMatch(check -> check.acceptances().equals(idsFor(check.check(), current)));
    }

    /** The other runs whose rows the checks read. If one expires meanwhile, what they found cannot be trusted. */
    public Set<Long> runsRead() {
        return Stream.of(
                        baseline().stream(),
                        tables.pins().values().stream().map(RunRows::run),
                        checks.stream().flatMap(check -> check.clean().stream()).map(Audits.Clean::run))
                .flatMap(Function.identity())
                .collect(toSet());
    }
}
