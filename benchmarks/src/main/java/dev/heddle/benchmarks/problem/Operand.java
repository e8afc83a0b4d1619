package dev.heddle.benchmarks.problem;

import dev.heddle.benchmarks.workload.Data;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Describes an array by the first value of each row-major position. Two operands are two arrays, however alike. */
public final class Operand<A> {
    public final Class<A> type;
    public final List<Integer> shape;
    final IntToDoubleFunction value;

    public Operand(Class<A> type, IntToDoubleFunction value, int... extents) {
        this.type = type;
        this.shape = Arrays.stream(extents).boxed().toList();
        this.value = value;
    }

    public static <A> Operand<A> zeros(Class<A> type, int... extents) {
        return new Operand<>(type, position -> 0, extents);
    }

    /** Cells in [0, 1), which differ from those of any other seed. */
    public static <A> Operand<A> fractions(Class<A> type, int seed, int... extents) {
        return new Operand<>(type, position -> Data.fraction(position + Data.noise(seed)), extents);
    }

    public Operand<A> twin() {
        return new Operand<>(type, value, Data.extents(shape));
    }

    /** With its edges repeated that far along each axis, since a direct call of a kernel knows no boundary. */
    public Operand<A> clamped(int... margins) {
        int[] inner = Data.extents(shape);
        int[] outer = IntStream.range(0, inner.length)
                .map(axis -> inner[axis] + 2 * margins[axis])
                .toArray();
        IntToDoubleFunction nearest = position -> {
            int rest = position;
            int source = 0;
            int stride = 1;
            for (int axis = inner.length - 1; axis >= 0; axis--) {
                source += stride * Loops.clamp(rest % outer[axis] - margins[axis], inner[axis]);
                stride *= inner[axis];
                rest /= outer[axis];
            }
            return value.applyAsDouble(source);
        };
        return new Operand<>(type, nearest, outer);
    }

    A create() {
        return Data.create(type, shape, value);
    }

    long bytes() {
        return Data.cells(shape) * Data.cellBytes(type);
    }
}
