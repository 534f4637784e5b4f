package dev.penstock.ledger.manifest;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;

/** A run's tables, in order, that can also be found by name: with hundreds of them, every check looks one up. */
final class TablesByName extends AbstractList<LoadedTable> implements RandomAccess {
    private final List<LoadedTable> tables;
    private final Map<String, LoadedTable> byName = new HashMap<>();

    private TablesByName(List<LoadedTable> tables) {
        this.tables = List.copyOf(tables);
        tables.forEach(table -> byName.putIfAbsent(table.name(), table));
    }

    static TablesByName of(List<LoadedTable> tables) {
        return tables instanceof TablesByName indexed ? indexed : new TablesByName(tables);
    }

    Optional<LoadedTable> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    @Override
    public LoadedTable get(int index) {
        return tables.get(index);
    }

    @Override
    public int size() {
        return tables.size();
    }
}
