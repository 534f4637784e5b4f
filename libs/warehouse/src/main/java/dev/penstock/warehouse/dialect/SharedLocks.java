package dev.penstock.warehouse.dialect;

import dev.penstock.warehouse.jdbc.Session;

/** The locks of a warehouse in which several sessions can fill one table at once. */
public interface SharedLocks extends Locks {
    /** Until the open transaction ends, has {@link #endHolder} end this session together with the lock's holder. */
    void join(Session session, String name);

    /** Waits, as for any lock, until no session has joined. */
    void awaitHelpers(Session session, String name);
}
