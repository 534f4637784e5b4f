package dev.penstock.monitor.board;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Step;
import dev.penstock.error.Pause;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.explore.LineageGraph;
import dev.penstock.ledger.explore.RowStory;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.ledger.explore.SeenAt;
import dev.penstock.ledger.explore.Suggestions;
import dev.penstock.ledger.report.Evidence;
import dev.penstock.ledger.report.Findings;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.pipeline.Pipeline;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** One pipeline, as the console and the API read it: through caches, which its events put out of date. */
public final class Watched {
    /** Some of the rows that fail a check. */
    public static final int MOST_ROWS = 100;

    private static final int LONGEST_VALUE = 500;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

    /** Their figures are kept in memory. */
    public static final int RECENT_RUNS = 100;

    /** For what cannot change, since its key names the run and its verdict. */
    private static final Duration FOR_GOOD = Duration.ofDays(1);

    private static final Duration SOON = Duration.ofSeconds(30);

    private final Pipeline pipeline;
    private final Ledger ledger;
    private final Executor threads;
    private final Cached<Standing> standing;
    private volatile Cached<Figures> figures;
    private final Recent<List<Object>, Figures> olderFigures = new Recent<>();
    private final Recent<List<Object>, Cached<RunReport>> reports = new Recent<>();
    private final Recent<List<Object>, Cached<Optional<Sample>>> samples = new Recent<>();
    private final Recent<List<Object>, Cached<RunDiff>> diffs = new Recent<>();
    private final Recent<List<Object>, Cached<List<Suggestions.Suggestion>>> suggestions = new Recent<>();
    private final Recent<List<Object>, Findings> findings = new Recent<>();
    private final Recent<List<Object>, LineageGraph> lineages = new Recent<>();
    private volatile List<RunLine> runs = List.of();
    private volatile long erasures;
    private long changes;

    Watched(Pipeline pipeline, Ledger ledger, Executor threads) {
        this.pipeline = pipeline;
        this.ledger = ledger;
        this.threads = threads;
        this.figures = recentFigures();
        this.standing = new Cached<>(before -> readStanding(), Standing::life, threads, ledger.clock());
    }

    private Cached<Figures> recentFigures() {
        return forGood(before -> before.orElse(Figures.NONE)
                .broughtUpTo(runs.stream().limit(RECENT_RUNS).toList(), ledger));
    }

    private <T> Cached<T> forGood(Function<Optional<T>, T> reader) {
        return new Cached<>(reader, any -> FOR_GOOD, threads, ledger.clock());
    }

    private Standing readStanding() {
        Standing read = Standing.read(pipeline, ledger, findings);
        if (read.erasures() != erasures) {
            // A measured maximum may have been the erased value.
            figures = recentFigures();
            erasures = read.erasures();
        }
        if (!read.runs().equals(runs)) {
            runs = read.runs();
            figures.invalidate();
        }
        return read;
    }

    public String name() {
        return pipeline.name();
    }

    Ledger ledger() {
        return ledger;
    }

    /**
     * Not every writer sends an event: `penstock run` does not. So the ledger is asked whenever someone looks, and for a
     * page that is left open too, unless that would keep a warehouse awake.
     */
    public Reading<Standing> standing(boolean looking, Duration timeout) {
        if (looking) {
            standing.invalidate();
        } else if (!ledger.isMetered()) {
            standing.invalidateIfOlderThan(BETWEEN_LOOKS);
        }
        return standing.get(timeout);
    }

    /** Of these runs, which follow each other. */
    public Figures figuresOf(List<RunLine> lines, Duration timeout) {
        // An open page asks again and again, which must not keep a warehouse awake.
        return olderFigures.get(
                List.of(lines, erasures),
                () -> figures.get(timeout).value().orElse(Figures.NONE).broughtUpTo(lines, ledger));
    }

    public Reading<RunDiff> diff(Standing now, long from, long to, Duration timeout) {
        return diffs.get(
                        List.of(from, to, now.erasures()),
                        () -> forGood(before -> RunDiff.of(
                                pipeline,
                                ledger,
                                Optional.of(Long.toString(from)),
                                Optional.of(Long.toString(to)),
                                Optional.empty())))
                .get(timeout);
    }

