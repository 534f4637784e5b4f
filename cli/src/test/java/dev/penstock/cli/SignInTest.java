package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.monitor.Site;
import dev.penstock.monitor.access.AccessSettings;
import dev.penstock.monitor.board.Board;
import dev.penstock.testkit.LoopbackIssuer;
import dev.penstock.testkit.LoopbackServer;
import java.io.IOException;
import java.time.Clock;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** OpenID Connect in real Chromium, against a stand-in issuer. */
class SignInTest {
    private static final String SIGN_IN = "Sign in with your work account";

    private static LoopbackServer server;
    private static String console;
    private static LoopbackIssuer issuer;
    private static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        assumeTrue(Browser.isInstalled(), "chromium and chromedriver are not on the PATH");
        server = new LoopbackServer();
        console = server.url();
        issuer = new LoopbackIssuer(console);
        server.serve(Site.of(new Board(), AccessSettings.from(issuer.settings()), Clock.systemUTC())::on);
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
            issuer.close();
            server.close();
        }
    }

    @BeforeEach
    void beginAtALink() {
        issuer.signOut();
        browser.forgetCookies();
        browser.open(console + "/?from=alert");
        browser.follow(SIGN_IN);
        browser.sees("guest");
    }

    private static void arrivesAt(String target) {
        browser.sees("operator@example.com");
        assertThat(browser.evaluate("return location.href")).isEqualTo(console + target);
    }

    @Test
    void anAccountWithNoRoleCanUseAnother() {
        browser.follow("guest");
        browser.sees("this account has no role");
        browser.follow("Use another account");
        browser.follow("operator");
        arrivesAt("/?from=alert");
    }

    @Test
    void aCancelledSignInKeepsItsLink() {
        browser.follow("cancel");
        browser.sees("access_denied");
        browser.follow(SIGN_IN);
        browser.follow("operator");
        arrivesAt("/?from=alert");
    }

    @Test
    void signInsThatBeganInTwoTabsBothWork() {
        browser.inAnotherTab(() -> {
            browser.open(console + "/?from=mail");
            browser.follow(SIGN_IN);
            browser.follow("operator");
            arrivesAt("/?from=mail");
        });
        browser.follow("operator");
        arrivesAt("/?from=alert");
    }
}
