package dev.heddle.processor.gpu;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Tap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Distances from an element, with one number for each index. */
final class Offsets {
    private Offsets() {}

    static List<Integer> none(int rank) {
        return Collections.nCopies(rank, 0);
    }

    static List<Integer> of(Tap tap) {
        return tap.subscripts().stream().map(Tap.Subscript::offset).toList();
    }

    /** Whether the tap subscripts its array with all the indices in their order. */
    static boolean followsIndices(Tap tap, int rank) {
        return tap.array().rank() == rank && tap.equals(tap(tap.array(), of(tap)));
    }

    static Tap tap(Array.Parameter array, List<Integer> offsets) {
        return new Tap(
                array,
                IntStream.range(0, offsets.size())
                        .mapToObj(axis -> new Tap.Subscript(axis, offsets.get(axis)))
                        .toList());
    }

    static List<Integer> sum(List<Integer> first, List<Integer> second) {
        return IntStream.range(0, first.size())
                .mapToObj(axis -> first.get(axis) + second.get(axis))
                .toList();
    }

    /** The list with another value on one axis. */
    static <T> List<T> with(List<T> values, int axis, T value) {
        List<T> changed = new ArrayList<>(values);
        changed.set(axis, value);
        return List.copyOf(changed);
    }
}
