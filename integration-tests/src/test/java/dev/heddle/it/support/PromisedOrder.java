package dev.heddle.it.support;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The grouping that the programming model promises, as plain recursion. */
public final class PromisedOrder {
    private PromisedOrder() {}

    public static <T> T fold(int from, int to, IntFunction<T> element, BinaryOperator<T> operator) {
        if (to - from == 1) {
            return element.apply(from);
        }
        int middle = from + Integer.highestOneBit(to - from - 1);
        return operator.apply(fold(from, middle, element, operator), fold(middle, to, element, operator));
    }

    /** Folds a box along some axes, the last first, at the subscripts that {@code at} has for the others. */
    public static <T> T fold(
            List<Integer> axes,
            int[] lower,
            int[] upper,
            int[] at,
            Function<int[], T> element,
            BinaryOperator<T> operator) {
        if (axes.isEmpty()) {
            return element.apply(at);
        }
        int axis = axes.get(0);
        List<Integer> inner = axes.subList(1, axes.size());
        return fold(
                lower[axis],
                upper[axis],
                subscript -> {
                    at[axis] = subscript;
                    return fold(inner, lower, upper, at, element, operator);
                },
                operator);
    }

    /** Entry i is the running total through element i. */
    public static <T> List<T> scan(int length, IntFunction<T> element, BinaryOperator<T> operator) {
        List<T> elements = IntStream.range(0, length).mapToObj(element).toList();
        List<T> totals = new ArrayList<>();
        for (int count = 1; count <= length; count++) {
            int start = count - Integer.lowestOneBit(count);
            T block = fold(start, count, elements::get, operator);
            totals.add(start == 0 ? block : operator.apply(totals.get(start - 1), block));
        }
        return totals;
    }
}
