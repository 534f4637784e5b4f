package dev.penstock.monitor.alert;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.ledger.Alert;
import dev.penstock.ledger.Incidents;
import dev.penstock.ledger.Incidents.Incident;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.Run;
import dev.penstock.ledger.RunState;
import dev.penstock.pipeline.AlertSpec.Kind;
import dev.penstock.text.Digest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Decides which of the ledger's events people hear of. Trouble that goes on brings reminders, not an alert each run. */
public final class AlertPolicy {
    private static final String HELD = "held";
    private static final String LAPSED = "lapsed";
    private static final String REFRESH = "refresh ";

    private final Records records;
    private final Incidents incidents;
    private final Duration remindAfter;

    public AlertPolicy(Records records, Duration remindAfter) {
        this.records = records;
        this.incidents = new Incidents(records);
        this.remindAfter = remindAfter;
    }

    /** The kinds of alert that an event is, the most telling first. */
    public List<Alert> notice(Event event) {
        return kindsOf(event).stream().map(kind -> new Alert(kind, event)).toList();
    }

    public boolean hasOpenIncident() {
        return !incidents.all().isEmpty();
    }

    public Optional<Instant> nextReminder() {
        return withReminders().stream()
                .map(incident -> incident.alertedAt().plus(remindAfter))
                .min(Comparator.naturalOrder());
    }

    /** The reminders that are due, each as a new event, since receivers drop an id that they have seen. */
    public List<Alert> remind() {
        List<Alert> reminders = new ArrayList<>();
        Instant now = records.now();
        for (Incident open : withReminders()) {
            if (open.alertedAt().plus(remindAfter).isAfter(now)) {
                continue;
            }
            incidents.save(new Incident(open.subject(), open.reason(), open.run(), now, open.event()));
            boolean held = open.subject().equals(HELD);
            if (!held || isStillHeld()) {
                reminders.add(new Alert(
                        held ? Kind.HELD : open.subject().equals(Lateness.SUBJECT) ? Kind.LATE : Kind.FAILED,
                        Event.of(records.pipeline(), now, open.event().data()),
                        true));
            }
        }
        return reminders;
    }

    /** A later run may have passed, and wait only because a rollback holds the gate. */
    private boolean isStillHeld() {
        return records.runs().all().stream()
                .map(Run::state)
                .filter(state -> state != RunState.LOADING && state != RunState.LOADED)
                .findFirst()
                .equals(Optional.of(RunState.HELD));
    }

    private List<Kind> kindsOf(Event event) {
        Payload data = event.data();
        if (data instanceof Payload.AuditFailed held) {
            return isNews(held, event) ? List.of(Kind.HELD) : List.of();
        }
        if (data instanceof Payload.Published published) {
            boolean fixed = false;
            for (Incident open : incidents.all()) {
                // Publishing the run whose checks have lapsed fixes nothing.
                if ((open.subject().equals(HELD) && open.run() <= published.run())
                        || (open.subject().equals(LAPSED) && open.run() < published.run())) {
                    fixed |= incidents.close(open.subject());
                }
            }
            return fixed ? List.of(Kind.RECOVERED, Kind.PUBLISHED) : List.of(Kind.PUBLISHED);
        }
        if (data instanceof Payload.RowsQuarantined) {
            return List.of(Kind.QUARANTINED);
        }
        if (data instanceof Payload.ChecksLapsed lapsed) {
            incidents.save(new Incident(LAPSED, LAPSED, lapsed.run(), records.now(), event));
            return List.of(Kind.FAILED, Kind.LATE);
        }
        if (data instanceof Payload.ChecksRestored && incidents.close(LAPSED)) {
            return List.of(Kind.RECOVERED);
        }
        if (data instanceof Payload.Late) {
            incidents.save(new Incident(Lateness.SUBJECT, Lateness.SUBJECT, 0, records.now(), event));
            return List.of(Kind.LATE);
        }
        if (data instanceof Payload.OnTime && incidents.close(Lateness.SUBJECT)) {
            return List.of(Kind.RECOVERED);
        }
        if (data instanceof Payload.RefreshFailed failed) {
            return isNews(failed, event) ? List.of(Kind.FAILED) : List.of();
        }
        if (data instanceof Payload.RefreshCompleted completed
                && incidents.close(REFRESH + Digest.of(completed.model()))) {
            return List.of(Kind.RECOVERED);
        }
        if (data instanceof Payload.StepFailed failed) {
            incidents.save(new Incident(failed.step().word(), Digest.of(failed.message()), 0, records.now(), event));
            return List.of(Kind.FAILED);
        }
        if (data instanceof Payload.StepRecovered recovered
                && incidents.close(recovered.step().word())) {
            return List.of(Kind.RECOVERED);
        }
        return List.of();
    }

    /** A refresh is tried once for each publish, so the next that fails alike is the reminder. */
    private boolean isNews(Payload.RefreshFailed failed, Event event) {
        String subject = REFRESH + Digest.of(failed.model());
        String reason = Digest.of(failed.reason().replaceAll("[0-9a-f-]{36}|\\d", ""));
        boolean news = incidents
                .find(subject)
                .filter(open -> open.reason().equals(reason)
                        && open.alertedAt().plus(remindAfter).isAfter(records.now()))
                .isEmpty();
        if (news) {
            incidents.save(new Incident(subject, reason, failed.run(), records.now(), event));
        }
        return news;
    }

    private List<Incident> withReminders() {
        return incidents.all().stream()
                .filter(open ->
                        !open.subject().startsWith(REFRESH) && !open.subject().equals(LAPSED))
                .toList();
    }

    private boolean isNews(Payload.AuditFailed held, Event event) {
        String reason = Digest.of(
                held.failures().stream().map(Payload.AuditFailed.Failure::check).toList());
        Optional<Incident> open = incidents.find(HELD);
        if (open.filter(incident -> incident.run() > held.run()).isPresent()) {
            // An older run of a backlog; people have heard of the newest.
            return false;
        }
        Optional<Instant> told =
                open.filter(incident -> incident.reason().equals(reason)).map(Incident::alertedAt);
        incidents.save(new Incident(HELD, reason, held.run(), told.orElse(records.now()), event));
        return told.isEmpty();
    }
}
