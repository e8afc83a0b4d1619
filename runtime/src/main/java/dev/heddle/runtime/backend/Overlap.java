package dev.heddle.runtime.backend;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Decides exactly whether two views share a cell, so that interleaved ones, such as the red and black columns of a
 * grid, count as apart. They do when the first's subscripts and the second's, counted from its end, can be chosen to
 * cover the distance from the first's start to the second's end.
 */
public final class Overlap {
    /** Largest stride first. */
    private final List<Term> terms;

    /** The most that the terms from each position on can add up to, and the divisor that they share. */
    private final long[] reach;

    private final long[] divisor;

    private record Term(long stride, long most) {}

    private Overlap(List<Term> terms) {
        this.terms = terms;
        reach = new long[terms.size() + 1];
        divisor = new long[terms.size() + 1];
        for (int i = terms.size() - 1; i >= 0; i--) {
            reach[i] = reach[i + 1] + terms.get(i).stride * terms.get(i).most;
            divisor[i] = Span.gcd(divisor[i + 1], terms.get(i).stride);
        }
    }

    /** Whether neither lies wholly before the other in their storage, which is quick to tell. */
    public static boolean isPossible(View first, View second) {
        return first.storage() == second.storage()
                && first.offset() <= second.lastCell()
                && second.offset() <= first.lastCell()
                && !first.isEmpty()
                && !second.isEmpty();
    }

    public static boolean between(View first, View second) {
        if (!isPossible(first, second)) {
            return false;
        }
        long distance = second.lastCell() - first.offset();
        TreeMap<Long, Long> mostByStride = new TreeMap<>(Comparator.reverseOrder());
        for (View view : List.of(first, second)) {
            for (int axis = 0; axis < view.rank(); axis++) {
                if (view.extent(axis) > 1) {
                    mostByStride.merge(view.stride(axis), view.extent(axis) - 1L, Long::sum);
                }
            }
        }
        List<Term> terms = new ArrayList<>();
        mostByStride.forEach((stride, most) -> terms.add(new Term(stride, most)));
        return new Overlap(terms).covers(0, distance);
    }

    /**
     * Whether a view has all the cells of another of its storage. It may miss that for one that was reshaped, unless the
     * first is contiguous.
     */
    public static boolean contains(View outer, View inner) {
        if (inner.isEmpty()
                || outer.isEmpty()
                || inner.offset() < outer.offset()
                || inner.lastCell() > outer.lastCell()) {
            return inner.isEmpty();
        } else if (outer.isContiguous()) {
            return true;
        }
        // The subscripts in the outer view of the inner one's last cell, if no axis carries into another.
        long[] last = new long[outer.rank()];
        boolean lands = addSubscripts(outer, inner.offset() - outer.offset(), 1, last);
        for (int axis = 0; axis < inner.rank(); axis++) {
            lands &= inner.extent(axis) == 1 || addSubscripts(outer, inner.stride(axis), inner.extent(axis) - 1, last);
        }
        return lands && IntStream.range(0, last.length).allMatch(axis -> last[axis] < outer.extent(axis));
    }

    /** Adds a multiple of the subscripts that move so far in a view, and says whether there are any. */
    private static boolean addSubscripts(View view, long distance, int times, long[] subscripts) {
        long rest = distance;
        for (int axis : IntStream.range(0, view.rank())
                .filter(axis -> view.extent(axis) > 1)
                .boxed()
                .sorted(Comparator.comparingLong(axis -> -view.stride(axis)))
                .toList()) {
            subscripts[axis] += rest / view.stride(axis) * times;
            rest %= view.stride(axis);
        }
        return rest == 0;
    }

    private boolean covers(int first, long distance) {
        if (distance <= 0 || distance > reach[first]) {
            return distance == 0;
        }
        if (distance % divisor[first] != 0) {
            return false;
        }
        Term term = terms.get(first);
        for (long count = Math.min(term.most, distance / term.stride); count >= 0; count--) {
            long rest = distance - count * term.stride;
            if (rest > reach[first + 1]) {
                return false;
            }
            if (covers(first + 1, rest)) {
                return true;
            }
        }
        return false;
    }
}
