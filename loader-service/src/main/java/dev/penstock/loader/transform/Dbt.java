package dev.penstock.loader.transform;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.ledger.Progress;
import dev.penstock.loader.transform.DbtArtifacts.Graph;
import dev.penstock.loader.transform.DbtArtifacts.Node;
import dev.penstock.pipeline.DbtSpec;
import dev.penstock.pipeline.Pipeline;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls dbt: first to build afresh what is tainted, then as the file says, and last to compile its tests. */
record Dbt(DbtSpec spec, Pipeline pipeline, Commands commands, Progress progress) {
    private static final Set<String> STATELESS = Set.of("view", "table", "ephemeral", "materialized_view");

    /** @param requireConsent is given what a refresh cannot clean, or may lose */
    Optional<DbtProject> run(TransformState state, Set<String> reload, Consumer<List<String>> requireConsent) {
        if (!state.tainted().isEmpty() || !reload.isEmpty()) {
            refresh(state, reload, requireConsent);
        }
        if (!spec.gatesModels()) {
            commands.run(commands.spec().arguments());
            return Optional.empty();
        }
        withArtifacts(commands.spec().arguments());
        List<String> built = DbtArtifacts.workedOn(target());
        withArtifacts(spec.command("compile", "--select", spec.select().orElse("test_type:data")));
        DbtProject project = new DbtProjectReader(DbtArtifacts.manifest(target()), pipeline)
                .read(built, DbtArtifacts.workedOn(target()));
        if (project.models().isEmpty()) {
            throw new Commands.Failed("dbt built no model. Check `dbt.project` and `dbt.select`.");
        }
        return Optional.of(project);
    }

    /** A folder of its own, so that a person's dbt beside it overwrites nothing. */
    private Path target() {
        return spec.project().toAbsolutePath().resolve("target/penstock-" + pipeline.name());
    }

    private void withArtifacts(List<String> words) {
        commands.run(Stream.concat(words.stream(), Stream.of("--target-path", target().toString(), "--write-json"))
                .toList());
    }

    private void refresh(TransformState state, Set<String> reload, Consumer<List<String>> requireConsent) {
        withArtifacts(spec.command("parse"));
        Graph graph = DbtArtifacts.manifest(target());
        Set<String> tainted = stateful(graph, reach(named(graph, state.tainted()), graph.childMap()), state);
        Set<String> asked = stateful(graph, named(graph, reload), state);
        requireConsent.accept(tainted.stream()
                .filter(id -> !asked.contains(id))
                .flatMap(id -> doubt(graph, id, state).stream())
                .toList());
        tainted.addAll(asked);
        tainted.removeIf(id -> !canRefresh(graph.node(id)));
        if (tainted.isEmpty()) {
            return;
        }
        progress.report("transform: refreshing "
                + tainted.stream().map(id -> graph.node(id).table()).collect(joining(", ")) + " in full");
        // What they read must first be of this run, or they would take the same rows again.
        Set<String> above = reach(tainted, graph.parentMap());
        Set<String> below = reach(tainted, graph.childMap());
        Map<Boolean, List<String>> selectors = above.stream()
                .filter(id -> graph.node(id).resourceType().equals("model"))
                .collect(Collectors.partitioningBy(
                        below::contains,
                        Collectors.mapping(
                                id -> "fqn:" + String.join(".", graph.node(id).fqn()), Collectors.toList())));
        selectors.forEach((afresh, models) -> {
            if (!models.isEmpty()) {
                commands.run(spec.command(
                        "run", "--select", String.join(" ", models), afresh ? "--full-refresh" : "--no-fail-fast"));
            }
        });
    }

    /** The nodes that stand for these tables of the pipeline. */
    private Set<String> named(Graph graph, Set<String> tables) {
        return Stream.concat(graph.nodes().keySet().stream(), graph.sources().keySet().stream())
                .filter(id ->
                        isOurs(graph.node(id)) || graph.node(id).resourceType().matches("model|snapshot"))
                .filter(id -> tables.stream().anyMatch(graph.node(id).table()::equalsIgnoreCase))
                .collect(toSet());
    }

    private boolean isOurs(Node node) {
        return node.resourceType().equals("source") && node.schema().equalsIgnoreCase(pipeline.nextSchema());
    }

    private static Set<String> stateful(Graph graph, Set<String> ids, TransformState state) {
        DbtProject built = state.project();
        return ids.stream()
                .filter(graph.nodes()::containsKey)
                .filter(id -> graph.node(id).resourceType().matches("model|snapshot")
                        && !STATELESS.contains(
                                String.valueOf(graph.node(id).config().materialized())))
                .filter(id -> built == null
                        || built.models().stream().anyMatch(model -> model.id().equals(id)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static boolean canRefresh(Node node) {
        return node.resourceType().equals("model")
                && !Objects.equals(node.config().fullRefresh(), false);
    }

    private Optional<String> doubt(Graph graph, String id, TransformState state) {
        Node node = graph.node(id);
        if (!canRefresh(node)) {
            return Optional.of(node.table()
                    + (node.resourceType().equals("model") ? " has `full_refresh: false`" : " is a dbt snapshot")
                    + ", so it keeps what it read");
        }
        return reach(Set.of(id), graph.parentMap()).stream()
                .flatMap(above -> Stream.ofNullable(graph.sources().get(above)))
                .filter(source -> !isOurs(source) || state.shrunk().stream().anyMatch(source.table()::equalsIgnoreCase))
                .findFirst()
                .map(source -> "a full refresh of " + node.table() + " would lose any rows that " + source.table()
                        + " no longer has");
    }

    /** These nodes, and all that their edges lead to. */
    private static Set<String> reach(Set<String> from, Map<String, List<String>> edges) {
        Set<String> reached = new TreeSet<>(from);
        Deque<String> open = new ArrayDeque<>(from);
        while (!open.isEmpty()) {
            edges.getOrDefault(open.pop(), List.of()).stream()
                    .filter(reached::add)
                    .forEach(open::add);
        }
        return reached;
    }
}
