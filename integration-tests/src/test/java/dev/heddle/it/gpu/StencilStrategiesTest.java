package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

class StencilStrategiesTest {
    private static final List<String> STRATEGIES = List.of("general", "strided", "direct");
    private static final List<String> WITH_NEIGHBOURS = List.of("general", "strided", "direct", "shuffle", "stream");
    private static final int HALO = 2;

    private final Inputs inputs = new Inputs();

    @OnEveryGpu
    void boundariesHoldAroundEveryPatchAndTileSize(Device device) {
        int[][] shapes = {
            {1, 1}, {2, 4}, {3, 3}, {3, 4}, {5, 8}, {9, 7}, {31, 124}, {33, 132}, {8, 129}, {3, 1028}, {261, 4}
        };
        Forcing.each(WITH_NEIGHBOURS, () -> {
            for (int[] shape : shapes) {
                float[][] u = inputs.floats(shape[0], shape[1]);
                float[][] k = inputs.floats(shape[0], shape[1]);
                assertThat(ProbesKernels.on(device)
                                .drift(device.copyOf(u), device.copyOf(k), 2)
                                .toArray())
                        .as(Arrays.toString(shape))
                        .isDeepEqualTo(drift(u, k, 2, new int[2], shape));
            }
        });
    }

    @OnEveryGpu
    void aSliceOfAlignedRowsIsReadAndWrittenWithinItsOwnEnds(Device device) {
        for (int width = 3; width <= 13; width++) {
            int[] shape = {5, width};
            float[][] u = inputs.floats(5, 20);
            float[][] k = inputs.floats(5, 20);
            float[][] expected = inputs.floats(5, 20);
            Grid<float[][]> around = device.copyOf(expected);
            float[][] inside = drift(slice(u, width), slice(k, width), 2, new int[2], shape);
            for (int y = 0; y < expected.length; y++) {
                System.arraycopy(inside[y], 0, expected[y], 4, width);
            }
            int end = 4 + width;
            Forcing.each(List.of("direct", "shuffle", "stream"), () -> {
                Grid<float[][]> out = device.copyOf(around);
                ProbesKernels.on(device)
                        .driftInto(
                                out.slice(1, 4, end),
                                device.copyOf(u).slice(1, 4, end),
                                device.copyOf(k).slice(1, 4, end),
                                2);
                assertThat(out.toArray()).as(Arrays.toString(shape)).isDeepEqualTo(expected);
            });
        }
    }

    @OnEveryGpu
    void stepsLeaveCellsOutsideTheRegionAlone(Device device) {
        int[] lower = {1, 3};
        int[] upper = {10, 21};
        ProbesKernels kernels = ProbesKernels.on(device).within(Region.between(lower, upper));
        Forcing.each(WITH_NEIGHBOURS, () -> {
            for (int steps = 1; steps <= 3; steps++) {
                float[][] k = inputs.floats(11, 24);
                float[][] expected = inputs.floats(11, 24);
                Grid<float[][]> whole = device.copyOf(expected);
                Grid<float[][]> parent = device.zeros(float[][].class, 11, 48);
                Grid<float[][]> view = parent.slice(1, 0, 48, 2);
                view.copyFrom(expected);
                kernels.driftSteps(steps, whole, device.copyOf(k), 5);
                kernels.driftSteps(steps, view, device.copyOf(k), 5);
                for (int step = 0; step < steps; step++) {
                    expected = drift(expected, k, 5 + step, lower, upper);
                }
                assertThat(whole.toArray()).isDeepEqualTo(expected);
                assertThat(view.toArray()).isDeepEqualTo(expected);
                assertThat(parent.slice(1, 1, 48, 2).toArray()).isDeepEqualTo(new float[11][24]);
            }
        });
    }

    @OnEveryGpu
    void narrowCellsArePackedAndAGuardedRimIsLeftToTheGeneralEntry(Device device) {
        int[][] shapes = {{1, 2, 16}, {3, 5, 48}, {2, 3, 17}, {5, 9, 32}};
        Forcing.each(WITH_NEIGHBOURS, () -> {
            for (int[] shape : shapes) {
                byte[][][] v = inputs.bytes(shape[0], shape[1], shape[2]);
                byte[][][] padded = new byte[shape[0] + 2][shape[1]][shape[2] + 2];
                forEach(
                        shape[0] + 2,
                        shape[1],
                        shape[2] + 2,
                        (z, y, x) -> padded[z][y][x] =
                                v[Math.max(0, Math.min(shape[0] - 1, z - 1))][y][Math.floorMod(x - 1, shape[2])]);
                ProbesKernels.MarkResult result = ProbesKernels.on(device).mark(device.copyOf(v));
                byte[][][] sums = result.sum().toArray();
                boolean[][][] odd = result.odd().toArray();
                forEach(
                        shape[0],
                        shape[1],
                        shape[2],
                        (z, y, x) -> assertThat(new Probes.Marked(sums[z][y][x], odd[z][y][x]))
                                .isEqualTo(Probes.mark(padded, z + 1, y, x + 1)));
            }
        });
    }

