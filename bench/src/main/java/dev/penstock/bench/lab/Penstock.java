package dev.penstock.bench.lab;

import dev.penstock.embedded.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The product as its users run it: {@code ./penstock}, with its 256 MB heap. Readers' schema: {@code bench}. */
public final class Penstock {
    private static final String TOKEN = UUID.randomUUID().toString();

    private final Lab lab;
    private final Path checkout;
    private final Path folder;
    private final Db warehouse;

    /** @param yaml the pipeline file, apart from its name and warehouse */
    public Penstock(Lab lab, Path folder, String yaml) {
        this(lab, lab.checkout(), folder, yaml);
    }

    /** The build of another checkout. */
    public Penstock(Lab lab, Path checkout, Path folder, String yaml) {
        this.lab = lab;
        this.checkout = checkout;
        this.folder = folder;
        this.warehouse = lab.newDatabase();
        try {
            Files.writeString(
                    folder.resolve("bench.yaml"), "name: bench\nwarehouse: {" + warehouse.yaml() + "}\n" + yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Db warehouse() {
        return warehouse;
    }

    public void track() {
        start("tracking", "enable").awaitSuccess();
    }

    /** Loads, audits and publishes, or fails. */
    public void run() {
        start("run").awaitSuccess();
    }

    /** Loads, then erases these customers with all that refers to them, or fails. */
    public void erase(List<Long> customers) {
        List<String> words = new ArrayList<>(List.of("customers", "--cascade", "--reason", "the benchmark"));
        customers.forEach(id -> words.addAll(List.of("--key", "id=" + id)));
        start(List.of("erase"), words).awaitSuccess();
    }

    /** Compares the two newest runs. */
    public void diff() {
        start("diff").awaitSuccess();
    }

    /** What loads on request. */
    public interface Loads extends AutoCloseable {
        void askForLoad();

        @Override
        default void close() {}
    }

    /** The services; at the tiny size, where starting them would be most of the work, the command. */
    public Loads serve() {
        return lab.size() == Size.TINY ? this::run : up();
    }

    public Services up() {
        return new Services(start("up"));
    }

    private Program start(String... words) {
        return start(List.of(words), List.of());
    }

    private Program start(List<String> words, List<String> afterTheFile) {
        List<String> command =
                new ArrayList<>(List.of(checkout.resolve("penstock").toString()));
        command.addAll(words);
        command.add("bench.yaml");
        command.addAll(afterTheFile);
        return new Program(
                folder,
                Map.of("PENSTOCK_PORT", Integer.toString(Ports.free()), "PENSTOCK_CONSOLE_TOKEN", TOKEN),
                command);
    }

    /** The four services and their broker. */
    public static final class Services implements Loads {
        private final Program up;
        private final URI requests;
        private final HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

        private Services(Program up) {
            this.up = up;
            this.requests =
                    URI.create(up.awaitLine("ready ").split(" ", -1)[1]).resolve("/api/v1/pipelines/bench/requests");
        }

        /** Opens a page of the console, or fails. */
        public void open(String path) {
            HttpResponse<String> page = http.sendAsync(
                            HttpRequest.newBuilder(requests.resolve(path))
                                    .header("Authorization", "Bearer " + TOKEN)
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .join();
            if (page.statusCode() != 200) {
                throw new IllegalStateException(path + ": " + page.body());
            }
        }

        /** As an orchestrator would. It does not wait. */
        @Override
        public void askForLoad() {
            HttpResponse<String> answer = http.sendAsync(
                            HttpRequest.newBuilder(requests)
                                    .header("Content-Type", "application/json")
                                    .header("Authorization", "Bearer " + TOKEN)
                                    .POST(HttpRequest.BodyPublishers.ofString(
                                            "{\"id\": \"" + UUID.randomUUID() + "\"}"))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .join();
            if (answer.statusCode() / 100 != 2) {
                throw new IllegalStateException(answer.body());
            }
        }

        @Override
        public void close() {
            up.close();
        }
    }
}
