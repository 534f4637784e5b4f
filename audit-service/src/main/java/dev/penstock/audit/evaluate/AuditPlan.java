package dev.penstock.audit.evaluate;

import static java.util.stream.Collectors.toSet;

import dev.penstock.audit.sql.RunTables;
import dev.penstock.audit.sql.Scope;
import dev.penstock.audit.sql.Version;
import dev.penstock.ledger.Audits;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.decision.Decision;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.pipeline.check.MeasureRule;
import dev.penstock.pipeline.check.SetRule;
import dev.penstock.warehouse.versioned.RawSchema;
import java.math.BigDecimal;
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
 * @param rollbacks how many there had been, so that a later one voids the verdict
 */
public record AuditPlan(String pipeline, Run run, RunTables tables, List<Planned> checks, long rollbacks) {
    /** Whether a check may build on an earlier clean result. */
    public enum Reading {
        CHANGED_ROWS,
        EVERYTHING
    }

    /** @param manifest the run's own, perhaps with edited checks */
    public static AuditPlan read(Records records, RawSchema raw, Run run, Manifest manifest, Reading reading) {
        LongFunction<Version> version =
                id -> new Version(raw, id, records.runs().manifest(id));
        Map<String, Version> pins = new HashMap<>();
        for (Check check : manifest.checks()) {
            if (check.rule() instanceof SetRule.Unchanged unchanged) {
                Optional.ofNullable(unchanged.pin())
                        .flatMap(records.pins()::find)
                        .ifPresent(pin -> pins.put(pin.name().toLowerCase(Locale.ROOT), version.apply(pin.run())));
            }
        }
        RunTables tables = new RunTables(
                new Version(raw, run.id(), manifest),
                records.runs().published().map(shown -> version.apply(shown.id())),
                pins);

        List<Basis> bases = manifest.checks().stream()
                .map(check -> new Basis(tables.current(), check))
                .toList();
        Map<String, Audits.Clean> clean =
                reading == Reading.EVERYTHING || manifest.inPlace().isPresent()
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
                        Scope.of(tables, basis.check()),
                        basis,
                        Optional.of(basis)
                                .filter(Basis::followsChanges)
                                .map(Basis::digest)
                                .map(clean::get),
                        acceptances.stream()
                                .filter(decision -> basis.check().name().equals(decision.subject()))
                                .map(Decision::id)
                                .toList(),
                        history(records, basis, run)))
                .toList();
        return new AuditPlan(
                records.pipeline(), run, tables, checks, records.decisions().rollbacks());
    }

    private static List<BigDecimal> history(Records records, Basis basis, Run run) {
        return basis.check().rule() instanceof MeasureRule.Anomaly
                ? records.audits()
                        .measured(
                                basis.digest(),
                                records.publishLog().goodRuns().stream()
                                        .filter(id -> id < run.id())
                                        .collect(toSet()))
                : List.of();
    }

    public Optional<Long> baseline() {
        return tables.published().map(Version::run);
    }

    /** Whether rows were accepted for one of its checks after it was read. */
    public boolean missesAnAcceptance(Records records) {
        return records.decisions().acceptances().stream()
                .anyMatch(decision -> checks.stream()
                        .anyMatch(check -> check.check().name().equals(decision.subject())
                                && !check.acceptances().contains(decision.id())));
    }

    /** The other runs whose rows the checks read. If one expires meanwhile, what they found cannot be trusted. */
    public Set<Long> runsRead() {
        return Stream.of(
                        baseline().stream(),
                        tables.pins().values().stream().map(Version::run),
                        checks.stream().flatMap(check -> check.clean().stream()).map(Audits.Clean::run))
                .flatMap(Function.identity())
                .collect(toSet());
    }
}
