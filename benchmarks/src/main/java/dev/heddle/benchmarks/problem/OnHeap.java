package dev.heddle.benchmarks.problem;

import java.util.HashMap;
import java.util.Map;

/** The Java arrays of one trial, each made at its first use. */
public final class OnHeap {
    private final Map<Operand<?>, Object> arrays = new HashMap<>();

    public <A> A array(Operand<A> operand) {
        return operand.type.cast(arrays.computeIfAbsent(operand, Operand::create));
    }
}
