package dev.penstock.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.embedded.Ports;
import dev.penstock.error.TransientException;
import dev.penstock.testkit.LoopbackProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Jobs that fail, outages, and stops. */
class ServiceFaultsTest extends ScriptedJobs {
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
        start(kafka, ScriptedJobs::completing);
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
        start(kafka, ScriptedJobs::completing);
        request(sales, "next");

        awaitAnnounced(COMPLETED);
        assertThat(announced).containsExactly(COMPLETED);
    }
}
