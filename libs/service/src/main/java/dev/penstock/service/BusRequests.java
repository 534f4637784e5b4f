package dev.penstock.service;

import dev.penstock.contracts.Event;
import dev.penstock.contracts.Payload;
import dev.penstock.error.PenstockException;
import dev.penstock.ledger.Ledger;
import dev.penstock.ledger.Requests;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Puts requests from the bus into the ledger. They are the only events that it knows nothing of. */
final class BusRequests {
    /** They fold into one load, so of a flood during an outage the newest will do. */
    private static final int MOST_WAITING = 100;

    private final Deque<Event> waiting = new ArrayDeque<>();
    private final Object saving = new Object();

    /** Only the first to meet an outage waits for it, since other warehouses share the consumer. */
    void take(Event event, Ledger ledger) {
        if (event.data() instanceof Payload.LoadRequested && add(event)) {
            try {
                save(ledger);
            } catch (PenstockException outage) {
                // The turn that this event brings tries again, and tells of the fault.
            }
        }
    }

    private synchronized boolean add(Event event) {
        if (waiting.size() == MOST_WAITING) {
            waiting.removeFirst();
        }
        waiting.addLast(event);
        return waiting.size() == 1;
    }

    synchronized List<Event> unsaved() {
        return List.copyOf(waiting);
    }

    void save(Ledger ledger) {
        synchronized (saving) {
            for (Event event : unsaved()) {
                ledger.note(records ->
                        new Requests(records).keep(event.id(), ((Payload.LoadRequested) event.data()).label()));
                synchronized (this) {
                    waiting.remove(event);
                }
            }
        }
    }
}
