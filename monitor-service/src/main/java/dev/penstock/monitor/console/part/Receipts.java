package dev.penstock.monitor.console.part;

import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.text;

import dev.penstock.contracts.Step;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.Requests;
import dev.penstock.monitor.board.Answer;
import dev.penstock.monitor.board.Standing;
import dev.penstock.monitor.route.Call;
import dev.penstock.monitor.route.Redaction;
import j2html.tags.DomContent;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What became of requests and decisions: all that wait, and the one that this person has just made. */
public record Receipts(Standing standing, Call call) {
    public DomContent banners() {
        Optional<String> request = call.request().parameter("request");
        Optional<String> decision = call.request().parameter("decision");
        return each(Stream.concat(
                standing.requests().stream()
                        .filter(entry -> entry.servedAt() == null || request.equals(Optional.of(entry.id())))
                        .limit(3)
                        .map(entry -> of(standing.answerTo(entry))),
                standing.decisions().stream()
                        .filter(entry -> entry.state() == Decisions.State.PENDING
                                || decision.equals(Optional.of(entry.decision().id())))
                        .limit(3)
                        .map(this::of)));
    }

    private DomContent of(Answer answer) {
        Requests.Entry request = answer.request();
        boolean isNew = answer.run()
                .flatMap(standing::run)
                .map(line -> line.run().loadedAt())
                .filter(loadedAt -> loadedAt.isAfter(request.at()))
                .isPresent();
        String run = answer.run()
                .map(id -> (isNew ? "Run " : "Nothing had changed, and run ") + id)
                .orElse("");
        DomContent asked = each(
                text(request.by() + " asked for a load "),
                Show.ago(request.at()),
                text((request.reason().isEmpty() ? "" : " (" + request.reason() + ")")
                        + ". The loader has yet to finish it."));
        boolean loadFails = standing.status().failures().stream().anyMatch(failure -> failure.step() == Step.LOAD);
        // A run that is on its way, a new hold and a failing load each have a banner of their own.
        return switch (answer.outcome()) {
            case PENDING -> Show.when(run.isEmpty(), () -> Show.note(Tone.BUSY, asked));
            case PUBLISHED -> Show.note(Tone.GOOD, text("The load is done. " + run + " is published."));
            case HELD -> Show.when(!isNew, () -> Show.note(Tone.IDLE, text("The load is done. " + run + " is held.")));
            case ROLLED_BACK ->
                Show.note(Tone.IDLE, text("The load is done. " + run + " is kept from readers by a rollback."));
            case EMPTY -> Show.note(Tone.IDLE, text("The load is done, and found nothing to load."));
            case FAILED ->
                Show.when(!loadFails, () -> Show.note(Tone.IDLE, text("That load failed: " + request.failure())));
        };
    }

    private DomContent of(Decisions.Entry entry) {
        String what = describe(entry.decision());
        String outcome = new Redaction(call.user()).outcome(entry).orElse("");
        return switch (entry.state()) {
            case PENDING ->
                Show.note(
                        Tone.BUSY,
                        text(what + " is recorded, and waits for the publisher"
                                + (waitsForRefresh(entry.decision())
                                        ? ", and for any Power BI refresh to end."
                                        : ".")));
            case DONE -> Show.note(Tone.GOOD, text(what + " is done."));
            case REFUSED -> Show.banner(Tone.BAD, text(what + " was refused."), pre(outcome), Show.nothing());
        };
    }

    private boolean waitsForRefresh(Decision decision) {
        return !standing.status().pipeline().publish().refresh().isEmpty()
                && decision.subject() == null
                && Set.of(Decision.Kind.RELEASE, Decision.Kind.ROLLBACK).contains(decision.kind());
    }

    /** Who let some rows pass, why, and until when. */
    public static DomContent acceptance(Decision acceptance, DomContent actions) {
        DomContent until = Optional.ofNullable(acceptance.until())
                .map(end -> each(text(", until "), Show.at(end)))
                .orElse(text(", for good"));
        return Show.banner(
                Tone.IDLE,
                text("Rows that failed " + acceptance.subject() + " in run " + acceptance.run() + " are accepted."),
                p(
                        text(acceptance.by().osUser() + ", "),
                        Show.at(acceptance.at()),
                        until,
                        text(": " + acceptance.reason())),
                actions);
    }

    public static DomContent rollback(Decision rollback) {
        return Show.banner(
                Tone.WARN,
                text("It was rolled back, to run " + rollback.run() + "."),
                p(text(rollback.by().osUser() + ", "), Show.at(rollback.at()), text(": " + rollback.reason())),
                Show.nothing());
    }

    /** Such as "Release of run 12". */
    public static String describe(Decision decision) {
        String run = decision.run() == null ? "" : " run " + decision.run();
        return switch (decision.kind()) {
            case RELEASE -> "Release of" + run;
            case ACCEPT -> "Acceptance of " + decision.subject() + " in" + run;
            case WITHDRAW -> "Withdrawal of the acceptance of " + decision.subject();
            case ROLLBACK -> run.isEmpty() ? "Rollback" : "Rollback to" + run;
            case RESUME -> "Resume";
            case PIN -> "Pin " + decision.subject() + (run.isEmpty() ? "" : " on" + run);
            case UNPIN -> "Unpin of " + decision.subject();
            case MIGRATE -> "Migration in" + run;
            case ERASE -> "Erasure from " + decision.subject();
        };
    }
}
