package dev.heddle.benchmarks.everyday;

import java.util.HashMap;
import java.util.Map;

/** The Java arrays of one trial, each made at its first use. */
final class OnHeap {
    private final Map<Operand<?>, Object> arrays = new HashMap<>();

    <A> A array(Operand<A> operand) {
        return operand.type.cast(arrays.computeIfAbsent(operand, Operand::create));
    }
}
