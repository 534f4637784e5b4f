package dev.penstock.monitor.console.part;

import static j2html.TagCreator.a;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.header;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.time;
import static j2html.TagCreator.tr;
import static java.util.stream.Collectors.joining;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.Tally;
import dev.penstock.text.Words;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import j2html.tags.specialized.ATag;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small pieces that every page uses. j2html escapes all text, and nothing here gives it raw markup. */
public final class Show {
    private Show() {}

    public static DomContent nothing() {
        return text("");
    }

    public static DomContent when(boolean condition, Supplier<DomContent> content) {
        return condition ? content.get() : nothing();
    }

    public static <T> DomContent ifAny(Optional<T> value, Function<T, DomContent> content) {
        return value.map(content).orElseGet(Show::nothing);
    }

    /** The script makes it "today at 06:12", in the reader's zone. */
    public static DomContent at(Instant instant) {
        return timeAs("at", instant);
    }

    /** The script makes it "12 min ago", and keeps it so. */
    public static DomContent ago(Instant instant) {
        return timeAs("ago", instant);
    }

    /** For a table's column. */
    public static DomContent stamp(Instant instant) {
        return timeAs("stamp", instant);
    }

    private static DomContent timeAs(String form, Instant instant) {
        return time(Words.time(instant))
                .attr("datetime", instant.truncatedTo(ChronoUnit.MILLIS))
                .withTitle(Words.time(instant))
                .withData("as", form);
    }

    public static String duration(Duration duration) {
        if (duration.toSeconds() < 1) {
            return duration.toMillis() + " ms";
        }
        if (duration.toSeconds() < 60) {
            return String.format(Locale.ROOT, "%.1f s", duration.toMillis() / 1000.0);
        }
        return duration.toMinutes() < 60
                ? duration.toMinutes() + " min " + duration.toSecondsPart() + " s"
                : duration.toHours() + " h " + duration.toMinutesPart() + " min";
    }

    public static String capitalised(String words) {
        return words.isEmpty() ? words : Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    public static ATag linkTo(String address, String words) {
        return a(words).withHref(address);
    }

    public static DomContent action(String address, String words) {
        return linkTo(address, words).withClass("button");
    }

    public static DomContent mainAction(String address, String words) {
        return linkTo(address, words).withClass("button primary");
    }

    public static DomContent actions(DomContent... buttons) {
        return div(buttons).withClass("actions");
    }

    /** What a check found, in a few words. */
    public static DomContent finding(CheckResult result) {
        return quiet(Words.cut(result.finding(), 200));
    }

    /** In the place of something that is not there. */
    public static DomContent empty(String why) {
        return p(why).withClass("card empty");
    }

    public static DomContent quiet(String words) {
        return span(words).withClass("quiet");
    }

    /** The script replaces a block only when it has changed. */
    public static DomContent block(String id, String heading, DomContent aside, DomContent... content) {
        return section(header(h2(heading), aside), each(content)).withId(id);
    }

    /** A notice across the page. */
    public static DomContent banner(Tone tone, DomContent headline, DomContent more, DomContent actions) {
        DomContent says = div(p(headline).withClass("headline"), more).withClass("says");
        return div(tone.icon(), says, actions(actions)).withClass("banner " + tone.css());
    }

    public static DomContent note(Tone tone, DomContent says) {
        return banner(tone, says, nothing(), nothing());
    }

    /** One figure with its name, for a {@code dl}. */
    public static DomContent fact(String name, DomContent value, DomContent note) {
        return div(dt(name), dd(value), dd(note).withClass("note"));
    }

    /** A table that scrolls where it is wider than the screen. */
    public static ContainerTag<?> grid(String name, DomContent headings, Stream<DomContent> rows) {
        return div(table(thead(tr(headings)), tbody().with(rows)))
                .withClass("card scroll")
                .attr("role", "region")
                .attr("aria-label", name);
    }

    public static DomContent heading(String words, String classes) {
        return th(words).attr("scope", "col").withCondClass(!classes.isEmpty(), classes);
    }

    /** @param story the address of a row's other versions, if it has one */
    public static DomContent rows(
            String check, Sample sample, int longest, Function<List<@Nullable String>, Optional<String>> story) {
        List<Optional<String>> stories = sample.rows().stream().map(story).toList();
        boolean linked = stories.stream().anyMatch(Optional::isPresent);
        List<List<@Nullable String>> rows = sample.shortened(longest).rows();
        return grid(
                        "Rows that fail " + check,
                        each(
                                when(linked, () -> heading("Row", "")),
                                each(sample.columns(), column -> heading(column, "data"))),
                        IntStream.range(0, rows.size())
                                .mapToObj(i -> tr(when(
                                                linked,
                                                () -> td(ifAny(stories.get(i), address -> linkTo(address, "Versions")))
                                                        .withClass("top")))
                                        .with(rows.get(i).stream()
                                                .map(value -> td(cell(value)).withClass("data")))))
                .attr("tabindex", 0);
    }

    /** A value of several lines is folded, so that it cannot fill the page. */
    public static DomContent cell(@Nullable String value) {
        if (value == null || value.isEmpty()) {
            return span(value == null ? "NULL" : "empty").withClass("absent");
        }
        return value.lines().count() <= 2
                ? text(value)
                : details(
                        summary(text(Words.cut(value.lines().findFirst().orElse(""), 40)), quiet(" and more lines")),
                        div(value));
    }

    /** How a run's checks came out, such as "12 passed, 1 warned". */
    public static String tally(Tally tally) {
        Map<CheckResult.Status, Long> counts = tally.counts();
        return Stream.of(
                        CheckResult.Status.FAILED,
                        CheckResult.Status.ERROR,
                        CheckResult.Status.QUARANTINED,
                        CheckResult.Status.WARNED,
                        CheckResult.Status.UNJUDGED,
                        CheckResult.Status.PASSED)
                .filter(counts::containsKey)
                .map(status -> Words.number(counts.getOrDefault(status, 0L)) + " "
                        + (status == CheckResult.Status.ERROR ? "could not run" : status.word()))
                .collect(joining(", "));
    }
}
