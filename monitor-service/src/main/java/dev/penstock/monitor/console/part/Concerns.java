package dev.penstock.monitor.console.part;

import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.CheckResult;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Failures;
import dev.penstock.ledger.Refresh;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.report.StatusReport;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.board.Reading;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.http.Links;
import dev.penstock.monitor.route.Redaction;
import dev.penstock.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What stands between a pipeline and "all is well", worst first. */
public record Concerns(List<Concern> all, boolean published) {
    private static final int CHECKS_NAMED = 5;

    public static Concerns of(Reading<Standing> reading, User user) {
        List<Concern> all = new ArrayList<>();
        reading.fault().ifPresent(fault -> all.add(unreadable(fault, reading.value())));
        reading.value().ifPresent(standing -> all.addAll(of(standing, user)));
        unconfirmed(reading).ifPresent(all::add);
        if (reading.value().isEmpty() && all.isEmpty()) {
            all.add(Concern.plain(Tone.BUSY, "reading", text("Reading the ledger…")));
        }
        all.sort(Comparator.comparing(Concern::tone));
        return new Concerns(all, reading.value().flatMap(Standing::shown).isPresent());
    }

    private static List<Concern> of(Standing standing, User user) {
        StatusReport status = standing.status();
        List<Concern> all = new ArrayList<>();
        status.held().ifPresent(run -> all.add(held(standing, run, user)));
        if (!status.lapsed().isEmpty()) {
            all.add(lapsed(status, user));
        }
        status.failures().forEach(failure -> all.add(failing(failure, user)));
        status.timeliness().late().ifPresent(late -> all.add(late(late)));
        status.refreshes().stream()
                .filter(refresh -> refresh.state().isOpen() || refresh.state() == Refresh.State.FAILED)
                .forEach(refresh -> all.add(refreshing(refresh, user)));
        status.rollback().ifPresent(rollback -> all.add(rolledBack(standing, rollback, user)));
        status.newest()
                .filter(run -> Tone.of(run.state()) == Tone.BUSY)
                .ifPresent(run -> all.add(onItsWay(standing, run)));
        return all;
    }

    /** Work that is on its way does not take the place of "published". */
    private Optional<Concern> worst() {
        return all.stream().findFirst().filter(first -> first.tone() != Tone.BUSY || !published);
    }

    public Tone tone() {
        return worst().map(Concern::tone).orElse(published ? Tone.GOOD : Tone.IDLE);
    }

    public String word() {
        return worst().map(Concern::word).orElse(published ? "published" : "no run yet");
    }

    public boolean needAttention() {
        return tone() == Tone.BAD || tone() == Tone.WARN;
    }

    /** What was read before may no longer be true. */
    public static Optional<Concern> unconfirmed(Reading<Standing> reading) {
        return reading.value()
                .filter(any -> !reading.current() && reading.fault().isEmpty())
                .map(last -> Concern.plain(
                        Tone.WARN,
                        "unconfirmed",
                        each(
                                text("The ledger has not answered yet. This is how it stood "),
                                Show.at(last.status().now()),
                                text("."))));
    }

    public static Concern unreadable(PenstockException fault, Optional<Standing> last) {
        return new Concern(
                Tone.BAD,
                "unknown",
                each(
                        text("The ledger cannot be read."),
                        Show.ifAny(
                                last,
                                known -> each(
                                        text(" This is how it stood "),
                                        Show.at(known.status().now()),
                                        text(".")))),
                p(fault.summary() + ". " + fault.fix()),
                Show.nothing());
    }

    private static Concern held(Standing standing, Run run, User user) {
        List<CheckResult> failed = standing.status().results().stream()
                .filter(result -> result.status().holds())
                .map(new Redaction(user)::of)
                .toList();
        String address = Links.run(standing.name(), run.id());
        return new Concern(
                Tone.BAD,
                "held",
                each(
                        Show.linkTo(address, "Run " + run.id()),
                        text(" is held: " + Words.count(failed.size(), "check") + " failed.")),
                ul().with(failed.stream()
                                .limit(CHECKS_NAMED)
                                .map(result -> li(
                                        Show.linkTo(
                                                Links.check(standing.name(), run.id(), result.name()), result.name()),
                                        text(" "),
                                        Show.finding(result))))
                        .condWith(failed.size() > CHECKS_NAMED, li("and " + (failed.size() - CHECKS_NAMED) + " more")),
                Show.mainAction(address, "See what failed"));
    }

    private static Concern lapsed(StatusReport status, User user) {
        boolean fails =
                status.lapsed().stream().anyMatch(result -> result.status().holds());
        return new Concern(
                fails ? Tone.BAD : Tone.WARN,
                "lapsed",
                text("Since its verdict, run " + status.judged().orElseThrow().id() + " no longer passes "
                        + Words.count(status.lapsed().size(), "check") + "."),
                ul().with(status.lapsed().stream()
                        .limit(CHECKS_NAMED)
                        .map(new Redaction(user)::of)
                        .map(result -> li(text(result.name() + " "), Show.finding(result)))),
                Show.nothing());
    }

    private static Concern failing(Failures.Failure failure, User user) {
        return new Concern(
                Tone.BAD,
                "failing",
                each(
                        text("The " + failure.step().word() + " has been failing since "),
                        Show.at(failure.since()),
                        text(".")),
                pre(new Redaction(user).message(failure)),
                Show.nothing());
    }

    private static Concern late(Payload.Late late) {
        String lapse = late.waitsFor() != Step.LOAD
                ? "run " + late.run() + " has waited for the " + late.waitsFor().word() + " since "
                : late.run() == null
                        ? "nothing has been published since the first look "
                        : "what readers see was last known to be current ";
        return Concern.plain(
                Tone.WARN, "late", each(text("Late: " + lapse), Show.at(Instant.parse(late.since())), text(".")));
    }

    private static Concern refreshing(Refresh refresh, User user) {
        String model = "The Power BI model " + refresh.model();
        if (refresh.state().isOpen()) {
            return Concern.plain(
                    Tone.BUSY, "refreshing", text(model + " is being refreshed from run " + refresh.run() + "."));
        }
        return new Concern(
                Tone.WARN,
                "refresh failed",
                each(text(model + " has older data: its refresh failed "), Show.at(refresh.since()), text(".")),
                Show.ifAny(
                        Optional.ofNullable(refresh.reason()).filter(unused -> user.isOperator()),
                        reason -> pre(reason)),
                Show.nothing());
    }

    private static Concern rolledBack(Standing standing, Decision rollback, User user) {
        return new Concern(
                Tone.WARN,
                "rolled back",
                text("Rolled back. Nothing new is published until someone resumes."),
                p(text(rollback.by().osUser() + ", "), Show.at(rollback.at()), text(": " + rollback.reason())),
                Show.when(
                        user.isOperator(),
                        () -> Show.mainAction(Links.decide(standing.name(), Decision.Kind.RESUME), "Resume…")));
    }

    private static Concern onItsWay(Standing standing, Run run) {
        String doing = switch (run.state()) {
            case LOADING -> " is loading.";
            case LOADED -> " is loaded, and waits for its verdict.";
            default -> " has passed, and waits for the gate.";
        };
        return Concern.plain(
                Tone.BUSY,
                run.state().word(),
                each(Show.linkTo(Links.run(standing.name(), run.id()), "Run " + run.id()), text(doing)));
    }
}
