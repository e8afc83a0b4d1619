package dev.heddle.it.reads;

import static dev.heddle.it.reads.Shifts.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.List;
import java.util.stream.Stream;

/** Reads at offsets and strides that only a call's arguments settle. */
class ComputedReadsTest {
    private static final int[] SHAPE = {23, 19};
    private static final Region WHOLE = Region.of(SHAPE);

    private final Inputs inputs = new Inputs();

    @OnEveryDevice
    void aStencilMayOverwriteAnyRegionOfWhatItReads(Device device) {
        List<Region> regions = List.of(
                WHOLE, box(0, 0, 1, 19), box(22, 0, 23, 19), box(0, 18, 23, 19), box(9, 3, 12, 8), box(1, 1, 22, 18));
        for (Shifts kernel : Shifts.values()) {
            Stream.concat(kernel.near().stream(), kernel.far().stream())
                    .forEach(arguments ->
                            regions.forEach(region -> kernel.checkInPlace(device, SHAPE, region, arguments)));
        }
    }

    @OnEveryDevice
    void stepsReachAsFarAsTheirArgumentsSay(Device device) {
        for (Shifts kernel : Shifts.values()) {
            for (int[] arguments : kernel.near()) {
                kernel.checkSteps(device, SHAPE, WHOLE, 5, arguments);
                kernel.checkSteps(device, SHAPE, box(2, 1, 20, 17), 4, arguments);
            }
            kernel.far().forEach(arguments -> kernel.checkSteps(device, SHAPE, WHOLE, 4, arguments));
        }
    }

    @OnTheCpu
    void timeTilesAreSkewedByTheReachOfTheCall() {
        int[] shape = {61, 70};
        try (Cpus cpus = new Cpus("tile=3,20,5,32 threads=3", "tile=4,9,3,16 code=jvm", "tile=2,70,1,16 chunk=1000")) {
            cpus.each(device -> {
                for (Shifts kernel : Shifts.values()) {
                    kernel.checkSteps(device, shape, Region.of(shape), 5, new int[] {-3, 2});
                    kernel.checkSteps(device, shape, box(3, 5, 60, 66), 4, new int[] {2, 17});
                }
            });
        }
    }

    @OnEveryDevice
    void stridedRowsMeetEveryBoundary(Device device) {
        int[][] a = inputs.ints(37, 4);
        Grid<int[][]> in = device.copyOf(a);
        Region region = Region.of(21, 5);
        for (int scale : new int[] {0, 1, 2, -1, -3, 1 << 28}) {
            for (int offset : new int[] {0, -1, 30, -60, 100_000, Integer.MAX_VALUE - 20}) {
                Grid<int[][]> out = device.zeros(int[][].class, 21, 5);
                OffsetsKernels.on(device).within(region).stridedInto(out, in, in, in, in, in, scale, offset);
                int[][] expected = Shifts.with(
                        new int[21][5],
                        region,
                        (y, x) -> at(a, "WRAP WRAP", scale * y + offset, x)
                                + 3 * at(a, "REFLECT REFLECT", scale * y + offset, x / 2)
                                + 5 * at(a, "MIRROR MIRROR", scale * y + offset, 2 * x + 1)
                                + 7 * at(a, "CLAMP CLAMP", scale * y + offset, x)
                                + 11 * at(a, "CONSTANT CONSTANT", scale * y + offset, x)
                                + a.length);
                Cells.assertHolds(out, expected, "At " + scale + " * y + " + offset);
            }
        }
    }

