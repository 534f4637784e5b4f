package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.audit.AuditRole;
import dev.penstock.loader.LoaderRole;
import dev.penstock.messaging.Bus;
import dev.penstock.messaging.open.Buses;
import dev.penstock.monitor.MonitorRole;
import dev.penstock.monitor.Site;
import dev.penstock.monitor.access.AccessSettings;
import dev.penstock.monitor.board.Board;
import dev.penstock.monitor.route.Router;
import dev.penstock.pipeline.file.PipelineFile;
import dev.penstock.publish.PublishRole;
import dev.penstock.service.Role;
import dev.penstock.service.Service;
import dev.penstock.service.ServiceSettings;
import dev.penstock.testkit.LoopbackServer;
import dev.penstock.testkit.TestServers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A project's four services in this JVM, on a real broker with the sweep off, and its console on a loopback port. */
final class Served implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(90);
    static final String OPERATOR = "0123456789abcdef0123456789abcdef";
    static final String VIEWER = "fedcba9876543210fedcba9876543210";

    record Reply(int status, java.net.http.HttpHeaders headers, String body) {
        JsonNode json() {
            return new Project.Result(status, body, "").json();
        }

        Reply expect(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return this;
        }
    }

    final Router site;
    final String url;

    private final Bus bus = Buses.open(Map.of("KAFKA_BOOTSTRAP_SERVERS", TestServers.kafka()));
    private final LoopbackServer server = new LoopbackServer();
    private final List<Service> services = new ArrayList<>();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Served(Project project) {
        Board board = new Board();
        bus.prepare();
        for (Role role : List.of(
                new LoaderRole(), new AuditRole(), new PublishRole(), new MonitorRole(board, Optional.empty()))) {
            services.add(new Service(
                    role,
                    List.of(PipelineFile.read(project.file, Map.of(), role.parts())),
                    ServiceSettings.from(Map.of("PENSTOCK_SWEEP", "off")),
                    bus,
                    Clock.systemUTC()));
        }
        AccessSettings access = AccessSettings.from(
                Map.of("PENSTOCK_OPERATOR_TOKENS", "ann=" + OPERATOR, "PENSTOCK_VIEWER_TOKENS", "vic=" + VIEWER));
        site = Site.of(board, access, Clock.systemUTC());
        url = server.serve(site::on).url();
        await().atMost(TIMEOUT).until(() -> services.stream().allMatch(Service::isReady));
    }

    Reply get(String token, String path, String... headers) {
        return send(
                token,
                path,
                headers.length == 0
                        ? HttpRequest.newBuilder()
                        : HttpRequest.newBuilder().headers(headers));
    }

    Reply post(String path, String mediaType, String body) {
        return send(
                OPERATOR,
                path,
                HttpRequest.newBuilder()
                        .header("Content-Type", mediaType)
                        .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private Reply send(String token, String path, HttpRequest.Builder request) {
        request.uri(URI.create(url).resolve(path))
                .header("Authorization", "Bearer " + token)
                .timeout(TIMEOUT);
        HttpResponse<String> response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(response.statusCode(), response.headers(), response.body());
    }

    /** Posts JSON to the API, and follows its 202s as an orchestrator would. */
    JsonNode settle(String collection, String json) {
        Reply reply = post("/api/v1/pipelines/sales/" + collection + "?wait=30", "application/json", json);
        for (int again = 0; reply.status() == 202 && again < 3; again++) {
            reply = get(OPERATOR, reply.headers().firstValue("Location").orElseThrow());
        }
        return reply.expect(200).json();
    }

    @Override
    public void close() {
        server.close();
        services.parallelStream().forEach(Service::close);
        bus.close();
    }
}
