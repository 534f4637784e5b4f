package dev.penstock.store;

import dev.penstock.warehouse.dialect.Dialect;

/** Where the versions of a table's rows lie. Either way its raw table answers for all of them. */
public enum Layout {
    /** All in the raw table. Closing a row rewrites it. */
    ONE_TABLE,

    /**
     * The raw table itself holds the closed versions, and is only added to. The open ones are in a child, which has no
     * index on the run that added them, so a changed row is rewritten within its page.
     */
    CURRENT_AND_PAST;

    /** The one that a loader writes. */
    public static Layout bestFor(Dialect dialect) {
        return dialect.inheritance().isPresent() ? CURRENT_AND_PAST : ONE_TABLE;
    }
}
