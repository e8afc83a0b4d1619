package dev.heddle.processor.c;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Gives the things in one scope C names of their own. Those in a function end in one underscore and those in a file in
 * {@code _g}, which no keyword, library function or macro of any dialect does.
 */
final class Names {
    private static final Pattern NOT_ALPHANUMERIC = Pattern.compile("[^A-Za-z0-9]+");

    private final String mark;
    private final Map<Object, String> names = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<String, String> stems = new HashMap<>();
    private final Map<String, Integer> uses = new HashMap<>();

    private Names(String mark) {
        this.mark = mark;
    }

    static Names ofFile() {
        return new Names("_g");
    }

    static Names ofFunction() {
        return new Names("_");
    }

    /** The text as ASCII letters and digits joined by single underscores, starting with a letter. */
    static String identifier(String text) {
        String joined = NOT_ALPHANUMERIC.matcher(text).replaceAll(" ").strip().replace(' ', '_');
        return joined.isEmpty() || Character.isDigit(joined.charAt(0)) ? "t" + joined : joined;
    }

    String of(Object thing, String hint) {
        return names.computeIfAbsent(thing, unused -> fresh(hint));
    }

    /** A name that nothing has yet. */
    String fresh(String hint) {
        String stem = stems.computeIfAbsent(hint, Names::identifier);
        String name;
        do {
            int use = uses.merge(stem, 1, Integer::sum);
            name = (use == 1 ? stem : stem + "_" + use) + mark;
        } while (!taken.add(name));
        return name;
    }
}
