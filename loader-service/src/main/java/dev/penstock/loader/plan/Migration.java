package dev.penstock.loader.plan;

import static java.util.Objects.requireNonNull;

import dev.penstock.connector.ColumnChange;
import dev.penstock.connector.Loss;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.connector.Sources;
import dev.penstock.connector.TableSelection;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.loader.warehouse.WarehouseCatalog;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.text.Names;
import dev.penstock.warehouse.dialect.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What {@code migrate} would be asked to allow. It changes nothing. */
public final class Migration {
    private final Pipeline pipeline;
    private final Records records;
    private final Dialect dialect;
    private final Map<Source, List<SourceTable>> outside;
    private final Map<SourceSpec, List<SourceTable>> written = new LinkedHashMap<>();
    private final List<SourceTable> tables;
    private final Manifest loaded;
    private final List<String> reload;

    /** @param reload tables to make from the files that are there, as typed */
    public Migration(
            Pipeline pipeline,
            Records records,
            Dialect dialect,
            Map<Source, List<SourceTable>> outside,
            List<String> reload) {
        this.reload = reload;
        this.pipeline = pipeline;
        this.records = records;
        this.dialect = dialect;
        this.outside = outside;
        pipeline.warehouseSources()
                .forEach(spec -> written.put(
                        spec, TableSelection.select(spec, new WarehouseCatalog(records.session(), dialect))));
        this.tables = Stream.concat(outside.values().stream(), written.values().stream())
                .flatMap(List::stream)
                .toList();
        this.loaded = records.runs()
                .newest()
                .map(run -> records.runs().manifest(run.id()))
                .orElse(Manifest.EMPTY);
    }

    /** The plan that a load would make now. */
    public LoadPlan plan() {
        return new LoadPlan(
                        pipeline,
                        outside.values().stream().flatMap(List::stream).toList(),
                        dialect)
                .with(pipeline, written.values().stream().flatMap(List::stream).toList());
    }

    /** Those of every source, each with the names that its columns have had. */
    public Map<SourceTable, Provenance> tables(List<Loss> allowed) {
        LossGuard guard = new LossGuard(pipeline, records, loaded, allowed);
        Map<SourceTable, Provenance> all = new LinkedHashMap<>();
        BiConsumer<SourceSpec, List<SourceTable>> add = (source, own) -> {
            Map<String, Provenance> known = guard.provenanceOf(source, own);
            own.forEach(table -> all.put(table, requireNonNull(known.get(table.name()))));
        };
        outside.forEach((source, own) -> add.accept(source.spec(), own));
        written.forEach(add);
        return all;
    }

    public List<Loss> awaitingConsent() {
        return awaitingConsent(List.of());
    }

    /** @param renames each as {@code table.old=new} */
    public List<Loss> with(List<String> renames) {
        List<Loss> losses = new ArrayList<>();
        renames.forEach(typed -> losses.add(rename(typed, losses)));
        losses.addAll(awaitingConsent(List.copyOf(losses)));
        for (Loss.Excluded kept : new Exclusions(pipeline, records).inKeptRuns(tables, loaded)) {
            if (losses.stream()
                    .noneMatch(loss -> loss instanceof Loss.Excluded named
                            && named.table().equals(kept.table())
                            && named.column().equals(kept.column()))) {
                losses.add(kept);
            }
        }
        return losses;
    }

    /** @param renames may hold other losses too */
    public List<Loss> awaitingConsent(List<Loss> renames) {
        LossGuard guard = new LossGuard(pipeline, records, loaded, renames);
        List<Loss> losses =
                guard.lossesOf(outside, source -> Sources.positionOf(source.spec(), pipeline, records), reload);
        written.forEach((spec, own) -> losses.addAll(guard.lossesOf(spec, own)));
        if (!written.isEmpty()) {
            losses.addAll(guard.lossesOfLeaving(tables));
        }
        return losses;
    }

    /** Names may hold dots and equals signs, so it is matched against what can be meant, not taken apart. */
    private Loss.Renamed rename(String typed, List<Loss> earlier) {
        Map<String, Loss.Renamed> possible = new LinkedHashMap<>();
        for (Loss loss : awaitingConsent(earlier)) {
            if (loss instanceof ColumnChange gone && gone.isDropped()) {
                gone.successors()
                        .forEach(next -> possible.put(
                                gone.table() + "." + gone.column() + "=" + next.name(),
                                new Loss.Renamed(gone.table(), gone.column(), next.name())));
            }
        }
        List<String> matches = Names.matches(typed, possible.keySet());
        if (matches.size() != 1) {
            throw new PenstockException(
                    "--rename " + typed,
                    "it does not name a column that is gone and one that is new in the same table",
                    possible.isEmpty()
                            ? "No table has both. `penstock migrate --print` shows what waits."
                            : "Write it as table.old=new. " + Names.suggest(typed, possible.keySet()));
        }
        return requireNonNull(possible.get(matches.get(0)));
    }
}
