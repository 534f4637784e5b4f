package dev.penstock.connector.sqlserver;

import dev.penstock.connector.SourceTable;
import dev.penstock.table.TableName;
import dev.penstock.text.Digest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is read of one table, view or query, in the source's names.
 *
 * @param key the primary key of a tracked table, all of it among the columns; else empty
 */
record Selection(Origin origin, List<Attribute> columns, List<KeyColumn> key, Optional<String> where) {
    sealed interface Origin {}

    record Stored(TableName name, long id, ServerConnection.Sort sort) implements Origin {}

    record Query(String sql) implements Origin {}

    /** @param descending as the key's index has it, which is the only order that needs no sort */
    record KeyColumn(Attribute attribute, boolean descending) {}

    Stored stored() {
        return (Stored) origin;
    }

    boolean isMemoryOptimized() {
        return origin instanceof Stored stored && stored.sort() == ServerConnection.Sort.MEMORY_OPTIMIZED;
    }

    List<Attribute> attributesOf(List<SourceTable.Field> fields) {
        List<String> names = columns.stream().map(Attribute::name).toList();
        return fields.stream()
                .map(field -> columns.get(names.indexOf(field.sourceName())))
                .toList();
    }

    List<Attribute> keyAttributes() {
        return key.stream().map(KeyColumn::attribute).toList();
    }

    /** Differs after DDL that can change values with no change being tracked. */
    String layout() {
        return Digest.of(Stream.concat(
                        columns.stream()
                                .map(column -> column.id() + " " + column.declared() + " " + column.collation()),
                        key.stream().map(column -> column.attribute().id() + " " + column.descending()))
                .toList());
    }
}
