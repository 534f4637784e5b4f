package dev.penstock.monitor.access;

import static dev.penstock.monitor.access.Visitor.cookie;
import static dev.penstock.monitor.access.Visitor.header;
import static dev.penstock.testkit.LoopbackIssuer.sign;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.penstock.monitor.http.Response;
import dev.penstock.testkit.LoopbackIssuer;
import java.io.IOException;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OpenIdTest {
    private static final String OPERATOR = "Penstock.Operator";
    private static LoopbackIssuer issuer;

    private final Visitor visitor = new Visitor(issuer.settings());

    @BeforeAll
    static void start() throws IOException {
        issuer = new LoopbackIssuer();
    }

    @AfterAll
    static void stop() {
        issuer.close();
    }

    private static String signed(JWTClaimsSet.Builder claims) {
        return sign(claims, issuer.key);
    }

    private static JWTClaimsSet.Builder operator() {
        return issuer.claims(OPERATOR);
    }

    private static Response signIn(Visitor at, JWTClaimsSet.Builder person) {
        Response away = at.get("/sign-in/oidc?next=%2Fpipelines%2Fsales");
        return at.get(issuer.authorize(header(away, "Location"), person), "cookie", cookie(away));
    }

    @Test
    void anAccessTokenHasTheRightsOfItsRoles() {
        visitor.assertHasRights(
                User.Rights.OPERATOR, "authorization", "Bearer " + signed(issuer.claims("Other", OPERATOR)));
        visitor.assertHasRights(
                User.Rights.VIEWER, "authorization", "Bearer " + signed(issuer.claims("Penstock.Viewer")));
        visitor.assertHasRights(User.Rights.NONE, "authorization", "Bearer " + signed(issuer.claims("Other")));
        visitor.assertHasRights(
                User.Rights.NONE, "authorization", "Bearer " + signed(operator().claim("roles", null)));
    }

    @Test
    void everyRouteRefusesATokenThatIsWrongInAnyWay() throws JOSEException {
        SignedJWT symmetric =
                new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), operator().build());
        symmetric.sign(new MACSigner(issuer.key.toPublicKey().getEncoded()));
        Date anHourAgo = Date.from(Instant.now().minusSeconds(3600));

        visitor.assertRefusedEverywhere("nothing");
        Map.of(
                        "another key", sign(operator(), LoopbackIssuer.newKey()),
                        "no signature", new PlainJWT(operator().build()).serialize(),
                        "the public key as a secret", symmetric.serialize(),
                        "another issuer", signed(operator().issuer(issuer.url() + "/other")),
                        "another audience", signed(operator().audience("other")),
                        "an expired one", signed(operator().expirationTime(anHourAgo)),
                        "one that never expires", signed(operator().expirationTime(null)),
                        "one for later",
                                signed(operator()
                                        .notBeforeTime(Date.from(Instant.now().plusSeconds(3000)))),
                        "an ID token", signed(operator().claim("nonce", "n")),
                        "no token", "a.b.c")
                .forEach((why, token) -> visitor.assertRefusedEverywhere(why, "authorization", "Bearer " + token));
    }

    @Test
    void aPersonSignsInUnderTheirOwnName() {
        assertThat(visitor.get("/pipelines/sales").body()).contains("/sign-in/oidc?next=%2Fpipelines%2Fsales");

        Response back = signIn(visitor, issuer.claims("Penstock.Viewer"));

        assertThat(header(back, "Location")).isEqualTo("/pipelines/sales");
        assertThat(header(back, "Set-Cookie")).contains("; Secure");
        Visitor otherReplica = new Visitor(issuer.settings());
        otherReplica.assertHasRights(User.Rights.VIEWER, "cookie", cookie(back));
        assertThat(otherReplica.get("/", "cookie", cookie(back)).body()).contains("ann@example.com");
    }

    @Test
    void aSignInHoldsOnlyInTheBrowserThatBeganItAndOnlyOnce() {
        Response away = visitor.get("/sign-in/oidc");
        String callback = issuer.authorize(header(away, "Location"), operator());

        assertThat(visitor.get(callback).status()).isEqualTo(401);
        assertThat(visitor.get(callback, "cookie", cookie(visitor.get("/sign-in/oidc")))
                        .body())
                .contains("did not begin in this browser");
        assertThat(visitor.get(callback, "cookie", cookie(away)).status()).isEqualTo(303);
        assertThat(visitor.get(callback, "cookie", cookie(away)).body()).contains("invalid_grant");
        visitor.assertRefusedEverywhere(
                "the sign-in's own cookie", "cookie", cookie(away).replaceFirst("sign_in_\\w+", "session"));
    }

    @Test
    void noSessionBeginsWithAnotherNonceOrAudienceOrWithNoRole() {
        assertThat(List.of(operator().claim("nonce", "other"), operator().audience("other"), issuer.claims()))
                .map(person -> signIn(visitor, person))
                .allMatch(response -> cookie(response).isEmpty())
                .map(Response::status)
                .containsExactly(401, 401, 403);
    }

    @Test
    void signInsThatBeganInTwoTabsBothWork() {
        List<Response> tabs = List.of(visitor.get("/sign-in/oidc?next=%2Fa"), visitor.get("/sign-in/oidc?next=%2Fb"));
        String jar = tabs.stream()
                .map(Visitor::cookie)
                .collect(toMap(cookie -> cookie.split("=", 2)[0], cookie -> cookie, (older, newer) -> newer))
                .values()
                .stream()
                .collect(joining("; "));

        assertThat(tabs)
                .map(tab -> header(
                        visitor.get(issuer.authorize(header(tab, "Location"), operator()), "cookie", jar), "Location"))
                .containsExactly("/a", "/b");
    }

    @Test
    void aSignInThatIsCancelledOrHasNoRoleKeepsItsLink() {
        Response away = visitor.get("/sign-in/oidc?next=%2Fpipelines%2Fsales");
        String cancelled = issuer.authorize(header(away, "Location"), operator())
                .replaceFirst("code=[^&]*", "error=access_denied");

        assertThat(visitor.get(cancelled, "cookie", cookie(away)).body())
                .contains("access_denied", "/sign-in/oidc?next=%2Fpipelines%2Fsales");
        assertThat(signIn(visitor, issuer.claims()).body())
                .contains("Use another account", "next=%2Fpipelines%2Fsales&amp;other=");
        assertThat(header(visitor.get("/sign-in/oidc?other=account"), "Location"))
                .contains("prompt=select_account");
    }

    @Test
    void anAccountWithOnlyAnEmailGoesByIt() {
        assertThat(header(visitor.get("/sign-in/oidc"), "Location")).containsPattern("scope=[^&]*email");

        Response back =
                signIn(visitor, operator().claim("preferred_username", null).claim("email", "bo@example.com"));

        assertThat(visitor.get("/", "cookie", cookie(back)).body()).contains("bo@example.com");
    }

    @Test
    void behindATlsProxyCookiesAreSecureAndOnlyTheConsolesOwnAddressCounts() {
        String[] proxy = {
            "host", "10.0.0.7:8080", "x-forwarded-host", "elsewhere.example.com", "x-forwarded-proto", "https"
        };
        Response away = visitor.get("/sign-in/oidc", proxy);
        issuer.authorize(header(away, "Location"), operator());
        Function<String, Integer> signOutFrom = origin -> visitor.send(
                        "POST",
                        "/sign-out",
                        "",
                        Stream.concat(Stream.of(proxy), Stream.of("origin", origin))
                                .toArray(String[]::new))
                .status();

        assertThat(header(away, "Set-Cookie")).contains("; Secure", "HttpOnly");
        assertThat(signOutFrom.apply(LoopbackIssuer.CONSOLE)).isEqualTo(303);
        assertThat(signOutFrom.apply("https://elsewhere.example.com")).isEqualTo(403);
    }

    @Test
    void entrasTokensOfVersionTwoWorkAndTheOthersSayWhatToChange() {
        JWTClaimsSet.Builder application = operator()
                .claim("preferred_username", null)
                .claim("ver", "2.0")
                .claim("azp", "factory")
                .claim("idtyp", "app");
        visitor.assertHasRights(User.Rights.OPERATOR, "authorization", "Bearer " + signed(application));

        JWTClaimsSet.Builder first = operator()
                .claim("ver", "1.0")
                .issuer("https://sts.windows.net/tenant/")
                .audience("api://" + LoopbackIssuer.CLIENT);
        Response refused = visitor.get("/api/v1/pipelines", "authorization", "Bearer " + signed(first));
        assertThat(refused.status() + " " + refused.body()).startsWith("401").contains("requestedAccessTokenVersion");

        Map<String, String> byGroups = new HashMap<>(issuer.settings());
        byGroups.put("PENSTOCK_OIDC_ROLES_CLAIM", "groups");
        assertThat(signIn(new Visitor(byGroups), issuer.claims().claim("_claim_names", Map.of("groups", "src1")))
                        .body())
                .contains("too many groups");
    }

    @Test
    void anExpiredClientSecretIsNamedAndNotShown() {
        Map<String, String> settings = new HashMap<>(issuer.settings());
        settings.put("PENSTOCK_OIDC_CLIENT_SECRET", "hunter2");

        assertThat(signIn(new Visitor(settings), operator()).body())
                .contains("invalid_client", "PENSTOCK_OIDC_CLIENT_SECRET")
                .doesNotContain("hunter2");
    }

    @Test
    void anIssuerThatIsDownLetsNobodyInButTokensStillWork() throws IOException {
        Map<String, String> settings = new HashMap<>(Visitor.TOKENS);
        try (LoopbackIssuer gone = new LoopbackIssuer()) {
            settings.putAll(gone.settings());
        }
        Visitor both = new Visitor(settings);

        assertThat(both.get("/", "authorization", "Bearer " + signed(operator()))
                        .status())
                .isEqualTo(503);
        both.assertHasRights(User.Rights.OPERATOR, "authorization", "Bearer " + Visitor.OPERATOR_TOKEN);
    }
}
