package dev.penstock.ledger.explore;

import static java.util.stream.Collectors.toSet;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.manifest.LoadedTable;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.manifest.Provenance;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.yaml.Value;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a run's tables are made from, and what is made from them.
 *
 * @param nodes each after those that it is made from
 */
public record LineageGraph(long run, List<Node> nodes) {
    public enum Kind {
        SOURCE,
        TABLE,
        /** What readers query. */
        SCHEMA,
        REPORT
    }

    public enum Standing {
        FINE,
        /** A check of it holds the run, or it could not be built. */
        FAILED,
        /** It is made from something that failed. */
        DOWNSTREAM
    }

    /** @param depth the length of the longest way to it from a source */
    public record Node(String id, Kind kind, String name, List<String> inputs, int depth, Standing standing) {}

    public static LineageGraph of(Pipeline pipeline, long run, Manifest manifest, List<CheckResult> results) {
        Set<String> failed = Stream.concat(
                        results.stream()
                                .filter(result -> result.status().holds())
                                .map(CheckResult::table),
                        Stream.ofNullable(manifest.failure()).map(Manifest.Failure::table))
                .collect(toSet());
        Graph graph = new Graph(manifest, failed, new LinkedHashMap<>());
        manifest.tableNames().forEach(table -> graph.table(table, new HashSet<>()));
        failed.stream()
                .sorted()
                .filter(table -> !table.isEmpty() && manifest.find(table).isEmpty())
                .forEach(table -> graph.add(Kind.TABLE, table, List.of()));
        Set<String> read = graph.nodes().values().stream()
                .flatMap(node -> node.inputs().stream())
                .collect(toSet());
        Node schema = graph.add(
                Kind.SCHEMA,
                pipeline.publish().schema(),
                graph.nodes().values().stream()
                        .filter(node -> !read.contains(node.id()))
                        .toList());
        pipeline.publish().refresh().forEach(model -> graph.add(Kind.REPORT, model.name(), List.of(schema)));
        return new LineageGraph(run, List.copyOf(graph.nodes().values()));
    }

    /** The tables of the run that this one is made from. */
    public static List<String> inputsOf(LoadedTable table, Manifest manifest) {
        Stream<String> refs =
                table.sql().stream().flatMap(sql -> sql.calls().stream()).map(SqlTemplate.Call::table);
        Stream<String> recorded = Stream.ofNullable(table.provenance())
                .flatMap(known -> Stream.ofNullable(known.inputs()))
                .flatMap(List::stream);
        return Stream.concat(refs, recorded)
                .filter(input -> manifest.find(input).isPresent())
                .distinct()
                .toList();
    }

    private record Graph(Manifest manifest, Set<String> failed, Map<String, Node> nodes) {
        Node table(String name, Set<String> begun) {
            Node known = nodes.get(idOf(Kind.TABLE, name));
            if (known != null) {
                return known;
            }
            begun.add(name);
            LoadedTable table = manifest.table(name);
            List<Node> inputs = inputsOf(table, manifest).stream()
                    .filter(input -> !begun.contains(input))
                    .map(input -> table(input, new HashSet<>(begun)))
                    .toList();
            Optional<String> source = Optional.ofNullable(table.provenance())
                    .map(Provenance::origin)
                    .map(Provenance.Origin::source);
            return add(
                    Kind.TABLE,
                    name,
                    inputs.isEmpty()
                            ? source.map(from -> add(Kind.SOURCE, from, List.of())).stream()
                                    .toList()
                            : inputs);
        }

        Node add(Kind kind, String name, List<Node> inputs) {
            Standing standing = kind == Kind.TABLE && failed.contains(name)
                    ? Standing.FAILED
                    : inputs.stream().allMatch(input -> input.standing() == Standing.FINE)
                            ? Standing.FINE
                            : Standing.DOWNSTREAM;
            return nodes.computeIfAbsent(
                    idOf(kind, name),
                    id -> new Node(
                            id,
                            kind,
                            name,
                            inputs.stream().map(Node::id).toList(),
                            inputs.stream()
                                    .mapToInt(input -> input.depth() + 1)
                                    .max()
                                    .orElse(kind == Kind.SOURCE ? 0 : 1),
                            standing));
        }

        private static String idOf(Kind kind, String name) {
            return Value.word(kind) + ":" + name;
        }
    }
}
