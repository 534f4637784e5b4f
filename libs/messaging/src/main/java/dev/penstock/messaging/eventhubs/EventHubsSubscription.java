package dev.penstock.messaging.eventhubs;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.amqp.exception.AmqpErrorCondition;
import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventHubConsumerAsyncClient;
import com.azure.messaging.eventhubs.EventProcessorClient;
import com.azure.messaging.eventhubs.models.EventContext;
import com.azure.messaging.eventhubs.models.EventPosition;
import com.azure.storage.blob.models.BlobStorageException;
import dev.penstock.contracts.Topic;
import dev.penstock.error.Pause;
import dev.penstock.error.PenstockException;
import dev.penstock.messaging.Listener;
import dev.penstock.messaging.Message;
import dev.penstock.messaging.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/** One member of a consumer group, on each of its hubs. Checkpoints follow the listener by up to a second. */
final class EventHubsSubscription implements Subscription {
    private static final System.Logger LOG = System.getLogger(EventHubsSubscription.class.getName());
    private static final Duration CHECKPOINT_EVERY = Duration.ofSeconds(1);
    private static final Duration REDELIVER_AFTER = Duration.ofSeconds(1);

    /** A member that has missed this many renewals loses its partitions. */
    private static final int MISSED_RENEWALS = 6;

    private record Partition(Topic topic, String id) {}

    private final Namespace namespace;
    private final Checkpoints checkpoints;
    private final Listener<Message> listener;
    private final List<EventProcessorClient> processors;
    private final EventHubConsumerAsyncClient probe;
    private final Map<Partition, EventContext> unsaved = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);
    private volatile boolean answering;

    /** Guarded by this, which also has the listener hear of one thing at a time. */
    private boolean closed;

    @SuppressWarnings("FutureReturnValueIgnored") // Both tasks catch their own errors, and end with their executor.
    EventHubsSubscription(
            Namespace namespace,
            Checkpoints checkpoints,
            Duration balanceEvery,
            String group,
            Set<Topic> topics,
            Listener<Message> listener) {
        this.namespace = namespace;
        this.checkpoints = checkpoints;
        this.listener = listener;
        this.processors = topics.stream()
                .map(topic -> namespace
                        .processor(topic.topicName())
                        .consumerGroup(group)
                        .checkpointStore(checkpoints.store())
                        .initialPartitionEventPosition(partition -> EventPosition.earliest())
                        .loadBalancingUpdateInterval(balanceEvery)
                        .partitionOwnershipExpirationInterval(balanceEvery.multipliedBy(MISSED_RENEWALS))
                        .processPartitionInitialization(partition -> rebalanced())
                        .processEvent(context -> deliver(topic, context))
                        .processError(context -> report(context.getThrowable()))
                        .buildEventProcessorClient())
                .toList();
        this.probe = namespace.reader(topics.iterator().next().topicName(), group);
        processors.forEach(EventProcessorClient::start);
        timer.scheduleWithFixedDelay(this::probe, 0, balanceEvery.toMillis(), TimeUnit.MILLISECONDS);
        timer.scheduleWithFixedDelay(this::save, 0, CHECKPOINT_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void rebalanced() {
        listener.rebalanced();
    }

    /** Tries again itself: an error that reached the SDK would close the partition until the next balancing. */
    private synchronized void deliver(Topic topic, EventContext context) {
        EventData event = context.getEventData();
        Message message = new Message(topic, requireNonNullElse(event.getPartitionKey(), ""), Bodies.of(event));
        while (!closed) {
            try {
                listener.receive(message);
                unsaved.put(new Partition(topic, context.getPartitionContext().getPartitionId()), context);
                return;
            } catch (RuntimeException e) {
                warn(PenstockException.from(e));
            }
            try {
                wait(REDELIVER_AFTER.toMillis());
            } catch (InterruptedException e) {
                throw Pause.interrupted(e);
            }
        }
    }

    private void save() {
        Map<Partition, EventContext> heard = Map.copyOf(unsaved);
        if (listener.holdsUnsaved()) {
            return;
        }
        try {
            heard.forEach((partition, context) -> {
                checkpoints.await(Mono.defer(context::updateCheckpointAsync));
                unsaved.remove(partition, context);
            });
        } catch (PenstockException e) {
            // Unsaved progress costs only repeats, and the probe tells of the outage.
            LOG.log(System.Logger.Level.DEBUG, "{0}", e.getMessage());
        }
    }

    /** A processor is silent both when its hub is quiet and when it is gone. */
    private void probe() {
        try {
            namespace.await(probe.getEventHubProperties());
            checkpoints.createIfMissing();
            answering = true;
        } catch (PenstockException e) {
            answering = false;
            if (!timer.isShutdown()) {
                warn(e);
            }
        }
    }

    private void report(Throwable error) {
        // Losing a partition to another member is how balancing works; an outage is the probe's to tell.
        if (answering && !timer.isShutdown() && !Namespace.is(error, AmqpErrorCondition.LINK_STOLEN)) {
            warn(error instanceof BlobStorageException ? checkpoints.explain(error) : namespace.explain(error));
        }
    }

    private static void warn(PenstockException fault) {
        LOG.log(System.Logger.Level.WARNING, "{0}", fault.getMessage());
    }

    @Override
    public boolean isConnected() {
        return answering;
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        timer.shutdownNow();
        save();
        for (EventProcessorClient processor : processors) {
            try {
                processor.stop();
            } catch (RuntimeException e) {
                // It could not hand its partitions back, so they pass on when they expire.
                warn(checkpoints.explain(e));
            }
        }
        probe.close();
    }
}
