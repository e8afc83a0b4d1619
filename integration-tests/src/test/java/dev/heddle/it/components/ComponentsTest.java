package dev.heddle.it.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Stencils with {@code @Components} against their methods. */
class ComponentsTest {
    private static final int ROWS = 37;
    private static final int COLUMNS = 50;

    private final Random random = new Random(1);
    private final int[][][] start = (int[][][]) Cells.random(Primitive.INT, new int[] {4, ROWS, COLUMNS}, random);
    private final boolean[][] solid =
            (boolean[][]) Cells.filled(Primitive.BOOLEAN, new int[] {ROWS, COLUMNS}, at -> random.nextInt(5) == 0);

    @OnEveryDevice
    @SuppressWarnings("unchecked") // The view has the array's type.
    void stepsAdvanceGridsAndViews(Device device) {
        Grid<boolean[][]> mask = device.copyOf(solid);
        for (int steps : new int[] {1, 6}) {
            int[][][] expected = stepped(start, 0, steps);
            for (Layout layout : Layout.values()) {
                try (Layout.Placed f = layout.place(device, start, Cells.shape(start))) {
                    LatticesKernels.on(device).streamSteps(steps, (Grid<int[][][]>) (Grid<?>) f.view(), mask, 0);
                    f.assertHolds(expected, steps + " steps of " + layout);
                }
            }
        }
    }

    @OnEveryDevice
    @SuppressWarnings("try")
    void everyKindOfCallMayStandInABatch(Device device) {
        LatticesKernels kernels = LatticesKernels.on(device);
        Grid<boolean[][]> mask = device.copyOf(solid);
        Grid<int[][][]> f = device.copyOf(start);
        Grid<int[][][]> g = device.zeros(int[][][].class, f.shape());
        try (Batch batch = device.batch()) {
            kernels.streamInto(g, f, mask, 0);
            kernels.streamInto(g, g, mask, 1);
            try (Grid<int[][][]> passing = kernels.stream(g, mask, 2)) {
                kernels.streamInto(f, passing, mask, 3);
            }
            kernels.streamSteps(3, f, mask, 4);
        }
        Cells.assertHolds(g, stepped(start, 0, 2));
        Cells.assertHolds(f, stepped(start, 0, 7));
    }

    /** Under MPI, the grid is cut anew for each of these. */
    @OnEveryDevice
    void aStateMayBeReshapedBetweenCalls(Device device) {
        Grid<boolean[][]> mask = device.copyOf(solid);
        Grid<int[][][]> f = device.copyOf(start);
        for (int time = 0; time < 2; time++) {
            LatticesKernels.on(device).streamSteps(1, f, mask, time);
            int[][][] expected = stepped(start, 0, time + 1);
            Cells.assertHolds(
                    f.slice(2, 7, 8).transpose(),
                    Cells.filled(Primitive.INT, new int[] {4, 1, ROWS}, at -> expected[at[0]][at[2]][7]));
            assertThat(f.reshape(int[].class, (int) f.size()).toArray())
                    .isEqualTo(Arrays.stream(expected)
                            .flatMap(Arrays::stream)
                            .flatMapToInt(Arrays::stream)
                            .toArray());
        }
    }

    @OnEveryDevice
    void aNewGridKeepsTheStateOutsideTheRegion(Device device) {
        int[][][] next = stepped(start, 0, 1);
        Cells.assertHolds(
                LatticesKernels.on(device).within(Region.of(5, 9)).stream(
                        device.copyOf(start), device.copyOf(solid), 0),
                Cells.filled(
                        Primitive.INT,
                        Cells.shape(start),
                        at -> (at[1] < 5 && at[2] < 9 ? next : start)[at[0]][at[1]][at[2]]));
    }

    @OnEveryDevice
    void theLastAxisInterleaves(Device device) {
        byte[][][] planes = (byte[][][]) Cells.random(Primitive.BYTE, new int[] {3, 9, 150}, random);
        Cells.assertHolds(
                LatticesKernels.on(device).pixel(device.copyOf(planes), 0),
                Cells.filled(
                        Primitive.BYTE, new int[] {9, 150, 3}, at -> Lattices.pixel(planes, 0, at[0], at[1])[at[2]]));
    }

    @OnEveryDevice
    void aComponentMayBeChosenAtRunTime(Device device) {
        int[][] v = (int[][]) Cells.random(Primitive.INT, new int[] {70, 2}, random);
        Grid<int[][]> grid = device.copyOf(v);
        LatticesKernels.on(device).chaseSteps(3, grid, 10);
        for (int time = 10; time < 13; time++) {
            int[][] old = v;
            v = new int[old.length][];
            for (int i = 0; i < v.length; i++) {
                v[i] = new int[] {old[(i + 1) % old.length][Math.floorMod(old[i][1], 2)] + time, 3 * old[i][0] + 1};
            }
        }
        Cells.assertHolds(grid, v);
    }

    @OnEveryDevice
    void failuresNameTheAxesOfTheWholeArray(Device device) {
        LatticesKernels kernels = LatticesKernels.on(device);
        assertThatThrownBy(() -> kernels.pixel(device.zeros(byte[][][].class, 3, 6, 8), 1)
                        .toArray())
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageStartingWith(
                        "Index 8 out of bounds for length 8 on axis 2 of planes in kernel Lattices.pixel");
        assertThatThrownBy(() -> kernels.pixel(device.zeros(byte[][][].class, 2, 6, 8), 0)
                        .toArray())
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageStartingWith(
                        "Index 2 out of bounds for length 2 on axis 0 of planes in kernel Lattices.pixel");
    }

    @OnEveryDevice
    void gridsOfAnotherShapeAreRefused(Device device) {
        LatticesKernels kernels = LatticesKernels.on(device);
        Grid<byte[][][]> planes = device.zeros(byte[][][].class, 3, 6, 8);
        assertThatThrownBy(() -> kernels.pixelInto(device.zeros(byte[][][].class, 6, 8, 4), planes, 0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("Lattices.pixel: the output has shape [6, 8, 4], but @Components needs length 3 on axis 2");
        assertThatThrownBy(() -> kernels.chaseSteps(1, device.zeros(int[][].class, 5, 3), 0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("state v has shape [5, 3], but @Components needs length 2 on axis 1");
        assertThatThrownBy(() -> kernels.streamInto(
                        device.zeros(int[][][].class, 4, ROWS, 3), device.copyOf(start), device.copyOf(solid), 0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("index x has two extents: 3 from axis 2 of the output");
    }

    /** The method itself, on copies with a margin. */
    private int[][][] stepped(int[][][] f, int time, int steps) {
        if (steps == 0) {
            return f;
        }
        List<Edge> wrapped = List.of(Edge.WRAP, Edge.WRAP);
        int[][][] padded = Arrays.stream(f)
                .map(plane -> (int[][]) Boundaries.extended(plane, wrapped, 0, 1))
                .toArray(int[][][]::new);
        boolean[][] mask = (boolean[][]) Boundaries.extended(solid, wrapped, 0, 1);
        return stepped(
                (int[][][]) Cells.filled(
                        Primitive.INT,
                        Cells.shape(f),
                        at -> Lattices.stream(padded, mask, time, at[1] + 1, at[2] + 1)[at[0]]),
                time + 1,
                steps - 1);
    }
}
