package dev.penstock.monitor.console.page;

import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.input;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import dev.penstock.monitor.access.AccessSettings;
import dev.penstock.monitor.console.part.Page;
import dev.penstock.monitor.console.part.Show;
import dev.penstock.monitor.console.part.Tone;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Request;
import dev.penstock.monitor.http.Urls;
import j2html.tags.DomContent;
import java.util.List;

/** Says why a request was refused; and where signing in would help, offers that. */
public record TroublePage(AccessSettings settings, Request request, String next, Refusal refusal) {
    public Page page() {
        return refusal.status() != 401
                ? explanation()
                : signIn(
                        settings,
                        next,
                        isSigningIn()
                                ? alert(refusal)
                                : Show.when(
                                        !request.isRead(),
                                        () -> Show.banner(
                                                Tone.WARN,
                                                text("Your session has ended, so nothing was recorded."),
                                                p("Sign in, and send the form again. It keeps what you typed."),
                                                Show.nothing())));
    }

    static DomContent alert(Refusal refusal) {
        return div(Show.banner(
                        Tone.BAD, text(Show.capitalised(refusal.summary()) + "."), p(refusal.fix()), Show.nothing()))
                .attr("role", "alert");
    }

    private Page explanation() {
        String name = switch (refusal.status()) {
            case 403 -> "Not allowed";
            case 404 -> "Not found";
            case 500, 503 -> "Not available";
            default -> "That did not work";
        };
        DomContent sheet = div(
                        h1(name),
                        p(refusal.summary() + ". " + refusal.fix()).withClass("lead"),
                        div(refusal.status() == 403
                                                && isSigningIn()
                                                && settings.oidc().isPresent()
                                        ? Show.mainAction(
                                                "/sign-in/oidc?" + Urls.query("next", next, "other", "account"),
                                                "Use another account")
                                        : Show.action("/", "All pipelines"))
                                .withClass("actions"))
                .withId("trouble")
                .withClass("card sheet");
        // A page that is not available fills itself in once it is.
        return new Page(name, List.of(), refusal.status() == 503 && request.isRead() && !isSigningIn(), List.of(sheet));
    }

    private boolean isSigningIn() {
        return request.path().startsWith("/sign-in");
    }

    /** @param next the page to go on to */
    public static Page signIn(AccessSettings settings, String next, DomContent why) {
        boolean hasIssuer = settings.oidc().isPresent();
        DomContent byToken = form(
                        FormPage.hidden("next", next),
                        FormPage.field(
                                "token",
                                "Access token",
                                settings.local()
                                        ? "Open the link that Penstock printed when it started, or paste the file .penstock/console-token."
                                        : "Whoever runs Penstock hands these out.",
                                input().withType("password")
                                        .attr("autocomplete", "current-password")
                                        .isRequired()
                                        .withCondAutofocus(!hasIssuer)),
                        div(button("Sign in").withClass(hasIssuer ? "button" : "button primary"))
                                .withClass("actions"))
                .withMethod("post")
                .withAction("/sign-in");
        DomContent sheet = div(
                        h1("Sign in"),
                        why,
                        Show.when(
                                hasIssuer,
                                () -> div(Show.mainAction(
                                                "/sign-in/oidc?" + Urls.query("next", next),
                                                "Sign in with your work account"))
                                        .withClass("actions")),
                        Show.when(!hasIssuer || !settings.tokens().isEmpty(), () -> byToken))
                .withId("sign-in")
                .withClass("card sheet small");
        return new Page("Sign in", List.of(), false, List.of(sheet));
    }
}
