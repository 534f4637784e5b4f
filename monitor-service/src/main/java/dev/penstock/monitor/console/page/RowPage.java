package dev.penstock.monitor.console.page;

import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.ins;
import static j2html.TagCreator.section;
import static j2html.TagCreator.small;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.tr;
import static java.util.stream.Collectors.joining;

import dev.penstock.ledger.explore.RowStory;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.http.Links;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** One row's versions across the runs that are kept. */
public record RowPage(String pipeline, long run, RowStory story) {
    public Page page() {
        String key = story.key().entrySet().stream()
                .map(part -> part.getKey() + " = " + Words.cut(part.getValue(), 100))
                .collect(joining(", "));
        List<RowStory.Version> versions = story.versions();
        DomContent grid = versions.isEmpty()
                ? Show.empty("No run that is kept has this row.")
                : Show.grid(
                                "Versions",
                                each(
                                        Show.heading("Runs", ""),
                                        each(story.columns(), name -> Show.heading(name, "data"))),
                                IntStream.range(0, versions.size()).mapToObj(this::version))
                        .attr("tabindex", 0);
        String lead = Words.count(versions.size(), "version") + ", the newest first"
                + (story.cutShort() ? "; there are earlier ones." : ".")
                + " What differs from the one before is marked.";
        return new Page(
                "A row of " + story.table(),
                Page.Crumb.to(pipeline, run),
                false,
                List.of(
                        Page.top(h1(story.table() + ": " + key).withClass("long"), text(lead), Show.nothing()),
                        section(grid).withId("versions")));
    }

    private DomContent version(int index) {
        RowStory.Version version = story.versions().get(index);
        Optional<RowStory.Version> earlier =
                story.versions().stream().skip(index + 1L).findFirst();
        Long until = version.until();
        boolean replaced = index > 0
                && Objects.equals(until, story.versions().get(index - 1).from());
        DomContent runs = each(
                text("From "),
                Show.linkTo(Links.run(pipeline, version.from()), "run " + version.from()),
                text(until == null || replaced ? "" : ", gone in run " + until),
                small(Show.stamp(version.loadedAt()), text(version.published() ? "" : " · not published")));
        return tr(th(runs).attr("scope", "row").withClass("unbroken top"))
                .with(story.columns().stream().map(name -> {
                    DomContent value = Show.when(
                            version.values().containsKey(name),
                            () -> Show.cell(version.values().get(name)));
                    return td(earlier.filter(before -> !Objects.equals(
                                                    before.values().get(name),
                                                    version.values().get(name)))
                                            .isPresent()
                                    ? ins(value)
                                    : value)
                            .withClass("data");
                }));
    }
}
