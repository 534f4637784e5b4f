package dev.penstock.bench.peer;

import dev.penstock.bench.lab.Db;
import dev.penstock.error.Pause;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Debezium's embedded engine, with large batches and no conversion to JSON, feeding a {@link JdbcWriter}. */
public final class Debezium implements AutoCloseable {
    private final Db source;
    private final JdbcWriter writer;
    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private final CompletableFuture<Void> running;
    private volatile @Nullable Throwable failure;

    /** @param snapshot whether it first copies the tables, or only follows their changes */
    public Debezium(Db source, Db target, boolean snapshot) {
        this.source = source;
        this.writer = new JdbcWriter(target);
        Properties settings = new Properties();
        Map.ofEntries(
                        Map.entry("name", "bench"),
                        Map.entry("topic.prefix", "bench"),
                        Map.entry("connector.class", "io.debezium.connector.postgresql.PostgresConnector"),
                        Map.entry("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore"),
                        Map.entry("database.hostname", source.address().getHost()),
                        Map.entry(
                                "database.port",
                                Integer.toString(source.address().getPort())),
                        Map.entry("database.user", source.user()),
                        Map.entry("database.password", source.password()),
                        Map.entry("database.dbname", source.name()),
                        Map.entry("plugin.name", "pgoutput"),
                        Map.entry("slot.drop.on.stop", "true"),
                        Map.entry("snapshot.mode", snapshot ? "initial" : "no_data"),
                        Map.entry("snapshot.max.threads", "2"),
                        Map.entry("tombstones.on.delete", "false"),
                        Map.entry("max.batch.size", "8192"),
                        Map.entry("max.queue.size", "32768"),
                        Map.entry("poll.interval.ms", "10"))
                .forEach(settings::setProperty);
        this.engine = DebeziumEngine.create(Connect.class)
                .using(settings)
                .using((success, message, error) ->
                        failure = success ? null : new IllegalStateException(message, error))
                .notifying((events, committer) -> {
                    writer.write(events.stream().map(ChangeEvent::value).toList());
                    committer.markProcessed(events.get(events.size() - 1));
                    committer.markBatchFinished();
                })
                .build();
        this.running = CompletableFuture.runAsync(engine, work -> new Thread(work, "debezium").start());
    }

    public void awaitRows(long rows) {
        await(() -> writer.written() >= rows);
    }

    public void awaitStreaming() {
        await(() -> !source.rows(
                        "select 1 from pg_stat_replication where application_name like 'Debezium%' and state = 'streaming'")
                .isEmpty());
    }

    private void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (running.isDone()) {
                throw new IllegalStateException("Debezium has stopped", failure);
            }
            Pause.of(Duration.ofMillis(10));
        }
    }

    @Override
    public void close() {
        try {
            if (!running.isDone()) {
                engine.close();
            }
            running.join();
            writer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        source.execute("drop publication if exists dbz_publication");
    }
}
