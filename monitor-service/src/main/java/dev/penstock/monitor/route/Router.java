package dev.penstock.monitor.route;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.error.PenstockException;
import dev.penstock.monitor.access.Access;
import dev.penstock.monitor.access.User;
import dev.penstock.monitor.http.Refusal;
import dev.penstock.monitor.http.Request;
import dev.penstock.monitor.http.Response;
import dev.penstock.text.Digest;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Takes every request through the guards and the access rules to its route. It never throws. */
public record Router(Access access, List<Route> routes, BiFunction<Call, Refusal, Response> explain) {
    private static final System.Logger LOG = System.getLogger(Router.class.getName());

    /** The server must take a form's field of that size too. */
    public static final int LARGEST_BODY = 16 * 1024;

    private static final int MOST_AT_ONCE = 200;

    /** Nothing inline runs, so markup that slipped past escaping would still be inert. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /** Its handlers have threads of their own, so that slow answers never hold up the health checks. */
    public Handler<HttpServerRequest> on(Vertx vertx) {
        WorkerExecutor threads = vertx.createSharedWorkerExecutor("console", MOST_AT_ONCE);
        BiFunction<User.Rights, Function<Call, Response>, Handler<RoutingContext>> serving = (needs, handler) ->
                context -> threads.executeBlocking(() -> answer(new Request(context), needs, handler), false)
                        .onComplete(
                                response -> send(response, context.response()),
                                fault -> context.request().connection().close());
        io.vertx.ext.web.Router router = io.vertx.ext.web.Router.router(vertx);
        router.route()
                .handler(BodyHandler.create(false).setBodyLimit(LARGEST_BODY).setMergeFormAttributes(false));
        routes.stream()
                .collect(groupingBy(Route::path, LinkedHashMap::new, Collectors.toList()))
                .forEach((path, onPath) -> {
                    String pattern = path.replaceAll("\\{(\\w+)}", ":$1");
                    for (Route route : onPath) {
                        for (HttpMethod method : route.method().equals("GET")
                                ? List.of(HttpMethod.GET, HttpMethod.HEAD)
                                : List.of(HttpMethod.POST)) {
                            router.route(method, pattern).handler(serving.apply(route.needs(), route.handler()));
                        }
                    }
                    // Strangers are not told what exists.
                    router.route(pattern)
                            .handler(serving.apply(
                                    User.Rights.VIEWER,
                                    call -> explain.apply(
                                                    call,
                                                    new Refusal(
                                                            405,
                                                            "the address",
                                                            "it does not take that method",
                                                            "Use " + methods(onPath) + "."))
                                            .with("Allow", methods(onPath))));
                });
        return router.errorHandler(
                        404,
                        serving.apply(
                                User.Rights.VIEWER,
                                call -> explain.apply(
                                        call, Refusal.notFound("the address", "there is nothing there", "Check it."))))
                .errorHandler(400, context -> refuse(context, Request.malformed()))
                .errorHandler(
                        413,
                        context -> refuse(
                                context,
                                new Refusal(
                                        413,
                                        "the request",
                                        "its body is over " + LARGEST_BODY / 1024 + " KB",
                                        "Send less.")));
    }

    /** At once, or Vert.x would answer by itself. */
    private void refuse(RoutingContext context, Refusal refusal) {
        send(answer(new Request(context), User.Rights.NONE, call -> explain.apply(call, refusal)), context.response());
    }

    private static void send(Response response, HttpServerResponse to) {
        if (!to.closed() && !to.ended()) {
            to.setStatusCode(response.status());
            response.headers().forEach(header -> to.headers().add(header.getKey(), header.getValue()));
            to.end(response.body());
        }
    }

    private Response answer(Request request, User.Rights needs, Function<Call, Response> handler) {
        return unlessUnchanged(request, admit(request, needs, handler))
                .with("Content-Security-Policy", POLICY)
                .with("X-Content-Type-Options", "nosniff")
                .with("Referrer-Policy", "same-origin")
                .with("Cross-Origin-Resource-Policy", "same-origin");
    }

    private Response admit(Request request, User.Rights needs, Function<Call, Response> handler) {
        Call call = new Call(request, User.NOBODY);
        Refusal refusal;
        try {
            access.guard(request);
            if (needs != User.Rights.NONE) {
                call = new Call(request, access.identify(request));
                call.user().require(needs);
            }
            return handler.apply(call);
        } catch (PenstockException e) {
            refusal = Refusal.of(503, e);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            LOG.log(System.Logger.Level.ERROR, "A request failed. The stack trace, for a bug report:", e);
            refusal = new Refusal(
                    500, "penstock", "it met an unexpected error", "Report the stack trace in the monitor's log.");
        }
        Response response = explain.apply(call, refusal);
        return refusal.status() == 401 ? response.with("WWW-Authenticate", "Bearer") : response;
    }

    private static String methods(List<Route> routes) {
        return routes.stream().map(Route::method).collect(joining(", "));
    }

    /** Pages may hold rows, so no browser stores them; they compare tags by script instead. */
    private static Response unlessUnchanged(Request request, Response response) {
        if (response.headers().stream().anyMatch(header -> header.getKey().equals("Cache-Control"))) {
            return response;
        }
        if (!request.isRead() || response.status() != 200) {
            return response.with("Cache-Control", "no-store");
        }
        String tag = '"' + Digest.of(response.body()) + '"';
        boolean unchanged = request.header("if-none-match").orElse("").contains(tag);
        return (unchanged ? new Response(304, List.of(), "") : response)
                .with("ETag", tag)
                .with("Cache-Control", "no-store");
    }
}
