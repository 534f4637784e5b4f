package dev.penstock.monitor.access;

import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Request;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps other web pages from using the console through a browser that can reach it. */
record BrowserGuards(AccessSettings settings) {
    void check(Request request) {
        if (settings.local()) {
            requireLocal(request);
        }
        if (!request.isRead() && !isFromOwnPage(request)) {
            throw new Refusal(
                    403,
                    "the request",
                    "it does not come from the console's own pages",
                    "Use the console itself, or call the API from a program.");
        }
    }

    /**
     * A page whose name is made to resolve to 127.0.0.1 still sends that name.
     */
    private static void requireLocal(Request request) {
        String host = request.host().orElse("").replaceFirst(":\\d+$", "");
        boolean proxied = Stream.of("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
                .anyMatch(name -> request.header(name).isPresent());
        if (proxied || !isLocal(request.peer(), host)) {
            throw new Refusal(
                    403,
                    "the console",
                    "it is open to this machine only",
                    "Open it as localhost or 127.0.0.1, or set up signing in (see docs/console.md).");
        }
    }

    static boolean isLocal(String peer, String host) {
        return AccessSettings.isLoopback(peer) && AccessSettings.isLoopback(host);
    }

    /** No page can set or drop these headers, and browsers send one or both with every POST. */
    private boolean isFromOwnPage(Request request) {
        Optional<String> site = request.header("sec-fetch-site");
        if (site.isPresent()) {
            return site.get().equals("same-origin");
        }
        Optional<String> origin = request.header("origin");
        if (origin.isPresent()) {
            return origin.get().equalsIgnoreCase(request.origin())
                    || origin.equals(settings.url().map(URI::toString));
        }
        // A program. No form can send JSON or a token.
        return request.header("authorization").isPresent()
                || !request.header("content-type")
                        .orElse("")
                        .toLowerCase(Locale.ROOT)
                        .startsWith("application/x-www-form");
    }
}
