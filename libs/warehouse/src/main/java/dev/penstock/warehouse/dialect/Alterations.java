package dev.penstock.warehouse.dialect;

import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Optional;

/** Changes to the readers' tables and views that must not cost them what they have built on those. */
public interface Alterations {
    /**
     * Drops columns of an empty table, then adds others at its end. Where a column comes back under its name, the
     * rights on it and the views that use it are kept.
     *
     * @throws PenstockException naming a reader's object that stands in the way
     */
    void replaceColumns(Session session, TableName table, List<String> dropped, List<Column> added);

    /** Notes who may and may not read a table or view. The result gives those rights to whatever then has its name. */
    Runnable keepRights(Session session, TableName name);

    /** Empty where the warehouse has no DENY. */
    default Optional<Denials> denials() {
        return Optional.empty();
    }

    /** The schema's tables that anyone but Penstock could write to. Empty where the warehouse cannot prevent that. */
    default List<String> writable(Session session, String schema) {
        return List.of();
    }

    /** @param column empty for the table or view itself */
    default void comment(Session session, TableName relation, boolean view, String column, String text) {}

    default void makeReadOnly(Session session, TableName table) {}
}
