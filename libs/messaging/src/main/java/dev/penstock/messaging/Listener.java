package dev.penstock.messaging;

/** Hears from the bus, on the bus's own thread. It must hand work on rather than do it. */
public interface Listener<T> {
    /** If this throws, the message is delivered again. */
    void receive(T message);

    /** This member has been given partitions, and with them whatever their last owner left undone. */
    void rebalanced();

    /** While true, messages go on coming, but the bus is not told that they were taken, so that a crash brings them again. */
    default boolean holdsUnsaved() {
        return false;
    }
}
