package dev.penstock.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.penstock.contracts.Step;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Requests;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.warehouse.Warehouse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Requests, edits and the relay of events. */
class ServiceTest extends ScriptedJobs {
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
        start(bus, ScriptedJobs::completing);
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
        start(bus, ScriptedJobs::completing);
        // More than the sweeps of a start and a rebalance, so that it is a retry which sends it.
        await().atMost(TIMEOUT).until(() -> bus.refused.get() > 2);

        bus.down = false;

        awaitAnnounced(COMPLETED);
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
}
