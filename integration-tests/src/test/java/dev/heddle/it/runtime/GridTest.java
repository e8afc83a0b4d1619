package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Copies, fills and views, with no kernel. */
class GridTest {
    private final Random random = new Random(2);

    @OnEveryDevice
    void everyTypeAndRankMakesTheRoundTripBitForBit(Device device) {
        for (Primitive type : Primitive.values()) {
            for (int[] shape : new int[][] {{0}, {37}, {3, 0}, {5, 7}, {2, 3, 4}, {2, 1, 3, 5}}) {
                Object array = Cells.filled(type, shape, at -> type.edge(random));
                Grid<Object> grid = device.copyOf(array);
                assertThat(grid.shape()).isEqualTo(shape);
                assertThat(grid.size()).isEqualTo(Arrays.stream(shape).reduce(1, Math::multiplyExact));
                Cells.assertHolds(grid, array);
                Cells.assertHolds(device.copyOf(grid), array);
                Object target = Array.newInstance(type.type(), shape);
                Cells.assertHolds(device.zeros(array.getClass(), shape), target);
                grid.copyTo(target);
                assertThat(Cells.difference(array, target)).isEmpty();
            }
        }
    }

    @OnEveryDevice
    void aGridSharesNothingWithArrays(Device device) {
        int[] array = {1, 2};
        Grid<int[]> grid = device.copyOf(array);
        array[0] = 9;
        grid.toArray()[1] = 9;
        grid.shape()[0] = 9;
        assertThat(grid.toArray()).containsExactly(1, 2);
    }

    @OnEveryDevice
    void aGridWithAnEmptyAxisKeepsItsOtherExtents(Device device) {
        Grid<float[][]> empty = device.zeros(float[][].class, 0, 5);
        empty.fill(1);
        empty.copyFrom(new float[0][5]);
        empty.copyTo(FloatBuffer.allocate(0));
        assertThat(device.copyOf(empty).shape()).containsExactly(0, 5);
        Cells.assertHolds(empty.transpose().slice(0, 1, 5, 2), new float[2][0]);
        assertThat(empty.reshape(float[].class, 0).toArray()).isEmpty();
    }

    @OnEveryDevice
    void thoseMayHaveAnyProduct(Device device) {
        for (int axis = 0; axis < 4; axis++) {
            int[] shape = {Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE};
            shape[axis] = 0;
            Grid<double[][][][]> empty = device.zeros(double[][][][].class, shape);
            empty.fill(1);
            assertThat(empty.size()).isZero();
            assertThat(device.copyOf(empty).shape()).isEqualTo(shape);
            assertThat(empty.transpose()
                            .slice(axis == 0 ? 1 : 0, 5, 9)
                            .reshape(double[].class, 0)
                            .toArray())
                    .isEmpty();
        }
        assertThatIllegalStateException()
                .isThrownBy(device.zeros(int[][][].class, Integer.MAX_VALUE, Integer.MAX_VALUE, 0)::toArray)
                .withMessageContaining("No room for");
    }

    @OnEveryDevice
    void fillSetsEveryCellOfAViewAndNoOther(Device device) {
        int[] shape = {3, 5};
        for (Primitive type : Primitive.values()) {
            for (Layout layout : Layout.values()) {
                Layout.Placed placed = layout.place(device, Cells.random(type, shape, random), shape);
                double value = type == Primitive.BOOLEAN
                        ? 0
                        : type.isFloating() ? -0.1 : type == Primitive.CHAR ? 40_000 : -77;
                if (type == Primitive.BOOLEAN) {
                    placed.view().fill(false);
                } else {
                    placed.view().fill(value);
                }
                placed.assertHolds(Cells.filled(type, shape, at -> type.cast(value)), layout.name());
            }
        }
        Grid<long[]> exact = device.zeros(long[].class, 1);
        exact.fill(Long.MAX_VALUE - 1);
        assertThat(exact.toArray()).containsExactly(Long.MAX_VALUE - 1);
    }

    @OnEveryDevice
    void viewsOfViewsNameTheCellsThatTheirDefinitionsDo(Device device) {
        checkViews(device);
    }

    @OnTheCpu
    void viewsReachAcrossTheArraysOfALargeGrid() {
        try (Cpus cpus = Cpus.withSmallChunks()) {
            cpus.each(this::checkViews);
        }
    }

