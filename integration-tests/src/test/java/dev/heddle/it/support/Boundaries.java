package dev.heddle.it.support;

import dev.heddle.annotations.Edge;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The boundary rules by their definitions. */
public final class Boundaries {
    private static final Map<String, List<Edge>> PARSED = new ConcurrentHashMap<>();

    private Boundaries() {}

    /** One read, for generated oracles to call. */
    public static Object read(Object array, String rules, int fill, int... subscripts) {
        List<Edge> edges = PARSED.computeIfAbsent(
                rules, key -> Stream.of(key.split(" ")).map(Edge::valueOf).toList());
        return read(array, Cells.shape(array), edges, fill, subscripts, 0);
    }

    /** A copy of an array with {@code reach} more cells at both ends of every axis, on which a kernel can be called. */
    public static Object extended(Object array, List<Edge> edges, int fill, int reach) {
        int[] shape = Cells.shape(array);
        int[] larger = Arrays.stream(shape).map(extent -> extent + 2 * reach).toArray();
        return Cells.filled(Cells.type(array), larger, at -> read(array, shape, edges, fill, at, reach));
    }

    private static Object read(Object array, int[] shape, List<Edge> edges, int fill, int[] subscripts, int origin) {
        int[] cell = new int[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            int subscript = subscripts[axis] - origin;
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
