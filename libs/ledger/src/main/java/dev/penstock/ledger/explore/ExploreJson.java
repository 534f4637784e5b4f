package dev.penstock.ledger.explore;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.yaml.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answers of this package for programs. Fields may be added, and are never renamed or taken away. */
public final class ExploreJson {
    private ExploreJson() {}

    public static ObjectNode of(RunDiff diff) {
        ObjectNode root = object().put("pipeline", diff.pipeline())
                .put("from", diff.from())
                .put("to", diff.to());
        ArrayNode tables = root.putArray("tables");
        for (TableDiff table : diff.tables()) {
            ObjectNode node = tables.addObject()
                    .put("name", table.name())
                    .put("added", table.changes().added())
                    .put("changed", table.changes().changed())
                    .put("removed", table.changes().removed());
            table.notes().forEach(node.putArray("notes")::add);
            table.key().forEach(node.putArray("key")::add);
            ArrayNode columns = node.putArray("columns");
            table.columns()
                    .forEach(name -> columns.addObject()
                            .put("name", name)
                            .put("changed", table.changedColumns().getOrDefault(name, 0L))
                            .put("sumMoved", table.sums().get(name)));
            ArrayNode samples = node.putArray("samples");
            table.samples().forEach(change -> {
                ObjectNode sample = samples.addObject();
                put(sample, "before", change.before());
                put(sample, "after", change.after());
            });
        }
        return root;
    }

    public static ObjectNode of(RowStory story) {
        ObjectNode root = object().put("table", story.table()).put("cutShort", story.cutShort());
        story.columns().forEach(root.putArray("columns")::add);
        ArrayNode versions = root.putArray("versions");
        story.versions()
                .forEach(version -> put(
                        versions.addObject()
                                .put("from", version.from())
                                .put("until", version.until())
                                .put("loadedAt", version.loadedAt().toString())
                                .put("published", version.published()),
                        "values",
                        story.columns().stream()
                                .<@Nullable String>map(version.values()::get)
                                .toList()));
        return root;
    }

    public static ObjectNode of(LineageGraph graph) {
        ObjectNode root = object().put("run", graph.run());
        ArrayNode nodes = root.putArray("nodes");
        graph.nodes()
                .forEach(node -> node.inputs()
                        .forEach(nodes.addObject()
                                .put("id", node.id())
                                .put("kind", Value.word(node.kind()))
                                .put("name", node.name())
                                .put("standing", Value.word(node.standing()))
                                .putArray("inputs")::add));
        return root;
    }

    public static ObjectNode of(SeenAt seen) {
        return object().put("run", seen.publish().run())
                .put("publishedAt", seen.publish().publishedAt().toString());
    }

    public static ObjectNode of(List<Suggestions.Suggestion> suggestions) {
        ObjectNode root = object();
        ArrayNode all = root.putArray("suggestions");
        suggestions.forEach(one -> all.addObject()
                .put("table", one.table())
                .put("check", one.check())
                .put("evidence", one.evidence()));
        return root;
    }

    private static void put(ObjectNode node, String name, @Nullable List<@Nullable String> values) {
        if (values == null) {
            node.putNull(name);
        } else {
            values.forEach(node.putArray(name)::add);
        }
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
