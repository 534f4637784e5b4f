package dev.penstock.monitor.route;

import static java.util.Objects.requireNonNull;

import dev.penstock.monitor.access.User;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Request;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A request that has been admitted to its route. */
public record Call(Request request, User user) {
    public String segment(String name) {
        return requireNonNull(request.context().pathParam(name), name);
    }

    public long run() {
        return runNumber("run", segment("run"));
    }

    public String required(String parameter) {
        return request.parameter(parameter)
                .orElseThrow(
                        () -> Refusal.badInput(parameter, "it is missing", "Add ?" + parameter + "= to the address."));
    }

    public static long runNumber(String place, String text) {
        if (!text.matches("\\d{1,18}")) {
            throw Refusal.badInput(place, "it is not a run's number", "Give a number such as 12.");
        }
        return Long.parseLong(text);
    }

    /** Whether someone is looking, as opposed to a page that keeps itself up to date, which says so. */
    public boolean wantsFresh() {
        return request.header("penstock-follow").isEmpty();
    }

    /** Every value of a parameter that may be repeated, as key1, key2 and so on. */
    public List<String> numbered(String parameter) {
        return IntStream.iterate(1, i -> i + 1)
                .mapToObj(i -> request.parameter(parameter + i))
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .toList();
    }
}
