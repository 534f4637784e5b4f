package dev.penstock.monitor.board;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The few entries that were used last. */
final class Recent<K, V> {
    private static final int KEPT = 8;

    private final Map<K, V> entries = new LinkedHashMap<>(2 * KEPT, 0.75f, true);

    /** A value is made outside the lock, since that may wait for the warehouse. */
    V get(K key, Supplier<V> create) {
        return keep(key, find(key).orElseGet(create));
    }

    private synchronized Optional<V> find(K key) {
        return Optional.ofNullable(entries.get(key));
    }

    private synchronized V keep(K key, V made) {
        V value = entries.computeIfAbsent(key, unused -> made);
        if (entries.size() > KEPT) {
            entries.remove(entries.keySet().iterator().next());
        }
        return value;
    }
}
