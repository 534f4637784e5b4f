package dev.penstock.connector.jdbc;

import dev.penstock.connector.Catalog;
import dev.penstock.connector.Checksums;
import dev.penstock.connector.SourceTable;
import dev.penstock.table.TableName;
import java.util.Map;
import java.util.Optional;

/** The catalog of a database that is only ever queried. It remembers what it has described, for the queries that follow. */
public interface QueriedCatalog extends Catalog {
    String quote(String name);

    String quote(TableName table);

    /** Of a table that was selected from this catalog, by the source's names. */
    Map<String, Attribute> attributes(SourceTable table);

    /** Why the table cannot be read at the same moment as the others, if it cannot. */
    Optional<String> outsideSnapshot(SourceTable table);

    /** Whether the database adds exact numbers up exactly. */
    boolean sumsExactly();

    /** As {@link Cut#checksums}. */
    default Optional<Checksums> checksums(TableQuery query, String salt) {
        return Optional.empty();
    }
}
