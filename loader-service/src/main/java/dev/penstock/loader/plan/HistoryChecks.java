package dev.penstock.loader.plan;

import static dev.penstock.table.HistoryNames.*;

import dev.penstock.check.CheckSpec;
import dev.penstock.check.FreeChecks;
import dev.penstock.check.RowRule;
import dev.penstock.check.Rule;
import dev.penstock.check.Severity;
import dev.penstock.check.Tolerance;
import dev.penstock.check.kind.NoOverlap;
import dev.penstock.check.kind.PastVersions;
import dev.penstock.check.kind.SnapshotSizes;
import dev.penstock.check.kind.Unique;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.table.HistoryNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The checks that a history brings. They follow from a run's tables alone, so edited checks need no source. */
record HistoryChecks(Outline table, Outline history, Optional<Outline> snapshots) {
    /** Empty if the table has no history among these. */
    static Optional<HistoryChecks> of(Outline table, Map<String, Outline> all) {
        return Optional.ofNullable(all.get(HistoryNames.history(table.name())))
                .filter(history -> extendsBy(table.key(), List.of(VALID_FROM), history.key()))
                .filter(history -> extendsBy(
                        table.columns().orElse(List.of()),
                        VERSION_COLUMNS,
                        history.columns().orElse(List.of())))
                .map(history -> new HistoryChecks(
                        table,
                        history,
                        Optional.ofNullable(all.get(HistoryNames.snapshots(table.name())))
                                .filter(list ->
                                        list.columns().equals(Optional.of(List.of(SNAPSHOT_DATE, ROW_COUNT))))));
    }

    private static boolean extendsBy(List<String> own, List<String> more, List<String> all) {
        return all.equals(Stream.concat(own.stream(), more.stream()).toList());
    }

    List<CheckSpec> free(FreeChecks ofPipeline) {
        FreeChecks levels = table.freeChecks().over(ofPipeline);
        List<CheckSpec> checks = new ArrayList<>();
        levels.severity(FreeChecks.Kind.HISTORY, FreeChecks.Level.ERROR).ifPresent(severity -> {
            Rule overlap = new NoOverlap(VALID_FROM, VALID_TO, table.key(), false);
            checks.add(spec(history, overlap.describe(), overlap, Optional.empty(), severity));
            checks.add(spec(
                    history,
                    "one_active " + Rule.list(table.key()),
                    new Unique(table.key()),
                    Optional.of(VALID_TO + " is null"),
                    severity));
        });
        snapshots.ifPresent(list -> levels.severity(FreeChecks.Kind.NOT_EMPTIED, FreeChecks.Level.ERROR)
                .ifPresent(severity -> {
                    Rule sizes = new SnapshotSizes();
                    checks.add(spec(list, sizes.describe(), sizes, Optional.empty(), severity));
                }));
        return checks;
    }

    private CheckSpec spec(Outline on, String name, Rule rule, Optional<String> where, Severity severity) {
        return new CheckSpec(
                on.name(), Optional.of(name), rule, where, Tolerance.NONE, severity, Optional.empty(), table.place());
    }

    /** The table is only its newest snapshot, so its row checks must also read what the others brought. */
    Optional<Check> onPastVersions(Check check) {
        boolean quarantines = check.severity() == Severity.QUARANTINE;
        return snapshots.isPresent() && check.table().equals(table.name()) && check.rule() instanceof RowRule rule
                ? Optional.of(new Check(
                        check.name() + " in past versions",
                        check.table(),
                        new PastVersions(rule),
                        check.where(),
                        quarantines ? Tolerance.NONE : check.tolerate(),
                        quarantines ? Severity.ERROR : check.severity(),
                        check.timeoutMillis(),
                        null))
                : Optional.empty();
    }
}
