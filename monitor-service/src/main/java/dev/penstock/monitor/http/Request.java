package dev.penstock.monitor.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.text.Words;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** An HTTP request whose body has arrived. */
public record Request(RoutingContext context) {
    public String path() {
        return Objects.toString(context.request().path(), "");
    }

    /** The path and the query. */
    public String target() {
        String query = context.request().query();
        return query == null || query.isEmpty() ? path() : path() + "?" + query;
    }

    public boolean isRead() {
        return Set.of(HttpMethod.GET, HttpMethod.HEAD)
                .contains(context.request().method());
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(context.request().getHeader(name));
    }

    /** With its port. */
    public Optional<String> host() {
        return Optional.ofNullable(context.request().authority())
                .map(authority -> authority.host() + (authority.port() > 0 ? ":" + authority.port() : ""));
    }

    /** The address from which the connection comes. */
    public String peer() {
        return context.request().connection().remoteAddress().hostAddress();
    }

    public Optional<String> parameter(String name) {
        return Optional.ofNullable(once(context.queryParams()).get(name));
    }

    public Optional<String> cookie(String name) {
        return Optional.ofNullable(context.request().getCookie(name)).map(Cookie::getValue);
    }

    /** The server's own decoder would drop a malformed field without a word. */
    public Map<String, String> form() {
        MultiMap fields = MultiMap.caseInsensitiveMultiMap();
        try {
            new QueryStringDecoder(new String(bodyOfType("application/x-www-form-urlencoded"), UTF_8), false)
                    .parameters()
                    .forEach(fields::add);
        } catch (IllegalArgumentException e) {
            throw new HttpException(400, e);
        }
        return once(fields);
    }

    public byte[] bodyOfType(String mediaType) {
        if (!header("content-type").orElse("").split(";", 2)[0].strip().equalsIgnoreCase(mediaType)) {
            throw new Refusal(415, "Content-Type", "it is not " + mediaType, "Send the body as " + mediaType + ".");
        }
        return Objects.requireNonNullElseGet(context.body().buffer(), Buffer::buffer)
                .getBytes();
    }

    private static Map<String, String> once(MultiMap fields) {
        Map<String, String> values = new HashMap<>();
        fields.forEach((name, value) -> {
            if (values.put(name, value) != null) {
                throw Refusal.badInput(Words.cut(name, 60), "it is given twice", "Give it once.");
            }
        });
        return values;
    }

    /** Who chose the address is not known, so it is used only to answer the same client. */
    public String origin() {
        boolean tls = header("x-forwarded-proto").orElse("").startsWith("https");
        return (tls ? "https://" : "http://") + host().orElse("localhost");
    }
}
