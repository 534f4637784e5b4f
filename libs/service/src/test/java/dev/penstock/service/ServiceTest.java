package dev.penstock.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.contracts.CloudEvents;
import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.contracts.Topic;
import dev.penstock.embedded.Ports;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Requests;
import dev.penstock.messaging.Bus;
import dev.penstock.messaging.DeadLetter;
import dev.penstock.messaging.Listener;
import dev.penstock.messaging.Message;
import dev.penstock.messaging.Subscription;
import dev.penstock.messaging.open.Buses;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.testkit.LoopbackProxy;
import dev.penstock.testkit.TestDatabase;
import dev.penstock.testkit.TestPipelines;
import dev.penstock.testkit.TestServers;
import dev.penstock.warehouse.Warehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The host on a real broker and a real warehouse, with the sweep off, around jobs that the tests script. */
class ServiceTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final ServiceSettings NO_SWEEP =
            ServiceSettings.from(Map.of("PENSTOCK_SWEEP", "off", "PENSTOCK_GRACE", "2s"));
    private static final Payload COMPLETED = new Payload.LoadCompleted(1, null, 1, 0, 0);
    private static final Payload RECOVERED = new Payload.StepRecovered(Step.LOAD);

    private final PenstockException fault = new PenstockException("source shop", "it is broken", "Fix it.");
    private final String sales = "sales_" + UUID.randomUUID().toString().substring(0, 8);
    private final TestDatabase database = new TestDatabase();
    private final Bus kafka = Buses.open(Map.of("KAFKA_BOOTSTRAP_SERVERS", TestServers.kafka()));
    private final List<Payload> announced = new CopyOnWriteArrayList<>();
    private final Map<String, Progress> progresses = new ConcurrentHashMap<>();
    private final Deque<AutoCloseable> owned = new ArrayDeque<>(List.of(kafka, database));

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

    private static Pipeline pipeline(String name, String warehouse) {
        return TestPipelines.read("name: " + name + "\nwarehouse: {" + warehouse + "}\n" + TestPipelines.UNUSED_SOURCE);
    }

    private Service start(Bus bus, List<Pipeline> pipelines, BiFunction<String, Ledger, Job> jobs) {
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

    private Service start(Bus bus, Function<Ledger, Job> job) {
        return start(bus, List.of(pipeline(sales, database.yaml())), (name, ledger) -> job.apply(ledger));
    }

    private void request(String pipeline, String label) {
        kafka.send(List.of(Event.of(pipeline, Instant.EPOCH, new Payload.LoadRequested(label))));
    }

    /** Keyed by one name, so that all share a partition and arrive in the order of the calls. */
    private void requestInOrder(String pipeline, String label) {
        String event = CloudEvents.write(Event.of(pipeline, Instant.EPOCH, new Payload.LoadRequested(label)));
        kafka.sendMessages(List.of(new Message(Topic.REQUESTS, sales, event.getBytes(UTF_8))));
    }

    private static List<String> labels(Wake wake) {
        return wake.events().stream()
                .map(event -> ((Payload.LoadRequested) event.data()).label())
                .toList();
    }

    private void awaitAnnounced(Payload last) {
        await().atMost(TIMEOUT).until(() -> announced.contains(last));
    }

    /** Seals a run whenever it is asked to. */
    private static Job completing(Ledger ledger) {
        return wake -> {
            if (!wake.events().isEmpty()) {
                ledger.note(records -> records.outbox().add(Step.LOAD, null, COMPLETED));
            }
            return Turn.DONE;
        };
    }

    @Test
    void requestsFoldIntoOneDuringALongJobWhichLikeAFailingOneHoldsUpNoOther() {
        String failing = sales + "_failing";
        String quick = sales + "_quick";
        CompletableFuture<Void> finish = new CompletableFuture<>();
        List<List<String>> turns = new CopyOnWriteArrayList<>();
        List<String> quickTurns = new CopyOnWriteArrayList<>();
        Map<String, Job> jobs = Map.of(
                sales,
                        wake -> {
                            if (!wake.events().isEmpty()) {
                                turns.add(labels(wake));
                                finish.join();
                            }
                            return Turn.DONE;
                        },
                failing,
                        wake -> {
                            throw fault;
                        },
                quick,
                        wake -> {
                            quickTurns.addAll(labels(wake));
                            return Turn.DONE;
                        });
        start(
                kafka,
                jobs.keySet().stream()
                        .map(name -> pipeline(name, database.yaml()))
                        .toList(),
                (name, ledger) -> jobs.get(name));
        requestInOrder(sales, "first");
        await().atMost(TIMEOUT).until(() -> turns.size() == 1);

        requestInOrder(sales, "second");
        requestInOrder(failing, "in vain");
        requestInOrder(sales + "_unknown", "nobody's");
        requestInOrder(sales, "third");
        requestInOrder(quick, "meanwhile");
        await().atMost(TIMEOUT).until(() -> quickTurns.equals(List.of("meanwhile")));
        finish.complete(null);

        await().atMost(TIMEOUT)
                .untilAsserted(() -> assertThat(turns).containsExactly(List.of("first"), List.of("second", "third")));
    }

    @Test
    void aRequestIsInTheLedgerOnceItHasBeenTakenFromTheBus() {
        List<String> seen = new CopyOnWriteArrayList<>();
        start(kafka, ledger -> wake -> {
            if (wake.sweep()) {
                ledger.note(records -> new Requests(records).submit("from the API", "ann", ""));
            }
            seen.addAll(labels(wake));
            return Turn.DONE;
        });
        await().atMost(TIMEOUT).until(() -> seen.contains("from the API"));

        request(sales, "nightly");
        request(sales, "nightly");
        request(sales, "from the API");
        await().atMost(TIMEOUT).until(() -> seen.size() == 4);
        assertThat(database.rows("select requested_by, reason from dq.request where served_at is null"))
                .containsExactlyInAnyOrder("ann|", "the bus|nightly", "the bus|nightly", "the bus|from the API");
    }

    @Test
    void aJobIsCalledWhenItAsksToBeAndWhenItNudges() {
        AtomicReference<Runnable> nudge = new AtomicReference<>();
        AtomicInteger unprompted = new AtomicInteger();
        AtomicBoolean again = new AtomicBoolean(true);
        start(kafka, ledger -> new Job() {
            @Override
            public void listen(Runnable wakeUp) {
                nudge.set(wakeUp);
            }

            @Override
            public Turn work(Wake wake) {
                if (!wake.sweep() && unprompted.incrementAndGet() == 3) {
                    again.set(false);
                }
                return again.get() ? new Turn(Optional.of(Instant.now().plusMillis(50))) : Turn.DONE;
            }
        });
        await().atMost(TIMEOUT).during(Duration.ofMillis(500)).until(() -> unprompted.get() == 3);

        nudge.get().run();

        await().atMost(TIMEOUT).until(() -> unprompted.get() == 4);
    }

    @Test
    void theOutboxIsRelayedOnceTheBusIsBack() {
        FailingSends bus = new FailingSends();
        start(bus, ServiceTest::completing);
        request(sales, "now");
        await().atMost(TIMEOUT).until(() -> bus.refused.get() > 0);
        assertThat(announced).isEmpty();

        bus.down = false;

        awaitAnnounced(COMPLETED);
        await().atMost(TIMEOUT)
                .until(() -> database.rows("select 1 from dq.outbox where sent_at is null")
                        .isEmpty());
        assertThat(announced).containsExactly(COMPLETED);
    }

    @Test
    void anAlterationIsRelayedBeforeItsJobEnds() {
        CompletableFuture<Void> finish = new CompletableFuture<>();
        start(kafka, ledger -> wake -> {
            if (!wake.events().isEmpty()) {
                completing(ledger).work(wake);
                progresses.get(sales).alteredTables();
                finish.join();
            }
            return Turn.DONE;
        });

        request(sales, "long");

        awaitAnnounced(COMPLETED);
        finish.complete(null);
    }

    @Test
    void soIsWhatAnotherStepLeftUnsent() {
        try (Warehouse warehouse = Warehouse.open(database.spec())) {
            new Ledger(warehouse, sales, Clock.systemUTC())
                    .note(records -> records.outbox().add(Step.AUDIT, null, COMPLETED));
        }

        FailingSends bus = new FailingSends();
        start(bus, ServiceTest::completing);
        // More than the sweeps of a start and a rebalance, so that it is a retry which sends it.
        await().atMost(TIMEOUT).until(() -> bus.refused.get() > 2);

        bus.down = false;

        awaitAnnounced(COMPLETED);
    }

    @Test
    void aFailureIsAnnouncedOnceAndSoIsItsRecovery() {
        AtomicBoolean broken = new AtomicBoolean(true);
        AtomicInteger attempts = new AtomicInteger();
        start(kafka, ledger -> wake -> {
            attempts.incrementAndGet();
            if (broken.get()) {
                throw fault;
            }
            return labels(wake).contains("last") ? completing(ledger).work(wake) : Turn.DONE;
        });
        await().atMost(TIMEOUT).until(() -> {
            request(sales, "again");
            return attempts.get() > 4;
        });

        broken.set(false);
        request(sales, "fixed");
        awaitAnnounced(RECOVERED);
        request(sales, "last");

        awaitAnnounced(COMPLETED);
        assertThat(announced)
                .containsExactly(new Payload.StepFailed(Step.LOAD, "source shop: it is broken"), RECOVERED, COMPLETED);
    }

    @Test
    void aBlipIsRetriedWithItsRequestAndNobodyIsTold() {
        AtomicBoolean blip = new AtomicBoolean(true);
        start(kafka, ledger -> wake -> {
            if (!wake.events().isEmpty() && blip.getAndSet(false)) {
                throw new TransientException("source shop", "it blinked", "None.");
            }
            return completing(ledger).work(wake);
        });

        request(sales, "once");

        awaitAnnounced(COMPLETED);
        assertThat(announced).containsExactly(COMPLETED);
    }

    @Test
    void anUnreachableWarehouseGoesStraightToTheBusAndOneRecoveryEndsBothFaults() throws IOException {
        URI server = URI.create(database.spec().url().reveal().substring("jdbc:".length()));
        assumeTrue(InetAddress.getByName(server.getHost()).isLoopbackAddress(), "The proxy reaches only this machine");
        int port = Ports.free();
        AtomicBoolean broken = new AtomicBoolean(true);
        try (LoopbackProxy unused = new LoopbackProxy(port, server.getPort(), TIMEOUT)) {
            String proxied = database.yaml().replace(server.getAuthority(), "127.0.0.1:" + port);
            start(kafka, List.of(pipeline(sales, proxied)), (name, ledger) -> wake -> {
                if (broken.get()) {
                    throw fault;
                }
                return labels(wake).contains("last") ? completing(ledger).work(wake) : Turn.DONE;
            });
            await().atMost(TIMEOUT)
                    .until(() -> announced.size() == 1
                            && database.rows("select 1 from dq.outbox where sent_at is null")
                                    .isEmpty());
            // From here on the job itself works, and only the ledger does not.
            broken.set(false);
        }
        await().atMost(TIMEOUT).until(() -> {
            request(sales, "while down");
            return announced.size() > 1;
        });

        owned.addLast(new LoopbackProxy(port, server.getPort(), TIMEOUT));
        request(sales, "back");
        awaitAnnounced(RECOVERED);
        request(sales, "last");

        awaitAnnounced(COMPLETED);
        assertThat(announced)
                .map(Payload::getClass)
                .map(Class::getSimpleName)
                .containsExactly("StepFailed", "WarehouseUnreachable", "StepRecovered", "LoadCompleted");
        assertThat(database.rows("select reason from dq.request")).contains("while down");
    }

    @Test
    void aRequestThatComesDuringAnOutageOutlastsItsProcess() throws IOException {
        Service cutOff = start(
                kafka,
                List.of(pipeline(sales, "url: 'jdbc:postgresql://127.0.0.1:" + Ports.free() + "/none', user: nobody")),
                (name, ledger) -> wake -> Turn.DONE);
        requestInOrder(sales, "during the outage");
        await().atMost(TIMEOUT).until(() -> !announced.isEmpty());
        cutOff.close();
        start(kafka, ServiceTest::completing);
        awaitAnnounced(COMPLETED);
        assertThat(database.rows("select reason from dq.request")).containsExactly("during the outage");
    }

    @Test
    void aJobThatCannotStartFailsItsOwnPipelineUntilItCan() {
        String other = sales + "_other";
        AtomicBoolean hubIsMissing = new AtomicBoolean(true);
        List<String> calls = new CopyOnWriteArrayList<>();
        start(
                kafka,
                List.of(pipeline(sales, database.yaml()), pipeline(other, database.yaml())),
                (name, ledger) -> new Job() {
                    @Override
                    public void listen(Runnable wakeUp) {
                        if (name.equals(sales) && hubIsMissing.get()) {
                            throw fault;
                        }
                    }

                    @Override
                    public Turn work(Wake wake) {
                        calls.add("work " + name);
                        return Turn.DONE;
                    }

                    @Override
                    public void close() {
                        calls.add("close " + name);
                    }
                });
        awaitAnnounced(new Payload.StepFailed(Step.LOAD, "source shop: it is broken"));
        await().atMost(TIMEOUT).until(() -> calls.contains("work " + other));
        assertThat(calls).contains("close " + sales).doesNotContain("work " + sales, "close " + other);

        hubIsMissing.set(false);
        request(sales, "now");

        awaitAnnounced(RECOVERED);
        assertThat(calls).contains("work " + sales);
    }

    @Test
    void anEditedPipelineFinishesItsTurnAndThenItsSuccessorServesWhatHasArrived() {
        Pipeline other = pipeline(sales + "_other", database.yaml());
        CompletableFuture<Void> finish = new CompletableFuture<>();
        List<String> calls = new CopyOnWriteArrayList<>();
        AtomicInteger versions = new AtomicInteger();
        Service service = start(kafka, List.of(pipeline(sales, database.yaml()), other), (name, ledger) -> {
            String job = name.equals(sales) ? "version " + versions.incrementAndGet() : "other";
            return new Job() {
                @Override
                public Turn work(Wake wake) {
                    labels(wake).forEach(label -> calls.add(job + " " + label));
                    if (labels(wake).contains("long")) {
                        finish.join();
                    }
                    return completing(ledger).work(wake);
                }

                @Override
                public void close() {
                    calls.add(job + " closed");
                }
            };
        });
        requestInOrder(sales, "long");
        await().atMost(TIMEOUT).until(() -> calls.contains("version 1 long"));
        requestInOrder(sales, "waiting");
        requestInOrder(other.name(), "meanwhile");
        await().atMost(TIMEOUT).until(() -> calls.contains("other meanwhile"));

        service.serve(List.of(pipeline(sales, database.yaml()), other));
        finish.complete(null);
        await().atMost(TIMEOUT).until(() -> announced.size() == 2);
        service.serve(List.of(other));

        await().atMost(TIMEOUT).until(() -> calls.contains("version 2 closed"));
        assertThat(calls)
                .containsExactly(
                        "version 1 long",
                        "other meanwhile",
                        "version 1 closed",
                        "version 2 waiting",
                        "version 2 closed");
        assertThat(announced).containsExactly(COMPLETED, COMPLETED);
    }

    @Test
    void aStopLetsShortWorkFinishAndAnnounceItself() {
        CompletableFuture<Service> service = new CompletableFuture<>();
        CompletableFuture<Void> begun = new CompletableFuture<>();
        service.complete(start(kafka, ledger -> wake -> {
            if (!wake.events().isEmpty()) {
                begun.complete(null);
                await().atMost(TIMEOUT).until(() -> !service.join().isReady());
            }
            return completing(ledger).work(wake);
        }));
        request(sales, "short");
        begun.join();

        service.join().close();

        awaitAnnounced(COMPLETED);
    }

    @Test
    void aStopRollsBackLongWorkRaisesNoAlarmAndLeavesItsRequestToTheNextReplica() {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Void> closed = new CompletableFuture<>();
        Service first = start(kafka, ledger -> new Job() {
            @Override
            public Turn work(Wake wake) {
                if (!wake.events().isEmpty()) {
                    ledger.note(records -> {
                        records.outbox().add(Step.LOAD, null, RECOVERED);
                        begun.complete(null);
                        records.session().execute("select pg_sleep(600)");
                    });
                }
                return Turn.DONE;
            }

            @Override
            public void close() {
                closed.complete(null);
            }
        });
        request(sales, "long");
        begun.join();

        first.close();
        await().atMost(TIMEOUT).until(closed::isDone);
        assertThat(database.rows("select reason from dq.request where served_at is null"))
                .containsExactly("long");
        start(kafka, ServiceTest::completing);
        request(sales, "next");

        awaitAnnounced(COMPLETED);
        assertThat(announced).containsExactly(COMPLETED);
    }

    private final class FailingSends implements Bus {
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
