package dev.heddle.it.gpu;

import static dev.heddle.it.support.PromisedOrder.fold;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.gpu.Probes.Affine;
import dev.heddle.it.gpu.Probes.Extremes;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

class ReduceStrategiesTest {
    private static final List<String> ALONG_ROWS = List.of("general", "small-segments", "large-segments", "tree");

    private final Inputs inputs = new Inputs();

    @OnEveryGpu
    void aSumKeepsItsOrderAroundEveryVectorWarpBlockAndTileSize(Device device) {
        Forcing.each(ALONG_ROWS, () -> {
            for (int size : new int[] {1, 4, 16, 32, 64, 128, 512, 1024, 4096, 8192}) {
                for (int length = Math.max(1, size - 1); length <= size + 1; length++) {
                    checkTotal(device, 1, 1, length);
                }
            }
            checkTotal(device, 3, 5, 7);
            checkTotal(device, 2, 3, 600);
            checkTotal(device, 5, 1, 1);
        });
    }

    @OnEveryGpu
    @Tag("large")
    void aSumKeepsItsOrderOverSeveralPassesOnAnyShape(Device device) {
        checkTotal(device, 1, 1, 4_194_319);
        checkTotal(device, 1, 100_003, 3);
        checkTotal(device, 1, 3, 100_003);
        checkTotal(device, 70_000, 2, 2);
        checkTotal(device, 37, 41, 132);
        checkTotal(device, 3, 17, 4100);
    }

    @OnEveryGpu
    @Tag("large")
    void everyStrategyTakesThreeLongRowsAndManyRowsOfThree(Device device) {
        int length = Tools.LONG ? 3_000_000 : 10_007;
        Forcing.each(ALONG_ROWS, () -> {
            checkTotal(device, 1, length, 3);
            checkTotal(device, 1, 3, length);
        });
    }

    @OnEveryGpu
    void aSumOfNegativeZerosStaysNegative(Device device) {
        Grid<float[][][]> zeros = device.zeros(float[][][].class, 3, 3, 5);
        zeros.fill(-0.0);
        assertThat(Float.floatToRawIntBits(ProbesKernels.on(device).total(zeros)))
                .isEqualTo(Integer.MIN_VALUE);
    }

    @OnEveryGpu
    void aUsersOperatorKeepsItsOperandsInOrderAroundAKeptAxis(Device device) {
        int[][] shapes = {
            {1, 1, 1}, {3, 2, 5}, {2, 5, 132}, {33, 3, 4}, {70, 67, 1}, {2, 2, 4100}, {1, 520, 3}, {1030, 1, 2}
        };
        Forcing.each(ALONG_ROWS, () -> {
            for (int[] shape : shapes) {
                int[][][] v = Stream.generate(() -> inputs.ints(shape[1], shape[2]))
                        .limit(shape[0])
                        .toArray(int[][][]::new);
                ProbesKernels.ComposeResult result = ProbesKernels.on(device).compose(device.copyOf(v));
                int[] scales = result.scale().toArray();
                long[] shifts = result.shift().toArray();
                for (int kept = 0; kept < shape[1]; kept++) {
                    int y = kept;
                    assertThat(new Affine(scales[y], shifts[y]))
                            .as("%s at %d", Arrays.toString(shape), y)
                            .isEqualTo(fold(
                                    0,
                                    shape[0],
                                    z -> fold(0, shape[2], x -> Probes.compose(v, z, y, x), Probes::then),
                                    Probes::then));
                }
            }
        });
    }

    @OnEveryGpu
    void anOuterAxisIsFoldedWithNegativeValuesAndNaN(Device device) {
        int[][] shapes = {{1, 1}, {3, 1030}, {63, 64}, {65, 68}, {129, 7}, {4099, 3}};
        Forcing.each(List.of("general", "outer-axis", "tree", "atomic"), () -> {
            for (int[] shape : shapes) {
                float[][] v = inputs.floats(shape[0], shape[1]);
                Arrays.stream(v)
                        .forEach(row -> IntStream.range(0, row.length).forEach(x -> row[x] = -1 - Math.abs(row[x])));
                v[shape[0] / 2][shape[1] / 2] = Float.NaN;
                ProbesKernels.GreatestResult result = ProbesKernels.on(device).greatest(device.copyOf(v));
                float[] reals = result.real().toArray();
                short[] smalls = result.small().toArray();
                int[] wholes = result.whole().toArray();
                for (int column = 0; column < shape[1]; column++) {
                    int x = column;
                    assertThat(new Extremes(reals[x], smalls[x], wholes[x]))
                            .as("%s at %d", Arrays.toString(shape), x)
                            .isEqualTo(fold(0, shape[0], y -> Probes.greatest(v, y, x), ReduceStrategiesTest::max));
                }
            }
        });
    }

    @OnEveryGpu
    void aWideRecordIsFoldedBySmallerBlocks(Device device) {
        for (int length : new int[] {1, 127, 128, 129, 513, 2051}) {
            int[] v = inputs.ints(length, -9, 9);
            assertThat(ProbesKernels.on(device).product(device.copyOf(v)))
                    .isEqualTo(fold(0, length, i -> Probes.product(v, i), Probes::times));
        }
    }

    private void checkTotal(Device device, int planes, int rows, int columns) {
        float[][][] v = inputs.floats(planes, rows, columns);
        float expected = fold(
                0,
                planes,
                z -> fold(0, rows, y -> fold(0, columns, x -> v[z][y][x], Float::sum), Float::sum),
                Float::sum);
        try (Grid<float[][][]> grid = device.copyOf(v)) {
            assertThat(ProbesKernels.on(device).total(grid))
                    .as("%d x %d x %d", planes, rows, columns)
                    .isEqualTo(expected);
        }
    }

    private static Extremes max(Extremes a, Extremes b) {
        return new Extremes(
                Math.max(a.real(), b.real()), (short) Math.max(a.small(), b.small()), Math.max(a.whole(), b.whole()));
    }
}
