package dev.penstock.warehouse.dialect;

import dev.penstock.table.Column;
import dev.penstock.table.TableName;
import dev.penstock.warehouse.jdbc.Session;
import java.util.List;
import java.util.Optional;

/** Tables whose rows also show in another table, their parent. A view on the parent sees both, under the parent's rights. */
public interface Inheritance {
    /** An index on plain columns. */
    record Index(TableName name, List<String> columns, Optional<String> only) {}

    /**
     * Creates a child that leaves room in each page, so that a row can be rewritten there with no index entry. It waits
     * for the parent's readers, since one whose plan lacks the child would miss rows that move there.
     */
    void addChild(Session session, TableName parent, TableName child, Column extra, String check);

    /** Has the parent refuse rows of its own that do not meet the condition. Those that it has are not looked at. */
    void restrict(Session session, TableName parent, String check);

    List<Index> indexesOf(Session session, TableName table);

    /** The table's own size. */
    long pages(Session session, TableName table);
}
