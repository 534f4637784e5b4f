package dev.penstock.ledger;

import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code dq.decision}, kept for ever. Anyone may add a decision; only the publisher carries one out. */
public record Decisions(Records records) {

    public enum State {
        PENDING,
        DONE,
        REFUSED
    }

    /** @param outcome what came of it, in words; absent while it is pending */
    public record Entry(
            Decision decision, State state, @Nullable String outcome) {}

    /** Records a decision, and wakes the publisher. */
    public void submit(Decision decision) {
        add(decision, State.PENDING, decision.run(), null);
        records.outbox()
                .add(
                        Step.PUBLISH,
                        null,
                        new Payload.DecisionMade(decision.id(), decision.kind().word(), decision.run()));
    }

    /** Records a decision that the loader carries out. */
    public void addDone(Decision decision, long run, String outcome) {
        add(decision, State.DONE, run, outcome);
    }

    private void add(Decision decision, State state, @Nullable Long run, @Nullable String outcome) {
        records.execute(
                """
                insert into dq.decision (decision_id, kind, run_id, subject, valid_until, reason, warehouse_login, os_user,
                    decided_at, seen_run, state, outcome, pipeline)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                decision.id(),
                decision.kind(),
                run,
                decision.subject(),
                decision.until(),
                decision.reason(),
                decision.by().login(),
                decision.by().osUser(),
                decision.at(),
                decision.seen(),
                state,
                outcome);
    }

    /** Call it in the transaction that has the effect, under the publisher's lease, which also orders decisions. */
    public void settle(Decision decision, State state, @Nullable Long run, @Nullable String subject, String outcome) {
        long last = records.first(
                        "select coalesce(max(ordinal), 0) from dq.decision where pipeline = ?", row -> row.number(1))
                .orElseThrow();
        records.execute(
                "update dq.decision set ordinal = ?, state = ?, run_id = ?, subject = ?, outcome = ? where decision_id = ? and pipeline = ?",
                last + 1,
                state,
                run,
                subject,
                outcome,
                decision.id());
    }

    public Entry find(String id) {
        return lookUp(id).orElseThrow();
    }

    public Optional<Entry> lookUp(String id) {
        return entries().filter(entry -> entry.decision().id().equals(id)).findFirst();
    }

    /** Newest first. */
    public List<Entry> all() {
        return entries()
                .sorted(Comparator.comparing((Entry entry) -> entry.decision().at())
                        .reversed())
                .toList();
    }

    /** Oldest first. */
    public List<Decision> pending() {
        return decisions(State.PENDING).toList();
    }

    /** Those that took effect on a run, oldest first. */
    public List<Decision> on(long run) {
        return decisions(State.DONE)
                .filter(decision -> Objects.equals(decision.run(), run))
                .toList();
    }

    /** The rollback that holds the gate, until a resume. */
    public Optional<Decision> holdingRollback() {
        return records.rows(Part.DECISIONS)
                .filter(row -> row.word("state", State.class) == State.DONE
                        && EnumSet.of(Decision.Kind.ROLLBACK, Decision.Kind.RESUME)
                                .contains(row.word("kind", Decision.Kind.class)))
                .max(Comparator.comparingLong(row -> row.number("ordinal")))
                .map(row -> entry(row).decision())
                .filter(last -> last.kind() == Decision.Kind.ROLLBACK);
    }

    /** Whether a run that passes must wait: for a resume, or for the load after it. */
    public boolean holdGate() {
        return holdingRollback().isPresent() || resumption().awaitingLoad().isPresent();
    }

    public Resumption resumption() {
        return new Resumption(records);
    }

    /** How many there have been. A verdict from before the last one is void. */
    public long rollbacks() {
        return decisions(State.DONE)
                .filter(decision -> decision.kind() == Decision.Kind.ROLLBACK)
                .count();
    }

    /** The acceptances that have not ended. Their rows are in {@code dq.accepted_row}. */
    public List<Decision> acceptances() {
        return acceptancesAt(records.now());
    }

    /** Those that had not ended by then. */
    public List<Decision> acceptancesAt(Instant time) {
        return decisions(State.DONE)
                .filter(decision -> decision.kind() == Decision.Kind.ACCEPT
                        && (decision.until() == null || decision.until().isAfter(time)))
                .toList();
    }

    public void end(Decision acceptance) {
        records.execute(
                "update dq.decision set valid_until = ? where decision_id = ? and pipeline = ?",
                records.now(),
                acceptance.id());
    }

    /** Oldest first. */
    private Stream<Decision> decisions(State state) {
        return entries()
                .filter(entry -> entry.state() == state)
                .map(Entry::decision)
                .sorted(Comparator.comparing(Decision::at));
    }

    private Stream<Entry> entries() {
        return records.rows(Part.DECISIONS).map(Decisions::entry);
    }

    private static Entry entry(Cells row) {
        Decision decision = new Decision(
                row.text("decision_id"),
                row.word("kind", Decision.Kind.class),
                row.numberOrNull("run_id"),
                row.textOrNull("subject"),
                row.instantOrNull("valid_until"),
                row.text("reason"),
                new Decision.Person(row.text("warehouse_login"), row.text("os_user")),
                row.instant("decided_at"),
                row.numberOrNull("seen_run"));
        return new Entry(decision, row.word("state", State.class), row.textOrNull("outcome"));
    }
}
