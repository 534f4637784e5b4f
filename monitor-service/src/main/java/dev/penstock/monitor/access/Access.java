package dev.penstock.monitor.access;

import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Request;
import dev.penstock.monitor.http.Response;
import dev.penstock.text.Digest;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Says who a request is from, and signs people in and out. */
public final class Access {
    static final Duration SESSION = Duration.ofHours(8);

    /** Signs in with the generated token, which is its parameter {@code token}. */
    public static final String LINK = "/sign-in/link";

    private static final String SESSION_COOKIE = "penstock_session";
    private static final String SIGN_IN_COOKIE = "penstock_sign_in";

    private final AccessSettings settings;
    private final Clock clock;
    private final Optional<OpenId> openId;

    public Access(AccessSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        this.openId =
                settings.oidc().map(oidc -> new OpenId(oidc, settings.url().orElseThrow(), clock));
    }

    public AccessSettings settings() {
        return settings;
    }

    /** @throws Refusal if another web page, or another machine where only this one is served, may be behind the request */
    public void guard(Request request) {
        new BrowserGuards(settings).check(request);
    }

    /** @throws Refusal unless the request is from a viewer or an operator */
    public User identify(Request request) {

        Optional<String> authorization = request.header("authorization");
        return (authorization.isPresent()
                        ? authorization.flatMap(this::ofBearer)
                        : request.cookie(SESSION_COOKIE).flatMap(this::ofSession))
                .orElseThrow(() -> new Refusal(
                        401,
                        "the request",
                        authorization.isPresent() ? "its token is not valid" : "nobody is signed in",
                        "Sign in, or send the header `Authorization: Bearer TOKEN`."
                                + (settings.local()
                                        ? " The token is in the file console-token, under PENSTOCK_HOME (.penstock)."
                                        : "")));
    }

    private Optional<User> ofBearer(String header) {
        String[] parts = header.strip().split(" +", 2);
        if (parts.length < 2 || !parts[0].equalsIgnoreCase("Bearer")) {
            return Optional.empty();
        }
        return find(parts[1])
                .map(AccessSettings.Token::user)
                .or(() -> openId.flatMap(oidc -> oidc.ofAccessToken(parts[1])));
    }

    private Optional<User> ofSession(String cookie) {
        return settings.tokens().stream()
                .filter(token -> sealOf(token).open(cookie).isPresent())
                .map(AccessSettings.Token::user)
                .findFirst()
                .or(() -> openId.flatMap(oidc -> oidc.ofSession(cookie)));
    }

    /** Digests are compared, so that the time taken tells nothing of a token, not even its length. */
    private Optional<AccessSettings.Token> find(String given) {
        byte[] digest = Seal.sha256(given);
        return settings.tokens().stream()
                .filter(token ->
                        MessageDigest.isEqual(digest, Seal.sha256(token.secret().reveal())))
                .findFirst();
    }

    private Seal sealOf(AccessSettings.Token token) {
        return new Seal("token session", token.secret(), clock);
    }

    public Response signInWithToken(Request request) {
        Map<String, String> form = request.form();
        return signIn(request, form.getOrDefault("token", ""), form.getOrDefault("next", "/"));
    }

    /** Only on this machine: elsewhere a proxy would log the address, token and all. */
    public Response signInByLink(Request request) {
        return signIn(
                request,
                request.parameter("token").filter(token -> settings.local()).orElse(""),
                "/");
    }

    private Response signIn(Request request, String given, String next) {
        AccessSettings.Token token = find(given.strip())
                .orElseThrow(
                        () -> new Refusal(401, "the token", "it is not known", "Check that all of it was pasted."));
        String session = sealOf(token).close(Map.of(), SESSION);
        return Response.seeOther(ownPage(next)).with("Set-Cookie", cookie(request, SESSION_COOKIE, session, SESSION));
    }

    public Response leaveForIssuer(Request request) {
        OpenId.Departure departure = requireOpenId()
                .depart(
                        ownPage(request.parameter("next").orElse("/")),
                        request.parameter("other").isPresent());
        return Response.seeOther(departure.url())
                .with(
                        "Set-Cookie",
                        cookie(request, signInCookie(departure.state()), departure.memo(), OpenId.TIME_TO_SIGN_IN));
    }

    public Response returnFromIssuer(Request request) {
        OpenId.Arrival arrival = requireOpenId().arrive(request, request.cookie(signInCookie(request)));
        return Response.seeOther(arrival.next())
                .with("Set-Cookie", cookie(request, SESSION_COOKIE, arrival.session(), SESSION))
                .with("Set-Cookie", cookie(request, signInCookie(request), "", Duration.ZERO));
    }

    /** Each sign-in has its own, since two tabs may be at the issuer at once. */
    private static String signInCookie(String state) {
        return SIGN_IN_COOKIE + "_" + Digest.of(state).substring(0, 8);
    }

    private static String signInCookie(Request callback) {
        return signInCookie(callback.parameter("state").orElse(""));
    }

    /** The page to go on to once someone whose request was refused has signed in. For a form that was sent, that is the form. */
    public String wantedPage(Request request) {
        if (request.path().equals(OpenId.CALLBACK)) {
            return openId.flatMap(oidc -> request.cookie(signInCookie(request)).flatMap(oidc::nextIn))
                    .orElse("/");
        }
        if (request.path().startsWith("/sign-in")) {
            return request.path().equals("/sign-in") && !request.isRead()
                    ? request.form().getOrDefault("next", "/")
                    : "/";
        }
        return request.isRead()
                ? request.target()
                : ownPage(request.header("referer").orElse("").replaceFirst("^https?://[^/]*", ""));
    }

    public Response signOut(Request request) {
        return Response.seeOther("/").with("Set-Cookie", cookie(request, SESSION_COOKIE, "", Duration.ZERO));
    }

    private OpenId requireOpenId() {
        return openId.orElseThrow(() -> Refusal.notFound("the sign-in", "OIDC is not set up", "See docs/console.md."));
    }

    /** So that a link to the sign-in cannot lead on to another site. */
    private static String ownPage(String target) {
        return target.length() <= 1500 && target.matches("/(?!/)[\\w%./?=&*~+-]*") ? target : "/";
    }

    private String cookie(Request request, String name, String value, Duration life) {
        boolean tls =
                settings.url().map(URI::toString).orElseGet(request::origin).startsWith("https:");
        return name + "=" + value + "; Path=/; HttpOnly; SameSite=Lax; Max-Age=" + life.toSeconds()
                + (tls ? "; Secure" : "");
    }
}
