package dev.penstock.loader.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.penstock.connector.Loss;
import dev.penstock.connector.Source;
import dev.penstock.connector.SourceTable;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.SourceSpec;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.table.HistoryNames;
import dev.penstock.text.Names;
import dev.penstock.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Sees all that a load would take from readers or from history, before it is taken. What can be read again goes
 * through, and is named when the run is sealed; if that is most of a table, the audit holds the run. What cannot be had
 * back, or what the source has taken away unasked, stops the load until a person says yes.
 *
 * @param loaded the tables as the load finds them
 * @param allowed what a person has said yes to
 */
public record LossGuard(Pipeline pipeline, Records records, Manifest loaded, List<Loss> allowed) {
    private static final int MOST_NAMED = 10;

    /**
     * What a load of the outside sources would lose; with no {@code warehouse} source, that is all of it.
     *
     * @param reload the tables that a person has asked to reload, as typed
     */
    public List<Loss> lossesOf(
            Map<Source, List<SourceTable>> catalogs, Function<Source, Optional<String>> position, List<String> reload) {
        List<Loss> losses = new ArrayList<>();
        catalogs.forEach((source, tables) -> {
            losses.addAll(source.losses(position.apply(source), tables));
            List<String> names = tables.stream().map(SourceTable::name).toList();
            for (SourceTable table : tables) {
                boolean asked = reload.stream()
                        .anyMatch(typed -> Names.matches(typed, names).contains(table.name()));
                loaded.find(table.name())
                        .flatMap(before -> source.lossOf(table, before, asked))
                        .ifPresent(loss -> losses.add(asked ? new Loss.Reload(loss) : loss));
            }
            losses.addAll(lossesOf(source.spec(), tables));
        });
        if (pipeline.warehouseSources().isEmpty()) {
            losses.addAll(lossesOfLeaving(
                    catalogs.values().stream().flatMap(List::stream).toList()));
        }
        return losses;
    }

    /** What the tables of one source would lose. */
    public List<Loss> lossesOf(SourceSpec source, List<SourceTable> tables) {
        List<Loss> losses = new ArrayList<>(new Exclusions(pipeline, records).needingConsent(tables, loaded));
        for (SourceTable table : tables) {
            columnsOf(source, table).ifPresent(columns -> {
                columns.requireNamesFree();
                columns.requireKeyMaskedAsBefore();
                losses.addAll(columns.awaitingMigration());
                losses.addAll(columns.remasked());
            });
            losses.addAll(unmasked(source, table));
            loaded.find(table.name())
                    .filter(before -> before.accumulates() && !(table.spec().origin() instanceof TableSpec.FileSet))
                    .ifPresent(before -> losses.add(fromFiles(before, "it no longer comes from files")));
        }
        return losses;
    }

    /** Its masked columns that are stored clear. One that the newest run lacks may be in an earlier one. */
    private List<Loss.Masked> unmasked(SourceSpec source, SourceTable table) {
        if (table.spec().mask().isEmpty()) {
            return List.of();
        }
        Map<String, List<String>> former =
                columnsOf(source, table).map(SchemaGuard::formerNames).orElse(Map.of());
        return table.masks().keySet().stream()
                .filter(column -> {
                    List<String> names = Stream.concat(
                                    Stream.of(column), former.getOrDefault(column, List.of()).stream())
                            .toList();
                    Function<Manifest, Stream<Boolean>> isClear = run -> run.find(table.name()).stream()
                            .flatMap(then -> names.stream()
                                    .filter(then.shape().columnNames()::contains)
                                    .limit(1)
                                    .map(name -> !then.masks().containsKey(name)));
                    return isClear.apply(loaded)
                            .findFirst()
                            .orElseGet(() -> records.runs().all().stream()
                                    .flatMap(run -> isClear.apply(records.runs().manifest(run.id())))
                                    .anyMatch(clear -> clear));
                })
                .map(column -> new Loss.Masked(table.name(), column, ""))
                .toList();
    }

    /** What is lost with the tables that leave, where these are all that the pipeline's sources have. */
    public List<Loss> lossesOfLeaving(List<SourceTable> tables) {
        Set<String> staying = new HashSet<>();
        for (SourceTable table : tables) {
            staying.add(table.name());
            if (table.spec().history().kept()) {
                staying.add(HistoryNames.history(table.name()));
            }
        }
        return loaded.tables().stream()
                .filter(table -> !staying.contains(table.name()))
                .flatMap(table -> leaving(table, tables).stream())
                .toList();
    }

