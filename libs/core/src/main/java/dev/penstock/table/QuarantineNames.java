package dev.penstock.table;

import dev.penstock.text.Digest;

/** The raw table of the rows that are held back from a table, and the columns that say why. */
public final class QuarantineNames {
    /** The check that the row fails. */
    public static final Column CHECK = new Column("_penstock_check", ColumnType.TEXT);
    /** The same, but for a row that follows another: the check that one fails. */
    public static final Column CAUSE = new Column("_penstock_cause", ColumnType.TEXT);

    public static final Column SINCE = new Column("_penstock_since", ColumnType.BIGINT);

    /** 1 for a row that the source has deleted, and that stays for a kept version which refers to it; else 0. */
    public static final Column DELETED = new Column("_penstock_deleted", ColumnType.BIGINT);

    private static final String HELD = "_penstock_quarantine_";

    private QuarantineNames() {}

    /** Has every row that the source has under a key that is held back. */
    public static String held(String table) {
        return HELD + Digest.of(table);
    }

    public static boolean isHeld(String rawTable) {
        return rawTable.startsWith(HELD);
    }
}
