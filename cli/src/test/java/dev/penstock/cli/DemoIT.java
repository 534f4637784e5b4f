package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.penstock.testkit.TestServers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class DemoIT {
    @Test
    void tellsTheStoryThroughSeparateProcessesAndLeavesNoneBehind() throws IOException {
        Path folder = TestServers.scratchFolder();
        List<ProcessHandle> children;
        try (Launched demo = new Launched(folder, "demo", "--keep")) {
            URI console = URI.create(demo.awaitLine("ready").substring("ready ".length()));
            URI link = URI.create(demo.awaitLine("sign in at ").substring("sign in at ".length()));
            String session = open(link, "")
                    .headers()
                    .firstValue("Set-Cookie")
                    .orElseThrow()
                    .replaceFirst(";.*", "");
            assertThat(open(console, "").statusCode()).isEqualTo(401);
            assertThat(link.toString())
                    .endsWith("="
                            + Files.readString(folder.resolve(".penstock/console-token"))
                                    .strip());
            children = demo.children();

            assertThat(demo.out())
                    .containsSubsequence(
                            "Run 1 is published",
                            "Run 2 is published",
                            "2    2058  360140.05",
                            "Run 3 is held",
                            "orders: references customers (customer_id), 3 of",
                            "999",
                            "alert \"held\"",
                            "2    2058  360140.05",
                            "Run 4 is published",
                            "alert \"recovered\"",
                            "4    2061",
                            "Run 5 is published",
                            "alert \"quarantined\"",
                            "1000  customers: pattern (email)",
                            "5    2067",
                            "Run 6 is published",
                            "6    2068",
                            "One customer's history",
                            "Customer 7  US",
                            "Customer 7  DE")
                    .doesNotContain("??");
            await().atMost(Served.TIMEOUT)
                    .untilAsserted(() -> assertThat(open(console, session).body())
                            .contains("shop is published", "Readers see run 6"));
            try (Launched status = new Launched(folder, "status", ".penstock/demo/shop.yaml")) {
                assertThat(status.awaitExit()).isZero();
                assertThat(status.out()).contains("readers see run 6");
            }
        }

        assertThat(children).hasSize(5).noneMatch(ProcessHandle::isAlive);
        assertThat(folder.resolve(".penstock/demo/postgres/server/data/postmaster.pid"))
                .doesNotExist();
    }

    private static HttpResponse<String> open(URI page, String cookie) {
        return HttpClient.newHttpClient()
                .sendAsync(
                        HttpRequest.newBuilder(page).header("Cookie", cookie).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
