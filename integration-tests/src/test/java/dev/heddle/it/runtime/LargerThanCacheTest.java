package dev.heddle.it.runtime;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Stencil;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Outputs of this size are stored past the caches, wherever a vector is aligned, and in several short native calls. */
@Tag("large")
class LargerThanCacheTest {
    private static final int ROWS = 2049;
    private static final int COLUMNS = 3001;

    record Pair(int sum, long product) {}

    @Stencil
    static Pair pair(@Boundary(Edge.WRAP) int[][] u, @Index int y, @Index int x) {
        return new Pair(u[y - 1][x] + u[y][x + 1], (long) u[y][x] * u[y + 1][x - 1]);
    }

    @Scan(value = Op.SUM, exclusive = true)
    static int before(int[] a, @Index int i) {
        return a[i];
    }

    @OnTheCpu
    void aStencilWritesOutputsThatAreAlignedAlikeOrNot() {
        Random random = new Random(1);
        int[][] u = Stream.generate(() -> random.ints(COLUMNS).toArray())
                .limit(ROWS)
                .toArray(int[][]::new);
        int[][] sums = new int[ROWS][COLUMNS];
        long[][] products = new long[ROWS][COLUMNS];
        for (int y = 0; y < ROWS; y++) {
            for (int x = 0; x < COLUMNS; x++) {
                sums[y][x] = u[(y + ROWS - 1) % ROWS][x] + u[y][(x + 1) % COLUMNS];
                products[y][x] = (long) u[y][x] * u[(y + 1) % ROWS][(x + COLUMNS - 1) % COLUMNS];
            }
        }
        try (Device device = Device.open("cpu")) {
            Grid<int[][]> input = device.copyOf(u);
            Grid<int[][]> sum = device.zeros(int[][].class, ROWS, COLUMNS);
            Grid<long[][]> room = device.zeros(long[][].class, ROWS, COLUMNS + 3);
            for (int shift : new int[] {0, 3}) {
                Grid<long[][]> product = room.slice(1, shift, shift + COLUMNS);
                LargerThanCacheTestKernels.on(device).pairInto(sum, product, input);
                Cells.assertHolds(sum, sums);
                Cells.assertHolds(product, products);
            }
        }
    }

    @OnTheCpu
    void aScanWritesAnOutputThatIsNotAligned() {
        int[] a = new Random(2).ints(ROWS * COLUMNS).toArray();
        int[] totals = new int[a.length];
        for (int i = 1; i < a.length; i++) {
            totals[i] = totals[i - 1] + a[i - 1];
        }
        try (Device device = Device.open("cpu")) {
            Cells.assertHolds(LargerThanCacheTestKernels.on(device).before(device.copyOf(a)), totals);
        }
    }
}
