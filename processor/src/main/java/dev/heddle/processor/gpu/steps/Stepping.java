package dev.heddle.processor.gpu.steps;

import dev.heddle.processor.ir.Array;
import java.util.List;

/**
 * What a kernel's signature says about {@code Steps}.
 *
 * @param states per result, the array that it replaces; empty if the kernel has no state
 * @param counters the positions of the scalars that grow by one with each step
 * @param margins per index, what {@code @Interior} leaves out
 */
public record Stepping(List<Array.Parameter> states, List<Integer> counters, List<Integer> margins) {}
