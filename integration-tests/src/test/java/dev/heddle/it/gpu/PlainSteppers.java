package dev.heddle.it.gpu;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Step;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Region;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Steps a method of {@link Steppers} on the JVM. Where it has a boundary, its arrays get a margin that holds what lies beyond. */
final class PlainSteppers {
    /** No kernel reads further. */
    private static final int MARGIN = 6;

    private final Parameter[] parameters;
    private final Method body;
    private final int margin;
    private final int[] lower;
    private final int[] upper;

    PlainSteppers(Method kernel, int[] shape, Region region) {
        parameters = kernel.getParameters();
        body = Stream.of(InMargins.class.getDeclaredMethods())
                .filter(method -> method.getName().equals(kernel.getName()))
                .findFirst()
                .orElse(kernel);
        margin = Stream.of(parameters).anyMatch(any -> any.isAnnotationPresent(Boundary.class)) ? MARGIN : 0;
        Interior interior = kernel.getAnnotation(Interior.class);
        int[] rim = interior == null ? new int[shape.length] : interior.value();
        lower = IntStream.range(0, shape.length)
                .map(axis -> Math.max(region.lower()[axis], rim[axis]))
                .toArray();
        upper = IntStream.range(0, shape.length)
                .map(axis -> Math.min(region.upper()[axis], shape[axis] - rim[axis]))
                .toArray();
    }

    /** Takes the arrays, which are the kernel's first parameters, and updates the states among them. */
    void step(List<Object> arrays, int number) {
        List<Object> arguments = new ArrayList<>();
        List<Object> states = new ArrayList<>();
        for (Parameter parameter : parameters) {
            if (parameter.isAnnotationPresent(Step.class)) {
                arguments.add(number);
            } else if (!parameter.isAnnotationPresent(Index.class)) {
                Object array = arrays.get(arguments.size());
                arguments.add(extended(array, parameter.getAnnotation(Boundary.class)));
                if (parameter.isAnnotationPresent(State.class)) {
                    states.add(array);
                }
            }
        }
        Cells.forEach(lower, upper, at -> {
            List<Object> all = new ArrayList<>(arguments);
            for (int index : at) {
                all.add(index + margin);
            }
            List<Object> results = Reflection.components(Reflection.invoke(body, null, all));
            for (int state = 0; state < states.size(); state++) {
                Cells.set(states.get(state), at, results.get(state));
            }
        });
    }

    private Object extended(Object array, Boundary boundary) {
        List<Edge> edges = boundary == null ? List.of(Edge.CONSTANT) : List.of(boundary.value());
        return Boundaries.extended(
                array,
                edges.size() > 1 ? edges : Collections.nCopies(Cells.shape(array).length, edges.get(0)),
                boundary == null ? 0 : (int) boundary.fill(),
                margin);
    }

    /** The kernels that compute with their indices, from which the margin must then be taken off. */
    static final class InMargins {
        private InMargins() {}

        static int swirl(int[][] u, int[] weight, int step, int y, int x) {
            return Steppers.swirl(u, weight, step, y, x) + (u[y][x] > 0 ? -step * MARGIN : MARGIN);
        }

        static int cube(int[][][] u, int z, int y, int x) {
            return Steppers.cube(u, z, y, x) - z * y + (z - MARGIN) * (y - MARGIN);
        }

        static float box(float[][][] u, int z, int y, int x) {
            float sum = z - MARGIN;
            for (int tap = -13; tap <= 13; tap++) {
                int place = tap + 13;
                sum += (tap + 0.5f) * 0.01f * u[z + place / 9 - 1][y + place / 3 % 3 - 1][x + place % 3 - 1];
            }
            return sum - (z - MARGIN);
        }
    }
}
