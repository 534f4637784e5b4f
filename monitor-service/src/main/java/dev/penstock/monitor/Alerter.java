package dev.penstock.monitor;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.contracts.Step;
import dev.penstock.error.BackOff;
import dev.penstock.error.SideBySide;
import dev.penstock.ledger.Alert;
import dev.penstock.ledger.AlertQueue;
import dev.penstock.ledger.AlertQueue.Queued;
import dev.penstock.ledger.Lease;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Progress;
import dev.penstock.ledger.Records;
import dev.penstock.ledger.report.Timeliness;
import dev.penstock.monitor.alert.AlertPolicy;
import dev.penstock.monitor.alert.Lateness;
import dev.penstock.monitor.alert.Notice;
import dev.penstock.monitor.alert.NoticeWriter;
import dev.penstock.monitor.channel.Channel;
import dev.penstock.monitor.channel.Delivery;
import dev.penstock.monitor.lineage.LineageReceiver;
import dev.penstock.pipeline.AlertSpec;
import dev.penstock.pipeline.Pipeline;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the ledger's events into alerts, and delivers each at least once. */
public final class Alerter {
    private static final Duration GIVE_UP_AFTER = Duration.ofDays(3);
    private static final BackOff REDELIVERY = new BackOff(Duration.ofSeconds(1), Duration.ofMinutes(10));

    private record Route(Channel channel, AlertSpec spec) {}

    private final Pipeline pipeline;
    private final Ledger ledger;
    private final Progress progress;
    private final NoticeWriter writer;
    private final Optional<LineageReceiver> lineage;
    private final Map<String, Route> routes = new LinkedHashMap<>();

    public Alerter(Pipeline pipeline, Ledger ledger, Progress progress) {
        this(pipeline, ledger, progress, Optional.empty());
    }

    /** @param console the address that alerts link to */
    public Alerter(Pipeline pipeline, Ledger ledger, Progress progress, Optional<URI> console) {
        this.pipeline = pipeline;
        this.ledger = ledger;
        this.progress = progress;
        this.writer = new NoticeWriter(pipeline, ledger, console);
        this.lineage = pipeline.lineage().map(spec -> new LineageReceiver(pipeline, spec, ledger));
        for (AlertSpec spec : pipeline.alerts()) {
            Channel channel = Channel.of(spec.target(), ledger.clock());
            // One address may be listed twice, for other events each time.
            routes.put(
                    routes.containsKey(channel.id()) ? channel.id() + "-" + routes.size() : channel.id(),
                    new Route(channel, spec));
        }
    }

    Pipeline pipeline() {
        return pipeline;
    }

    Clock clock() {
        return ledger.clock();
    }

    /** Returns when there is next something to do: another try, or a reminder. */
    public Optional<Instant> alertWhatIsOwed() {
        forget();
        return alertAfterLook(Set.of());
    }

    void forget() {
        ledger.forget(Step.ALERT);
    }

    boolean isMetered() {
        return ledger.isMetered();
    }

    /** @param heard the ids of events that came over the bus before the look */
    public Optional<Instant> alertAfterLook(Set<String> heard) {
        List<Event> events =
                ledger.recall(Step.ALERT, records -> records.outbox().unnoticed());
        Optional<Instant> next = ledger.recall(Step.ALERT, this::next);
        if (events.isEmpty() && heard.isEmpty() && !hasCome(next)) {
            return next;
        }
        Optional<Long> run = runToNotice(events);
        run.ifPresent(progress::workingOn);
        if (next.isPresent()
                || ledger.recall(Step.ALERT, records -> policy(records).hasOpenIncident())
                || !events.stream().allMatch(this::concernsNobody)) {
            try (Lease lease = ledger.leaseAfterLook(Step.ALERT, progress)) {
                lease.write(records -> queueNewAlerts(records, heard));
                Collection<List<Queued>> queues = byChannel(lease.records());
                SideBySide.map(queues, Math.max(1, queues.size()), queue -> drain(lease, queue));
            }
        } else {
            // No alert and no incident can come of them, so there is nothing for a fence to guard.
            ledger.note(records -> records.outbox().markNoticed(events, heard));
        }
        run.ifPresent(unused -> progress.finished("noticed"));
        return ledger.recall(Step.ALERT, this::next);
    }

    private boolean hasCome(Optional<Instant> due) {
        return due.filter(time -> !time.isAfter(clock().instant())).isPresent();
    }

    /** While no incident is open. */
    private boolean concernsNobody(Event event) {
        return event.data().tellsOfProgress()
                && !isLineage(event)
                && !(event.data() instanceof Payload.Published
                        && routes.values().stream()
                                .anyMatch(route -> route.spec().events().contains(AlertSpec.Kind.PUBLISHED)));
    }

    private boolean isLineage(Event event) {
        return lineage.isPresent() && LineageReceiver.runEndedBy(event).isPresent();
    }

    /** Queues the alert if the pipeline has become late or has recovered. Calling it again queues nothing twice. */
    public Timeliness lookAtDeadlines() {
        forget();
        return deadlinesAfterLook();
    }

