package dev.penstock.monitor.console.page;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.p;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.penstock.ledger.explore.LineageGraph;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Shortlist;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.console.part.Tone;
import dev.penstock.monitor.http.Links;
import dev.penstock.text.Words;
import dev.penstock.yaml.Value;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** A run's lineage from left to right, with what failed and what lies downstream of that. */
public record LineagePage(String pipeline, LineageGraph graph) {
    private static final int USUAL_TABLES = 20;
    private static final int MOST_TABLES = 60;
    private static final int WIDTH = 164;
    private static final int HEIGHT = 44;
    private static final int ACROSS = 204;
    private static final int DOWN = 56;
    private static final int LONGEST_NAME = 19;

    private record Spot(int x, int y) {}

    public Page page() {
        List<LineageGraph.Node> drawn = drawn();
        List<String> failed = namesOf(LineageGraph.Standing.FAILED);
        List<String> downstream = namesOf(LineageGraph.Standing.DOWNSTREAM);
        int left = graph.nodes().size() - drawn.size();
        List<DomContent> blocks = List.of(
                Page.top(
                        h1("Lineage of run " + graph.run()),
                        text("From the sources to what readers use."
                                + (left == 0
                                        ? ""
                                        : " " + Words.count(left, "table") + " more are not drawn; the API has all.")),
                        Show.nothing()),
                Page.notices(Show.when(
                        !failed.isEmpty(),
                        () -> Show.banner(
                                Tone.BAD,
                                text("It failed at " + Words.cut(String.join(", ", failed), 300) + "."),
                                p("Downstream: " + Words.cut(String.join(", ", downstream), 600) + "."),
                                Show.action(Links.run(pipeline, graph.run()), "See what failed")))),
                div(picture(drawn))
                        .withId("lineage")
                        .withClass("card scroll")
                        .attr("role", "region")
                        .attr("aria-label", "Lineage")
                        .attr("tabindex", 0));
        return new Page("Lineage of run " + graph.run(), Page.Crumb.to(pipeline, graph.run()), false, blocks);
    }

    private List<String> namesOf(LineageGraph.Standing standing) {
        return graph.nodes().stream()
                .filter(node -> node.standing() == standing)
                .map(node -> (node.kind() == LineageGraph.Kind.TABLE ? "" : "the " + caption(node) + " ") + node.name())
                .toList();
    }

    /** Of too many tables, those in trouble come first, and then those that are made from others. */
    private List<LineageGraph.Node> drawn() {
        List<LineageGraph.Node> all = graph.nodes().stream()
                .filter(node -> node.kind() == LineageGraph.Kind.TABLE)
                .toList();
        Stream<LineageGraph.Node> notable = all.stream()
                .filter(node -> node.standing() != LineageGraph.Standing.FINE || node.depth() > 1)
                .sorted(Comparator.comparing(
                                (LineageGraph.Node node) -> node.standing() != LineageGraph.Standing.FAILED)
                        .thenComparing(node -> node.standing() == LineageGraph.Standing.FINE));
        List<LineageGraph.Node> tables =
                Shortlist.of(all, notable, USUAL_TABLES, MOST_TABLES).shown();
        return tables.size() == all.size()
                ? graph.nodes()
                : Stream.concat(
                                tables.stream(),
                                graph.nodes().stream().filter(node -> node.kind() != LineageGraph.Kind.TABLE))
                        .toList();
    }

    /** Each node stands level with its first input where there is room, and no line runs behind a node. */
    private DomContent picture(List<LineageGraph.Node> nodes) {
        Map<String, Spot> spots = new HashMap<>();
        Set<Spot> taken = new HashSet<>();
        for (LineageGraph.Node node : nodes.stream()
                .sorted(Comparator.comparingInt(LineageGraph.Node::depth))
                .toList()) {
            int y = node.inputs().stream()
                    .map(spots::get)
                    .filter(Objects::nonNull)
                    .mapToInt(Spot::y)
                    .min()
                    .orElse(0);
            while (!taken.add(new Spot(node.depth() * ACROSS, y))) {
                y += DOWN;
            }
            spots.put(node.id(), new Spot(node.depth() * ACROSS, y));
            int reach = nodes.stream()
                    .filter(other -> other.inputs().contains(node.id()))
                    .mapToInt(LineageGraph.Node::depth)
                    .max()
                    .orElse(0);
            for (int depth = node.depth() + 1; depth < reach; depth++) {
                taken.add(new Spot(depth * ACROSS, y));
            }
        }
        Map<String, LineageGraph.Node> byId = nodes.stream().collect(toMap(LineageGraph.Node::id, node -> node));
        Stream<DomContent> edges = nodes.stream()
                .flatMap(node -> node.inputs().stream()
                        .filter(spots::containsKey)
                        .map(input -> edge(
                                requireNonNull(spots.get(input)),
                                requireNonNull(spots.get(node.id())),
                                requireNonNull(byId.get(input)).standing() != LineageGraph.Standing.FINE)));
        return tag("svg")
                .attr("width", spots.values().stream().mapToInt(Spot::x).max().orElse(0) + WIDTH)
                .attr("height", spots.values().stream().mapToInt(Spot::y).max().orElse(0) + HEIGHT)
                .with(edges)
                .with(nodes.stream().map(node -> box(node, requireNonNull(spots.get(node.id())))));
    }

    private static DomContent edge(Spot from, Spot to, boolean troubled) {
        int bend = to.x() - ACROSS + WIDTH;
        int start = from.y() + HEIGHT / 2;
        int end = to.y() + HEIGHT / 2;
        return tag("path")
                .withClass(troubled ? "warn" : "idle")
                .attr(
                        "d",
                        "M%1$d %2$dH%3$dC%4$d %2$d %4$d %5$d %6$d %5$d"
                                .formatted(from.x() + WIDTH, start, bend, (bend + to.x()) / 2, end, to.x()));
    }

    private static DomContent box(LineageGraph.Node node, Spot spot) {
        Tone tone = switch (node.standing()) {
            case FINE -> Tone.IDLE;
            case FAILED -> Tone.BAD;
            case DOWNSTREAM -> Tone.WARN;
        };
        String note = caption(node) + (tone == Tone.IDLE ? "" : ", " + Value.word(node.standing()));
        return tag("g").withClass(tone.css())
                .attr("transform", "translate(%d %d)".formatted(spot.x(), spot.y()))
                .with(
                        tag("title").withText(node.name()),
                        tag("rect").attr("width", WIDTH).attr("height", HEIGHT).attr("rx", 7),
                        tag("text").attr("x", 10).attr("y", 18).withText(Words.cut(node.name(), LONGEST_NAME)),
                        tag("text")
                                .withClass("kind")
                                .attr("x", 10)
                                .attr("y", 35)
                                .withText(note));
    }

    private static String caption(LineageGraph.Node node) {
        return node.kind() == LineageGraph.Kind.REPORT ? "Power BI model" : Value.word(node.kind());
    }
}
