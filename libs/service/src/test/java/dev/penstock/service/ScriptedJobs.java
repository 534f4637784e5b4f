package dev.penstock.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.penstock.contracts.CloudEvents;
import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.contracts.Topic;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.messaging.Bus;
import dev.penstock.messaging.DeadLetter;
import dev.penstock.messaging.Listener;
import dev.penstock.messaging.Message;
import dev.penstock.messaging.Subscription;
import dev.penstock.messaging.open.Buses;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.testkit.TestServers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The host on a real broker and a real warehouse, with the sweep off, around jobs that the tests script. */
abstract class ScriptedJobs {
    static final Duration TIMEOUT = Duration.ofSeconds(60);
    static final ServiceSettings NO_SWEEP =
            ServiceSettings.from(Map.of("PENSTOCK_SWEEP", "off", "PENSTOCK_GRACE", "2s"));
    static final Payload COMPLETED = new Payload.LoadCompleted(1, null, 1, 0, 0);
    static final Payload RECOVERED = new Payload.StepRecovered(Step.LOAD);

    final PenstockException fault = new PenstockException("source shop", "it is broken", "Fix it.");
    final String sales = "sales_" + UUID.randomUUID().toString().substring(0, 8);
    final TestDatabase database = new TestDatabase();
    final Bus kafka = Buses.open(Map.of("KAFKA_BOOTSTRAP_SERVERS", TestServers.kafka()));
    final List<Payload> announced = new CopyOnWriteArrayList<>();
    final Map<String, Progress> progresses = new ConcurrentHashMap<>();
    final Deque<AutoCloseable> owned = new ArrayDeque<>(List.of(kafka, database));

    @BeforeEach
    void listen() {
        kafka.prepare();
        owned.push(kafka.subscribe(sales, Set.of(Topic.LOADS), new Listener<>() {
            @Override
            public void receive(Event event) {
                if (event.pipeline().equals(sales)) {
                    announced.add(event.data());
                }
            }

            @Override
            public void rebalanced() {}
        }));
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable resource : owned) {
            resource.close();
        }
    }

    static Pipeline pipeline(String name, String warehouse) {
        return TestPipelines.read("name: " + name + "\nwarehouse: {" + warehouse + "}\n" + TestPipelines.UNUSED_SOURCE);
    }

    Service start(Bus bus, List<Pipeline> pipelines, BiFunction<String, Ledger, Job> jobs) {
        Role role = new Role() {
            @Override
            public Step step() {
                return Step.LOAD;
            }

            @Override
            public Set<Topic> topics() {
                return Set.of(Topic.REQUESTS);
            }

            @Override
            public Job start(Pipeline pipeline, Ledger ledger, Progress progress) {
                progresses.put(pipeline.name(), progress);
                return jobs.apply(pipeline.name(), ledger);
            }
        };
        Service service = new Service(role, pipelines, NO_SWEEP, bus, Clock.systemUTC());
        owned.push(service);
        await().atMost(TIMEOUT).until(service::isReady);
        return service;
    }

    Service start(Bus bus, Function<Ledger, Job> job) {
        return start(bus, List.of(pipeline(sales, database.yaml())), (name, ledger) -> job.apply(ledger));
    }

    void request(String pipeline, String label) {
        kafka.send(List.of(Event.of(pipeline, Instant.EPOCH, new Payload.LoadRequested(label))));
    }

    /** Keyed by one name, so that all share a partition and arrive in the order of the calls. */
    void requestInOrder(String pipeline, String label) {
        String event = CloudEvents.write(Event.of(pipeline, Instant.EPOCH, new Payload.LoadRequested(label)));
        kafka.sendMessages(List.of(new Message(Topic.REQUESTS, sales, event.getBytes(UTF_8))));
    }

    static List<String> labels(Wake wake) {
        return wake.events().stream()
                .map(event -> ((Payload.LoadRequested) event.data()).label())
                .toList();
    }

    void awaitAnnounced(Payload last) {
        await().atMost(TIMEOUT).until(() -> announced.contains(last));
    }

    /** Seals a run whenever it is asked to. */
    static Job completing(Ledger ledger) {
        return wake -> {
            if (!wake.events().isEmpty()) {
                ledger.note(records -> records.outbox().add(Step.LOAD, null, COMPLETED));
            }
            return Turn.DONE;
        };
    }

    final class FailingSends implements Bus {
        final AtomicInteger refused = new AtomicInteger();
        volatile boolean down = true;

        @Override
        public void prepare() {
            kafka.prepare();
        }

        @Override
        public void sendMessages(List<Message> messages) {
            if (down) {
                refused.incrementAndGet();
                throw new TransientException("the bus", "it is down on purpose", "None.");
            }
            kafka.sendMessages(messages);
        }

        @Override
        public Subscription subscribeToMessages(String group, Set<Topic> topics, Listener<Message> listener) {
            return kafka.subscribeToMessages(group, topics, listener);
        }

        @Override
        public Subscription followMessages(Set<Topic> topics, Listener<byte[]> listener) {
            return kafka.followMessages(topics, listener);
        }

        @Override
        public void readDeadLetters(Consumer<DeadLetter> reader) {
            kafka.readDeadLetters(reader);
        }

        @Override
        public void close() {}
    }
}
