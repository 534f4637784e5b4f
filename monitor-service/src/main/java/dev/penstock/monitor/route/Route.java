package dev.penstock.monitor.route;

import dev.penstock.monitor.access.User;
import dev.penstock.monitor.http.Response;
import java.util.function.Function;

/** One thing that can be asked for, and the rights that it takes.
 *
 * @param path in which a name in braces stands for one segment */
public record Route(String method, String path, User.Rights needs, Function<Call, Response> handler) {
    public static Route get(String path, User.Rights needs, Function<Call, Response> handler) {
        return new Route("GET", path, needs, handler);
    }

    public static Route post(String path, User.Rights needs, Function<Call, Response> handler) {
        return new Route("POST", path, needs, handler);
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
