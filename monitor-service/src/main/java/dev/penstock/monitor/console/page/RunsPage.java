package dev.penstock.monitor.console.page;

import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.input;
import static j2html.TagCreator.text;

import dev.penstock.ledger.Figures;
import dev.penstock.ledger.RunLine;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.RunCharts;
import dev.penstock.monitor.console.part.RunTable;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.http.Links;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Some of the runs that are kept, as charts and as a list, with the ways to ask about any of them. */
public record RunsPage(Standing standing, List<RunLine> listed, Figures figures, User user) {
    public Page page() {
        String name = standing.name();
        List<RunLine> all = standing.runs();
        Optional<Long> oldest = listed.stream()
                .map(RunLine::id)
                .min(Comparator.naturalOrder())
                .filter(id -> id > all.get(all.size() - 1).id());
        List<DomContent> blocks = List.of(
                Page.top(
                        h1("Runs"), text(Words.count(all.size(), "run") + " kept. Older ones expire."), Show.nothing()),
                new RunCharts(name, listed, figures, user).block(),
                div(
                                ask("/diff", "Compare", "Two runs or pins", field("from", "From"), field("to", "To")),
                                ask(
                                        "/as-of",
                                        "Find the run",
                                        "What readers saw at a time, in UTC",
                                        input().withType("datetime-local")
                                                .withName("time")
                                                .attr("aria-label", "Time")
                                                .isRequired()))
                        .withId("ask")
                        .withClass("charts"),
                Show.block(
                        "runs",
                        "Runs",
                        Show.ifAny(oldest, id -> Show.linkTo(Links.runs(name) + "?before=" + id, "Older runs")),
                        new RunTable(name, listed, figures).grid()));
        return new Page("Runs of " + name, Page.Crumb.to(name), true, blocks);
    }

    private DomContent ask(String path, String verb, String question, DomContent... fields) {
        return form(
                        h3(question),
                        div(each(fields), button(verb).withClass("button")).withClass("inline"))
                .withAction(Links.pipeline(standing.name()) + path)
                .withClass("card ask");
    }

    private static DomContent field(String name, String caption) {
        return input().withType("text")
                .withName(name)
                .withPlaceholder(caption)
                .attr("aria-label", caption)
                .isRequired();
    }
}
