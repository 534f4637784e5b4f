package dev.penstock.messaging.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.contracts.Topic;
import dev.penstock.error.Pause;
import dev.penstock.error.PenstockException;
import dev.penstock.messaging.Listener;
import dev.penstock.messaging.Message;
import dev.penstock.messaging.Subscription;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** The consumer loop. After any error it starts again from the last committed offsets. */
final class KafkaSubscription implements Subscription, ConsumerRebalanceListener {
    private static final System.Logger LOG = System.getLogger(KafkaSubscription.class.getName());
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration PROBE_EVERY = Duration.ofSeconds(10);
    private static final Duration PROBE_LIMIT = Duration.ofSeconds(5);

    private final Supplier<KafkaConsumer<String, byte[]>> consumers;
    private final Map<String, Topic> topics;
    private final Listener<Message> listener;
    private final Function<Exception, PenstockException> explain;
    private final Thread thread = new Thread(this::run, "kafka-consumer");
    private volatile boolean running = true;
    private volatile boolean joined;
    private volatile boolean answering = true;

    KafkaSubscription(
            Supplier<KafkaConsumer<String, byte[]>> consumers,
            Set<Topic> topics,
            Listener<Message> listener,
            Function<Exception, PenstockException> explain) {
        this.consumers = consumers;
        this.topics = topics.stream().collect(Collectors.toMap(Topic::topicName, topic -> topic));
        this.listener = listener;
        this.explain = explain;
        thread.start();
    }

    private void run() {
        while (running) {
            try {
                consume(consumers.get());
            } catch (RuntimeException e) {
                joined = false;
                PenstockException fault = e instanceof PenstockException known ? known : explain.apply(e);
                LOG.log(System.Logger.Level.WARNING, "{0}", fault.getMessage());
                Pause.of(Duration.ofSeconds(1));
            }
        }
    }

    private void consume(KafkaConsumer<String, byte[]> consumer) {
        try {
            consumer.subscribe(topics.keySet(), this);
            long lastProbe = System.nanoTime();
            boolean uncommitted = false;
            while (running) {
                ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
                for (ConsumerRecord<String, byte[]> record : records) {
                    listener.receive(new Message(
                            requireNonNull(topics.get(record.topic())),
                            requireNonNullElse(record.key(), ""),
                            requireNonNullElse(record.value(), new byte[0])));
                }
                uncommitted |= !records.isEmpty();
                if (uncommitted && !listener.holdsUnsaved()) {
                    consumer.commitAsync();
                    uncommitted = false;
                }
                if (System.nanoTime() - lastProbe > PROBE_EVERY.toNanos()) {
                    answering = answers(consumer);
                    lastProbe = System.nanoTime();
                }
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
        }
    }

    /** A poll is silent both when the topics are quiet and when the broker is gone. */
    private boolean answers(KafkaConsumer<String, byte[]> consumer) {
        try {
            return consumer.listTopics(PROBE_LIMIT).keySet().containsAll(topics.keySet());
        } catch (RetriableException unreachable) {
            return false;
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        joined = true;
        listener.rebalanced();
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        // Work that is under way goes on: the fence, not the partition, says who may write.
    }

    @Override
    public boolean isConnected() {
        return joined && answering;
    }

    @Override
    public void close() {
        running = false;
        try {
            thread.join(TimeUnit.SECONDS.toMillis(10));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
