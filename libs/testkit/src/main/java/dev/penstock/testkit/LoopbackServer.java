package dev.penstock.testkit;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Hosts a site on a loopback port, and calls it with any headers, which Java's own client would not send. */
public final class LoopbackServer implements AutoCloseable {
    private static final Vertx VERTX = Vertx.vertx();
    private static final HttpClient CLIENT = VERTX.createHttpClient();

    public record Reply(int status, MultiMap headers, String body) {}

    private final HttpServer server;
    private volatile Handler<HttpServerRequest> site =
            request -> request.response().setStatusCode(503).end();

    public LoopbackServer() {
        server = await(VERTX.createHttpServer(new HttpServerOptions().setMaxFormAttributeSize(16 * 1024))
                .requestHandler(request -> site.handle(request))
                .listen(0, "127.0.0.1"));
    }

    public LoopbackServer serve(Function<Vertx, Handler<HttpServerRequest>> made) {
        site = made.apply(VERTX);
        return this;
    }

    public String url() {
        return "http://127.0.0.1:" + server.actualPort();
    }

    public Reply send(String method, String target, Map<String, String> headers, String body) {
        return await(CLIENT.request(HttpMethod.valueOf(method), server.actualPort(), "127.0.0.1", target)
                .compose(request -> {
                    request.headers().addAll(headers);
                    return request.send(body)
                            .compose(response -> response.body()
                                    .map(text ->
                                            new Reply(response.statusCode(), response.headers(), text.toString())));
                }));
    }

    private static <T> T await(Future<T> result) {
        return result.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(90, TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void close() {
        await(server.close());
    }
}
