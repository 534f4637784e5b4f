package dev.penstock.monitor.console.part;

import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.document;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.img;
import static j2html.TagCreator.li;
import static j2html.TagCreator.link;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.ol;
import static j2html.TagCreator.p;
import static j2html.TagCreator.script;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;

import dev.penstock.monitor.access.User;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Response;
import dev.penstock.text.Digest;
import dev.penstock.text.Words;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What surrounds every page, and the files that it needs. */
public final class Frame {
    private final Map<String, Response> assets = Map.of(
            "console.css", Response.resource(Frame.class, "console.css", "text/css"),
            "console.js", Response.resource(Frame.class, "console.js", "text/javascript"),
            "icon.svg", Response.resource(Frame.class, "icon.svg", "image/svg+xml"));

    /** In each file's address, so that browsers may keep it for good. */
    private final String version = Digest.of(
                    assets.values().stream().map(Response::body).sorted().toList())
            .substring(0, 8);

    public Response asset(String name) {
        return Optional.ofNullable(assets.get(name))
                .orElseThrow(() -> Refusal.notFound("the address", "there is nothing there", "Check it."))
                .with("Cache-Control", "max-age=31536000, immutable");
    }

    public Response around(Page page, User user, int status) {
        var about = head(
                meta().withCharset("utf-8"),
                meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                meta().withName("color-scheme").withContent("light dark"),
                title(page.name() + " · Penstock"),
                link().withRel("icon").withHref(address("icon.svg")),
                link().withRel("stylesheet").withHref(address("console.css")),
                script().withSrc(address("console.js")).isDefer());
        var content = body(
                Show.linkTo("#main", "Skip to the content").withClass("skip"),
                bar(page, user),
                trail(page),
                main().with(page.blocks())
                        .withId("main")
                        .condAttr(page.live(), "data-live", "true")
                        .condAttr(
                                page.asOf().isPresent(),
                                "data-as-of",
                                page.asOf().map(Instant::toString).orElse("")),
                p().withId("announcer").withClass("unseen").attr("role", "status"));
        return Response.of(status, "text/html", document(html(about, content).withLang("en")));
    }

    private DomContent bar(Page page, User user) {
        DomContent logo = img().withSrc(address("icon.svg")).withAlt("");
        DomContent brand = a(logo, text("Penstock")).withHref("/").withClass("brand");
        DomContent live = Show.when(
                page.live() || page.asOf().isPresent(),
                () -> span(page.asOf().map(at -> "As of " + Words.time(at)).orElse(""))
                        .withId("live")
                        .attr("role", "status"));
        DomContent who = Show.when(!user.equals(User.NOBODY), () -> who(user));
        return header(div(brand, live, who)).withClass("bar");
    }

    private DomContent who(User user) {
        DomContent signOut =
                form(button("Sign out").withClass("plain")).withMethod("post").withAction("/sign-out");
        return each(
                span(text(user.name()), Show.quiet(user.isOperator() ? " operator" : " viewer"))
                        .withClass("user"),
                signOut);
    }

    private static DomContent trail(Page page) {
        return Show.when(
                !page.trail().isEmpty(),
                () -> nav(ol(each(page.trail(), crumb -> li(Show.linkTo(crumb.address(), crumb.name())))))
                        .attr("aria-label", "Breadcrumb"));
    }

    private String address(String asset) {
        return "/assets/" + asset + "?v=" + version;
    }
}
