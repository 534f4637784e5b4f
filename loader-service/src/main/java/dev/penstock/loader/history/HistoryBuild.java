package dev.penstock.loader.history;

import static java.util.Objects.requireNonNull;

import dev.penstock.connector.HistoryInput;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.loader.plan.HistoryTable;
import dev.penstock.loader.plan.LoadPlan;
import dev.penstock.loader.plan.VaultTable;
import dev.penstock.loader.run.PassedRun;
import dev.penstock.loader.run.RunDraft;
import dev.penstock.loader.run.Sql;
import dev.penstock.table.QuarantineNames;
import dev.penstock.warehouse.jdbc.DatabaseException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The step of a run that makes histories, dimensions and the vault from the tables that have landed. */
public final class HistoryBuild {
    private final RunDraft draft;
    private final Set<String> reload;
    private final Progress progress;
    private final Sql sql;
    private final Map<String, FileSnapshots> handedOver = new HashMap<>();
    private final Set<String> built = new HashSet<>();

    /**
     * Makes room in the warehouse, so call it outside a transaction.
     *
     * @param reload a derived table among these is made again from its whole history
     */
    public HistoryBuild(RunDraft draft, LoadPlan plan, Set<String> reload, Progress progress) {
        this.draft = draft;
        this.reload = reload;
        this.progress = progress;
        this.sql = new Sql(draft.raw().dialect());
        plan.history().tables().stream()
                .filter(table -> table.table().comesInDatedSnapshots())
                .forEach(table -> handedOver.put(table.name(), new FileSnapshots(draft, table, progress)));
    }

    /** For the tables whose source hands over dated snapshots, by name. */
    public Map<String, HistoryInput> takers() {
        return Map.copyOf(handedOver);
    }

    /**
     * Builds what an earlier call has not.
     *
     * @param quarantine comes after the newest snapshots have landed, and before all that reads them
     * @return why the run is incomplete, if it is
     */
    public Optional<Manifest.Failure> run(LoadPlan plan, Runnable quarantine) {
        draft.expect(plan.history().provenance());
        Map<String, Runnable> steps = new LinkedHashMap<>();
        List<HistoryTable> dated = plan.history().tables().stream()
                .filter(table -> table.isDated() || table.snapshotColumn().isPresent())
                .toList();
        dated.forEach(
                table -> steps.put(table.spec().kept() ? table.historyName() : table.name(), () -> history(table)));

        steps.put("the quarantine of " + String.join(", ", plan.quarantine().tables()), () -> {
            quarantine.run();
            dated.stream()
                    .filter(table -> table.spec().kept()
                            && draft.find(QuarantineNames.held(table.name())).isPresent())
                    .forEach(table -> new DatedHistory(draft, table).followQuarantine());
        });
        for (HistoryTable table : plan.history().tables()) {
            steps.putIfAbsent(table.spec().kept() ? table.historyName() : table.name(), () -> history(table));
            table.spec()
                    .dimension()
                    .ifPresent(name ->
                            steps.put(name, () -> derive(new Dimension(name, table, Versions.of(draft, table), sql))));
        }
        for (VaultTable table : plan.history().vault()) {
            steps.put(table.name(), () -> derive(new HubOrLink(table, draft, sql)));
            table.feeds().stream()
                    .filter(VaultTable.Feed::hasSatellite)
                    .forEach(feed -> steps.put(
                            feed.satelliteName(),
                            () -> derive(new Satellite(table.hashKey(), feed, Versions.of(draft, feed.table()), sql))));
        }
        for (Map.Entry<String, Runnable> step : steps.entrySet()) {
            try {
                if (built.add(step.getKey())) {
                    step.getValue().run();
                }
            } catch (PenstockException e) {
                if (!draft.isMadeIncompleteBy(e)) {
                    throw e instanceof DatabaseException ? e.within("table " + step.getKey()) : e;
                }
                return Optional.of(new Manifest.Failure(step.getKey(), e.getMessage()));
            }
        }
        return Optional.empty();
    }

    private void history(HistoryTable table) {
        if (table.snapshotColumn().isPresent()) {
            new ColumnSnapshots(draft, table, progress).build(reload.contains(table.name()));
        } else if (table.isDated()) {
            requireNonNull(handedOver.get(table.name())).finish();
        } else {
            new RunHistory(draft, table, PassedRun.of(draft.records())).build();
        }
    }

    private void derive(Derivation table) {
        table.run(draft, reload.contains(table.name()));
    }
}
