package dev.penstock.loader.history;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Scratch;
import dev.penstock.loader.run.Sql;
import dev.penstock.store.VersionedTable;
import dev.penstock.table.Column;
import dev.penstock.table.ColumnType;
import dev.penstock.table.Shape;
import dev.penstock.text.Digest;
import dev.penstock.text.Words;
import dev.penstock.warehouse.dialect.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A table with a {@code snapshot_column}. All its rows have landed in a copy that readers never see. From that it takes
 * the snapshots that changed, one transaction each, and at last the newest one, as the table itself.
 */
final class ColumnSnapshots {
    private static final Pattern USUAL_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( [\\d:.]+)?");

    private final RunDraft draft;
    private final HistoryTable table;
    private final Progress progress;
    private final Sql sql;
    private final LoadedTable landed;
    private final VersionedTable copy;
    private final Optional<DatedHistory> history;
    private final Column column;
    private final ColumnType dateType;

    ColumnSnapshots(RunDraft draft, HistoryTable table, Progress progress) {
        this.draft = draft;
        this.table = table;
        this.progress = progress;
        this.sql = new Sql(draft.raw().dialect());
        this.landed = draft.find(table.table().landsAs()).orElseThrow();
        this.copy = draft.raw().table(landed.shape());
        this.history = table.spec().kept() ? Optional.of(new DatedHistory(draft, table)) : Optional.empty();
        this.column = table.snapshotColumn().orElseThrow();
        this.dateType = history.map(DatedHistory::dateType).orElse(column.type());
    }

    /** @param reloaded whether a person has asked for every snapshot as the source now has it */
    void build(boolean reloaded) {
        String settings =
                Digest.of(landed.recipe(), history.map(DatedHistory::settings).orElse(""));
        Optional<Recipe> built = draft.find(table.name()).map(Recipe::of);
        Recipe recipe = new Recipe(settings, landed.revision());
        draft.noteForeignKeys(table.name(), landed.foreignKeys());
        if (!reloaded
                && built.equals(Optional.of(recipe))
                && history.map(DatedHistory::hasTodaysSettings).orElse(true)) {
            return;
        }
        boolean byChanges = !reloaded
                && built.isPresent()
                && built.equals(draft.previous().copies().stream()
                        .filter(before -> before.name().equals(landed.name()))
                        .findFirst()
                        .map(before -> new Recipe(settings, before.revision())));
        SortedSet<String> changed = dates(byChanges);
        history.ifPresent(kept -> {
            if (!byChanges) {
                changed.addAll(kept.sizes().keySet());
            }
            if (!reloaded) {
                changed.removeAll(leaving(kept, changed));
            }
            take(kept, changed);
        });
        Shape shape = draft.prepare(table.name(), table.table().columns(), table.key());
        Target newest =
                new Target(draft, new RunDraft.Definition(shape, List.of(), landed.foreignKeys(), recipe.text()));
        Scratch.commit(draft, scratch -> {
            history.ifPresent(DatedHistory::applySettings);
            showNewest(newest);
        });
    }

    /** Past snapshots that readers have, and that have only lost rows since. A purge in batches looks just like that. */
    private List<String> leaving(DatedHistory kept, SortedSet<String> changed) {
        NavigableMap<String, String> sizes = kept.sizes();
        List<String> past = changed.stream()
                .filter(date -> sizes.containsKey(date) && sizes.higherKey(date) != null)
                .toList();
        if (past.isEmpty()) {
            return past;
        }
        PassedRun passed = PassedRun.of(draft.records());
        Map<String, String> shown = kept.sizesIn(passed);
        List<String> leaving = new ArrayList<>();
        for (String date : past) {
            long had = Long.parseLong(shown.getOrDefault(date, "0"));
            long has = count(copy.openRows(), date);
            if (has > 0 && has < had && count("(" + copy.changes().added(passed.id(), draft.id()) + ")", date) == 0) {
                leaving.add(date);
                progress.report(
                        "%s: the snapshot of %s has lost %s in the source, and stays whole in the history. If that is a correction, run with --reload %1$s"
                                .formatted(table.name(), date, Words.count(had - has, "row")));
            }
        }
        return leaving;
    }

    private long count(String rows, String date) {
        return draft.records()
                .session()
                .count("select %s from %s c where %s = %s"
                        .formatted(
                                sql.dialect().count("*"), rows, sql.of("c", column.name()), sql.date(date, dateType)));
    }

    private void take(DatedHistory kept, SortedSet<String> changed) {
        List<String> gone = new ArrayList<>();
        for (String date : changed) {
            if (!hasRowsOf(date)) {
                gone.add(date);
                continue;
            }
            Scratch.commit(draft, scratch -> {
                Scratch.Staged snapshot = scratch.stage(table.table().columns(), rowsOf(date));
                kept.put(scratch, date, snapshot);
                progress.report(table.name() + ": snapshot of " + date + ", " + Words.count(snapshot.rows(), "row"));
            });
        }
        for (String date : kept.unpublished(gone)) {
            Scratch.commit(draft, scratch -> kept.withdraw(scratch, date));
            progress.report(table.name() + ": the snapshot of " + date
                    + " is withdrawn, as it left the source while readers did not have it");
        }
    }

    /** A history outlasts the source's own snapshots, so the newest one may be in it alone. */
    private void showNewest(Target newest) {
        Optional<String> date = history.isPresent()
                ? Optional.ofNullable(history.get().sizes().lastEntry()).map(Map.Entry::getKey)
                : dates(false).stream().max(Comparator.naturalOrder());
        if (date.filter(this::hasRowsOf).isPresent()) {
            newest.become(rowsOf(date.get()));
        } else if (history.isPresent()) {
            newest.become(history.get().newestSnapshot());
        } else {
            newest.become(Rows.of(List.of()));
        }
    }

    private String rowsOf(String date) {
        return "select c.* from %s c where %s = %s"
                .formatted(copy.openRows(), sql.of("c", column.name()), sql.date(date, dateType));
    }

    private boolean hasRowsOf(String date) {
        return draft.records()
                .session()
                .first(sql.dialect().limit(rowsOf(date), 1), row -> true)
                .isPresent();
    }

    private SortedSet<String> dates(boolean changedOnly) {
        String text =
                sql.dialect().hashing().canonicalText(sql.converted("d.taken", column.type(), dateType), dateType);
        String query = "select %s, d.is_open from (%s) d"
                .formatted(
                        text,
                        changedOnly
                                ? copy.changes().valuesOf(column.name(), draft.id())
                                : copy.valuesOf(column.name()));
        SortedSet<String> dates = new TreeSet<>();
        draft.records()
                .session()
                .list(
                        query,
                        row -> Map.entry(Objects.requireNonNullElse(row.textOrNull(1), "NULL"), row.number(2) == 1))
                .forEach(found -> {
                    if (USUAL_DATE.matcher(found.getKey()).matches()) {
                        dates.add(found.getKey());
                    } else if (found.getValue()) {
                        throw new PenstockException(
                                table.name(),
                                "it has rows whose " + column.name() + " is " + found.getKey()
                                        + ", which dates no snapshot",
                                "Give them a date, or leave them out with `where`.");
                    }
                });
        return dates;
    }
}
