package dev.penstock.monitor.console.page;

import static j2html.TagCreator.code;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.RunState;
import dev.penstock.ledger.report.RunReport;
import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.console.part.Concern;
import dev.penstock.monitor.console.part.Concerns;
import dev.penstock.monitor.console.part.DecisionList;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Receipts;
import dev.penstock.monitor.console.part.RunTable;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.console.part.Tone;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.route.Call;
import dev.penstock.monitor.route.Redaction;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One run: what failed and in which rows, its steps, what changed, and every check. */
public record RunPage(Call call, Reading<Standing> reading, RunLine line, Reading<RunReport> report) {
    public Page page() {
        Optional<RunChecks> checks = report.value()
                .map(read -> new RunChecks(
                        pipeline(),
                        line.id(),
                        new Redaction(call.user()).of(read.evidence()),
                        read.manifest(),
                        call.user(),
                        Listing.askedBy(call)));
        List<Decisions.Entry> decisions = standing().decisions().stream()
                .filter(entry -> Objects.equals(entry.decision().run(), line.id()))
                .toList();
        DomContent heading = each(h1("Run " + line.id()), RunTable.badge(line));
        List<DomContent> blocks = List.of(
                Page.top(
                        heading,
                        lead(),
                        each(
                                Show.when(
                                        line.run().state() != RunState.LOADING,
                                        () -> Show.action(Links.lineage(pipeline(), line.id()), "Lineage")),
                                Show.when(call.user().isOperator(), this::actions))),
                Page.notices(
                        Show.ifAny(standing().rollbackOf(line), Receipts::rollback),
                        new Receipts(standing(), call).banners(),
                        trouble(),
                        Show.ifAny(report.value(), this::acceptances)),
                Show.ifAny(checks, RunChecks::findings),
                steps(),
                Show.ifAny(report.value(), read -> new RunChanges(read, Listing.askedBy(call)).block()),
                Show.ifAny(checks, RunChecks::all),
                new DecisionList(decisions, call.user()).block());
        return new Page(
                pipeline() + ", run " + line.id() + ": " + line.word(), Page.Crumb.to(pipeline()), true, blocks);
    }

    private Standing standing() {
        return reading.lastOrThrow();
    }

    private String pipeline() {
        return standing().name();
    }

    private DomContent trouble() {
        Optional<PenstockException> fault = reading.fault().or(report::fault);
        if (fault.isPresent()) {
            return Concerns.unreadable(fault.get(), reading.value()).banner();
        }
        return Concerns.unconfirmed(reading)
                .map(Concern::banner)
                .orElseGet(() -> Show.when(
                        report.value().isEmpty(), () -> Show.note(Tone.BUSY, text("Counting this run's changes…"))));
    }

    private DomContent lead() {
        Optional<String> named = Optional.ofNullable(line.run().label());
        return each(
                standing().shown().map(this::readersSee).orElse(text("Readers see nothing yet.")),
                Show.ifAny(named, name -> each(text(" Its label is "), code(name), text("."))),
                Show.ifAny(
                        report.value(),
                        read -> each(read.requests().stream()
                                .filter(request -> !request.reason().isEmpty()
                                        && !request.reason().equals(line.run().label()))
                                .limit(3)
                                .map(request -> text(" " + request.by() + " asked for it: " + request.reason())))));
    }

    private DomContent acceptances(RunReport read) {
        return each(read.acceptances().stream()
                .limit(5)
                .map(acceptance -> Receipts.acceptance(
                        acceptance,
                        Show.action(
                                Links.check(pipeline(), line.id(), requireNonNull(acceptance.subject())) + "#accepted",
                                "Which rows"))));
    }

    private DomContent readersSee(long shown) {
        if (shown == line.id()) {
            return text("Readers see this run.");
        }
        DomContent run = Show.linkTo(Links.run(pipeline(), shown), "run " + shown);
        return each(text(shown < line.id() ? "Readers still see " : "Readers now see "), run, text("."));
    }

    private DomContent actions() {
        boolean earlier = standing().rollbackTargets().contains(line.id());
        return each(
                Show.when(line.publish().isPresent() && !line.rolledBack(), () -> decide(Decision.Kind.PIN, "Pin…")),
                Show.when(earlier, () -> decide(Decision.Kind.ROLLBACK, "Roll back to it…")),
                Show.when(line.run().state() == RunState.HELD, () -> Show.action(Links.load(pipeline()), "Load now…")),
                Show.when(isReleasable(), () -> decide(Decision.Kind.RELEASE, "Release…")));
    }

    private DomContent decide(Decision.Kind kind, String words) {
        return Show.action(Links.decide(pipeline(), kind, "run", line.id()), words);
    }

    /** Only what to offer. The publisher is the judge. */
    private boolean isReleasable() {
        boolean incomplete =
                report.value().map(read -> read.manifest().failure()).isPresent();
        boolean stopped = switch (line.run().state()) {
            case HELD, SUPERSEDED -> true;
            case PASSED -> standing().status().rollback().isPresent();
            case LOADING, LOADED, PUBLISHED, EXPIRED -> false;
        };
        return stopped && !incomplete && line.id() > standing().shown().orElse(0L);
    }

    private DomContent steps() {
        Run run = line.run();
        String audited = line.audit().map(audit -> audit.outcome().word()).orElse("");
        String published = line.wasReleased() ? "released" : "published";
        DomContent facts = each(
                Show.fact("Started", Show.at(run.startedAt()), Show.ago(run.startedAt())),
                step("Load", line.loadTime(), "loaded", Optional.ofNullable(run.loadedAt())),
                step("Audit", line.auditTime(), audited, line.audit().map(RunLine.Audit::at)),
                step("Publish", line.publishTime(), published, line.publish().map(RunLine.Publish::at)));
        return Show.block("steps", "Steps", Show.nothing(), dl(facts).withClass("card facts"));
    }

    private DomContent step(String name, Optional<Duration> took, String ended, Optional<Instant> at) {
        String otherwise = switch (line.run().state()) {
            case HELD -> "Held";
            case LOADING, LOADED, PASSED -> "Not yet";
            case PUBLISHED, SUPERSEDED, EXPIRED -> "Skipped";
        };
        return Show.fact(
                name,
                took.isPresent() ? text(Show.duration(took.get())) : Show.quiet(otherwise),
                Show.ifAny(at, known -> each(text(ended + " "), Show.at(known))));
    }
}
