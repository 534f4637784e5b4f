package dev.penstock.monitor.console.part;

import static j2html.TagCreator.article;
import static j2html.TagCreator.aside;
import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.header;
import static j2html.TagCreator.li;
import static j2html.TagCreator.span;
import static j2html.TagCreator.ul;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.RunState;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.route.Redaction;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Row counts and check results over the last runs. Those that moved come first, since not all may fit. */
public record Trends(Standing standing, Figures figures, User user) {
    private static final int USUAL_TABLES = 6;
    private static final int MOST_TABLES = 12;
    private static final int USUAL_CHECKS = 12;
    private static final int MOST_CHECKS = 40;

    public DomContent rowCounts() {
        Shortlist<String> tables = Shortlist.of(figures.tables(), figures.movedTables(), USUAL_TABLES, MOST_TABLES);
        if (tables.of() == 0) {
            return Show.nothing();
        }
        Stream<DomContent> charts = tables.shown().stream().map(table -> rowCount(table, figures.rowsOf(table)));
        boolean anyHeld = figures.byRun().keySet().stream().anyMatch(this::isHeld);
        DomContent aside = aside(tables, "tables", anyHeld ? "A red dot is a held run" : "");
        return Show.block("row-counts", "Row counts", aside, div().with(charts).withClass("charts"));
    }

    private DomContent rowCount(String name, NavigableMap<Long, Long> rows) {
        List<Charts.Point> points = new ArrayList<>();
        rows.forEach((run, count) -> {
            String says = "Run " + run + ": " + Words.count(count, "row");
            points.add(new Charts.Point(run, BigDecimal.valueOf(count), isHeld(run) ? Tone.BAD : Tone.BUSY, says));
        });
        DomContent heading = header(h3(name), span(Words.number(rows.lastEntry().getValue())));
        return article(heading, Charts.line("Rows of " + name, points)).withClass("card");
    }

    private boolean isHeld(long run) {
        return standing.run(run)
                .filter(line -> line.run().state() == RunState.HELD)
                .isPresent();
    }

    public DomContent checkResults() {
        Shortlist<String> checks = Shortlist.of(
                figures.checks(),
                figures.checksWith(mark -> mark.status() != CheckResult.Status.PASSED),
                USUAL_CHECKS,
                MOST_CHECKS);
        if (checks.of() == 0) {
            return Show.nothing();
        }
        Stream<DomContent> items = checks.shown().stream().map(check -> item(check, figures.marksOf(check)));
        DomContent aside = aside(checks, "checks", "A mark for each run, the newest last");
        return Show.block(
                "check-results", "Check results", aside, ul().with(items).withClass("card marks"));
    }

    private DomContent item(String name, NavigableMap<Long, Figures.Mark> marks) {
        return li(Show.linkTo(Links.check(standing.name(), marks.lastKey(), name), name), strip(marks));
    }

    private DomContent strip(NavigableMap<Long, Figures.Mark> marks) {
        return Charts.strip(passedIn(marks), figures.byRun().keySet().stream().map(run -> cell(run, marks.get(run))));
    }

    private DomContent cell(long run, Figures.@Nullable Mark mark) {
        return mark == null
                ? Charts.cell(Tone.IDLE, "Run " + run + ": no result")
                : Charts.cell(Tone.of(mark.status()), says(run, mark));
    }

    /** What one check measured, or else how many rows failed it. */
    public DomContent ofCheck(String name) {
        NavigableMap<Long, Figures.Mark> marks = figures.marksOf(name);
        if (marks.size() < 2) {
            return Show.nothing();
        }
        boolean measures =
                marks.values().stream().anyMatch(mark -> measured(mark).isPresent());
        List<Charts.Point> points = new ArrayList<>();
        marks.forEach((run, mark) -> {
            Optional<BigDecimal> value = measures
                    ? measured(mark)
                    : Optional.ofNullable(mark.failedRows()).map(BigDecimal::valueOf);
            value.ifPresent(known -> points.add(new Charts.Point(
                    run,
                    known,
                    Tone.of(mark.status()),
                    says(run, mark),
                    mark.usual().filter(any -> measures))));
        });
        String what = measures ? "What it measured" : "Failing rows";
        DomContent chart = Show.when(!points.isEmpty(), () -> Charts.line(what, points));
        DomContent card = article(header(h3(what), strip(marks)), chart).withClass("card");
        return Show.block("over-time", "Over time", Show.quiet(passedIn(marks)), card);
    }

    private String says(long run, Figures.Mark mark) {
        long failed = Objects.requireNonNullElse(mark.failedRows(), 0L);
        String rows = failed == 0 ? "" : ", " + Words.count(failed, "row");
        String found = measured(mark).map(value -> ", " + Charts.figure(value)).orElse(rows);
        return "Run " + run + ": " + mark.status().word() + found;
    }

    private Optional<BigDecimal> measured(Figures.Mark mark) {
        return new Redaction(user).measured(mark);
    }

    private static String passedIn(NavigableMap<Long, Figures.Mark> marks) {
        return "Passed in " + passes(marks) + " of " + Words.count(marks.size(), "run");
    }

    private static long passes(NavigableMap<Long, Figures.Mark> marks) {
        return marks.values().stream()
                .filter(mark -> mark.status() == CheckResult.Status.PASSED)
                .count();
    }

    private static DomContent aside(Shortlist<String> list, String nouns, String otherwise) {
        return Show.quiet(list.isWhole() ? otherwise : list.share(nouns) + "; a run's page has all");
    }
}
