package dev.penstock.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LineageTest extends ProjectTest {
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private final AtomicInteger status = new AtomicInteger(200);
    private HttpServer receiver;

    @BeforeEach
    void start() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/api/v1/lineage", exchange -> {
            try (exchange) {
                JsonNode event = new ObjectMapper().readTree(exchange.getRequestBody());
                if (status.get() == 200
                        && "Bearer hunter2".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                    events.add(event);
                }
                exchange.sendResponseHeaders(status.get(), -1);
            }
        });
        receiver.start();
        project.start(
                "create table orders (id int primary key, total int); insert into orders values (1, 10)",
                "[{from: orders, history: true}]",
                """
            models: [{name: revenue, sql: "select sum(total) as total from {{ ref('orders_history') }}"}]
            checks: {orders: [{range: {column: total, min: 0}}]}
            lineage: {url: 'http://127.0.0.1:%d/', api_key: hunter2}""".formatted(receiver.getAddress().getPort()));
    }

    @AfterEach
    void stop() {
        receiver.stop(0);
    }

    private List<String> ends() {
        Function<JsonNode, String> names = datasets -> datasets.valueStream()
                .map(one -> one.get("name").asText().replaceFirst(".*?\\.(?=sales\\.)", ""))
                .collect(joining(" "));
        return events.stream()
                .filter(event -> !event.get("eventType").asText().equals("START"))
                .map(event -> event.at("/job/name").asText() + " "
                        + event.get("eventType").asText() + ": " + names.apply(event.get("inputs")) + " > "
                        + names.apply(event.get("outputs")))
                .toList();
    }

    @Test
    void eachRunTellsWhatWasMadeFromWhatAndHowItsChecksCameOut() {
        assertThat(ends())
                .containsExactly(
                        "sales.load.shop COMPLETE: public.orders > sales.orders",
                        "sales.build.orders_history COMPLETE: sales.orders > sales.orders_history",
                        "sales.build.revenue COMPLETE: sales.orders_history > sales.revenue",
                        "sales.publish COMPLETE: sales.orders sales.orders_history sales.revenue > ");

        project.runAfter("update orders set total = -98765").expect(1);
        project.runAfter("update orders set total = -98766").expect(1);

        assertThat(ends()).filteredOn(end -> end.contains("FAIL")).hasSize(2);
        assertThat(events.get(events.size() - 1)
                        .at("/inputs/0/inputFacets/dataQualityAssertions/assertions")
                        .valueStream()
                        .filter(check -> !check.get("success").asBoolean()))
                .map(check -> check.get("assertion").asText())
                .containsExactly("orders: range (total)");
        assertThat(events.toString()).doesNotContain("-98765");
    }

    @Test
    void aReceiverThatIsDownStopsNoRunAndIsToldLater() {
        events.clear();
        status.set(503);
        assertThat(project.runAfter("update orders set total = 11").expect(0).err())
                .contains("lineage not delivered")
                .doesNotContain("hunter2");
        status.set(200);
        project.age("1 minute");

        project.run().expect(0);

        assertThat(ends()).hasSize(4);
    }
}
