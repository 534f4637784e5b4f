package dev.penstock.cli.command;

import static java.util.Objects.requireNonNull;

import dev.failsafe.RetryPolicy;
import dev.penstock.audit.Auditor;
import dev.penstock.cli.terminal.Invocation;
import dev.penstock.contracts.Event;
import dev.penstock.contracts.Step;
import dev.penstock.error.Pause;
import dev.penstock.error.PenstockException;
import dev.penstock.error.Retry;
import dev.penstock.ledger.Alert;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.loader.Loader;
import dev.penstock.loader.history.VerdictAwaited;
import dev.penstock.monitor.Alerter;
import dev.penstock.monitor.access.AccessSettings;
import dev.penstock.pipeline.AlertSpec;
import dev.penstock.pipeline.Pipeline;
import dev.penstock.publish.Publisher;
import dev.penstock.service.StepRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The four services' work, once and in one process. It takes the same fences as they do. */
final class SinglePass {

    private static final Duration ALERT_TIMEOUT = Duration.ofSeconds(3);

    private final Pipeline pipeline;
    private final Ledger ledger;
    private final Progress progress;
    private final Alerter alerter;
    private final List<PenstockException> faults = new ArrayList<>();
    private final Publisher publisher;
    private @Nullable RefreshWait refreshes;
    private Optional<Instant> publishersTurn = Optional.empty();
    private boolean ledgerUnreachable;

    SinglePass(Pipeline pipeline, Ledger ledger, Invocation invocation) {
        this.pipeline = pipeline;
        this.ledger = ledger;
        this.progress = invocation.progress();
        this.alerter = new Alerter(pipeline, ledger, progress, AccessSettings.consoleUrl(invocation.environment()));
        this.publisher = new Publisher(pipeline, ledger, progress);
    }

    /** A step that fails does not keep the later ones from finishing what an earlier pass left. */
    void run(Loader loader, Supplier<Optional<Long>> load) {
        step(Step.LOAD, () -> {
            if (afterAnyVerdict(load).isEmpty()) {
                progress.report("no changes to load");
            }
        });
        watchTracking(loader);
        audit();
        publish();
        if (loader.hasErasures()) {
            erase(loader);
        }
        if (publishersTurn.isPresent()) {
            // A refresh can take an hour, which a held run's alert must not wait for.
            alert();
        }
        finishRefreshes();
        alert();
        throwFirstFault();
        loader.purge(1);
    }

    /** After the publish, so that the run which readers see has usually lost those rows already, and need not change. */
    private void erase(Loader loader) {
        step(Step.LOAD, () -> {
            if (loader.erase()) {
                afterAnyVerdict(() -> loader.load(Loader.Request.PLAIN));
            }
        });
        audit();
        publish();
        if (faults.isEmpty()) {
            step(Step.LOAD, loader::completeErasures);
        }
    }

    private void watchTracking(Loader loader) {
        if (!ledgerUnreachable && faults.stream().noneMatch(PenstockException::isTransient)) {
            try {
                loader.watchTracking().ifPresent(harm -> {
                    if (!faults.isEmpty()) {
                        // Only the first fault is thrown.
                        harm.summary().lines().forEach(progress::report);
                    }
                    faults.add(harm);
                });
            } catch (PenstockException e) {
                faults.add(e);
            }
        }
    }

    private Optional<Long> afterAnyVerdict(Supplier<Optional<Long>> load) {
        while (true) {
            try {
                return load.get();
            } catch (VerdictAwaited e) {
                new Auditor(pipeline, ledger, progress).auditWhatIsOwed();
            }
        }
    }

    void audit() {
        step(Step.AUDIT, new Auditor(pipeline, ledger, progress)::auditWhatIsOwed);
    }

    void publish() {
        publishersTurn = Optional.empty();
        step(Step.PUBLISH, () -> {
            if (refreshes == null) {
                refreshes = new RefreshWait(pipeline, ledger);
            }
            publishersTurn = publisher.publishWhatIsOwed();
        });
    }

    /** Gives the publisher the turns that refreshes call for, for as long as the condition holds. */
    void publishWhile(BooleanSupplier waiting) {
        if (publishersTurn.isPresent()) {
            RefreshWait wait = requireNonNull(refreshes);
            step(Step.PUBLISH, () -> {
                while (publishersTurn.isPresent() && waiting.getAsBoolean() && wait.await(publishersTurn.get())) {
                    publishersTurn = publisher.publishWhatIsOwed();
                }
            });
        }
    }

    /** One that fails is a fault of this pass, though not of the publish. */
    void finishRefreshes() {
        publishWhile(() -> true);
        if (refreshes != null && !ledgerUnreachable) {
            faults.addAll(refreshes.failures());
        }
    }

    void alert() {
        step(Step.ALERT, this::deliverAlerts);
    }

    void throwFirstFault() {
        if (!faults.isEmpty()) {
            throw faults.get(0);
        }
    }

    private void step(Step step, Runnable work) {
        if (ledgerUnreachable) {
            return;
        }
        StepRunner runner = new StepRunner(pipeline.name(), ledger, step, this::alertDirectly);
        try {
            runner.run(() -> withRetries(work));
        } catch (RuntimeException e) {
            PenstockException fault = PenstockException.from(e);
            faults.add(fault);
            runner.announce(fault);
        }
    }

    private Runnable withRetries(Runnable work) {
        return Retry.by(
                RetryPolicy.builder()
                        .handleIf(fault -> fault instanceof PenstockException e && e.isTransient())
                        .withMaxAttempts(StepRunner.QUIET_ATTEMPTS)
                        .withBackoff(Duration.ofMillis(500), Duration.ofSeconds(1))
                        .onRetryScheduled(failed -> {
                            if (failed.getAttemptCount() == 1
                                    && failed.getLastException() instanceof PenstockException e) {
                                progress.report("trying again: " + e.summary());
                            }
                        })
                        .build(),
                () -> {
                    work.run();
                    return work;
                });
    }

    private boolean alertDirectly(Event outage) {
        ledgerUnreachable = true;
        alerter.alertDirectly(new Alert(AlertSpec.Kind.FAILED, outage));
        return true;
    }

    /** What a channel has not taken after a few tries waits in the ledger for the next pass. */
    private void deliverAlerts() {
        alerter.lookAtDeadlines();
        Instant deadline = ledger.clock().instant().plus(ALERT_TIMEOUT);
        Optional<Instant> again = alerter.alertAfterLook(Set.of());
        while (again.filter(deadline::isAfter).isPresent()) {
            Pause.of(Collections.max(List.of(
                            Duration.ZERO, Duration.between(ledger.clock().instant(), again.get())))
                    .plusMillis(1));
            again = alerter.alertWhatIsOwed();
        }
    }
}
