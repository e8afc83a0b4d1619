package dev.heddle.benchmarks.workload;

import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.IntStream;

/** Steps a stencil by calling its method on padded arrays. Slow, and only there to say what is right. */
final class MethodSteps<A> {
    private final Formula<A> formula;
    private final int radius;
    private final int[] shape;

    MethodSteps(Formula<A> formula, List<Integer> shape) {
        this.formula = formula;
        this.radius = formula.radius();
        this.shape = Data.extents(shape);
    }

    /** Takes one step from the arrays into {@code to}. */
    void step(A to, List<A> arrays) {
        List<A> padded =
                arrays.stream().map(array -> formula.type().cast(pad(array))).toList();
        A result = formula.type().cast(pad(to));
        int rank = shape.length;
        int rows = shape[rank - 2];
        IntStream.range(0, rank == 3 ? shape[0] * rows : rows).parallel().forEach(row -> {
            for (int x = 0; x < shape[rank - 1]; x++) {
                formula.cell().compute(result, padded, radius + row / rows, radius + row % rows, radius + x);
            }
        });
        crop(result, to);
    }

    /** A copy that goes on for the radius beyond each end, with the cells or rows at that end. */
    private Object pad(Object array) {
        int length = Array.getLength(array);
        Object padded = Array.newInstance(array.getClass().getComponentType(), length + 2 * radius);
        System.arraycopy(array, 0, padded, radius, length);
        if (padded instanceof Object[] nested) {
            IntStream.range(radius, radius + length).parallel().forEach(i -> nested[i] = pad(nested[i]));
        }
        for (int i = 0; i < radius; i++) {
            System.arraycopy(padded, radius, padded, i, 1);
            System.arraycopy(padded, radius + length - 1, padded, radius + length + i, 1);
        }
        return padded;
    }

    private void crop(Object padded, Object array) {
        if (array instanceof Object[] nested) {
            IntStream.range(0, nested.length).parallel().forEach(i -> crop(((Object[]) padded)[radius + i], nested[i]));
        } else {
            System.arraycopy(padded, radius, array, 0, Array.getLength(array));
        }
    }
}
