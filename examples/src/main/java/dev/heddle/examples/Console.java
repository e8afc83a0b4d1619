package dev.heddle.examples;

import java.util.Locale;

/** Prints the examples' progress. */
final class Console {
    private Console() {}

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be the examples' only other dependency.
    static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    /** Says how long some work has taken since {@code start}, a reading of {@link System#nanoTime}. */
    static void printRate(long start, double count, String unit) {
        double seconds = (System.nanoTime() - start) / 1e9;
        print("Took %.2f s: %,.1f million %s a second", seconds, count / seconds / 1e6, unit);
    }
}
