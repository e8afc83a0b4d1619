package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.Box;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How large a call is, which decides as much as its kernel does what runs it best.
 *
 * @param shape of the index space; empty in an entry that serves calls of any size
 * @param steps 0 unless the call is {@code Steps}
 * @param bins 0 unless the kernel is a histogram
 */
record Scale(List<Integer> shape, int steps, int bins) {
    /** More steps than this are only more of the same passes. */
    private static final int MANY_STEPS = 128;

    static Scale of(Invocation call) {
        Box space = call.launch().space();
        return new Scale(
                IntStream.range(0, space.rank()).mapToObj(space::extent).toList(), call.steps(), call.bins());
    }

    /** 1 for a call of this very scale, and infinite unless each of its numbers is less than twice as large or small. */
    double distanceTo(Invocation call) {
        if (shape.isEmpty()) {
            return Double.MAX_VALUE;
        }
        Box space = call.launch().space();
        if (space.rank() != shape.size()) {
            return Double.POSITIVE_INFINITY;
        }
        double distance =
                ratio(Math.min(steps, MANY_STEPS), Math.min(call.steps(), MANY_STEPS)) * ratio(bins, call.bins());
        for (int axis = 0; axis < shape.size(); axis++) {
            distance *= ratio(shape.get(axis), space.extent(axis));
        }
        return distance;
    }

    String shapeText() {
        return shape.stream().map(String::valueOf).collect(Collectors.joining("x"));
    }

    @Override
    public String toString() {
        return shapeText()
                + (steps > 0 ? ", " + steps + (steps == 1 ? " step" : " steps") : "")
                + (bins > 0 ? ", " + bins + " bins" : "");
    }

    private static double ratio(int first, int second) {
        double ratio = first == second ? 1 : (double) Math.max(first, second) / Math.min(first, second);
        return ratio < 2 ? ratio : Double.POSITIVE_INFINITY;
    }
}
