package dev.penstock.loader.transform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.connector.Loss;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Transforms;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.pipeline.DbtSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TransformSpec;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the transform has read, and so may have kept.
 *
 * @param run the last one that it was started on
 * @param code a digest of its settings and files then
 * @param tainted the tables that it read or wrote in a run that was not good, until it has forgotten them
 * @param shrunk the tables that have lost rows since it last built from them afresh
 * @param question why it waits for a person, if it does
 * @param project what dbt last built
 */
public record TransformState(
        long run,
        String code,
        Set<String> tainted,
        Set<String> shrunk,
        @Nullable String question,
        @Nullable DbtProject project) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** With no record of it, it is taken to have read the newest run, and any table that a kept run shows losing rows to have shrunk. */
    public static TransformState of(Records records) {
        Optional<Transforms.Entry> last = records.transforms().last();
        return last.map(Transforms.Entry::state).map(TransformState::parse).orElseGet(() -> {
            List<Run> runs = last.isEmpty()
                    ? List.of()
                    : records.runs().all().stream()
                            .filter(run -> run.state() != RunState.LOADING)
                            .toList();
            Set<String> shrunk = runs.stream()
                    .flatMap(run -> records.runs().manifest(run.id()).tables().stream())
                    .filter(table -> table.changes().removed() > 0)
                    .map(LoadedTable::name)
                    .collect(toSet());
            return new TransformState(runs.isEmpty() ? 0 : runs.get(0).id(), "", Set.of(), shrunk, null, null);
        });
    }

    /** Has the transform run again, and forget what it has read of these tables. */
    public static void taint(Records records, Set<String> tables) {
        TransformState last = of(records);
        Set<String> tainted = new TreeSet<>(last.tainted());
        tainted.addAll(tables);
        records.transforms()
                .note(
                        "",
                        new TransformState(last.run(), last.code(), tainted, last.shrunk(), null, last.project())
                                .toJson());
    }

    private static TransformState parse(String json) {
        try {
            return JSON.readValue(json, TransformState.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    String toJson() {
        return JSON.valueToTree(this).toString();
    }

    /** The pipeline with the models and tests that dbt last built. Before it has, that source is left out. */
    public static Pipeline withModels(Pipeline pipeline, Records records) {
        return pipeline.transform()
                        .flatMap(TransformSpec::dbt)
                        .filter(DbtSpec::gatesModels)
                        .isEmpty()
                ? pipeline
                : requireNonNullElse(of(records).project(), DbtProject.NONE).addTo(pipeline);
    }

    /** What {@code migrate} would say yes to. */
    public static Optional<Loss> awaitingConsent(Pipeline pipeline, Records records) {
        return pipeline.transform().map(any -> of(records).question()).map(Loss.Tainted::new);
    }
}
