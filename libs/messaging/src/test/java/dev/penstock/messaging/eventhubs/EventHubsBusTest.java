package dev.penstock.messaging.eventhubs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Topic;
import dev.penstock.embedded.Ports;
import dev.penstock.error.PenstockException;
import dev.penstock.error.TransientException;
import dev.penstock.messaging.Bus;
import dev.penstock.messaging.BusContract;
import dev.penstock.messaging.Message;
import dev.penstock.messaging.Subscription;
import dev.penstock.messaging.open.Buses;
import dev.penstock.testkit.eventhubs.BlobPeer;
import dev.penstock.testkit.eventhubs.EventHubsPeer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The real SDK, against loopback peers. The tests mostly wait, so each has its own and they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
class EventHubsBusTest extends BusContract {
    @AutoClose
    private final EventHubsPeer peer = new EventHubsPeer();

    @AutoClose
    private final BlobPeer storage = new BlobPeer();

    @Override
    protected String newGroup() {
        String name = super.newGroup();
        Arrays.stream(Topic.values()).forEach(topic -> peer.create(topic.topicName(), name));
        return name;
    }

    @Override
    protected Bus openBus() {
        return open(Map.of());
    }

    private Bus open(Map<String, String> changes) {
        Map<String, String> environment = new HashMap<>(Map.of(
                "PENSTOCK_BUS",
                "eventhubs",
                "EVENTHUBS_CONNECTION_STRING",
                peer.connectionString(),
                "EVENTHUBS_CHECKPOINTS_CONNECTION_STRING",
                storage.connectionString(),
                "EVENTHUBS_BALANCE_EVERY",
                "500ms"));
        environment.putAll(changes);
        return Buses.open(environment);
    }

    @Test
    void membersShareThePartitionsAndOneTakesOverFromAnother() {
        Set<String> first = ConcurrentHashMap.newKeySet();
        Set<String> second = ConcurrentHashMap.newKeySet();
        // The peer puts these two keys in different partitions.
        Runnable sendBoth = () -> bus.sendMessages(Stream.of("a", "b")
                .map(key -> new Message(Topic.LOADS, key, new byte[1]))
                .toList());
        sendBoth.run();

        try (Subscription unused =
                bus.subscribeToMessages(group, Set.of(Topic.LOADS), listener(message -> first.add(message.key())))) {
            await().atMost(TIMEOUT).until(() -> first.size() == 2);
            try (Subscription unusedToo = bus.subscribeToMessages(
                    group, Set.of(Topic.LOADS), listener(message -> second.add(message.key())))) {
                await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(300)).until(() -> {
                    boolean shared = first.size() == 1 && second.size() == 1 && !first.equals(second);
                    first.clear();
                    second.clear();
                    sendBoth.run();
                    return shared;
                });
            }
            first.clear();
            sendBoth.run();
            await().atMost(TIMEOUT).until(() -> first.size() == 2);
        }
    }

    @Test
    void eventsFlowAgainAfterTheServiceDropsEveryConnection() {
        List<Event> received = new CopyOnWriteArrayList<>();
        Event after = passed(2);
        bus.send(List.of(passed(1)));

        try (Subscription subscription = subscribe(received::add)) {
            await().atMost(TIMEOUT).until(() -> received.size() == 1);
            peer.dropConnections();
            await().atMost(TIMEOUT)
                    .ignoreException(TransientException.class)
                    .untilAsserted(() -> bus.send(List.of(after)));

            await().atMost(TIMEOUT).until(() -> received.contains(after) && subscription.isConnected());
        }
    }

    @Test
    void missingHubsAreListed() {
        try (EventHubsPeer bare = new EventHubsPeer();
                Bus other = open(Map.of("EVENTHUBS_CONNECTION_STRING", bare.connectionString()))) {
            bare.create("penstock.requests");
            bare.create("penstock.audits");

            assertThatThrownBy(other::prepare)
                    .isExactlyInstanceOf(PenstockException.class)
                    .hasMessageContaining("Create penstock.loads, penstock.publishes, penstock.dead-letters,");
        }
    }

    @Test
    void aMissingConsumerGroupIsListedWithItsHubs() {
        assertThatThrownBy(() -> bus.subscribe("absent", Set.of(Topic.AUDITS, Topic.LOADS), listener(event -> {})))
                .isExactlyInstanceOf(PenstockException.class)
                .hasMessageContaining("Create the consumer group absent in penstock.loads, penstock.audits.");
    }

    @Test
    void aWrongKeyIsRefusedAndNeitherItNorItsSignatureIsShown() {
        String wrong = peer.connectionString().replace(EventHubsPeer.KEY, "hunter2");
        try (Bus other = open(Map.of("EVENTHUBS_CONNECTION_STRING", wrong))) {
            assertThatThrownBy(other::prepare)
                    .isExactlyInstanceOf(PenstockException.class)
                    .hasMessageContainingAll("it refuses the sign-in", "sig=****")
                    .hasMessageNotContaining("hunter2")
                    .hasNoCause();
        }
    }

    @Test
    void aNamespaceThatIsDownIsATransientFault() {
        String nobody = peer.connectionString().replaceFirst(":\\d+", ":" + Ports.free());
        try (Bus other = open(Map.of("EVENTHUBS_CONNECTION_STRING", nobody, "EVENTHUBS_TIMEOUT", "1s"))) {
            assertThatThrownBy(other::prepare)
                    .isInstanceOf(TransientException.class)
                    .hasMessageContainingAll("Event Hubs (127.0.0.1:", "cannot be reached");
        }
    }

    @Test
    void aMemberThatLosesItsCheckpointsIsNotConnected() {
        BlobPeer doomed = new BlobPeer();
        try (Bus other = open(Map.of("EVENTHUBS_CHECKPOINTS_CONNECTION_STRING", doomed.connectionString()))) {
            other.prepare();
            other.send(List.of(passed(1)));
            try (Subscription subscription = other.subscribe(group, Set.of(Topic.AUDITS), listener(event -> {}))) {
                await().atMost(TIMEOUT).until(subscription::isConnected);
                doomed.close();

                await().atMost(TIMEOUT).until(() -> !subscription.isConnected());
            }
            assertThatThrownBy(other::prepare).hasMessageContaining("tests/penstock-checkpoints: it cannot be reached");
        }
    }
}
