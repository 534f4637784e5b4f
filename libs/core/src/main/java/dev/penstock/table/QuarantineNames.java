package dev.penstock.table;

import dev.penstock.text.Digest;

/** The raw tables behind a table with a quarantine, and the columns that say why a row is held back. */
public final class QuarantineNames {
    /** The check that the row fails. */
    public static final Column CHECK = new Column("_penstock_check", ColumnType.TEXT);
    /** The same, but for a row that follows another: the check that one fails. */
    public static final Column CAUSE = new Column("_penstock_cause", ColumnType.TEXT);

    public static final Column SINCE = new Column("_penstock_since", ColumnType.BIGINT);

    private static final String HELD = "_penstock_quarantine_";

    private QuarantineNames() {}

    /** Has the source's rows, whole. */
    public static String landed(String table) {
        return "_penstock_landed_" + Digest.of(table);
    }

    /** Has those of them that are held back. */
    public static String held(String table) {
        return HELD + Digest.of(table);
    }

    public static boolean isHeld(String rawTable) {
        return rawTable.startsWith(HELD);
    }
}
