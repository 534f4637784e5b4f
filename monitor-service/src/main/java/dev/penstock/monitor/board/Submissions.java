package dev.penstock.monitor.board;

import static java.util.Objects.requireNonNull;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Step;
import dev.penstock.contracts.Topic;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Decision;
import dev.penstock.ledger.DecisionDraft;
import dev.penstock.ledger.Decisions;
import dev.penstock.ledger.ErasureRequest;
import dev.penstock.ledger.Erasures;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Pins;
import dev.penstock.ledger.Receipt;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Requests;
import dev.penstock.ledger.Run;
import dev.penstock.messaging.Bus;
import dev.penstock.monitor.http.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;

/** Takes one pipeline's requests and decisions. It only records them: the loader and the publisher carry them out. */
public final class Submissions {
    private static final System.Logger LOG = System.getLogger(Submissions.class.getName());

    private final Watched watched;
    private final Ledger ledger;
    private final Optional<Bus> bus;
    private final Executor threads;
    private final Semaphore waiting;

    Submissions(Watched watched, Optional<Bus> bus, Executor threads, Semaphore waiting) {
        this.watched = watched;
        this.ledger = watched.ledger();
        this.bus = bus;
        this.threads = threads;
        this.waiting = waiting;
    }

    /** A repeat with the same id changes nothing. */
    public void askForLoad(String id, String by, String reason) {
        ledger.note(records -> new Requests(records).submit(id, by, reason));
        announce(Step.LOAD);
    }

    /** A repeat with the same id changes nothing. */
    public void askForErasure(String id, String by, String reason, ErasureRequest request) {
        Receipt pending = Receipt.pending(
                id,
                new DecisionDraft(Decision.Kind.ERASE, null, request.table(), null, reason).signedBy(by, ledger),
                request.keys().size(),
                request.columns());
        ledger.note(records -> new Erasures(records).submit(pending, request));
        announce(Step.LOAD);
    }

    public Receipt awaitErasure(String id, Duration atMost) {
        return await(
                records -> new Erasures(records).find(id).orElseThrow(() -> unknown("erasure")),
                receipt -> !receipt.state().isOpen(),
                receipt -> Instant.parse(receipt.requestedAt()),
                atMost);
    }

    public Decision decide(DecisionDraft draft, Optional<Long> seen, String by) {
        return submit(draft.signedBy(by, ledger).madeAgainst(seen.orElse(null)));
    }

    private Decision submit(Decision decision) {
        ledger.note(records -> records.decisions().submit(decision));
        announce(Step.PUBLISH);
        return decision;
    }

    /** As {@link #decide}, but what the publisher would surely refuse is refused at once, while the person has their form. */
    public Decision decideNow(DecisionDraft draft, Optional<Long> seen, String by) {
        long shown =
                ledger.read(records -> records.runs().published()).map(Run::id).orElse(0L);
        Decision decision = draft.signedBy(by, ledger).madeAgainst(seen.orElse(null));
        try {
            decision.requireUnmoved(shown);
            if (draft.kind() == Decision.Kind.PIN) {
                Pins.schemaFor(
                        requireNonNull(draft.subject()), watched.pipeline().publish(), ledger.dialect());
            }
        } catch (PenstockException e) {
            throw Refusal.of(draft.kind() == Decision.Kind.PIN ? 400 : 409, e);
        }
        return submit(decision);
    }

    /** It is in the ledger, so nobody need wait for the bus, and the next sweep makes up for a failure. */
    private void announce(Step step) {
        watched.changed();
        bus.ifPresent(connected -> threads.execute(() -> {
            try {
                List<Event> events = ledger.read(records -> records.outbox().unsent(Set.of(step))).stream()
                        .filter(event -> event.data().topic() == Topic.REQUESTS)
                        .toList();
                connected.send(events);
                ledger.note(records -> records.outbox().markSent(events));
            } catch (PenstockException e) {
                LOG.log(System.Logger.Level.WARNING, "{0}: {1}", watched.name(), e.getMessage());
            }
        }));
    }

    public Answer awaitAnswer(String id, Duration atMost) {
        return await(
                records -> Answer.to(
                        new Requests(records).find(id).orElseThrow(() -> unknown("request")),
                        records.runs().all(),
                        records.decisions().holdingRollback().isPresent()),
                answer -> answer.outcome() != Answer.Outcome.PENDING,
                answer -> answer.request().at(),
                atMost);
    }

    public Decisions.Entry awaitDecision(String id, Duration atMost) {
        return await(
                records -> records.decisions().lookUp(id).orElseThrow(() -> unknown("decision")),
                entry -> entry.state() != Decisions.State.PENDING,
                entry -> entry.decision().at(),
                atMost);
    }

    /** Looks again at each event, and ever more rarely without one. With too many waiting, it answers at once. */
    private <T> T await(Function<Records, T> look, Predicate<T> settled, Function<T, Instant> since, Duration atMost) {
        boolean mayWait = waiting.tryAcquire();
        try {
            long deadline = System.nanoTime() + (mayWait ? atMost.toNanos() : 0);
            for (boolean waited = false; ; waited = true) {
                long seen = watched.changes();
                T found = ledger.read(look);
                Duration left = Duration.ofNanos(deadline - System.nanoTime());
                if (settled.test(found) && waited) {
                    // So that the caller's next look at the status agrees with this answer.
                    watched.changed();
                }
                if (settled.test(found) || left.isNegative()) {
                    return found;
                }
                Duration next = PollInterval.after(
                        Duration.between(since.apply(found), ledger.clock().instant()));
                watched.awaitChangeAfter(seen, Collections.min(List.of(left, next)));
            }
        } finally {
            if (mayWait) {
                waiting.release();
            }
        }
    }

    private Refusal unknown(String what) {
        return Refusal.notFound(watched.name(), "it has no " + what + " with that id", "Check the id.");
    }
}
