package dev.penstock.messaging;

import dev.penstock.contracts.CloudEvents;
import dev.penstock.contracts.Event;
import dev.penstock.contracts.UnreadableEventException;
import dev.penstock.error.PenstockException;
import java.util.List;

/** Turns messages into events, and sets aside those that are none. */
record EventReader(Bus bus, String group, Listener<Event> listener) implements Listener<Message> {
    private static final System.Logger LOG = System.getLogger(EventReader.class.getName());

    @Override
    public void receive(Message message) {
        Event event;
        try {
            event = CloudEvents.read(message.body());
        } catch (UnreadableEventException e) {
            setAside(DeadLetter.of(message, group, String.valueOf(e.getMessage())));
            return;
        }
        listener.receive(event);
    }

    private void setAside(DeadLetter letter) {
        try {
            bus.sendMessages(List.of(letter.toMessage()));
        } catch (PenstockException e) {
            // No service reads the dead letters, so none would notice that their topic has been deleted.
            bus.prepare();
            throw e;
        }
        LOG.log(
                System.Logger.Level.WARNING,
                "A message on {0} went to the dead letters: {1}",
                letter.topic(),
                letter.reason());
    }

    @Override
    public void rebalanced() {
        listener.rebalanced();
    }

    @Override
    public boolean holdsUnsaved() {
        return listener.holdsUnsaved();
    }
}
