package dev.penstock.monitor.console.page;

import static j2html.TagCreator.del;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.header;
import static j2html.TagCreator.ins;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.small;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNull;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.ledger.explore.TableDiff;
import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.http.Links;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What differs between two runs.
 *
 * @param reading without values, for a viewer
 */
public record DiffPage(String pipeline, long from, long to, Reading<RunDiff> reading) {
    /** The others are only counted. */
    private static final int TABLES_IN_FULL = 20;

    private static final int TABLES_IN_BRIEF = 8;

    public Page page() {
        String name = "From run " + from + " to run " + to;
        List<TableDiff> tables = reading.value().map(RunDiff::tables).orElse(List.of());
        DomContent runs = each(
                text("What readers would find different in "),
                Show.linkTo(Links.run(pipeline, to), "run " + to),
                text(" than in "),
                Show.linkTo(Links.run(pipeline, from), "run " + from),
                text("."));
        List<DomContent> blocks = new ArrayList<>(List.of(
                Page.top(h1(name), runs, Show.nothing()),
                section(summary(Integer.MAX_VALUE)).withId("changes")));
        tables.stream()
                .limit(TABLES_IN_FULL)
                .filter(table ->
                        !table.movedColumns().isEmpty() || !table.samples().isEmpty())
                .map(this::details)
                .forEach(blocks::add);
        return new Page(name, Page.Crumb.to(pipeline), reading.value().isEmpty(), blocks);
    }

    /** For the form of a decision that would do this. */
    DomContent brief() {
        return div(
                        h3("What changes for readers"),
                        summary(TABLES_IN_BRIEF),
                        p(Show.linkTo(Links.diff(pipeline, from, to), "See the columns and some rows")))
                .withId("brief")
                .withClass("field");
    }

    private DomContent summary(int most) {
        if (reading.value().isEmpty()) {
            return Show.empty(
                    reading.fault().map(PenstockException::summary).orElse("The runs are still being compared…"));
        }
        List<TableDiff> tables = reading.value().get().tables();
        return tables.isEmpty()
                ? Show.empty("No table differs.")
                : each(
                        Show.grid(
                                "Changes",
                                each(
                                        Show.heading("Table", ""),
                                        each(
                                                List.of("Added", "Changed", "Removed"),
                                                name -> Show.heading(name, "number"))),
                                tables.stream()
                                        .limit(most)
                                        .map(table -> tr(
                                                th(
                                                                RunChanges.breakable(table.name()),
                                                                each(
                                                                        table.notes(),
                                                                        note -> small(Show.capitalised(note))))
                                                        .attr("scope", "row"),
                                                each(
                                                        List.of(
                                                                table.changes().added(),
                                                                table.changes().changed(),
                                                                table.changes().removed()),
                                                        count -> td(Words.number(count))
                                                                .withClass(count == 0 ? "number quiet" : "number"))))),
                        Show.when(
                                tables.size() > most,
                                () -> small("and " + Words.count(tables.size() - most, "table") + " more")));
    }

    private DomContent details(TableDiff table) {
        boolean sums = !table.sums().isEmpty();
        DomContent columns = Show.when(
                !table.movedColumns().isEmpty(),
                () -> Show.grid(
                        "Columns of " + table.name(),
                        each(
                                Show.heading("Column", ""),
                                Show.heading("Changed in", "number"),
                                Show.when(sums, () -> Show.heading("Sum moved by", "number"))),
                        table.movedColumns().stream()
                                .map(name -> tr(
                                        th(name).attr("scope", "row"),
                                        td(Words.count(table.changedColumns().getOrDefault(name, 0L), "row"))
                                                .withClass("number"),
                                        Show.when(
                                                sums,
                                                () -> td(table.sumMoved(name)).withClass("number"))))));
        DomContent samples = Show.when(
                !table.samples().isEmpty(),
                () -> Show.grid(
                                "Some rows of " + table.name(),
                                each(
                                        Show.heading("Row", ""),
                                        each(table.columns(), name -> Show.heading(name, "data"))),
                                table.samples().stream().map(change -> sample(table, change)))
                        .attr("tabindex", 0));
        return section(header(h2(table.name())), div(columns, samples).withClass("stack"));
    }

    private DomContent sample(TableDiff table, TableDiff.Change change) {
        String word = Show.capitalised(change.word());
        DomContent story = Links.row(pipeline, to, table.name(), table.key(), table.columns(), change.either())
                .<DomContent>map(address -> Show.linkTo(address, word))
                .orElse(text(word));
        return tr(td(story).withClass("top"))
                .with(IntStream.range(0, table.columns().size()).mapToObj(i -> {
                    DomContent value = Show.cell(change.either().get(i));
                    return td(change.differsIn(i)
                                    ? each(
                                            del(Show.cell(requireNonNull(change.before())
                                                    .get(i))),
                                            ins(value))
                                    : value)
                            .withClass("data");
                }));
    }
}
