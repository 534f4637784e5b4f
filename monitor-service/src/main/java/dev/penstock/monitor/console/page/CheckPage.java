package dev.penstock.monitor.console.page;

import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.text;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Figures;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.board.Watched;
import dev.penstock.monitor.console.part.Charts;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Receipts;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.console.part.Tone;
import dev.penstock.monitor.console.part.Trends;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.route.Call;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * One check in one run: its failing rows, its SQL, and how it has fared before.
 *
 * @param result as this user may see it
 * @param rows absent unless there are some that this user may see
 * @param accepted likewise
 */
public record CheckPage(
        Call call,
        Standing standing,
        RunReport report,
        CheckResult result,
        Optional<Reading<Optional<Sample>>> rows,
        Optional<Sample> accepted,
        Figures figures) {
    public Page page() {
        long run = report.run().id();
        DomContent heading = each(
                h1(result.name()).withClass("long"),
                Tone.of(result.status()).badge(result.status().word()));
        Long since = result.trace().changedSince();
        String scope = since == null ? "" : " · it read only what changed after run " + since;
        List<DomContent> blocks = List.of(
                Page.top(
                        heading,
                        text(Show.capitalised(result.finding()) + scope),
                        acceptance(standing.name(), run, result)),
                Show.ifAny(rows, this::failingRows),
                acceptedRows(),
                Show.ifAny(Optional.ofNullable(result.rowsSql()), sql -> copyable("SQL", sql)),
                Show.when(!call.user().isOperator(), () -> Show.empty("Only operators see the rows and the SQL.")),
                new Trends(standing, figures.last(Charts.RUNS, run), call.user()).ofCheck(result.name()));
        String name = result.name() + ", run " + run + " of " + standing.name();
        return new Page(name, Page.Crumb.to(standing.name(), run), true, blocks);
    }

    /** A viewer's result has no query for the hashes, so a viewer gets no button. */
    static DomContent acceptance(String pipeline, long run, CheckResult result) {
        DomContent accept = Show.when(
                Watched.hasFailingRows(result),
                () -> Show.action(
                        Links.decide(pipeline, Decision.Kind.ACCEPT, "run", run, "check", result.name()), "Accept…"));
        DomContent withdraw = Show.when(
                result.trace().acceptedRows() > 0,
                () -> Show.action(Links.decide(pipeline, Decision.Kind.WITHDRAW, "check", result.name()), "Withdraw…"));
        return Show.when(result.trace().hashesSql() != null, () -> each(accept, withdraw));
    }

    private DomContent failingRows(Reading<Optional<Sample>> reading) {
        Optional<Sample> sample = reading.value().flatMap(read -> read);
        long all = Objects.requireNonNullElse(result.failedRows(), 0L);
        String otherwise = reading.value().isEmpty() && reading.fault().isEmpty()
                ? "Reading the rows…"
                : "The rows cannot be read. Run the query below to see why.";
        return Show.block(
                "rows",
                "Failing rows",
                Show.ifAny(
                        sample.filter(some -> some.rows().size() < all),
                        some -> Show.quiet(
                                some.rows().size() + " of " + Words.number(all) + "; the query below returns all")),
                sample.map(some -> rows(some)).orElseGet(() -> Show.empty(otherwise)));
    }

    private DomContent acceptedRows() {
        List<Decision> acceptances = report.acceptances().stream()
                .filter(acceptance -> result.name().equals(acceptance.subject()))
                .toList();
        return Show.when(
                !acceptances.isEmpty(),
                () -> Show.block(
                        "accepted",
                        "Accepted rows",
                        Show.quiet(Words.count(result.trace().acceptedRows(), "row")),
                        div(
                                        each(
                                                acceptances,
                                                acceptance -> Receipts.acceptance(acceptance, Show.nothing())),
                                        Show.ifAny(accepted, this::rows))
                                .withClass("stack")));
    }

    private DomContent rows(Sample sample) {
        return rows(standing.name(), report.run().id(), report.manifest(), result, sample, Integer.MAX_VALUE);
    }

    static DomContent rows(
            String pipeline, long run, Manifest manifest, CheckResult result, Sample sample, int longest) {
        List<String> key = manifest.find(result.table())
                .filter(any -> manifest.keepsVersions())
                .map(table -> table.shape().key())
                .orElse(List.of());
        return Show.rows(
                result.name(),
                sample,
                longest,
                row -> Links.row(pipeline, run, result.table(), key, sample.columns(), row));
    }

    static DomContent copyable(String heading, String sql) {
        return Show.block(
                "sql",
                heading,
                button("Copy")
                        .withType("button")
                        .withClass("plain")
                        .withData("copies", "query")
                        .isHidden(),
                pre(code(sql)).withId("query").withClass("card sql").withTabindex(0));
    }
}
