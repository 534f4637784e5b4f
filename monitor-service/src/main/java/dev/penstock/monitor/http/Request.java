package dev.penstock.monitor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.text.Words;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.nio.charset.CharacterCodingException;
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
        return Optional.ofNullable(
                fields(Objects.toString(context.request().query(), "")).get(name));
    }

    public Optional<String> cookie(String name) {
        return Optional.ofNullable(context.request().getCookie(name)).map(Cookie::getValue);
    }

    public Map<String, String> form() {
        return fields(new String(bodyOfType("application/x-www-form-urlencoded"), ISO_8859_1));
    }

    public byte[] bodyOfType(String mediaType) {
        if (!header("content-type").orElse("").split(";", 2)[0].strip().equalsIgnoreCase(mediaType)) {
            throw new Refusal(415, "Content-Type", "it is not " + mediaType, "Send the body as " + mediaType + ".");
        }
        return Objects.requireNonNullElseGet(context.body().buffer(), Buffer::buffer)
                .getBytes();
    }

    public static Refusal malformed() {
        return Refusal.badInput(
                "the request", "its address or its form is malformed", "Percent-encode values as UTF-8.");
    }

    /** The server's own decoders would drop a malformed field, and replace bytes that are not UTF-8, without a word. */
    private static Map<String, String> fields(String encoded) {
        Map<String, String> fields = new HashMap<>();
        try {
            for (var field : new QueryStringDecoder(encoded, ISO_8859_1, false, Integer.MAX_VALUE, true)
                    .parameters()
                    .entrySet()) {
                String name = asUtf8(field.getKey());
                if (field.getValue().size() > 1) {
                    throw Refusal.badInput(Words.cut(name, 60), "it is given twice", "Give it once.");
                }
                fields.put(name, asUtf8(field.getValue().get(0)));
            }
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw malformed();
        }
        return fields;
    }

    private static String asUtf8(String bytes) throws CharacterCodingException {
        return UTF_8.newDecoder().decode(ISO_8859_1.encode(bytes)).toString();
    }

    /** Who chose the address is not known, so it is used only to answer the same client. */
    public String origin() {
        boolean tls = header("x-forwarded-proto").orElse("").startsWith("https");
        return (tls ? "https://" : "http://") + host().orElse("localhost");
    }
}
