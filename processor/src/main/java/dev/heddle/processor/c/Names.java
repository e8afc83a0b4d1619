package dev.heddle.processor.c;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Gives the things in one scope C names of their own. Those in a function end in one underscore and those in a file in
 * {@code _g}, which no keyword, library function or macro of any dialect does.
 */
final class Names {
    /** The names that are made of one identifier and a number. */
    private static final class Series {
        private final String stem;
        private int uses;

        Series(String stem) {
            this.stem = stem;
        }
    }

    private final String mark;
    private final Map<Object, String> names = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Series> byHint = new HashMap<>();
    private final Map<String, Series> byStem = new HashMap<>();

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
        StringBuilder joined = new StringBuilder(text.length());
        boolean gap = false;
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            boolean kept = letter < 128 && Character.isLetterOrDigit(letter);
            if (kept) {
                (gap && joined.length() > 0 ? joined.append('_') : joined).append(letter);
            }
            gap = !kept;
        }
        return joined.length() == 0 || Character.isDigit(joined.charAt(0)) ? "t" + joined : joined.toString();
    }

    String of(Object thing, String hint) {
        String name = names.get(thing);
        if (name == null) {
            name = fresh(hint);
            names.put(thing, name);
        }
        return name;
    }

    /** A name that nothing has yet. */
    String fresh(String hint) {
        Series series = byHint.get(hint);
        if (series == null) {
            series = byStem.computeIfAbsent(identifier(hint), Series::new);
            byHint.put(hint, series);
        }
        String name;
        do {
            name = ++series.uses == 1 ? series.stem + mark : series.stem + "_" + series.uses + mark;
        } while (!taken.add(name));
        return name;
    }
}