    @OnEveryGpu
    void oneIndexRunsInPlace(Device device) {
        Forcing.each(STRATEGIES, () -> {
            for (int length : new int[] {1, 2, 3, 255, 513, 1024, 1027, 2049}) {
                double[] a = inputs.doubles(length);
                double[] b = inputs.doubles(length);
                Grid<double[]> grid = device.copyOf(a);
                ProbesKernels.on(device).blendInto(grid, grid, device.copyOf(b));
                assertThat(grid.toArray())
                        .isEqualTo(IntStream.range(0, length)
                                .mapToDouble(i -> Probes.blend(a, b, i))
                                .toArray());
            }
        });
    }

    @OnEveryGpu
    void aScheduleGivesWayWhereTheShapeDoesNotSuitIt(Device device) {
        Function<Integer, Set<String>> used = columns -> Forcing.used("shuffle", () -> {
            Grid<float[][]> zeros = device.zeros(float[][].class, 4, columns);
            ProbesKernels.on(device).drift(zeros, zeros, 0);
        });
        assertThat(used.apply(8)).containsExactly("shuffle");
        assertThat(used.apply(9)).containsExactly("strided");
        assertThat(used.apply(2)).containsExactly("general");
    }

    @OnEveryGpu
    void aFailureInTheRimIsReportedOnce(Device device) {
        Grid<double[]> shorter = device.zeros(double[].class, 600);
        Grid<double[]> longer = device.zeros(double[].class, 602);
        Forcing.each(STRATEGIES, () -> {
            ProbesKernels.on(device)
                    .within(Region.of(601))
                    .blendInto(longer.slice(0, 0, 601), shorter, device.copyOf(longer));
            assertThatThrownBy(device::synchronize)
                    .isInstanceOf(IndexOutOfBoundsException.class)
                    .hasMessageContaining("Probes.blend");
            device.synchronize();
        });
    }

    private static float[][] drift(float[][] u, float[][] k, int step, int[] lower, int[] upper) {
        int rows = u.length;
        int columns = u[0].length;
        float[][] paddedU = new float[rows + 2 * HALO][columns + 2 * HALO];
        float[][] paddedK = new float[rows + 2 * HALO][columns + 2 * HALO];
        for (int y = -HALO; y < rows + HALO; y++) {
            for (int x = -HALO; x < columns + HALO; x++) {
                paddedU[y + HALO][x + HALO] = u[Math.floorMod(y, rows)][mirror(x, columns)];
                paddedK[y + HALO][x + HALO] = x < 0 || x >= columns ? 3 : k[reflect(y, rows)][x];
            }
        }
        float[][] next = Arrays.stream(u).map(float[]::clone).toArray(float[][]::new);
        for (int y = lower[0]; y < upper[0]; y++) {
            for (int x = lower[1]; x < upper[1]; x++) {
                next[y][x] = Probes.drift(paddedU, paddedK, step, y + HALO, x + HALO);
            }
        }
        return next;
    }

    private static float[][] slice(float[][] rows, int width) {
        return Arrays.stream(rows)
                .map(row -> Arrays.copyOfRange(row, 4, 4 + width))
                .toArray(float[][]::new);
    }

    private static int mirror(int i, int n) {
        return n == 1 ? 0 : i < 0 ? mirror(-i, n) : i >= n ? mirror(2 * n - 2 - i, n) : i;
    }

    private static int reflect(int i, int n) {
        return i < 0 ? reflect(-1 - i, n) : i >= n ? reflect(2 * n - 1 - i, n) : i;
    }

    private interface CellAction {
        void at(int z, int y, int x);
    }

    private static void forEach(int planes, int rows, int columns, CellAction action) {
        for (int cell = 0; cell < planes * rows * columns; cell++) {
            action.at(cell / columns / rows, cell / columns % rows, cell % columns);
        }
    }
}