    /** The tables as they are to be loaded. */
    public List<SourceTable> narrow(SourceSpec source, List<SourceTable> tables) {
        return tables.stream()
                .map(table ->
                        columnsOf(source, table).map(SchemaGuard::narrowed).orElse(table))
                .toList();
    }

    /** What the run is to record of them, by table. */
    public Map<String, Provenance> provenanceOf(SourceSpec source, List<SourceTable> tables) {
        return tables.stream()
                .collect(toMap(
                        SourceTable::name,
                        table -> table.provenance()
                                .from(new Provenance.Origin(source.name(), table.origin()))
                                .withFormerNames(columnsOf(source, table)
                                        .map(SchemaGuard::formerNames)
                                        .orElse(Map.of())),
                        (first, second) -> first));
    }

    /** @throws PenstockException unless a person has said yes to each */
    public void requireConsent(List<Loss> losses) {
        List<Loss> waiting =
                losses.stream().filter(loss -> !allowed.contains(loss)).toList();
        if (!waiting.isEmpty()) {
            String file = Words.shellWord(pipeline.file())
                    + waiting.stream()
                            .filter(Loss.Reload.class::isInstance)
                            .flatMap(loss -> loss.reread().stream())
                            .map(table -> " --reload " + Words.shellWord(table))
                            .collect(joining());
            throw new PenstockException(
                    pipeline.name(),
                    "the load waits for a person: "
                            + waiting.stream()
                                    .limit(MOST_NAMED)
                                    .map(Loss::describe)
                                    .collect(joining("; "))
                            + (waiting.size() > MOST_NAMED ? "; and " + (waiting.size() - MOST_NAMED) + " more" : ""),
                    "Readers keep their data. If that is a mistake, undo it. If not, see what it affects with `penstock migrate "
                            + file + " --print`, then apply it with `penstock migrate " + file + "`.");
        }
    }

    private Optional<SchemaGuard> columnsOf(SourceSpec source, SourceTable table) {
        return loaded.find(table.name())
                .map(before -> new SchemaGuard(source, table, before, pastOf(table, loaded), allowed));
    }

    /** The table that holds values of this one which cannot be read again. */
    static Optional<String> pastOf(SourceTable table, Manifest loaded) {
        return loaded.find(HistoryNames.history(table.name()))
                .filter(LossGuard::isHistory)
                .map(LoadedTable::name)
                .or(() -> Optional.of(table.name()).filter(name -> table.accumulates()));
    }

    private Optional<Loss> leaving(LoadedTable table, List<SourceTable> planned) {
        if (table.rows() > 0 && isHistory(table)) {
            return Optional.of(new Loss.Irreplaceable(table.name(), table.rows(), "this history is no longer kept"));
        }
        if (table.rows() > 0 && table.accumulates()) {
            return Optional.of(fromFiles(table, "it has left the pipeline file"));
        }
        Provenance provenance = table.provenance();
        if (provenance == null) {
            return Optional.of(table)
                    .filter(unknown -> !isDerived(unknown, pipeline))
                    .map(unknown -> new Loss.Irreplaceable(
                            unknown.name(), unknown.rows(), "it has left the pipeline file or its source"));
        }
        String schema = provenance.wildcard();
        boolean vanished = schema != null
                && pipeline.sources().stream().anyMatch(source -> source.wouldTake(schema, table.name()))
                && planned.stream()
                        .noneMatch(other -> other.relation()
                                .filter(relation -> relation.schema().equalsIgnoreCase(schema)
                                        && relation.name().equals(table.name()))
                                .isPresent());
        return vanished ? Optional.of(new Loss.TableGone(table.name(), table.rows())) : Optional.empty();
    }

    private static Loss fromFiles(LoadedTable table, String because) {
        return new Loss.Irreplaceable(
                table.name(), table.rows(), because + ", and the files that brought its rows may be gone");
    }

    /** In a run of format 1, only the recipe and the file can tell. */
    static boolean isDerived(LoadedTable table, Pipeline pipeline) {
        return table.mayBeDerived()
                && (table.provenance() != null
                        || comesFromSnapshots(table)
                        || pipeline.models().stream()
                                .anyMatch(model -> model.name().equals(table.name())));
    }

    private static boolean comesFromSnapshots(LoadedTable table) {
        return table.recipe().contains("/");
    }

    private static boolean isHistory(LoadedTable table) {
        return comesFromSnapshots(table) && table.shape().key().contains(HistoryNames.VALID_FROM);
    }
}