    @OnEveryDevice
    void subscriptsMayComeFromRealNumbers(Device device) {
        int[][] cells = inputs.ints(23, 3);
        Region region = box(8, 0, 15, 3);
        for (float scale : new float[] {0.5f, 0.6f, 1.9f, -1, 3e38f, Float.NaN}) {
            for (double shift : new double[] {-7.5, -6.9, 6.1, 1e30}) {
                Grid<int[][]> u = device.copyOf(cells);
                OffsetsKernels.on(device).within(region).resampledInto(u, u, scale, shift);
                int[][] expected = Shifts.with(
                        cells,
                        region,
                        (y, x) -> at(cells, "CLAMP CLAMP", (int) (y * scale), x)
                                + 3 * at(cells, "CLAMP CLAMP", y + (int) Math.ceil(shift), x));
                Cells.assertHolds(u, expected, "At " + scale + " and " + shift);
            }
        }
    }

    @OnEveryDevice
    void gridsOfTwoSizesPassValuesBothWays(Device device) {
        for (int rows : new int[] {1, 3, 41}) {
            checkMultigrid(device, rows);
        }
    }

    @OnEveryDevice
    void foldsReadAtStridesToo(Device device) {
        int[] flat = inputs.ints(7 * 30, -1000, 1000);
        long total = 0;
        int[] before = new int[70];
        for (int i = 0; i < flat.length; i++) {
            total += Offsets.flipped(flat, 7, i / 7, i % 7);
        }
        for (int i = 1; i < before.length; i++) {
            before[i] = before[i - 1] + Offsets.everyThird(flat, i - 1);
        }
        OffsetsKernels kernels = OffsetsKernels.on(device);
        Grid<int[]> grid = device.copyOf(flat);
        assertThat(kernels.within(Region.of(30, 7)).flipped(grid, 7)).isEqualTo(total);
        kernels.everyThirdInto(grid.slice(0, 0, 70), grid);
        Cells.assertHolds(grid.slice(0, 0, 70), before);
    }

    @OnEveryDevice
    void aComputedReadFailsJustWhereItLeavesTheArray(Device device) {
        int[][] cells = inputs.ints(23, 3);
        OffsetsKernels rows = OffsetsKernels.on(device).within(box(4, 0, 18, 3));
        Grid<int[][]> u = device.copyOf(cells);
        for (int shift : new int[] {-5, 6, 40, -40, Integer.MAX_VALUE - 9}) {
            assertThatExceptionOfType(IndexOutOfBoundsException.class).isThrownBy(() -> {
                rows.shiftedInto(u, u, shift);
                device.synchronize();
            });
        }
        for (int shift : new int[] {-4, 5}) {
            u.copyFrom(cells);
            rows.shiftedInto(u, u, shift);
            Cells.assertHolds(u, Shifts.with(cells, box(4, 0, 18, 3), (y, x) -> cells[y + shift][x]));
        }
    }

    /** Restricts a grid to so many rows, and takes steps with the result as a coefficient. */
    private static void checkMultigrid(Device device, int rows) {
        int[][] fine = new Inputs().ints(2 * rows, 6);
        int[][] coarse = Shifts.with(
                new int[rows][3],
                Region.of(rows, 3),
                (y, x) ->
                        fine[Math.max(0, 2 * y - 1)][2 * x] + 2 * fine[2 * y][2 * x] + 3 * fine[2 * y + 1][2 * x + 1]);
        Grid<int[][]> u = device.copyOf(fine);
        Grid<int[][]> half = device.zeros(int[][].class, rows, 3);
        OffsetsKernels.on(device).restrictedInto(half, u);
        Cells.assertHolds(half, coarse);

        int[][] expected = fine;
        for (int step = 0; step < 5; step++) {
            int[][] old = expected;
            expected = Shifts.with(
                    old,
                    Region.of(2 * rows, 6),
                    (y, x) -> at(old, "CLAMP CLAMP", y - 1, x)
                            + 3 * at(old, "CLAMP CLAMP", y + 1, x)
                            + coarse[y / 2][x / 2]);
        }
        OffsetsKernels.on(device).correctedSteps(5, u, half);
        Cells.assertHolds(u, expected);
    }

    static Region box(int top, int left, int bottom, int right) {
        return Region.between(new int[] {top, left}, new int[] {bottom, right});
    }
}
