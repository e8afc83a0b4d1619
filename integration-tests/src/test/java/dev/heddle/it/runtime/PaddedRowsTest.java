package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A device may pad rows and planes, and a program must not be able to tell. These shapes are padded on the CPU. */
class PaddedRowsTest {
    private static final int PLANES = 4;
    private static final int ROWS = 6;
    private static final int COLUMNS = 150;

    @Stencil
    static int mix(@State @Boundary(Edge.CLAMP) int[][][] u, @Index int z, @Index int y, @Index int x) {
        return 3 * u[z][y][x] + u[z][y][x + 1] - u[z + 1][y - 1][x];
    }

    @OnEveryDevice
    void everyReshapeSeesTheCellsInRowMajorOrder(Device device) {
        int[][] shapes = {{1, 24, 150}, {24, 2, 75}, {8, 3, 150}, {2, 4, 450}, {3, 8, 150}, {1, 1, 3600}, {100, 9, 4}};
        for (int[] shape : shapes) {
            Grid<int[][][]> grid = device.copyOf(numbered(PLANES, ROWS, COLUMNS));
            Grid<int[][][]> earlier = grid.slice(2, 5, 140, 3);
            int[][][] before = earlier.toArray();
            Grid<int[][][]> reshaped = grid.reshape(int[][][].class, shape);

            Cells.assertHolds(PaddedRowsTestKernels.on(device).mix(reshaped), step(numbered(shape)));
            Cells.assertHolds(earlier, before);
            Cells.assertHolds(grid, numbered(PLANES, ROWS, COLUMNS));
        }
    }

    @OnEveryDevice
    void aGridAndItsReshapeTakeTurnsAtSteps(Device device) {
        PaddedRowsTestKernels kernels = PaddedRowsTestKernels.on(device);
        Grid<int[][][]> grid = device.copyOf(numbered(PLANES, ROWS, COLUMNS));
        Grid<int[][][]> reshaped = grid.reshape(int[][][].class, 2, 9, 200);
        int[][][] expected = numbered(PLANES, ROWS, COLUMNS);
        for (int round = 0; round < 3; round++) {
            kernels.mixSteps(1, grid);
            kernels.mixSteps(3, reshaped);
            expected = refold(step(step(step(refold(step(expected), 2, 9, 200)))), PLANES, ROWS, COLUMNS);
            Cells.assertHolds(grid, expected);
        }
    }

    @OnEveryDevice
    void halvesOfRowsAreWrittenWithoutTouchingTheOthers(Device device) {
        Grid<int[][][]> grid = device.copyOf(numbered(PLANES, ROWS, COLUMNS));
        Grid<int[][][]> firstHalves = grid.reshape(int[][][].class, 24, 2, 75).slice(1, 0, 1);
        PaddedRowsTestKernels.on(device).mixInto(firstHalves, device.copyOf(numbered(24, 1, 75)));

        int[][][] expected = numbered(24, 2, 75);
        int[][][] written = step(numbered(24, 1, 75));
        Arrays.setAll(expected, z -> new int[][] {written[z][0], expected[z][1]});
        Cells.assertHolds(grid, refold(expected, PLANES, ROWS, COLUMNS));
    }

    @OnTheCpu
    void gridsKeepTheirCellsWhenTheCollectorMovesThem() {
        try (Device device = Device.open("cpu")) {
            List<Grid<int[][][]>> grids = Stream.generate(() -> device.copyOf(numbered(PLANES, ROWS, COLUMNS)))
                    .limit(8)
                    .toList();
            int[][][] expected = numbered(PLANES, ROWS, COLUMNS);
            for (int round = 0; round < 3; round++) {
                grids.forEach(grid -> PaddedRowsTestKernels.on(device).mixSteps(1, grid));
                expected = step(expected);
                System.gc();
            }
            for (Grid<int[][][]> grid : grids) {
                assertThat(grid.toArray()).isDeepEqualTo(expected);
            }
        }
    }

    private static int[][][] numbered(int... shape) {
        return (int[][][]) Cells.filled(Primitive.INT, shape, at -> (at[0] * shape[1] + at[1]) * shape[2] + at[2]);
    }

    private static int[][][] refold(int[][][] cells, int... shape) {
        int[] flat =
                Stream.of(cells).flatMap(Stream::of).flatMapToInt(IntStream::of).toArray();
        return (int[][][]) Cells.filled(
                Primitive.INT, shape, at -> flat[(at[0] * shape[1] + at[1]) * shape[2] + at[2]]);
    }

    private static int[][][] step(int[][][] cells) {
        int[][][] extended = (int[][][]) Boundaries.extended(cells, Collections.nCopies(3, Edge.CLAMP), 0, 1);
        return (int[][][])
                Cells.filled(Primitive.INT, Cells.shape(cells), at -> mix(extended, at[0] + 1, at[1] + 1, at[2] + 1));
    }
}
