package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.gpu.Probes.Affine;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

class ScanStrategiesTest {
    private final Inputs inputs = new Inputs();

    @OnEveryGpu
    void runningSumsKeepTheirOrderAroundEveryVectorWarpBlockAndTileSize(Device device) {
        Forcing.each(strategies(device, "general", "small-segments", "large-segments"), () -> {
            for (int size : new int[] {2, 4, 8, 16, 32, 128, 1024, 2048, 8192}) {
                for (int length = size - 1; length <= size + 1; length++) {
                    checkRunning(device, size > 16 ? 1 : 5, length);
                }
            }
            checkRunning(device, 3, 300);
            checkRunning(device, 2, 24_580);
        });
    }

    @OnEveryGpu
    @Tag("large")
    void runningSumsKeepTheirOrderOverManyTiles(Device device) {
        Forcing.each(strategies(device, "general"), () -> checkRunning(device, 1, 1_100_009));
        checkRunning(device, 100_003, 3);
        checkRunning(device, 3, 100_003);
    }

    @OnEveryGpu
    void anExclusiveScanDownColumnsStartsFromTheIdentityAndUsesItNowhereElse(Device device) {
        int[][] shapes = {{1, 1}, {2, 1030}, {9, 5}, {63, 64}, {65, 68}, {300, 33}, {4099, 3}};
        Forcing.each(strategies(device, "general", "outer-axis"), () -> {
            for (int[] shape : shapes) {
                int[][] v = inputs.ints(shape[0], shape[1]);
                ProbesKernels.BeforeResult result = ProbesKernels.on(device).before(device.copyOf(v));
                int[][] scales = result.scale().toArray();
                long[][] shifts = result.shift().toArray();
                for (int column = 0; column < shape[1]; column++) {
                    int x = column;
                    List<Affine> expected = new ArrayList<>(List.of(Probes.UNIT));
                    expected.addAll(PromisedOrder.scan(shape[0] - 1, y -> Probes.before(v, y, x), Probes::then));
                    assertThat(IntStream.range(0, shape[0])
                                    .mapToObj(y -> new Affine(scales[y][x], shifts[y][x]))
                                    .toList())
                            .as("%s at %d", Arrays.toString(shape), x)
                            .isEqualTo(expected);
                }
            }
        });
    }

    /** OpenCL does not let blocks wait for each other. */
    private static List<String> strategies(Device device, String... others) {
        Stream<String> passes =
                device.name().startsWith("opencl") ? Stream.of("two-pass") : Stream.of("two-pass", "look-back");
        return Stream.concat(passes, Stream.of(others)).toList();
    }

    private void checkRunning(Device device, int rows, int columns) {
        float[][] v = inputs.floats(rows, columns);
        float[][] expected = new float[rows][columns];
        for (int y = 0; y < rows; y++) {
            float[] row = v[y];
            List<Float> totals = PromisedOrder.scan(columns, x -> row[x], Float::sum);
            for (int x = 0; x < columns; x++) {
                expected[y][x] = totals.get(x);
            }
        }
        try (Grid<float[][]> grid = device.copyOf(v);
                Grid<float[][]> totals = ProbesKernels.on(device).running(grid)) {
            float[][] found = totals.toArray();
            for (int y = 0; y < rows; y++) {
                assertThat(Arrays.mismatch(found[y], expected[y]))
                        .as("first wrong cell in row %d of %d x %d", y, rows, columns)
                        .isEqualTo(-1);
            }
        }
    }
}