    Timeliness deadlinesAfterLook() {
        Function<Records, Lateness> look = records -> Lateness.of(pipeline.deadlines(), records);
        return ledger.recall(Step.ALERT, look.andThen(Lateness::ifSettled)).orElseGet(() -> {
            try (Lease lease = ledger.lease(Step.ALERT, progress)) {
                return lease.writeAndGet(records -> {
                    look.apply(records).settle();
                    queueNewAlerts(records, Set.of());
                    return look.apply(records).timeliness();
                });
            }
        });
    }

    /** For when the ledger cannot be reached. Returns whether no channel needs another try. */
    public boolean alertDirectly(Alert alert) {
        List<Route> listening = routes.values().stream()
                .filter(route -> route.spec().events().contains(alert.kind()))
                .toList();
        return SideBySide.map(
                        listening, Math.max(1, listening.size()), route -> deliver(route, writer.fromEventAlone(alert)))
                .stream()
                .noneMatch(Delivery.TryAgain.class::isInstance);
    }

    /** The newest run that has come to its end, held or published, unnoticed. */
    private static Optional<Long> runToNotice(List<Event> events) {
        return events.stream()
                .flatMap(event -> LineageReceiver.runEndedBy(event).stream())
                .reduce((earlier, later) -> later);
    }

    private Optional<Instant> next(Records records) {
        return Stream.concat(
                        byChannel(records).stream().map(queue -> queue.get(0).dueAt()),
                        policy(records).nextReminder().stream())
                .min(Comparator.naturalOrder());
    }

    private static Collection<List<Queued>> byChannel(Records records) {
        return new AlertQueue(records)
                .all().stream().collect(Collectors.groupingBy(Queued::channel)).values();
    }

    private AlertPolicy policy(Records records) {
        return new AlertPolicy(records, pipeline.remindAfter());
    }

    private void queueNewAlerts(Records records, Set<String> heard) {
        List<Event> events = records.outbox().unnoticed();
        AlertPolicy policy = policy(records);
        events.forEach(event -> queue(records, policy.notice(event)));
        events.stream()
                .filter(this::isLineage)
                .forEach(event ->
                        new AlertQueue(records).add(LineageReceiver.ID, new Alert(AlertSpec.Kind.PUBLISHED, event)));
        policy.remind().forEach(reminder -> queue(records, List.of(reminder)));
        records.outbox().markNoticed(events, heard);
    }

    /** An event that is both a recovery and a publish reaches a channel once. */
    private void queue(Records records, List<Alert> alternatives) {
        routes.forEach((id, route) -> alternatives.stream()
                .filter(alert -> route.spec().events().contains(alert.kind()))
                .findFirst()
                .ifPresent(alert -> new AlertQueue(records).add(id, alert)));
    }

    /**
     * One channel's alerts go in order, so that "recovered" never arrives before "held". Each channel has a thread of
     * its own, so that a dead one delays no other. Returns whether the queue is now empty.
     */
    private boolean drain(Lease lease, List<Queued> queue) {
        for (Queued queued : queue) {
            Optional<Function<Alert, Delivery>> courier = courierTo(queued.channel());
            Instant now = ledger.clock().instant();
            if (courier.isPresent() && queued.createdAt().plus(GIVE_UP_AFTER).isAfter(now)) {
                if (queued.dueAt().isAfter(now)) {
                    return false;
                }
                if (courier.get().apply(queued.alert()) instanceof Delivery.TryAgain again) {
                    Instant later = ledger.clock()
                            .instant()
                            .plus(Collections.max(List.of(REDELIVERY.after(queued.attempts()), again.notBefore())));
                    record(lease, alerts -> alerts.postpone(queued, later));
                    return false;
                }
            }
            record(lease, alerts -> alerts.remove(queued));
        }
        return true;
    }

    /** Empty if the file no longer has it. */
    private Optional<Function<Alert, Delivery>> courierTo(String channel) {
        if (channel.equals(LineageReceiver.ID)) {
            return lineage.map(receiver ->
                    alert -> reported("lineage", receiver.name(), "lineage", receiver.deliver(alert.event())));
        }
        return Optional.ofNullable(routes.get(channel))
                .map(route ->
                        alert -> deliver(route, writer.write(alert, route.spec().includeRows())));
    }

    /** The channels' threads share the lease's one connection. */
    private synchronized void record(Lease lease, Consumer<AlertQueue> change) {
        lease.write(records -> change.accept(new AlertQueue(records)));
    }

    private Delivery deliver(Route route, Notice notice) {
        return reported(
                "alert", route.channel().name(), "alerts", route.channel().deliver(notice));
    }

    private Delivery reported(String what, String name, String key, Delivery delivery) {
        if (delivery instanceof Delivery.TryAgain again) {
            progress.report(what + " not delivered to " + name + ": " + again.reason());
        } else if (delivery instanceof Delivery.Refused refused) {
            progress.report(what + " refused for good by " + name + ": " + refused.reason()
                    + "; check its settings under `" + key + "`");
        } else {
            progress.report(what + " sent to " + name);
        }
        return delivery;
    }
}
