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
import dev.penstock.store.VersionedTable;
import dev.penstock.table.QuarantineNames;
import dev.penstock.table.Shape;
import dev.penstock.table.StoredColumn;
import dev.penstock.text.Digest;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Rows;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The step of a run that holds rows back. The tables have their sources' rows; it asks each check for its failing rows and
 * takes those back, until none moves. The audit then asks the same checks again.
 */
public record Quarantine(RunDraft draft, OpenRowViews views, Progress progress) {
    public void run(QuarantinePlan plan) {
        draft.tables().stream()
                .filter(table -> plan.others().contains(table.name()) && holdsAny(table))
                .forEach(this::end);
        if (plan.tables().isEmpty()
                || !plan.tables().stream().allMatch(table -> draft.find(table).isPresent())) {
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
        Map<String, Recipe> recipes = new LinkedHashMap<>();
        for (String table : plan.tables()) {
            List<Check> own =
                    checks.stream().filter(check -> check.table().equals(table)).toList();
            recipes.put(
                    table,
                    new Recipe(
                            table,
                            settings(own, acceptances),
                            own.stream()
                                    .flatMap(check -> QuarantinePlan.parentOf(check).stream())
                                    .filter(parent -> !plan.tables().contains(parent))
                                    .toList()));
        }
        // A version that was kept may be of a run that has been rolled back since.
        boolean doubtful = verified.id() < draft.id() - 1 && draft.previous().quarantinedRows() > 0;
        if (doubtful
                || !recipes.values().stream().allMatch(recipe -> recipe.isMetIn(draft::find))
                || checks.stream().anyMatch(Quarantine::readsMoreThanRows)) {
            Map<String, QuarantinedTable> tables = new LinkedHashMap<>();
            recipes.forEach((table, recipe) -> tables.put(
                    table,
                    new QuarantinedTable(
                            draft,
                            table,
                            recipe.in(draft::find),
                            recipe.isMetIn(draft.previous()::findStored)
                                    && recipe.shapesIn(draft::find)
                                            .equals(recipe.shapesIn(draft.previous()::findStored)),
                            verified)));
            Scratch.commit(
                    draft,
                    scratch -> draft.tryOut(() -> new Sorting(draft, scratch, tables, checks, acceptances).run()));
        }
        show(plan.tables());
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

    /** What decides a table's rows in quarantine, apart from its own rows and other quarantines.
     *
     * @param parents those that have no quarantine */
    private record Recipe(String table, String settings, List<String> parents) {
        String in(Function<String, Optional<LoadedTable>> run) {
            return Digest.of(Stream.concat(
                            Stream.of(settings),
                            parents.stream()
                                    .flatMap(parent -> run.apply(parent).stream())
                                    .map(parent -> parent.revision() + parent.recipe()))
                    .toList());
        }

        boolean isMetIn(Function<String, Optional<LoadedTable>> run) {
            return run.apply(table).map(LoadedTable::landed).isPresent()
                    && run.apply(QuarantineNames.held(table))
                            .map(LoadedTable::recipe)
                            .equals(Optional.of(in(run)));
        }

        List<Shape> shapesIn(Function<String, Optional<LoadedTable>> run) {
            return Stream.concat(Stream.of(table), parents.stream())
                    .flatMap(name -> run.apply(name).stream())
                    .map(LoadedTable::shape)
                    .toList();
        }
    }

    private boolean holdsAny(LoadedTable table) {
        return table.landed() != null
                || draft.find(QuarantineNames.held(table.name()))
                        .filter(held -> held.rows() > 0)
                        .isPresent();
    }

    /** For a table that no longer has a quarantine. */
    private void end(LoadedTable table) {
        draft.commit(records -> {
            draft.tryOut(() -> {
                draft.putBack(table.name());
                draft.find(QuarantineNames.held(table.name()))
                        .ifPresent(held -> draft.write(
                                new RunDraft.Definition(held.shape(), List.of(), List.of(), ""),
                                null,
                                writer -> writer.compare(Rows.of(List.of()))));
            });
            return table;
        });
    }

    private void show(Set<String> tables) {
        Map<String, Shape> shapes = new TreeMap<>();
        Set<String> retyped = Objects.requireNonNullElse(draft.previous().retyped(), Set.of());
        for (String table : tables) {
            LoadedTable held = draft.find(QuarantineNames.held(table)).orElseThrow();
            if (draft.hasChanged(held.name())
                    && held.rows()
                                    + draft.previous()
                                            .copy(held.name())
                                            .map(LoadedTable::rows)
                                            .orElse(0L)
                            > 0) {
                progress.report(table + ": " + Words.count(held.rows(), "row") + " in quarantine");
            }
            if (draft.hasChanged(held.name()) || retyped.contains(table)) {
                shapes.put(table, asShown(held.shape()));
            }
        }
        if (!shapes.isEmpty()) {
            views.show(shapes);
        }
    }

    /** The columns of its view in the quarantine's schema. */
    private static Shape asShown(Shape held) {
        return new Shape(
                held.name(),
                Stream.concat(
                                held.columns().stream()
                                        .filter(column -> !column.name().startsWith(VersionedTable.RESERVED_PREFIX)),
                                Stream.of(
                                        new StoredColumn(
                                                "_check", QuarantineNames.CHECK.type(), QuarantineNames.CHECK.name()),
                                        new StoredColumn(
                                                "_since_run",
                                                QuarantineNames.SINCE.type(),
                                                QuarantineNames.SINCE.name())))
                        .toList(),
                List.of());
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
