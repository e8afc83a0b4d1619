package dev.heddle.it.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/** The grouping that the programming model promises, as plain recursion. */
final class PromisedOrder {
    private PromisedOrder() {}

    static <T> T fold(int from, int to, IntFunction<T> element, BinaryOperator<T> operator) {
        if (to - from == 1) {
            return element.apply(from);
        }
        int middle = from + Integer.highestOneBit(to - from - 1);
        return operator.apply(fold(from, middle, element, operator), fold(middle, to, element, operator));
    }

    /** Entry i is the running total through element i. */
    static <T> List<T> scan(int length, IntFunction<T> element, BinaryOperator<T> operator) {
        List<T> totals = new ArrayList<>();
        for (int count = 1; count <= length; count++) {
            int start = count - Integer.lowestOneBit(count);
            T block = fold(start, count, element, operator);
            totals.add(start == 0 ? block : operator.apply(totals.get(start - 1), block));
        }
        return totals;
    }
}
