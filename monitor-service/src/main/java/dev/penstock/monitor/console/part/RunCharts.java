package dev.penstock.monitor.console.part;

import static j2html.TagCreator.article;
import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.header;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import dev.penstock.check.Band;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.RunLine;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.route.Redaction;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Charts over some runs, on which those that were held, released or rolled back stand out. */
public record RunCharts(String pipeline, List<RunLine> runs, Figures figures, User user) {
    private static final int MOST_FIGURES = 12;

    public DomContent block() {
        Stream<DomContent> always = Stream.of(
                chart(
                        "Rows changed",
                        text("Rows changed"),
                        line -> figures.of(line.id())
                                .map(Figures.OfRun::changes)
                                .map(changes -> point(
                                        line,
                                        BigDecimal.valueOf(changes.added() + changes.changed() + changes.removed()),
                                        Optional.empty()))),
                chart(
                        "Seconds taken",
                        text("Seconds taken"),
                        line -> Optional.of(point(
                                line,
                                BigDecimal.valueOf(
                                        RunTable.drawn(line).stream()
                                                        .mapToLong(Duration::toMillis)
                                                        .sum()
                                                / 10,
                                        2),
                                Optional.empty()))));
        Redaction redaction = new Redaction(user);
        Stream<DomContent> measured = figures.checksWith(
                        mark -> redaction.measured(mark).isPresent())
                .map(check -> Map.entry(check, figures.marksOf(check)))
                .sorted(Comparator.comparing(
                        check -> check.getValue().lastEntry().getValue().usual().isEmpty()))
                .limit(MOST_FIGURES)
                .map(check -> chart(
                        check.getKey(),
                        Show.linkTo(Links.check(pipeline, check.getValue().lastKey(), check.getKey()), check.getKey()),
                        line -> Optional.ofNullable(check.getValue().get(line.id()))
                                .flatMap(mark ->
                                        redaction.measured(mark).map(value -> point(line, value, mark.usual())))));
        return Show.when(
                runs.size() > 1,
                () -> Show.block(
                        "timeline",
                        "Timeline",
                        Show.quiet("Red is held, amber released or rolled back; a band is what is usual"),
                        div().with(always).with(measured).withClass("charts wider")));
    }

    private DomContent chart(String name, DomContent heading, Function<RunLine, Optional<Charts.Point>> pointOf) {
        List<Charts.Point> points = runs.stream()
                .sorted(Comparator.comparingLong(RunLine::id))
                .flatMap(line -> pointOf.apply(line).stream())
                .toList();
        return Show.when(
                !points.isEmpty(),
                () -> article(
                                header(
                                        h3(heading),
                                        span(Charts.figure(
                                                points.get(points.size() - 1).value()))),
                                Charts.line(name, points))
                        .withClass("card"));
    }

    private static Charts.Point point(RunLine line, BigDecimal value, Optional<Band> usual) {
        Tone tone = line.rolledBack() || line.wasReleased()
                ? Tone.WARN
                : RunTable.verdict(line) == Tone.BAD ? Tone.BAD : Tone.BUSY;
        return new Charts.Point(
                line.id(), value, tone, "Run " + line.id() + " (" + line.word() + "): " + Charts.figure(value), usual);
    }
}
