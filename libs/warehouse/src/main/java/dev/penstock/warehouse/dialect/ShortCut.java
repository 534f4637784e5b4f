package dev.penstock.warehouse.dialect;

import dev.penstock.table.Column;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.OptionalLong;

/** A way for rows to reach a warehouse of their source's own kind without being parsed. */
@FunctionalInterface
public interface ShortCut {
    /**
     * Appends the rows inside the open transaction, and returns their number.
     *
     * @param tag a bigint for each of the columns that follow the rows' own
     */
    long write(Session session, String table, List<Column> columns, OptionalLong tag);
}
