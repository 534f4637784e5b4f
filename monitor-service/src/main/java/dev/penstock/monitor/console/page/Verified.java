package dev.penstock.monitor.console.page;

import static j2html.TagCreator.dl;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;

import dev.penstock.ledger.PublishLog;
import dev.penstock.ledger.Refresh;
import dev.penstock.ledger.RunLine;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.console.part.Tone;
import dev.penstock.monitor.http.Links;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.Optional;

/** What is known of the run that readers see. */
record Verified(Standing standing, PublishLog.Entry publish) {
    static Optional<Verified> of(Standing standing) {
        return standing.status().publish().map(publish -> new Verified(standing, publish));
    }

    DomContent inTwoLines() {
        String checks = checks() + (isReleased() ? ", and it was released" : "");
        DomContent current = Show.ifAny(currentAsOf(), at -> each(text(" · current as of "), Show.ago(at)));
        return each(
                p(text("Readers see run " + publish.run() + ", published "), strong(Show.at(publish.publishedAt()))),
                p(text(checks), current).withClass("quiet"));
    }

    DomContent block() {
        String schema = standing.status().pipeline().publish().schema();
        DomContent run = Show.linkTo(Links.run(standing.name(), publish.run()), "Run " + publish.run());
        String others = Show.tally(standing.verified().notPassed()) + (isReleased() ? "; released by a person" : "");
        DomContent facts = each(
                Show.fact("Showing", run, text("in schema " + schema)),
                Show.fact("Published", Show.at(publish.publishedAt()), Show.ago(publish.publishedAt())),
                Show.ifAny(currentAsOf(), at -> Show.fact("Current as of", Show.at(at), Show.ago(at))),
                Show.fact("Verified", text(checks()), text(others.replaceFirst("^; ", ""))));
        return Show.block(
                "readers", "What readers see", Show.nothing(), dl(facts).withClass("card facts"), refreshes());
    }

    /** The others are among the pipeline's concerns. */
    private DomContent refreshes() {
        return each(standing.status().refreshes().stream()
                .filter(refresh -> refresh.state() == Refresh.State.COMPLETED)
                .map(Verified::completed));
    }

    private static DomContent completed(Refresh refresh) {
        String says = "The Power BI model " + refresh.model() + " was refreshed from run " + refresh.run() + " ";
        return p(Tone.GOOD.icon(), span(text(says), Show.at(refresh.since()), text(".")))
                .withClass("marked footnote");
    }

    private Optional<Instant> currentAsOf() {
        return standing.status().timeliness().currentAsOf();
    }

    private boolean isReleased() {
        return publish.verdict().equals(RunLine.RELEASED);
    }

    private String checks() {
        long all = standing.verified().total();
        long passed = all - standing.verified().notPassed().total();
        String some = passed == all ? "" : Words.number(passed) + " of ";
        return all == 0 ? "No checks" : some + Words.count(all, "check") + " passed";
    }
}
