package dev.penstock.monitor.access;

import static dev.penstock.monitor.access.Visitor.OPERATOR_TOKEN;
import static dev.penstock.monitor.access.Visitor.TOKENS;
import static dev.penstock.monitor.access.Visitor.VIEWER_TOKEN;
import static dev.penstock.monitor.access.Visitor.cookie;
import static dev.penstock.monitor.access.Visitor.header;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.error.PenstockException;
import dev.penstock.monitor.http.Response;
import dev.penstock.monitor.http.Urls;
import dev.penstock.monitor.route.Route;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
    private final Visitor visitor = new Visitor(TOKENS);
    private final Visitor local = new Visitor(Map.of(AccessSettings.OWN_TOKEN, OPERATOR_TOKEN));

    @Test
    void onlySigningInIsOpenToStrangersAndOnlyReadingToViewers() {
        assertThat(visitor.site.routes())
                .filteredOn(route -> route.needs() == User.Rights.NONE)
                .map(Route::toString)
                .containsExactly(
                        "GET /assets/{file}",
                        "GET /sign-in",
                        "POST /sign-in",
                        "GET /sign-in/link",
                        "GET /sign-in/oidc",
                        "GET /sign-in/callback",
                        "POST /sign-out");
        assertThat(visitor.guardedRoutes())
                .filteredOn(route ->
                        route.method().equals("POST") || route.toString().matches(".*/(rows?|suggestions)"))
                .hasSize(10)
                .allMatch(route -> route.needs() == User.Rights.OPERATOR);
    }

    @Test
    void everyRouteRefusesAMissingOrWrongToken() {
        visitor.assertRefusedEverywhere("nothing");
        for (String wrong : List.of(
                "Bearer",
                "Bearer " + "x".repeat(32),
                "Bearer " + OPERATOR_TOKEN.substring(1),
                "Bearer " + OPERATOR_TOKEN.toUpperCase(Locale.ROOT),
                "Basic " + OPERATOR_TOKEN,
                OPERATOR_TOKEN)) {
            visitor.assertRefusedEverywhere(wrong, "authorization", wrong);
        }
        visitor.assertRefusedEverywhere("a token as the cookie", "cookie", "penstock_session=" + OPERATOR_TOKEN);
        assertThat(visitor.get("/no/such/page").status()).isEqualTo(401);
        assertThat(header(visitor.get("/api/v1/pipelines"), "WWW-Authenticate")).isEqualTo("Bearer");
    }

    @Test
    void aTokenHasTheRightsOfItsList() {
        visitor.assertHasRights(User.Rights.VIEWER, "authorization", "Bearer " + VIEWER_TOKEN);
        visitor.assertHasRights(User.Rights.OPERATOR, "authorization", "bearer " + OPERATOR_TOKEN);
    }

    @Test
    void aSessionHoldsOnEveryReplicaUntilItExpiresOrItsTokenIsWithdrawn() {
        Response signedIn = visitor.submit("/sign-in", "token=" + VIEWER_TOKEN + "%0A&next=%2Fpipelines%2Fsales");
        String cookie = cookie(signedIn);

        assertThat(header(signedIn, "Location")).isEqualTo("/pipelines/sales");
        assertThat(header(signedIn, "Set-Cookie"))
                .contains("HttpOnly", "SameSite=Lax")
                .doesNotContain(VIEWER_TOKEN);
        new Visitor(TOKENS).assertHasRights(User.Rights.VIEWER, "cookie", "other=1; " + cookie);
        new Visitor(Map.of("PENSTOCK_VIEWER_TOKENS", "vic=" + OPERATOR_TOKEN))
                .assertRefusedEverywhere("a withdrawn token's session", "cookie", cookie);
        visitor.assertRefusedEverywhere("no signature", "cookie", cookie.substring(0, cookie.lastIndexOf('.') + 1));
        visitor.clock.advance(Duration.ofHours(8));
        visitor.assertRefusedEverywhere("an old session", "cookie", cookie);
    }

    @Test
    void aWrongTokenBeginsNoSessionAndIsNotShownAgain() {
        Response refused = visitor.submit("/sign-in", "token=hunter2&next=%2Fpipelines%2Fsales");

        assertThat(refused.status()).isEqualTo(401);
        assertThat(cookie(refused)).isEmpty();
        assertThat(refused.body())
                .contains("it is not known", "value=\"/pipelines/sales\"")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://example.com",
                "//example.com",
                "/\\example.com",
                "/\t/example.com",
                "/\r\nSet-Cookie: a=b"
            })
    void signingInLeadsOnlyToTheConsole(String next) {
        assertThat(header(visitor.submit("/sign-in", Urls.query("token", VIEWER_TOKEN, "next", next)), "Location"))
                .isEqualTo("/");
    }

    @ParameterizedTest
    @CsvSource({
        "sec-fetch-site, cross-site",
        "sec-fetch-site, same-site",
        "origin, https://example.com",
        "origin, http://localhost:3000",
        "origin, null",
        "content-type, application/x-www-form-urlencoded"
    })
    void noOtherPageCanPost(String name, String value) {
        String cookie = cookie(visitor.submit("/sign-in", "token=" + OPERATOR_TOKEN));
        for (Visitor each : List.of(local, visitor)) {
            assertThat(each.site.routes())
                    .filteredOn(route -> route.method().equals("POST"))
                    .hasSize(7)
                    .allSatisfy(route -> {
                        Response response = each.call(route, name, value, "cookie", cookie);
                        assertThat(response.status()).isEqualTo(403);
                        assertThat(response.body()).contains("does not come from the console");
                    });
        }
    }

    @Test
    void theApiTakesOnlyJsonWhichNoFormCanSend() {
        String body = "{\"id\": \"1\"}";

        assertThat(local.send(
                                "POST",
                                "/api/v1/pipelines/sales/requests",
                                body,
                                "content-type",
                                "text/plain",
                                "authorization",
                                "Bearer " + OPERATOR_TOKEN)
                        .status())
                .isEqualTo(415);
    }

    @ParameterizedTest
    @CsvSource({
        "host, example.com:8080",
        "host, localhost.example.com",
        "host, 127.0.0.1.example.com",
        "host, ''",
        "x-forwarded-for, 192.0.2.1"
    })
    void withNoAccessSettingsEveryRouteRefusesAnotherHostAndAProxy(String name, String value) {
        assertThat(local.site.routes())
                .allSatisfy(route ->
                        assertThat(local.call(route, name, value).status()).isEqualTo(403));
    }

    @Test
    void withNoAccessSettingsAnotherUserOfTheMachineIsRefused() {
        local.assertRefusedEverywhere("no token");
        local.assertRefusedEverywhere("another token", "authorization", "Bearer " + VIEWER_TOKEN);
        new Visitor(Map.of()).assertRefusedEverywhere("none generated", "authorization", "Bearer ");

        Response guessed = local.get("/sign-in/link?token=" + VIEWER_TOKEN);
        assertThat(guessed.status()).isEqualTo(401);
        assertThat(cookie(guessed)).isEmpty();
        assertThat(guessed.body()).contains("console-token").doesNotContain(VIEWER_TOKEN);
    }

    @Test
    void thePrintedLinkSignsInAndLeavesNoTokenInTheAddress() {
        Response followed = local.get("/sign-in/link?token=" + OPERATOR_TOKEN);

        assertThat(header(followed, "Location")).isEqualTo("/");
        local.assertHasRights(User.Rights.OPERATOR, "cookie", cookie(followed));
    }

    @Test
    void onceSigningInIsSetUpNeitherALinkNorTheGeneratedTokenCounts() {
        assertThat(cookie(visitor.get("/sign-in/link?token=" + OPERATOR_TOKEN))).isEmpty();
        new Visitor(Map.of(AccessSettings.OWN_TOKEN, OPERATOR_TOKEN, "PENSTOCK_VIEWER_TOKENS", "vic=" + VIEWER_TOKEN))
                .assertRefusedEverywhere("the generated token", "authorization", "Bearer " + OPERATOR_TOKEN);
    }

    @Test
    void withNoAccessSettingsTheGeneratedTokenMakesAnOperatorOnThisMachineAlone() {
        for (String host : List.of("localhost:8080", "127.0.0.1:9", "[::1]:8080")) {
            local.assertHasRights(
                    User.Rights.OPERATOR,
                    "host",
                    host,
                    "origin",
                    "http://" + host,
                    "authorization",
                    "Bearer " + OPERATOR_TOKEN);
        }
        assertThat(BrowserGuards.isLocal("0:0:0:0:0:0:0:1", "localhost")).isTrue();
        assertThat(BrowserGuards.isLocal("192.0.2.1", "localhost")).isFalse();
    }

    @Test
    void aWrongMethodAndAMalformedAddressAreRefusedInWords() {
        String[] signedIn = {"authorization", "Bearer " + VIEWER_TOKEN};
        assertThat(header(visitor.send("DELETE", "/sign-in", "", signedIn), "Allow"))
                .isEqualTo("GET, POST");
        assertThat(visitor.get("/api/v1/pipelines/%zz", signedIn).body()).contains("malformed");

        assertThat(visitor.get("/sign-in/link?token=%zz").body()).contains("malformed");
        assertThat(visitor.submit("/sign-in", "token=%zz").body()).contains("malformed");
        assertThat(visitor.submit("/sign-in", "token=%FF").body()).contains("malformed");
        assertThat(visitor.get("/sign-in/link?token=%FF").body()).contains("malformed");
        assertThat(visitor.submit("/sign-in", "token=a&token=b").body()).contains("given twice");
    }

    @ParameterizedTest
    @CsvSource({
        "PENSTOCK_HOST, 0.0.0.0",
        "PENSTOCK_HOST, ::",
        "QUARKUS_HTTP_HOST, 192.0.2.1",
        "PENSTOCK_CONSOLE_URL, https://penstock.example.com"
    })
    void anotherAddressNeedsAccessSettings(String variable, String value) {
        assertThatThrownBy(() -> AccessSettings.from(Map.of(variable, value, "PENSTOCK_OPERATOR_TOKENS", " ")))
                .isInstanceOf(PenstockException.class)
                .hasMessageContainingAll(variable, "not a loopback address", "PENSTOCK_OIDC_ISSUER");
        assertThat(AccessSettings.from(Map.of(variable, value, "PENSTOCK_VIEWER_TOKENS", "vic=" + VIEWER_TOKEN))
                        .local())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PENSTOCK_OPERATOR_TOKENS | ann=hunter2 | at least 32
            PENSTOCK_OPERATOR_TOKENS | hunter2hunter2hunter2hunter2hunter2= | entry 1
            PENSTOCK_VIEWER_TOKENS | a=hunter2hunter2hunter2hunter2hunter2, b=hunter2hunter2hunter2hunter2hunter2 | share a token
            PENSTOCK_OIDC_CLIENT_SECRET | hunter2 | PENSTOCK_OIDC_ISSUER: it is not set
            PENSTOCK_OIDC_ISSUER | http://login.example.com | not an https address
            PENSTOCK_CONSOLE_URL | https://ann:hunter2@example.com | with no path
            PENSTOCK_CONSOLE_URL | https://example.com/penstock | with no path""")
    void badSettingsAreRefusedWithoutTheirSecrets(String variable, String value, String problem) {
        assertThatThrownBy(() -> AccessSettings.from(Map.of(variable, value)))
                .hasMessageContaining(problem)
                .hasMessageNotContaining("hunter2");
    }
}
