package dev.penstock.loader.quarantine;

import static java.util.stream.Collectors.toSet;

import dev.penstock.check.RowRule;
import dev.penstock.check.Severity;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.manifest.Check;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.plan.QuarantinePlan;
import dev.penstock.loader.run.OpenRowViews;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.sql.OutsideReads;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.Shape;
import dev.penstock.text.Digest;
import dev.penstock.text.Words;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The step of a run that makes each table with a quarantine from its landed rows. It writes them all, then asks each check
 * for its failing rows and takes those back, until none moves. The audit then asks the same checks again.
 */
public record Quarantine(RunDraft draft, OpenRowViews views, Progress progress) {
    public void run(QuarantinePlan plan) {
        if (plan.tables().isEmpty()
                || !plan.tables().stream()
                        .allMatch(table ->
                                draft.find(QuarantineNames.landed(table)).isPresent())) {
            return;
        }
        List<Check> checks = plan.checks().stream()
                .filter(check -> QuarantinePlan.parentOf(check)
                        .map(parent -> plan.tables().contains(parent) || check.severity() == Severity.QUARANTINE)
                        .orElse(check.severity() != Severity.WARN))
                .sorted(Comparator.comparing(check -> !(check.rule() instanceof RowRule)))
                .toList();
        PassedRun verified = PassedRun.of(draft.records());
        List<Decision> acceptances = draft.records().decisions().acceptances();
        Map<String, QuarantinedTable> tables = new LinkedHashMap<>();
        for (String table : plan.tables()) {
            List<Check> own =
                    checks.stream().filter(check -> check.table().equals(table)).toList();
            tables.put(
                    table,
                    new QuarantinedTable(
                            draft,
                            table,
                            settings(own, acceptances),
                            inputs(table, own, plan),
                            verified,
                            plan.uniquelyKeyed().contains(table)));
        }
        // A version that was kept may be of a run that has been rolled back since.
        boolean doubtful = verified.id() < draft.id() - 1 && draft.previous().quarantinedRows() > 0;
        if (doubtful
                || tables.values().stream().anyMatch(QuarantinedTable::isBehind)
                || checks.stream().anyMatch(Quarantine::readsMoreThanRows)) {
            Scratch.commit(
                    draft,
                    scratch -> draft.tryOut(() -> new Sorting(draft, scratch, tables, checks, acceptances).run()));
            show(tables.values());
        }
    }

    private static boolean readsMoreThanRows(Check check) {
        return check.severity() == Severity.QUARANTINE
                && (check.readsClock()
                        || Stream.concat(check.rule().sql().stream(), Stream.ofNullable(check.where()))
                                .anyMatch(OutsideReads::in));
    }

    /** With other settings, every row is judged again. */
    private static String settings(List<Check> checks, List<Decision> acceptances) {
        return Digest.of(checks.stream()
                .flatMap(check -> Stream.concat(
                        Stream.of(
                                check.name(),
                                Check.digestOf(check.rule()),
                                String.valueOf(check.where()),
                                check.severity().name()),
                        Sorting.acceptancesOf(check, acceptances).stream()))
                .toList());
    }

    private List<String> inputs(String table, List<Check> checks, QuarantinePlan plan) {
        return Stream.concat(
                        Stream.of(QuarantineNames.landed(table)),
                        checks.stream()
                                .flatMap(check -> QuarantinePlan.parentOf(check).stream())
                                .filter(parent -> !plan.tables().contains(parent)))
                .toList();
    }

    private void show(Collection<QuarantinedTable> tables) {
        Map<String, Shape> shapes = new TreeMap<>();
        for (QuarantinedTable table : tables) {
            LoadedTable held = draft.find(QuarantineNames.held(table.name())).orElseThrow();
            if (draft.hasChanged(held.name())
                    && held.rows()
                                    + draft.previous()
                                            .copy(held.name())
                                            .map(LoadedTable::rows)
                                            .orElse(0L)
                            > 0) {
                progress.report(table.name() + ": " + Words.count(held.rows(), "row") + " in quarantine");
            }
            if (draft.hasChanged(held.name())) {
                shapes.put(table.name(), table.heldAsShown());
            }
        }
        if (!shapes.isEmpty()) {
            views.show(shapes);
        }
    }

    /** Drops the views of the tables that no longer have a quarantine. */
    public void hideRetired() {
        views.dropViewsOf(draft.previous().tableNames().stream()
                .filter(table ->
                        draft.previous().copy(QuarantineNames.held(table)).isPresent()
                                && draft.find(QuarantineNames.held(table)).isEmpty())
                .collect(toSet()));
    }
}
