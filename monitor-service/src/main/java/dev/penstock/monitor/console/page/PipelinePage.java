package dev.penstock.monitor.console.page;

import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.Pins;
import dev.penstock.ledger.RunLine;
import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.console.part.Charts;
import dev.penstock.monitor.console.part.Concern;
import dev.penstock.monitor.console.part.Concerns;
import dev.penstock.monitor.console.part.DecisionList;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Receipts;
import dev.penstock.monitor.console.part.RunTable;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.console.part.Trends;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.route.Call;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.util.List;

/** One pipeline: what is wrong, what readers see, and its last runs. */
public record PipelinePage(Call call, String name, Reading<Standing> reading, Figures figures) {
    private static final int RUNS_LISTED = 10;

    public Page page() {
        Concerns concerns = Concerns.of(reading, call.user());
        DomContent actions =
                Show.ifAny(reading.value().filter(unused -> call.user().isOperator()), this::actions);
        DomContent receipts = Show.ifAny(reading.value(), standing -> new Receipts(standing, call).banners());
        List<DomContent> blocks = List.of(
                Page.top(each(h1(name), concerns.tone().badge(concerns.word())), Show.nothing(), actions),
                Page.notices(receipts, each(concerns.all(), Concern::banner)),
                Show.ifAny(reading.value(), this::details));
        return new Page(name + ": " + concerns.word(), List.of(Page.Crumb.HOME), true, blocks);
    }

    private DomContent actions(Standing standing) {
        String rollBack = Links.decide(name, Decision.Kind.ROLLBACK);
        return each(
                Show.when(!standing.rollbackTargets().isEmpty(), () -> Show.action(rollBack, "Roll back…")),
                Show.ifAny(
                        standing.shown(),
                        run -> Show.action(Links.decide(name, Decision.Kind.PIN, "run", run), "Pin…")),
                Show.action(Links.load(name), "Load now…"));
    }

    private DomContent details(Standing standing) {
        Trends trends = new Trends(standing, figures.last(Charts.RUNS, Long.MAX_VALUE), call.user());
        return each(
                Show.ifAny(Verified.of(standing), Verified::block),
                lastRuns(standing.runs()),
                trends.rowCounts(),
                trends.checkResults(),
                Show.when(
                        call.user().isOperator() && standing.shown().isPresent(),
                        () -> p(Show.linkTo(Links.pipeline(name) + "/suggestions", "Suggest more checks"))
                                .withId("suggest")),
                pins(standing.status().pins()),
                new DecisionList(standing.decisions(), call.user()).block());
    }

    private DomContent lastRuns(List<RunLine> runs) {
        DomContent more = Show.when(
                runs.size() > 1, () -> Show.linkTo(Links.runs(name), "Timeline of " + Words.count(runs.size(), "run")));
        DomContent listed = runs.isEmpty()
                ? Show.empty("Nothing has been loaded yet. The first run will appear here.")
                : new RunTable(name, runs.stream().limit(RUNS_LISTED).toList(), figures).grid();
        return Show.block("runs", "Runs", more, listed);
    }

    private DomContent pins(List<Pins.Pin> pins) {
        DomContent list = ul(each(pins, this::pin)).withClass("card marks");
        return Show.when(!pins.isEmpty(), () -> Show.block("pins", "Pins", Show.nothing(), list));
    }

    private DomContent pin(Pins.Pin pin) {
        DomContent run = Show.linkTo(Links.run(name, pin.run()), "run " + pin.run());
        String unpin = Links.decide(name, Decision.Kind.UNPIN, "name", pin.name());
        return li(
                span(strong(pin.name()), text(" keeps "), run, text(" as schema "), code(pin.schema())),
                Show.when(call.user().isOperator(), () -> Show.action(unpin, "Unpin…")));
    }
}
