package dev.heddle.it.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Index;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Compares a stencil of one index with its own method, row by row. */
final class Elementwise {
    /** Enough for every pair of two types' edge values, then some random ones. It is no multiple of a vector's length. */
    static final int ROWS = 1031;

    private static final int EDGE_ROWS = 900;

    private Elementwise() {}

    /** Values for a first operand. With {@link #second}, each edge value meets each other. */
    static Object first(Primitive type) {
        return column(type, row -> row % 30, 1);
    }

    static Object second(Primitive type) {
        return column(type, row -> row / 30, 2);
    }

    static Object third(Primitive type) {
        return column(type, row -> row / 30 + 7 * row, 3);
    }

    private static Object column(Primitive type, IntUnaryOperator edge, long seed) {
        Random random = new Random(seed);
        List<Object> edges = type.edges();
        return type.array(ROWS, row -> {
            if (row < EDGE_ROWS) {
                return edges.get(edge.applyAsInt(row) % edges.size());
            }
            // Which NaN a device hands back is not promised.
            Object value = type.any(random);
            boolean nan = value instanceof Number number && Double.isNaN(number.doubleValue());
            return nan || row % 2 == 0 ? type.ordinary(random) : value;
        });
    }

    /** The arguments are the kernel's without its index, with plain arrays for grids. */
    static void assertMatches(Device device, Object launcher, Class<?> owner, String kernel, Object... arguments) {
        List<Object> onDevice = Stream.of(arguments)
                .map(argument -> argument.getClass().isArray() ? device.copyOf(argument) : argument)
                .toList();
        List<Object> actual = Reflection.components(
                        Reflection.invoke(Reflection.method(launcher.getClass(), kernel), launcher, onDevice))
                .stream()
                .<Object>map(grid -> ((Grid<?>) grid).toArray())
                .toList();
        assertThat(Array.getLength(actual.get(0))).isEqualTo(ROWS);

        Method method = Reflection.method(owner, kernel);
        List<Parameter> parameters = List.of(method.getParameters());
        int index = parameters.indexOf(parameters.stream()
                .filter(p -> p.isAnnotationPresent(Index.class))
                .findFirst()
                .orElseThrow());
        for (int row = 0; row < ROWS; row++) {
            List<Object> all = new ArrayList<>(List.of(arguments));
            all.add(index, row);
            List<Object> expected = Reflection.components(Reflection.invoke(method, null, all));
            List<Object> got = cells(actual, row);
            // Boxed floats are equal if their bits are, except that all NaNs are alike.
            if (!got.equals(expected)) {
                assertThat(got)
                        .as("%s%s in row %d", kernel, cells(List.of(arguments), row), row)
                        .isEqualTo(expected);
            }
        }
    }

    private static List<Object> cells(List<?> columns, int row) {
        return columns.stream().map(column -> cell(column, row)).toList();
    }

    private static Object cell(Object column, int row) {
        if (column instanceof Object[] columns) {
            return cells(List.of(columns), row);
        }
        return column.getClass().isArray() ? Array.get(column, row) : column;
    }
}
