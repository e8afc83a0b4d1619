package dev.heddle.processor.c;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The types, tables and functions that precede a file's entries. Each is written once, after those that it uses. */
final class Definitions {
    private final Map<String, List<String>> byName = new LinkedHashMap<>();
    private int requests;

    /** Gives the name back, having defined it if it is new. */
    String define(String name, Supplier<List<String>> lines) {
        requests++;
        if (!byName.containsKey(name)) {
            List<String> definition = lines.get();
            byName.put(name, definition);
        }
        return name;
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    /** How often {@link #define} has been called. */
    int requests() {
        return requests;
    }

    Collection<List<String>> all() {
        return byName.values();
    }
}
