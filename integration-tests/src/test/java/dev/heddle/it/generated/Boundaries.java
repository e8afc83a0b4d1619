package dev.heddle.it.generated;

import dev.heddle.annotations.Edge;
import java.util.List;
import java.util.stream.Stream;

/** The boundary rules by their definitions, for generated oracles to call. */
public final class Boundaries {
    private Boundaries() {}

    public static Object read(Object array, String rules, int fill, int... subscripts) {
        List<Edge> edges = Stream.of(rules.split(" ")).map(Edge::valueOf).toList();
        int[] shape = Cells.shape(array);
        int[] cell = new int[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            int subscript = subscripts[axis];
            if (edges.get(axis) == Edge.CONSTANT && (subscript < 0 || subscript >= shape[axis])) {
                return Cells.type(array).cast(fill);
            }
            cell[axis] = cell(edges.get(axis), subscript, shape[axis]);
        }
        return Cells.get(array, cell);
    }

    private static int cell(Edge edge, int subscript, int extent) {
        return switch (edge) {
            case THROW, CONSTANT -> subscript;
            case CLAMP -> Math.max(0, Math.min(subscript, extent - 1));
            case WRAP -> Math.floorMod(subscript, extent);
            case REFLECT -> {
                int phase = Math.floorMod(subscript, 2 * extent);
                yield Math.min(phase, 2 * extent - 1 - phase);
            }
            case MIRROR -> {
                int period = Math.max(1, 2 * extent - 2);
                int phase = Math.floorMod(subscript, period);
                yield Math.min(phase, period - phase);
            }
        };
    }
}
