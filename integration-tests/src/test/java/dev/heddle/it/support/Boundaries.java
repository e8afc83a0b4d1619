package dev.heddle.it.support;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.format.Sides;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The boundary rules by their definitions. */
public final class Boundaries {
    private static final Map<String, List<Sides>> PARSED = new ConcurrentHashMap<>();

    /** So many pairs of reflections are always made one by one. */
    private static final int PERIODS = 6;

    /** Where a subscript ends up, and how often it met an odd edge on the way. */
    private record Walk(int cell, boolean filled, int flips) {}

    private Boundaries() {}

    /** One read, for generated oracles to call. The rules of an axis are one word, or {@code LOWER/UPPER}. */
    public static Object read(Object array, String rules, int fill, int... subscripts) {
        List<Sides> edges = PARSED.computeIfAbsent(
                rules, key -> Stream.of(key.split(" ")).map(Sides::parse).toList());
        return read(array, Cells.shape(array), edges, fill, subscripts, 0);
    }

    /** A copy of an array with {@code reach} more cells at both ends of every axis, on which a kernel can be called. */
    public static Object extended(Object array, List<Edge> edges, int fill, int reach) {
        int[] shape = Cells.shape(array);
        int[] larger = Arrays.stream(shape).map(extent -> extent + 2 * reach).toArray();
        List<Sides> sides = edges.stream().map(Sides::of).toList();
        return Cells.filled(Cells.type(array), larger, at -> read(array, shape, sides, fill, at, reach));
    }

    private static Object read(Object array, int[] shape, List<Sides> edges, int fill, int[] subscripts, int origin) {
        int[] cell = new int[shape.length];
        int flips = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            Walk walk = walk(edges.get(axis), subscripts[axis] - origin, shape[axis]);
            if (walk.filled) {
                return Cells.type(array).cast(fill);
            }
            cell[axis] = walk.cell;
            flips += walk.flips;
        }
        Object value = Cells.get(array, cell);
        for (; flips > 0; flips--) {
            value = flipped(value, fill);
        }
        return value;
    }

    /** Past an edge that throws, the subscript stays as it was. */
    private static Walk walk(Sides sides, int subscript, int extent) {
        long at = subscript;
        int flips = 0;
        for (int turns = 0; at < 0 || at >= extent; turns++) {
            Edge edge = at < 0 ? sides.lower() : sides.upper();
            if (edge == Edge.THROW || edge == Edge.CONSTANT || extent == 0) {
                return new Walk(subscript, edge == Edge.CONSTANT, 0);
            } else if (turns == 2 * PERIODS) {
                long period =
                        2L * extent - (sides.lower() == Edge.MIRROR ? 1 : 0) - (sides.upper() == Edge.MIRROR ? 1 : 0);
                at -= (at / (2 * period) - Long.signum(at / (2 * period))) * 2 * period;
            }
            flips += edge == Edge.REFLECT_ODD ? 1 : 0;
            at = switch (edge) {
                case WRAP -> Math.floorMod(at, extent);
                case REFLECT, REFLECT_ODD -> (at < 0 ? -1 : 2L * extent - 1) - at;
                case MIRROR -> extent == 1 ? 0 : (at < 0 ? 0 : 2L * extent - 2) - at;
                default -> at < 0 ? 0 : extent - 1;
            };
        }
        return new Walk((int) at, false, flips);
    }

    private static Object flipped(Object cell, int fill) {
        if (cell instanceof Float value) {
            return 2f * fill - value;
        } else if (cell instanceof Double value) {
            return 2.0 * fill - value;
        } else if (cell instanceof Long value) {
            return 2L * fill - value;
        } else if (cell instanceof Character value) {
            return (char) (2 * fill - value);
        } else if (cell instanceof Short value) {
            return (short) (2 * fill - value);
        } else if (cell instanceof Byte value) {
            return (byte) (2 * fill - value);
        }
        return 2 * fill - (Integer) cell;
    }
}
