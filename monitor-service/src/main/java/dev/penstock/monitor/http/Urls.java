package dev.penstock.monitor.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.stream.IntStream;

/** Percent-encoding. */
public final class Urls {
    private Urls() {}

    /** One path segment, or one value of a query. */
    public static String encode(Object value) {
        return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
    }

    /** A query or a form, from names and values in turn. */
    public static String query(Object... namesAndValues) {
        return IntStream.range(0, namesAndValues.length / 2)
                .mapToObj(i -> namesAndValues[2 * i] + "=" + encode(namesAndValues[2 * i + 1]))
                .collect(joining("&"));
    }
}
