package dev.penstock.monitor.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.monitor.Site;
import dev.penstock.monitor.board.Board;
import dev.penstock.monitor.http.Response;
import dev.penstock.monitor.route.Route;
import dev.penstock.monitor.route.Router;
import dev.penstock.testkit.LoopbackServer;
import dev.penstock.testkit.TestClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sends requests to a site that serves no pipeline, so one that is let in ends in 404. */
final class Visitor {
    static final String OPERATOR_TOKEN = "0123456789abcdef0123456789abcdef";
    static final String VIEWER_TOKEN = "fedcba9876543210fedcba9876543210";
    static final Map<String, String> TOKENS = Map.of(
            "PENSTOCK_OPERATOR_TOKENS", "ann=" + OPERATOR_TOKEN, "PENSTOCK_VIEWER_TOKENS", "vic=" + VIEWER_TOKEN);

    private static final LoopbackServer SERVER = new LoopbackServer();

    final TestClock clock = new TestClock();
    final Router site;

    Visitor(Map<String, String> environment) {
        site = Site.of(new Board(), AccessSettings.from(environment), clock);
    }

    List<Route> guardedRoutes() {
        return site.routes().stream()
                .filter(route -> route.needs() != User.Rights.NONE)
                .toList();
    }

    Response call(Route route, String... headers) {
        return send(route.method(), route.path().replaceAll("\\{\\w+}", "1"), "", headers);
    }

    Response get(String target, String... headers) {
        return send("GET", target, "", headers);
    }

    Response submit(String target, String form) {
        return send(
                "POST",
                target,
                form,
                "content-type",
                "application/x-www-form-urlencoded",
                "sec-fetch-site",
                "same-origin");
    }

    /** @param headers names and values, in turn */
    Response send(String method, String target, String body, String... headers) {
        Map<String, String> all = new HashMap<>(Map.of("host", "localhost:8080"));
        for (int i = 0; i < headers.length; i += 2) {
            all.put(headers[i], headers[i + 1]);
        }
        LoopbackServer.Reply reply = SERVER.serve(site::on).send(method, target, all, body);
        return new Response(reply.status(), reply.headers().entries(), reply.body());
    }

    /** Every route refuses these headers as no credential at all. */
    void assertRefusedEverywhere(String why, String... headers) {
        for (Route route : guardedRoutes()) {
            assertThat(call(route, headers).status())
                    .as("%s, with %s", route, why)
                    .isEqualTo(401);
        }
    }

    void assertHasRights(User.Rights rights, String... headers) {
        for (Route route : guardedRoutes()) {
            var status = assertThat(call(route, headers).status()).as("%s, as %s", route, rights);
            if (rights.compareTo(route.needs()) < 0) {
                status.isEqualTo(403);
            } else {
                status.isIn(200, 400, 404, 415);
            }
        }
    }

    static String header(Response response, String name) {
        return response.headers().stream()
                .filter(header -> header.getKey().equals(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("");
    }

    /** The first that it sets, as a browser would send it back. */
    static String cookie(Response response) {
        return header(response, "Set-Cookie").split(";", 2)[0];
    }
}
