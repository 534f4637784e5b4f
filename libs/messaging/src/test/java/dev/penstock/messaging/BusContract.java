package dev.penstock.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Topic;
import dev.penstock.error.TransientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every bus must do. Tests share one bus, so each has pipelines and a group of its own. */
public abstract class BusContract {
    protected static final Duration TIMEOUT = Duration.ofSeconds(60);

    protected final String pipeline = "sales-" + UUID.randomUUID();
    protected String group;
    protected Bus bus;

    protected abstract Bus openBus();

    /** A group that no other test uses, which may read every topic. */
    protected String newGroup() {
        return "group-" + UUID.randomUUID();
    }

    @BeforeEach
    void open() {
        group = newGroup();
        bus = openBus();
        bus.prepare();
    }

    @AfterEach
    void close() {
        if (bus != null) {
            bus.close();
        }
    }

    protected Event passed(long run) {
        return Event.of(pipeline, Instant.EPOCH, new Payload.AuditPassed(run, 1, 0));
    }

    protected static <T> Listener<T> listener(Consumer<T> receiver) {
        return new Listener<>() {
            @Override
            public void receive(T message) {
                receiver.accept(message);
            }

            @Override
            public void rebalanced() {}
        };
    }

    protected Subscription subscribe(Consumer<Event> receiver) {
        return bus.subscribe(group, Set.of(Topic.AUDITS), listener(event -> {
            if (event.pipeline().equals(pipeline)) {
                receiver.accept(event);
            }
        }));
    }

    @Test
    void aNewGroupGetsAPipelinesEventsInOrderFromTheStart() {
        List<Event> sent = LongStream.range(0, 20).mapToObj(this::passed).toList();
        List<Event> received = new CopyOnWriteArrayList<>();
        bus.send(sent);
        bus.send(List.of(Event.of(pipeline, Instant.EPOCH, new Payload.LoadRequested("on another topic"))));

        try (Subscription subscription = subscribe(received::add)) {
            await().atMost(TIMEOUT).untilAsserted(() -> assertThat(received).isEqualTo(sent));
            await().atMost(TIMEOUT).until(subscription::isConnected);
        }
    }

    @Test
    void eachFollowerHearsEveryEventFromNowOn() {
        List<Event> first = new CopyOnWriteArrayList<>();
        List<Event> second = new CopyOnWriteArrayList<>();
        Set<Topic> topics = Set.of(Topic.AUDITS, Topic.REQUESTS);
        List<Event> sent = List.of(passed(2), Event.of(pipeline, Instant.EPOCH, new Payload.LoadRequested(null)));
        bus.send(List.of(passed(1)));

        try (Subscription one = bus.follow(topics, listener(first::add));
                Subscription other = bus.follow(topics, listener(second::add))) {
            await().atMost(TIMEOUT).until(() -> one.isConnected() && other.isConnected());
            bus.sendMessages(List.of(new Message(Topic.REQUESTS, pipeline, "no event".getBytes(UTF_8))));
            bus.send(sent);

            await().atMost(TIMEOUT).untilAsserted(() -> {
                assertThat(first).containsExactlyInAnyOrderElementsOf(sent);
                assertThat(second).containsExactlyInAnyOrderElementsOf(sent);
            });
        }
    }

    @Test
    void whatAListenerHasNotSavedComesAgain() {
        List<Event> received = new CopyOnWriteArrayList<>();
        List<Event> sent = List.of(passed(1), passed(2));
        bus.send(sent);
        Listener<Event> unsaving = new Listener<>() {
            @Override
            public void receive(Event event) {
                if (event.pipeline().equals(pipeline)) {
                    received.add(event);
                }
            }

            @Override
            public void rebalanced() {}

            @Override
            public boolean holdsUnsaved() {
                return true;
            }
        };
        for (int times : List.of(1, 2)) {
            try (Subscription unused = bus.subscribe(group, Set.of(Topic.AUDITS), unsaving)) {
                await().atMost(TIMEOUT).until(() -> received.size() == times * sent.size());
            }
        }
        assertThat(received).startsWith(sent.get(0), sent.get(1)).endsWith(sent.get(0), sent.get(1));
    }

    @Test
    void aGroupResumesWhereItLeftOff() {
        List<Event> received = new CopyOnWriteArrayList<>();
        List<Event> sent = List.of(passed(1), passed(2));
        for (Event event : sent) {
            bus.send(List.of(event));
            try (Subscription unused = subscribe(received::add)) {
                await().atMost(TIMEOUT).until(() -> received.contains(event));
            }
        }

        assertThat(received).isEqualTo(sent);
    }

    @Test
    void anEventThatTheListenerFailedOnComesAgain() {
        AtomicInteger deliveries = new AtomicInteger();
        bus.send(List.of(passed(1)));

        try (Subscription unused = subscribe(event -> {
            if (deliveries.incrementAndGet() == 1) {
                throw new TransientException("the listener", "it fails once on purpose", "None.");
            }
        })) {
            await().atMost(TIMEOUT).until(() -> deliveries.get() == 2);
        }
    }

    @Test
    void anUnreadableMessageIsSetAsideAndThePartitionMovesOn() {
        List<Event> received = new CopyOnWriteArrayList<>();
        List<String> dead = new CopyOnWriteArrayList<>();
        Event after = passed(1);
        bus.sendMessages(List.of(new Message(Topic.AUDITS, pipeline, pipeline.getBytes(UTF_8))));
        bus.send(List.of(after));

        try (Subscription unused = subscribe(received::add);
                Subscription unusedToo = bus.subscribeToMessages(
                        newGroup(),
                        Set.of(Topic.DEAD_LETTERS),
                        listener(letter -> dead.add(new String(letter.body(), UTF_8))))) {
            await().atMost(TIMEOUT).untilAsserted(() -> {
                assertThat(received).containsExactly(after);
                assertThat(dead)
                        .anySatisfy(letter -> assertThat(letter)
                                .contains(
                                        "penstock.audits",
                                        "not JSON",
                                        Base64.getEncoder().encodeToString(pipeline.getBytes(UTF_8))));
            });
        }
        bus.sendMessages(List.of(new Message(Topic.DEAD_LETTERS, pipeline, (pipeline + "!").getBytes(UTF_8))));
        List<String> listed = new ArrayList<>();
        bus.readDeadLetters(letter -> listed.add(letter.topic() + " " + letter.group() + " " + letter.text()));
        assertThat(listed)
                .containsOnlyOnce(
                        "penstock.audits " + group + " " + pipeline, "penstock.dead-letters  " + pipeline + "!");
    }
}
