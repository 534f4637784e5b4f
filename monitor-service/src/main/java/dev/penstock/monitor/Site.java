package dev.penstock.monitor;

import dev.penstock.monitor.access.Access;
import dev.penstock.monitor.access.AccessSettings;
import dev.penstock.monitor.api.Api;
import dev.penstock.monitor.board.Board;
import dev.penstock.monitor.console.Console;
import dev.penstock.monitor.route.Router;
import java.time.Clock;
import java.util.stream.Stream;

/** The console and the API behind one set of guards. */
public final class Site {
    private Site() {}

    public static Router of(Board board, AccessSettings settings, Clock clock) {
        Access access = new Access(settings, clock);
        Console console = new Console(board, access, clock);
        return new Router(
                access,
                Stream.concat(console.routes().stream(), new Api(board, settings.url(), clock).routes().stream())
                        .toList(),
                (call, refusal) -> call.request().path().startsWith("/api/")
                        ? Api.explain(refusal)
                        : console.explain(call, refusal));
    }
}
