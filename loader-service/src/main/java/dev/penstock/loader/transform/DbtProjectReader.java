package dev.penstock.loader.transform;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.check.Severity;
import dev.penstock.check.kind.DbtTest;
import dev.penstock.loader.transform.DbtArtifacts.Graph;
import dev.penstock.loader.transform.DbtArtifacts.Node;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.pipeline.TableSpec;
import dev.penstock.sql.SqlTemplate;
import dev.penstock.table.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes tables and checks of the nodes that dbt has worked on. */
record DbtProjectReader(Graph graph, Pipeline pipeline) {
    DbtProject read(List<String> built, List<String> compiled) {
        List<String> ids = built.stream()
                .filter(id -> graph.nodes().containsKey(id)
                        && graph.node(id).resourceType().matches("model|snapshot")
                        && graph.node(id).relationName() != null)
                .toList();
        Map<String, String> tables = new LinkedHashMap<>();
        ids.forEach(id -> tables.put(id, nameOf(graph.node(id), ids)));
        graph.sources().forEach((id, source) -> {
            if (source.schema().equalsIgnoreCase(pipeline.nextSchema())) {
                tables.put(id, source.table());
            }
        });
        List<String> tests = compiled.stream()
                .filter(id -> graph.nodes().containsKey(id)
                        && graph.node(id).resourceType().equals("test")
                        && !ids.isEmpty())
                .toList();
        return new DbtProject(
                ids.stream().map(id -> model(id, tables, tests)).toList(),
                tests.stream().map(id -> test(id, tables)).toList());
    }

    private String nameOf(Node node, List<String> all) {
        boolean shared = all.stream()
                        .filter(id -> graph.node(id).table().equalsIgnoreCase(node.table()))
                        .count()
                > 1;
        return DbtProject.entryOf(new TableName(node.schema(), node.table()), pipeline)
                .flatMap(TableSpec::name)
                .orElse((shared ? node.schema() + "_" : "") + node.table());
    }

    private DbtProject.Model model(String id, Map<String, String> tables, List<String> tests) {
        Node node = graph.node(id);
        Map<String, String> comments = new TreeMap<>(Map.of("", requireNonNullElse(node.description(), "")));
        node.columns()
                .values()
                .forEach(column -> comments.put(column.name(), requireNonNullElse(column.description(), "")));
        comments.values().removeIf(String::isBlank);
        List<String> declared = Stream.concat(
                        primaryKeys(node.constraints())
                                .flatMap(key -> requireNonNullElse(key.columns(), List.<String>of()).stream()),
                        node.columns().values().stream()
                                .filter(column -> primaryKeys(column.constraints())
                                        .findAny()
                                        .isPresent())
                                .map(DbtArtifacts.Field::name))
                .toList();
        List<String> notNull = tested(id, "not_null", tests);
        List<String> key = !declared.isEmpty()
                ? declared
                : node.columns().keySet().stream()
                        .filter(tested(id, "unique", tests)::contains)
                        .filter(notNull::contains)
                        .limit(1)
                        .toList();
        return new DbtProject.Model(
                id,
                new TableName(node.schema(), node.table()),
                String.valueOf(node.config().materialized()).endsWith("view"),
                requireNonNull(tables.get(id)),
                key,
                declared.isEmpty(),
                comments,
                inputsOf(id, tables).distinct().sorted().toList());
    }

    /** Through the models that are no tables, such as ephemeral ones. */
    private Stream<String> inputsOf(String id, Map<String, String> tables) {
        return graph.parentMap().getOrDefault(id, List.of()).stream()
                .flatMap(parent ->
                        tables.containsKey(parent) ? Stream.of(tables.get(parent)) : inputsOf(parent, tables));
    }

    private static Stream<DbtArtifacts.Constraint> primaryKeys(@Nullable List<DbtArtifacts.Constraint> constraints) {
        return Stream.ofNullable(constraints)
                .flatMap(List::stream)
                .filter(constraint -> constraint.type().equals("primary_key"));
    }

    /** The model's columns on which a test of that kind lets no row fail. */
    private List<String> tested(String model, String kind, List<String> tests) {
        return tests.stream()
                .map(graph::node)
                .filter(test ->
                        model.equals(test.attachedNode()) && new DbtArtifacts.Test(kind).equals(test.testMetadata()))
                .filter(test -> test.config().where() == null
                        && severityOf(test) == Severity.ERROR
                        && rule(test, "select 1").allowsNoFailure())
                .flatMap(test -> Stream.ofNullable(test.columnName()))
                .toList();
    }

    /** It reads the run's own rows in place of dbt's tables, so it judges exactly what is published, and can be asked again. */
    private DbtProject.Test test(String id, Map<String, String> tables) {
        Node test = graph.node(id);
        String sql = requireNonNullElse(test.compiledCode(), "");
        for (Map.Entry<String, String> table : tables.entrySet()) {
            sql = sql.replaceAll(
                    Pattern.quote(String.valueOf(graph.node(table.getKey()).relationName())) + "(?!\\w)",
                    Matcher.quoteReplacement("{{ ref('" + table.getValue().replace("'", "''") + "') }}"));
        }
        String table = Stream.of(
                        Stream.ofNullable(test.attachedNode()),
                        graph.parentMap().getOrDefault(id, List.of()).stream(),
                        tables.keySet().stream())
                .flatMap(Function.identity())
                .flatMap(node -> Stream.ofNullable(tables.get(node)))
                .findFirst()
                .orElseThrow();
        return new DbtProject.Test(table, test.name(), severityOf(test), rule(test, sql.strip()));
    }

    private static Severity severityOf(Node test) {
        return "warn".equalsIgnoreCase(test.config().severity()) ? Severity.WARN : Severity.ERROR;
    }

    private static DbtTest rule(Node test, String sql) {
        DbtArtifacts.Config config = test.config();
        try {
            return new DbtTest(
                    SqlTemplate.parse(sql),
                    requireNonNullElse(config.failCalc(), "count(*)"),
                    requireNonNullElse(config.warnIf(), "!= 0"),
                    requireNonNullElse(config.errorIf(), "!= 0"));
        } catch (IllegalArgumentException e) {
            throw new Commands.Failed(
                    "the dbt test " + test.name() + " cannot be a check: " + e.getMessage() + ". Make it one query.");
        }
    }
}
