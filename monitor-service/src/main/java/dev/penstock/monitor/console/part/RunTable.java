package dev.penstock.monitor.console.part;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.tr;

import dev.penstock.ledger.Figures;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.Tally;
import dev.penstock.monitor.http.Links;
import dev.penstock.store.RowChanges;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs, newest first, with the time that each spent in each step. */
public record RunTable(String pipeline, List<RunLine> runs, Figures figures) {
    public DomContent grid() {
        Duration longest = runs.stream()
                .map(line -> drawn(line).stream().reduce(Duration.ZERO, Duration::plus))
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        return Show.grid(
                "Runs",
                each(
                        Show.heading("Run", ""),
                        Show.heading("State", ""),
                        Show.heading("Started", ""),
                        Show.heading("Checks", "wide"),
                        Show.heading("Row changes", "wide"),
                        Show.heading("Load", "number key step0 wide"),
                        Show.heading("Audit", "number key step1 wide"),
                        Show.heading("Publish", "number key step2 wide"),
                        Show.heading("Time", "number narrow"),
                        th(span("The steps, drawn to scale").withClass("unseen"))
                                .withClass("wide")),
                runs.stream().map(line -> row(line, longest)));
    }

    private DomContent row(RunLine line, Duration longest) {
        Run run = line.run();
        Optional<Figures.OfRun> counts = figures.of(line.id());
        return tr(
                th(
                                a(text(Long.toString(line.id())))
                                        .withHref(Links.run(pipeline, line.id()))
                                        .attr("aria-label", "Run " + line.id()),
                                Show.ifAny(
                                        Optional.ofNullable(run.label()),
                                        label -> span(label)
                                                .withClass("label wide")
                                                .withTitle(label)))
                        .attr("scope", "row")
                        .withClass("run"),
                td(badge(line)),
                td(Show.stamp(run.startedAt())).withClass("unbroken"),
                td(Show.ifAny(counts, known -> checks(line, known))).withClass("wide"),
                td(Show.ifAny(counts, known -> changes(known.changes()))).withClass("wide unbroken"),
                step(line.loadTime()),
                step(line.auditTime()),
                step(line.publishTime()),
                td(Show.duration(drawn(line).stream().reduce(Duration.ZERO, Duration::plus)))
                        .withClass("number narrow"),
                td(Charts.steps(drawn(line), longest)).withClass("wide drawn"));
    }

    /** The wait for a person to release a run would dwarf every other bar. */
    static List<Duration> drawn(RunLine line) {
        return Stream.of(line.loadTime(), line.auditTime(), line.publishTime().filter(unused -> !line.wasReleased()))
                .map(time -> time.orElse(Duration.ZERO))
                .toList();
    }

    private static DomContent step(Optional<Duration> took) {
        return td(took.map(time -> (DomContent) text(Show.duration(time))).orElse(Show.quiet("–")))
                .withClass("number wide");
    }

    private static DomContent checks(RunLine line, Figures.OfRun counts) {
        Tally others = counts.tally().notPassed();
        return others.total() == 0
                ? text(Show.tally(counts.tally()))
                : span(Show.tally(others) + (line.wasReleased() ? ", released" : ""))
                        .withClass("ink " + verdict(line).css());
    }

    private static DomContent changes(RowChanges changes) {
        if (changes.equals(RowChanges.NONE)) {
            return Show.quiet("no change");
        }
        return span(change("+", changes.added()), change("Δ", changes.changed()), change("−", changes.removed()))
                .withClass("changes")
                .withTitle(Words.number(changes.added()) + " added, " + Words.number(changes.changed()) + " changed, "
                        + Words.number(changes.removed()) + " removed");
    }

    private static DomContent change(String sign, long rows) {
        return Show.when(rows > 0, () -> span(Show.quiet(sign), text(Words.number(rows))));
    }

    public static DomContent badge(RunLine line) {
        return line.rolledBack()
                ? Tone.WARN.badge(line.word())
                : Tone.of(line.run().state()).badge(line.run().state().word());
    }

    /** How a run's audit came out, whatever has become of the run since. */
    public static Tone verdict(RunLine line) {
        return line.audit()
                .map(audit -> switch (audit.outcome()) {
                    case PASSED -> Tone.GOOD;
                    case WARNED -> Tone.WARN;
                    case HELD -> line.wasReleased() ? Tone.WARN : Tone.BAD;
                })
                .orElse(Tone.of(line.run().state()));
    }

    public static String verdictWord(RunLine line) {
        return line.wasReleased()
                ? "released"
                : line.audit()
                        .map(audit -> audit.outcome().word())
                        .orElse(line.run().state().word());
    }
}
