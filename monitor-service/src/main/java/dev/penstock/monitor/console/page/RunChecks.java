package dev.penstock.monitor.console.page;

import static j2html.TagCreator.article;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.header;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.ul;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Sample;
import dev.penstock.ledger.Tally;
import dev.penstock.ledger.manifest.Manifest;
import dev.penstock.ledger.report.Evidence;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.console.part.Shortlist;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.console.part.Tone;
import dev.penstock.monitor.http.Links;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A run's checks.
 *
 * @param evidence as this user may see it
 */
record RunChecks(String pipeline, long run, Evidence evidence, Manifest manifest, User user, Listing listing) {
    /** The others have their rows on their own pages. */
    private static final int CHECKS_WITH_ROWS = 10;

    private static final int LONGEST_VALUE = 80;

    /** Those that did not pass, the ones that hold the run first. */
    DomContent findings() {
        List<CheckResult> found = evidence.results().stream()
                .filter(result -> result.status() != CheckResult.Status.PASSED)
                .sorted(Comparator.comparing(result -> !result.status().holds()))
                .toList();
        DomContent cards =
                each(IntStream.range(0, found.size()).mapToObj(i -> card(found.get(i), i < CHECKS_WITH_ROWS)));
        DomContent aside = Show.when(!user.isOperator(), () -> Show.quiet("Only operators see the rows"));
        return Show.when(!found.isEmpty(), () -> Show.block("findings", "What the audit found", aside, cards));
    }

    private DomContent card(CheckResult result, boolean withRows) {
        String says = Show.capitalised(result.status().word()) + ": " + result.finding();
        DomContent name = div(h3(linkTo(result)), p(says).withClass("quiet"));
        DomContent actions = Show.actions(
                Show.when(result.rowsSql() != null, () -> Show.action(address(result), "Rows and SQL")),
                CheckPage.acceptance(pipeline, run, result));
        Optional<Sample> sample =
                Optional.ofNullable(withRows ? evidence.samples().get(result.name()) : null);
        DomContent rows =
                Show.ifAny(sample, some -> CheckPage.rows(pipeline, run, manifest, result, some, LONGEST_VALUE));
        return article(header(Tone.of(result.status()).icon(), name, actions), rows)
                .withClass("card finding");
    }

    DomContent all() {
        List<CheckResult> results = evidence.results();
        DomContent tally = Show.quiet(Show.tally(Tally.of(results.stream().map(CheckResult::status))));
        Shortlist<CheckResult> listed = listing.of(results, result -> result.status() != CheckResult.Status.PASSED);
        DomContent list = ul(each(listed.shown(), this::item)).withClass("card marks");
        return Show.when(
                !results.isEmpty(),
                () -> Show.block("checks", "All checks", tally, list, listing.more(listed, "checks", "checks")));
    }

    private DomContent item(CheckResult result) {
        DomContent status = span(result.status().word() + ": ").withClass("unseen");
        return li(
                span(Tone.of(result.status()).icon(), status, linkTo(result)).withClass("marked"),
                Show.finding(result));
    }

    private DomContent linkTo(CheckResult result) {
        return Show.linkTo(address(result), result.name());
    }

    private String address(CheckResult result) {
        return Links.check(pipeline, run, result.name());
    }
}
