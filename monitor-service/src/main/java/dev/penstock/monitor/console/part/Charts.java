package dev.penstock.monitor.console.part;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.tag;

import dev.penstock.check.Band;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Charts as inline SVG. Places across are percentages, so they fit any width with no script. */
public final class Charts {
    /** How many runs a chart looks back. */
    public static final int RUNS = 30;

    private static final int HEIGHT = 72;
    private static final int MARGIN = 8;

    /** @param says for the pointer's tooltip */
    public record Point(long run, BigDecimal value, Tone tone, String says, Optional<Band> usual) {
        public Point(long run, BigDecimal value, Tone tone, String says) {
            this(run, value, tone, says, Optional.empty());
        }
    }

    private Charts() {}

    /** A value over runs, with its least and greatest written beside it, since the scale does not begin at zero. */
    public static DomContent line(String name, List<Point> points) {
        List<BigDecimal> levels = points.stream()
                .flatMap(point -> Stream.concat(
                        Stream.of(point.value()),
                        point.usual().stream().flatMap(band -> Stream.of(band.low(), band.high()))))
                .toList();
        BigDecimal least = Collections.min(levels);
        BigDecimal most = Collections.max(levels);
        double range = most.subtract(least).doubleValue();
        IntFunction<String> x = i -> percent(points.size() == 1 ? 1 : i / (points.size() - 1.0));
        Function<BigDecimal, Integer> height = value -> range == 0
                ? HEIGHT / 2
                : (int) Math.round(
                        MARGIN + (HEIGHT - 2 * MARGIN) * most.subtract(value).doubleValue() / range);
        IntUnaryOperator y = i -> height.apply(points.get(i).value());
        double step = 1.0 / Math.max(1, points.size() - 1);
        Stream<DomContent> bands = IntStream.range(0, points.size())
                .boxed()
                .flatMap(i -> points.get(i).usual().stream()
                        .map(band -> tag("rect")
                                .withClass("band")
                                .attr("x", percent(Math.max(0, (i - 0.5) * step)))
                                .attr("width", percent(i == 0 || i == points.size() - 1 ? step / 2 : step))
                                .attr("y", height.apply(band.high()))
                                .attr("height", Math.max(1, height.apply(band.low()) - height.apply(band.high())))));
        DomContent rules = each(
                range == 0 ? List.of(HEIGHT / 2) : List.of(MARGIN, HEIGHT - MARGIN),
                level -> segment("0", level, "100%", level, "rule"));
        Stream<DomContent> segments = IntStream.range(1, points.size())
                .mapToObj(i -> segment(x.apply(i - 1), y.applyAsInt(i - 1), x.apply(i), y.applyAsInt(i), "trace"));
        Stream<DomContent> dots = IntStream.range(0, points.size())
                .mapToObj(i -> tag("circle")
                        .withClass(points.get(i).tone().css())
                        .attr("cx", x.apply(i))
                        .attr("cy", y.applyAsInt(i))
                        .attr("r", 3)
                        .with(tag("title").withText(points.get(i).says())));
        long first = points.get(0).run();
        long last = points.get(points.size() - 1).run();
        return div(
                        div(span(figure(most)), Show.when(range != 0, () -> span(figure(least))))
                                .withClass(range == 0 ? "scale flat" : "scale"),
                        tag("svg")
                                .attr("height", HEIGHT)
                                .attr("role", "img")
                                .attr(
                                        "aria-label",
                                        name + ": between " + figure(least) + " and " + figure(most) + " from run "
                                                + first + " to run " + last)
                                .with(bands)
                                .with(rules)
                                .with(segments)
                                .with(dots),
                        div(span(first == last ? "" : "run " + first), span("run " + last))
                                .withClass("axis"))
                .withClass("chart");
    }

    private static DomContent segment(String x1, int y1, String x2, int y2, String css) {
        return tag("line")
                .withClass(css)
                .attr("x1", x1)
                .attr("y1", y1)
                .attr("x2", x2)
                .attr("y2", y2);
    }

    /** A cell for each run, oldest first. */
    public static DomContent strip(String says, Stream<DomContent> cells) {
        return div().with(cells).withClass("strip").attr("role", "img").attr("aria-label", says);
    }

    public static DomContent cell(Tone tone, String says) {
        return span().withClass(tone.css()).withTitle(says);
    }

    /** The load, the audit and the publish end to end, where {@code whole} is the full width. */
    public static DomContent steps(List<Duration> times, Duration whole) {
        ContainerTag<?> bar = tag("svg").withClass("steps").attr("aria-hidden", "true");
        double start = 0;
        for (int i = 0; i < times.size(); i++) {
            double share = times.get(i).toMillis() / (double) Math.max(1, whole.toMillis());
            bar.with(tag("rect")
                    .withClass("step" + i)
                    .attr("x", percent(start))
                    .attr("width", percent(share))
                    .attr("height", "100%"));
            start += share;
        }
        return bar;
    }

    public static String figure(BigDecimal value) {
        NumberFormat format = NumberFormat.getNumberInstance(Locale.ROOT);
        format.setMaximumFractionDigits(6);
        return format.format(value);
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }
}
