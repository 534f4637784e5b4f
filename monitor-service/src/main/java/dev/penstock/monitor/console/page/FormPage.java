package dev.penstock.monitor.console.page;

import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.li;
import static j2html.TagCreator.option;
import static j2html.TagCreator.p;
import static j2html.TagCreator.select;
import static j2html.TagCreator.small;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;
import static j2html.TagCreator.textarea;
import static j2html.TagCreator.ul;

import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.RunLine;
import dev.penstock.ledger.Verdict;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.board.Watched;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Receipts;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.console.part.Tone;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.route.Call;
import dev.penstock.monitor.route.Fields;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import j2html.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Asks for a reason before a load or a decision, and says what it will do.
 *
 * @param values what the link, or an attempt that was refused, has filled in
 */
public record FormPage(
        Standing standing, User user, Map<String, String> values, Optional<Refusal> refusal, Outlook outlook) {
    /** What a decision about a run would mean. */
    public interface Outlook {
        List<CheckResult> resultsOf(RunLine run);

        DiffPage diff(long from, long to);
    }

    /** @param verb on its button */
    private record Question(String name, String effect, String verb, DomContent fields) {}

    public Page load() {
        // Made with the form, so that sending it twice asks once.
        String id = values.getOrDefault(
                "id", "console-" + UUID.randomUUID().toString().substring(0, 8));
        String effect =
                "The loader reads the sources. If anything has changed, the new run is audited, and published if it passes.";
        return page(
                Links.load(standing.name()),
                new Question("Load " + standing.name() + " now", effect, "Load now", hidden("id", id)));
    }

    public Page decision(Decision.Kind kind) {
        Question question = switch (kind) {
            case RELEASE -> release();
            case ACCEPT -> accept();
            case WITHDRAW -> withdraw();
            case ROLLBACK -> rollBack();
            case RESUME -> resume();
            case PIN -> pin();
            case UNPIN -> unpin();
            case MIGRATE, ERASE -> throw new IllegalArgumentException("No form makes that decision");
        };
        return page(Links.decide(standing.name(), kind), question);
    }

    private Question release() {
        String effect = "Readers will see run " + run() + insteadOfShown()
                + ", all its tables at once, as it is. It excuses no later run.";
        RunLine line = standing.kept(run());
        List<CheckResult> failed = outlook.resultsOf(line).stream()
                .filter(result -> result.status().holds())
                .toList();
        DomContent warning = Show.when(
                line.audit()
                        .filter(audit -> audit.outcome() == Verdict.Outcome.HELD)
                        .isPresent(),
                () -> Show.banner(
                        Tone.WARN,
                        text("It failed its audit."),
                        ul(each(failed, result -> li(text(result.name() + " "), Show.finding(result)))),
                        Show.nothing()));
        DomContent fields = each(
                hidden("run", run()),
                seen(),
                Show.ifAny(standing.rollbackOf(line), Receipts::rollback),
                warning,
                changes(run()));
        return new Question("Release run " + run(), effect, "Release run " + run(), fields);
    }

    private Question accept() {
        String effect =
                "The rows of run " + run() + " that fail this check will hold no later run, though new ones will. "
                        + "If the check holds the newest run, that is audited again.";
        String hint = "Optional, in UTC. Without one they are accepted for good.";
        DomContent until =
                field("until", "Last day", hint, input().withType("date").withValue(value("until")));
        DomContent fields =
                each(hidden("run", run()), hidden("check", value("check")), p(strong(value("check"))), until);
        return new Question("Accept the failing rows", effect, "Accept these rows", fields);
    }

    private Question withdraw() {
        String effect = "Every row that was accepted for this check fails it again, and holds the next run.";
        return new Question(
                "Withdraw the acceptances",
                effect,
                "Withdraw",
                each(hidden("check", value("check")), p(strong(value("check")))));
    }

    private Question rollBack() {
        String effect = "Readers will see an earlier run" + insteadOfShown()
                + ", and nothing new is published until someone resumes.";
        List<RunLine> earlier = standing.runs().stream()
                .filter(line -> standing.rollbackTargets().contains(line.id()))
                .toList();
        if (earlier.isEmpty()) {
            throw Refusal.notFound(
                    standing.name(),
                    "no earlier published run is kept, so there is nothing to go back to",
                    "Fix the source, and load again.");
        }
        Optional<RunLine> chosen = earlier.stream()
                .filter(line -> Long.toString(line.id()).equals(value("run")))
                .findFirst()
                .or(() -> earlier.stream().findFirst());
        Stream<DomContent> choices = Stream.concat(earlier.stream().limit(Watched.RECENT_RUNS), chosen.stream())
                .distinct()
                .map(this::choice);
        DomContent fields = each(
                seen(),
                field(
                        "run",
                        "Go back to",
                        "",
                        select().isRequired().withData("previews", "brief").with(choices)),
                Show.when(!standing.status().pipeline().publish().refresh().isEmpty(), this::when),
                Show.ifAny(chosen, line -> changes(line.id())));
        return new Question("Roll " + standing.name() + " back", effect, "Roll back", fields);
    }

    private DomContent choice(RunLine line) {
        String id = Long.toString(line.id());
        return option("Run " + id + ", started " + Words.time(line.run().startedAt()))
                .withValue(id)
                .withCondSelected(id.equals(value("run")));
    }

    private DomContent when() {
        String hint = "A model that is refreshed while the gate moves has parts of two runs until its next refresh.";
        return field(
                "when",
                "When",
                hint,
                select(
                        option("After any Power BI refresh").withValue(""),
                        option("Now")
                                .withValue(Decision.NOW)
                                .withCondSelected(value("when").equals(Decision.NOW))));
    }

    private Question resume() {
        String effect =
                "A load is asked for, and the gate moves again once it has ended. The runs that were rolled back return only by a release.";
        return new Question("Resume " + standing.name(), effect, "Resume", seen());
    }

    private Question pin() {
        String schema = standing.status().pipeline().publish().schema();
        String hint = "Letters, digits, underscores and hyphens. The schema will be " + schema + "_<name>.";
        var name =
                input().withType("text").withValue(value("name")).isRequired().isAutofocus();
        DomContent fields = each(hidden("run", run()), field("name", "Name", hint, name));
        return new Question(
                "Pin run " + run(), "It stays readable for good, in a schema of its own.", "Pin run " + run(), fields);
    }

    private Question unpin() {
        List<String> users = standing.status().pipeline().checks().stream()
                .filter(check -> check.rule().comparedPin().equals(Optional.of(value("name"))))
                .map(check ->
                        check.name().orElse(check.table() + ": " + check.rule().describe()))
                .toList();
        String effect = "Its schema is dropped, so reports that read it stop working, and its run may expire.";
        return new Question(
                "Unpin " + value("name"),
                effect,
                "Unpin",
                each(
                        hidden("name", value("name")),
                        Show.when(
                                !users.isEmpty(),
                                () -> Show.banner(
                                        Tone.WARN,
                                        text("Without it these checks cannot run, which holds every later run."),
                                        ul(each(users, check -> li(check))),
                                        Show.nothing()))));
    }

    private Page page(String sendTo, Question question) {
        String hint = "The ledger keeps it with your name, " + user.name() + ". Viewers can read it.";
        var reason = textarea(value("reason"))
                .attr("rows", 3)
                .attr("maxlength", Fields.LONGEST_REASON)
                .isRequired()
                .isAutofocus();
        DomContent content = each(
                h1(question.name()),
                p(question.effect()).withClass("lead"),
                Show.ifAny(refusal, TroublePage::alert),
                question.fields(),
                field("reason", "Reason", hint, reason),
                Show.actions(button(question.verb()).withClass("button primary"), Show.action(back(), "Cancel")));
        DomContent sheet = form(content)
                .withMethod("post")
                .withAction(sendTo)
                .withData("drafts", "true")
                .withClass("card sheet");
        return new Page(question.name(), Page.Crumb.to(standing.name()), false, List.of(sheet));
    }

    private String back() {
        return standing.runs().stream()
                .filter(line -> Long.toString(line.id()).equals(value("run")))
                .map(line -> Links.run(standing.name(), line.id()))
                .findFirst()
                .orElse(Links.pipeline(standing.name()));
    }

    static DomContent field(String name, String caption, String hint, Tag<?> control) {
        control.attr("name", name);
        control.withId(name);
        control.attr("aria-describedby", name + "-hint");
        return div(label(caption).withFor(name), control, small(hint).withId(name + "-hint"))
                .withClass("field");
    }

    static DomContent hidden(String name, Object value) {
        return input().withType("hidden").withName(name).withValue(value.toString());
    }

    /** Always of this page, so that a form that was refused as stale can be sent again once it has been read. */
    private DomContent seen() {
        return hidden("seen", standing.shown().orElse(0L));
    }

    private DomContent changes(long run) {
        return Show.ifAny(standing.shown(), shown -> outlook.diff(shown, run).brief());
    }

    private String insteadOfShown() {
        return standing.shown().map(shown -> " instead of run " + shown).orElse("");
    }

    private long run() {
        return standing.kept(Call.runNumber("run", value("run"))).id();
    }

    private String value(String name) {
        return values.getOrDefault(name, "");
    }
}
