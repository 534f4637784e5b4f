package dev.penstock.monitor.quarkus;

import dev.penstock.monitor.Site;
import dev.penstock.monitor.access.AccessSettings;
import dev.penstock.monitor.board.Board;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Gives the console every path but Quarkus's own, which are health and metrics. */
@Singleton
public class ConsoleHost {
    @Produces
    @Singleton
    static Board board() {
        return new Board();
    }

    void mount(@Observes io.vertx.ext.web.Router server, Vertx vertx, Board board) {
        Handler<HttpServerRequest> host = Site.of(board, AccessSettings.from(System.getenv()), Clock.systemUTC())
                .on(vertx);
        server.route().handler(context -> {
            if (String.valueOf(context.request().path()).startsWith("/q/")) {
                context.next();
            } else {
                host.handle(context.request());
            }
        });
    }
}
