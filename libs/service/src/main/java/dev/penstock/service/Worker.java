package dev.penstock.service;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.BackOff;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.messaging.Bus;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.service.telemetry.Standings;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline's thread in one service, so that a long load holds up neither the consumer nor another pipeline. It
 * serves one version of the pipeline's file; an edit brings a successor.
 */
final class Worker {
    private static final System.Logger LOG = System.getLogger(Worker.class.getName());
    private static final Duration IDLE = Duration.ofDays(365);

    private static final BackOff AFTER_A_BLIP = new BackOff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    private static final BackOff AFTER_A_LASTING_FAULT = new BackOff(Duration.ofSeconds(5), Duration.ofMinutes(15));

    private final Role role;
    private final Pipeline pipeline;
    private final Step step;
    private final Ledger ledger;
    private final Journal journal;
    private final Relay relay;
    private final StepRunner runner;
    private final BusRequests requests;
    /** How often the job is asked whether it suspects work, where a sweep would wake the warehouse. */
    private final Optional<Duration> glance;

    private final Inbox inbox = new Inbox();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final AtomicLong turns = new AtomicLong();

    private @Nullable Job job;
    private int failures;
    private int failedRelays;
    private volatile boolean relayOwed;

    Worker(
            Role role,
            Pipeline pipeline,
            Ledger ledger,
            Bus bus,
            Journal journal,
            BusRequests requests,
            Optional<Duration> sweep) {
        this.requests = requests;
        this.glance = sweep.filter(every -> ledger.isMetered());
        this.role = role;
        this.pipeline = pipeline;
        this.step = role.step();
        this.ledger = ledger;
        this.journal = journal;
        this.relay = new Relay(ledger, bus, journal);
        this.runner = new StepRunner(pipeline.name(), ledger, step, event -> relay.send(List.of(event)));
    }

    Standings.Served served() {
        return new Standings.Served(pipeline, ledger, turns.get());
    }

    Inbox inbox() {
        return inbox;
    }

    void keepRequest(Event event) {
        if (step == Step.LOAD) {
            requests.take(event, ledger);
        }
    }

    BusRequests requests() {
        return requests;
    }

    /** Completes once its inbox has been closed, and its last turn has ended. */
    CompletableFuture<Void> stopped() {
        return stopped;
    }

    /** @param predecessor it finishes its turn first, and leaves its events to this one */
    void start(Optional<Worker> predecessor) {
        journal.whenThereIsNews(() -> {
            if (!relay(false)) {
                relayOwed = true;
            }
        });
        inbox.askForSweep();
        Thread thread = new Thread(() -> run(predecessor), pipeline.name());
        thread.setDaemon(true);
        thread.start();
    }

    private void run(Optional<Worker> predecessor) {
        try {
            predecessor.ifPresent(before -> {
                before.stopped.join();
                inbox.putBack(new Wake(before.inbox.events(), true));
                runner.succeed(before.runner);
            });
            Duration wait = IDLE;
            for (Optional<Wake> wake = next(wait); wake.isPresent(); wake = next(wait)) {
                wait = turn(wake.get());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            try {
                Optional.ofNullable(job).ifPresent(Job::close);
            } finally {
                stopped.complete(null);
            }
        }
    }

    private Optional<Wake> next(Duration wait) throws InterruptedException {
        long began = System.nanoTime();
        Supplier<Duration> left = () -> wait.minusNanos(System.nanoTime() - began);
        while (glance.isPresent() && left.get().compareTo(glance.get()) > 0 && !inbox.await(glance.get())) {
            if (failures == 0 && suspectsWork()) {
                inbox.askForSweep();
            }
        }
        return inbox.take(left.get());
    }

    private boolean suspectsWork() {
        try {
            return job().suspectsWork();
        } catch (RuntimeException e) {
            // A turn finds out whether that is a fault, and tells of it.
            return true;
        }
    }

    void sweep() {
        if (!ledger.isMetered()) {
            inbox.askForSweep();
        }
    }

    /** Started within a turn, so that a job which is set up wrongly fails its own pipeline and no other. */
    private Job job() {
        if (job == null) {
            Job started = role.start(pipeline, ledger, journal);
            try {
                started.listen(inbox::nudge);
            } catch (RuntimeException e) {
                started.close();
                throw e;
            }
            job = started;
        }
        return job;
    }

    /** Returns how long to wait if nothing arrives. */
    private Duration turn(Wake wake) {
        Duration wait;

        journal.betweenRuns();
        boolean afterFault = failures > 0 || failedRelays > 0 || relayOwed;
        relayOwed = false;
        try {
            if (wake.sweep() || afterFault || !ledger.isMetered()) {
                ledger.forget(step);
            }
            requests.save(ledger);
            Turn turn = runner.run(() -> {
                Turn worked = job().work(wake);
                journal.betweenRuns();
                return worked;
            });
            failures = 0;
            if (!turn.toWake().isEmpty()) {
                relay.send(turn.toWake().stream()
                        .map(other -> Event.of(pipeline.name(), ledger.clock().instant(), new Payload.LookAsked(other)))
                        .toList());
            }
            wait = turn.next()
                    .map(next -> Duration.between(ledger.clock().instant(), next))
                    .orElse(IDLE);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError | LinkageError e) {
            inbox.putBack(wake);
            // Whoever does the work next tells of a real fault. This one may come of the stop itself.
            wait = inbox.isClosed() ? IDLE : failed(e);
        }

        turns.incrementAndGet();
        // A sweep also sends what another service, or `penstock run`, left unsent; so must its retry.
        boolean everyStep = wake.sweep() || failedRelays > 0 || (ledger.isMetered() && (afterFault || relayOwed));
        failedRelays = relay(everyStep) ? 0 : failedRelays + 1;
        return Collections.min(
                List.of(wait, failedRelays == 0 ? IDLE : Duration.ofSeconds(Math.min(failedRelays, 10))));
    }

    private Duration failed(Throwable error) {
        PenstockException fault = PenstockException.from(error);
        failures++;
        journal.log(fault.isTransient() ? Level.WARNING : Level.ERROR, fault.getMessage());
        if (!(error instanceof PenstockException)) {
            LOG.log(Level.ERROR, "The stack trace, for a bug report:", error);
        }
        journal.failed(fault);
        if (!fault.isTransient() || failures >= StepRunner.QUIET_ATTEMPTS) {
            runner.announce(fault);
        }
        return (fault.isTransient() ? AFTER_A_BLIP : AFTER_A_LASTING_FAULT).after(failures - 1L);
    }

    private boolean relay(boolean everyStep) {
        try {
            return relay.sendUnsent(step, everyStep);
        } catch (RuntimeException ledgerUnreachable) {
            // A failed turn has reported that, and is tried again anyway.
            return failures > 0;
        }
    }
}
