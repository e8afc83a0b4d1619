package dev.heddle.runtime.format;

import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * What a device can tell of one failure. Machine code writes it as {@link #WORDS} {@code int}s that start out as zeros:
 * the thread that first swaps its site's number into word 0 writes all the others.
 *
 * @param element the values of the indices; none in an operator, or in a kernel of format 1
 */
public record FailureReport(int site, List<Integer> element, Optional<Subscript> subscript) {
    /** The word for an {@link #axisCode} or 0, before those for the index and the length. */
    public static final int AXIS = 1;

    /** The word that says how many of the element's indices follow it. */
    public static final int RANK = 4;

    /** An even number, so that {@code long}s can follow. */
    public static final int WORDS = 10;

    /** In place of the position of an array parameter whose window the subscript counts from. */
    public static final int NO_PARAMETER = -1;

    private static final int MOST_AXES = 256;

    /** One that is out of bounds. */
    public record Subscript(int axisCode, int index, int length) {
        public int array() {
            return (axisCode - 1) / MOST_AXES - 1;
        }

        public int axis() {
            return (axisCode - 1) % MOST_AXES;
        }
    }

    /** One positive number for an axis of an array. */
    public static int axisCode(int array, int axis) {
        return 1 + axis + MOST_AXES * (array + 1);
    }

    /** The same failure, with so much added to the number of its site. */
    public FailureReport renumbered(int added) {
        return new FailureReport(site + added, element, subscript);
    }

    public static FailureReport read(int site, IntUnaryOperator words) {
        int axis = words.applyAsInt(AXIS);
        return new FailureReport(
                site,
                IntStream.rangeClosed(RANK + 1, RANK + words.applyAsInt(RANK))
                        .map(words)
                        .boxed()
                        .toList(),
                axis == 0
                        ? Optional.empty()
                        : Optional.of(new Subscript(axis, words.applyAsInt(AXIS + 1), words.applyAsInt(AXIS + 2))));
    }
}