    private void checkViews(Device device) {
        int[] shape = {4, 6, 9};
        int[][][] cells = (int[][][]) Cells.random(Primitive.INT, shape, random);
        Grid<int[][][]> grid = device.copyOf(cells);
        Grid<int[][][]> view = grid.slice(2, 1, 9, 3).transpose().slice(0, 1, 3).slice(2, 1, 6, 2);
        assertThat(view.shape()).containsExactly(2, 3, 3);
        Cells.assertHolds(
                view, Cells.filled(Primitive.INT, view.shape(), at -> cells[1 + at[0]][1 + 2 * at[2]][1 + 3 * at[1]]));

        int[][][] written = (int[][][]) Cells.random(Primitive.INT, view.shape(), random);
        view.copyFrom(written);
        Cells.forEach(
                new int[3],
                view.shape(),
                at -> cells[1 + at[0]][1 + 2 * at[2]][1 + 3 * at[1]] = written[at[0]][at[1]][at[2]]);
        Cells.assertHolds(grid, cells);

        Grid<int[][]> reshaped = grid.slice(0, 2, 4).reshape(int[][].class, 27, 4);
        Cells.assertHolds(reshaped, Cells.filled(Primitive.INT, reshaped.shape(), at -> {
            int cell = 4 * at[0] + at[1];
            return cells[2 + cell / 54][cell / 9 % 6][cell % 9];
        }));
    }

    @OnEveryDevice
    void gridsAreCopiedBetweenAnyLayoutsAndDevices(Device device) {
        int[] shape = {2, 5, 7};
        try (Device other = Device.open("reference")) {
            for (Layout layout : Layout.values()) {
                for (List<Device> ends :
                        List.of(List.of(device, device), List.of(device, other), List.of(other, device))) {
                    Object cells = Cells.random(Primitive.SHORT, shape, random);
                    Grid<Object> source =
                            layout.place(ends.get(0), cells, shape).view();
                    Layout.Placed target = layout.next().place(ends.get(1), new short[2][5][7], shape);
                    target.view().copyFrom(source);
                    target.assertHolds(cells, layout.name());
                    Cells.assertHolds(ends.get(1).copyOf(source), cells);
                }
            }
        }
    }

    @OnEveryDevice
    void aCopyMayOverlapItsSource(Device device) {
        Grid<int[][]> grid = device.copyOf(new int[][] {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
        grid.copyFrom(grid.transpose());
        grid.slice(0, 1, 3).copyFrom(grid.slice(0, 0, 2));
        grid.copyFrom(grid);
        Cells.assertHolds(grid, new int[][] {{1, 4, 7}, {1, 4, 7}, {2, 5, 8}});
    }

    @OnEveryDevice
    void buffersAreReadAndWrittenInRowMajorOrderFromAPositionThatStays(Device device) {
        Grid<float[][]> grid = device.zeros(float[][].class, 2, 3);
        FloatBuffer source =
                FloatBuffer.wrap(new float[] {9, 1, 2, 3, 4, 5, 6, 9}, 1, 6).asReadOnlyBuffer();
        grid.copyFrom(source);
        Cells.assertHolds(grid, new float[][] {{1, 2, 3}, {4, 5, 6}});
        assertThat(source.position()).isOne();
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            FloatBuffer target =
                    ByteBuffer.allocateDirect(32).order(order).asFloatBuffer().position(2);
            grid.transpose().copyTo(target);
            assertThat(target.position()).isEqualTo(2);
            assertThat(target.clear()).isEqualTo(FloatBuffer.wrap(new float[] {0, 0, 1, 4, 2, 5, 3, 6}));
        }
    }

    @OnEveryDevice
    void everyTypeHasItsBuffer(Device device) {
        int length = 9001;
        Map<Primitive, Buffer> buffers = Map.of(
                Primitive.BOOLEAN, ByteBuffer.allocate(length),
                Primitive.BYTE, ByteBuffer.allocate(length),
                Primitive.SHORT, ShortBuffer.allocate(length),
                Primitive.CHAR, CharBuffer.allocate(length),
                Primitive.INT, IntBuffer.allocate(length),
                Primitive.LONG, LongBuffer.allocate(length),
                Primitive.FLOAT, FloatBuffer.allocate(length),
                Primitive.DOUBLE, DoubleBuffer.allocate(length));
        for (Primitive type : Primitive.values()) {
            Object cells = Cells.random(type, new int[] {length}, random);
            Buffer buffer = buffers.get(type);
            device.copyOf(cells).copyTo(buffer);
            assertThat(Cells.difference(type == Primitive.BOOLEAN ? asBytes((boolean[]) cells) : cells, buffer.array()))
                    .isEmpty();
            Grid<?> back = device.zeros(cells.getClass(), length);
            back.copyFrom(buffer);
            Cells.assertHolds(back, cells);
        }
    }

    @OnEveryDevice
    void anyByteButZeroIsTrue(Device device) {
        Grid<boolean[]> flags = device.zeros(boolean[].class, 3);
        flags.copyFrom(ByteBuffer.wrap(new byte[] {2, 0, -128}));
        ByteBuffer bytes = ByteBuffer.allocate(3);
        flags.copyTo(bytes);
        assertThat(bytes.array()).containsExactly(1, 0, 1);
    }

    private static Object asBytes(boolean[] flags) {
        return Primitive.BYTE.array(flags.length, i -> (byte) (flags[i] ? 1 : 0));
    }
}
