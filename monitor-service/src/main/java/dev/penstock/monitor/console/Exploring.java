package dev.penstock.monitor.console;

import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.explore.RunDiff;
import dev.penstock.monitor.board.Board;
import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.board.Watched;
import dev.penstock.monitor.console.page.DiffPage;
import dev.penstock.monitor.console.page.LineagePage;
import dev.penstock.monitor.console.page.RowPage;
import dev.penstock.monitor.console.page.RunsPage;
import dev.penstock.monitor.console.page.SuggestionsPage;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.http.Response;
import dev.penstock.monitor.route.Call;
import dev.penstock.monitor.route.Redaction;
import java.time.Duration;
import java.util.List;

/** The console's pages for looking around: they decide nothing. */
record Exploring(Board board, Duration timeout) {
    Page runs(Call call) {
        Reading<Standing> reading = standing(call);
        Standing standing = reading.orThrow();
        long before = call.request()
                .parameter("before")
                .map(typed -> Call.runNumber("before", typed))
                .orElse(Long.MAX_VALUE);
        List<RunLine> listed = standing.runs().stream()
                .filter(line -> line.id() < before)
                .limit(Watched.RECENT_RUNS)
                .toList();
        return new RunsPage(standing, listed, watched(call).figuresOf(listed, timeout), call.user())
                .page()
                .showing(List.of(reading));
    }

    Page diff(Call call) {
        Standing standing = standing(call).orThrow();
        long from = watched(call).runNamed(standing, call.required("from"));
        long to = watched(call).runNamed(standing, call.required("to"));
        return diff(call, standing, from, to).page();
    }

    DiffPage diff(Call call, Standing standing, long from, long to) {
        Reading<RunDiff> diff = watched(call).diff(standing, from, to, timeout);
        return new DiffPage(
                standing.name(),
                from,
                to,
                new Reading<>(diff.value().map(new Redaction(call.user())::of), diff.fault(), diff.current()));
    }

    Response asOf(Call call) {
        return Response.seeOther(Links.run(
                watched(call).name(),
                watched(call).seenAt(call.required("time")).publish().run()));
    }

    Page row(Call call) {
        Reading<Standing> reading = standing(call);
        long run = reading.orThrow().kept(call.run()).id();
        return new RowPage(
                        watched(call).name(),
                        run,
                        watched(call).story(run, call.required("table"), call.numbered("key")))
                .page()
                .showing(List.of(reading));
    }

    Page lineage(Call call) {
        Reading<Standing> reading = standing(call);
        return new LineagePage(watched(call).name(), watched(call).lineage(reading.orThrow(), call.run()))
                .page()
                .showing(List.of(reading));
    }

    Page suggestions(Call call) {
        return new SuggestionsPage(
                        watched(call).name(),
                        watched(call).suggestions(standing(call).orThrow(), timeout))
                .page();
    }

    private Watched watched(Call call) {
        return board.pipeline(call.segment("pipeline"));
    }

    private Reading<Standing> standing(Call call) {
        return watched(call).standing(call.wantsFresh(), timeout);
    }
}
