package dev.heddle.processor.passes.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map that can go back to an earlier state, at a cost that depends only on what changed since. */
public final class ScopedMap<K, V> {
    private record Change<K, V>(K key, @Nullable V previous) {}

    private final Map<K, V> entries = new HashMap<>();
    private final List<Change<K, V>> changes = new ArrayList<>();

    @Nullable
    public V get(K key) {
        return entries.get(key);
    }

    public void put(K key, V value) {
        changes.add(new Change<>(key, entries.put(key, value)));
    }

    public void remove(K key) {
        V previous = entries.remove(key);
        if (previous != null) {
            changes.add(new Change<>(key, previous));
        }
    }

    public int mark() {
        return changes.size();
    }

    public void revert(int mark) {
        while (changes.size() > mark) {
            Change<K, V> change = changes.remove(changes.size() - 1);
            entries.compute(change.key(), (key, current) -> change.previous());
        }
    }
}
