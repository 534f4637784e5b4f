package dev.penstock.ledger;

import java.util.List;

/**
 * Whom to erase. The ledger holds it only until it has been carried out or refused.
 *
 * @param table as it was typed, like the columns
 * @param keys each with a value for every key column, as the source has it
 * @param columns those that are to take today's values; empty if the rows are to go
 * @param cascade whether the rows that refer to them go too
 * @param giveUp whether runs and pins that cannot be cleaned may be given up
 */
public record ErasureRequest(
        String table,
        List<String> keyColumns,
        List<List<String>> keys,
        List<String> columns,
        boolean cascade,
        boolean giveUp) {
    public static final int MOST_KEYS = 100_000;

    @Override
    public String toString() {
        return "an erasure from " + table;
    }
}