    public Reading<List<Suggestions.Suggestion>> suggestions(Standing now, Duration timeout) {
        return suggestions
                .get(
                        List.of(now.runs().stream().limit(1).toList(), now.shown(), now.erasures()),
                        () -> forGood(before -> Suggestions.of(pipeline, ledger)))
                .get(timeout);
    }

    /** @param typed a run's number or a pin's name */
    public long runNamed(Standing now, String typed) {
        return Optional.of(typed)
                .filter(digits -> digits.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .filter(id -> now.run(id).isPresent())
                .orElseGet(() -> ask(() -> ledger.read(records -> RunDiff.runNamed(typed, records))));
    }

    public SeenAt seenAt(String time) {
        return ask(() -> ledger.read(records -> SeenAt.of("time", time, records)));
    }

    public RowStory story(long run, String table, List<String> key) {
        return ask(() -> RowStory.of(pipeline, ledger, run, table, key));
    }

    public List<CheckResult> resultsOf(long run) {
        return ledger.read(records -> records.audits().results(run));
    }

    Pipeline pipeline() {
        return pipeline;
    }

    public LineageGraph lineage(Standing now, long run) {
        RunLine line = now.kept(run);
        Supplier<LineageGraph> read = () -> ledger.read(records -> LineageGraph.of(
                pipeline, run, records.runs().manifest(run), records.audits().results(run)));
        return line.audit().isEmpty() ? read.get() : lineages.get(List.of(line, now.erasures()), read);
    }

    /** For what is read anew each time. What the warehouse refuses for good was asked for wrongly. */
    private static <T> T ask(Supplier<T> question) {
        try {
            return question.get();
        } catch (PenstockException e) {
            throw Refusal.of(e.isTransient() ? 503 : 400, e);
        }
    }

    /** Of the recent runs in the last {@link #standing}. */
    public Reading<Figures> figures(Duration timeout) {
        return figures.get(timeout);
    }

    /** Its published run and its decisions are those of when it was read; take them from the standing. */
    public Reading<RunReport> report(Standing now, RunLine line, Duration timeout) {
        long comparedWith = Math.min(now.shown().orElse(0L), line.id());
        return reports.get(
                        List.of(line, comparedWith, now.erasures()),
                        () -> new Cached<>(
                                before -> RunReport.of(pipeline, ledger, Optional.of(line.id())),
                                report -> isFinal(report) ? FOR_GOOD : SOON,
                                threads,
                                ledger.clock()))
                .get(timeout);
    }

    /** Rows that could not be read this time may be the next. */
    private static boolean isFinal(RunReport report) {
        Evidence evidence = report.evidence();
        return report.run().state() != RunState.LOADING
                && evidence.samples().size()
                        == evidence.results().stream()
                                .filter(Watched::hasFailingRows)
                                .count();
    }

    /** @throws Refusal if the run has no such check */
    public static CheckResult resultOf(RunReport report, String check) {
        return report.evidence().results().stream()
                .filter(result -> result.name().equals(check))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound(
                        "run " + report.run().id(), "it has no result of that check", "Take the name from the run."));
    }

    /** The value is empty if the check has no failing rows, or its query no longer runs. */
    public Reading<Optional<Sample>> failingRows(Standing now, RunLine line, CheckResult result, Duration timeout) {
        return samples.get(
                        List.of(line.id(), line.audit(), result.name(), now.erasures()),
                        () -> new Cached<>(
                                before -> Sample.failing(ledger.warehouse(), result, MOST_ROWS)
                                        .map(sample -> sample.shortened(LONGEST_VALUE)),
                                sample -> sample.isPresent() ? FOR_GOOD : SOON,
                                threads,
                                ledger.clock()))
                .get(timeout);
    }

    public static boolean hasFailingRows(CheckResult result) {
        return result.rowsSql() != null && Objects.requireNonNullElse(result.failedRows(), 0L) > 0;
    }

    /** A replica whose worker gets no events has only this to tell it that its last look is out of date. */
    void outdateGauges(Event event) {
        ledger.forgetIfBefore(Step.ALERT, event.time());
    }

    synchronized void changed() {
        standing.invalidate();
        changes++;
        notifyAll();
    }

    synchronized long changes() {
        return changes;
    }

    /** Returns once there have been more changes than that, or the time is up. */
    synchronized void awaitChangeAfter(long seen, Duration atMost) {
        long deadline = System.nanoTime() + atMost.toNanos();
        try {
            while (changes == seen && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw Pause.interrupted(e);
        }
    }
}
