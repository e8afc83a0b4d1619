package dev.heddle.it.scatter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Tools;
import dev.heddle.it.support.TunedDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Scatters with operators and with several coordinates, against plain loops over their methods. */
class MergeTest {
    private final Random random = new Random(17);

    @OnEveryDevice
    void addsToWhatTheCellsHold(Device device) {
        Grid<int[]> cells = device.copyOf(new int[] {10, 10, 10});
        DepositsKernels.on(device).countInto(cells, device.copyOf(new int[] {1, 1}));
        assertThat(cells.toArray()).containsExactly(10, 12, 10);
    }

    @OnEveryDevice
    void sumsOfDoublesKeepTheOrderOfALoop(Device device) {
        for (int groups : new int[] {0, 1, 3, 300, 70_001}) {
            for (int rows : new int[] {0, 1, 700, 5003}) {
                checkGroups(device, rows, groups, 1);
            }
        }
    }

    @Tag("large")
    @OnEveryDevice
    void aGroupByGivesOneResultInEveryRun(Device device) {
        // The doubles would take hours over the full size.
        boolean full = device.name().matches("(cuda|hip):.*")
                ? System.getenv("HEDDLE_EMULATE_KERNELS") == null
                : Tools.LONG && device.name().matches("(cpu|opencl).*");
        checkGroups(device, full ? 50_000_000 : 20_011, 16, full ? 20 : 3);
        checkGroups(device, full ? 50_000_000 : 20_011, 1_000_003, full ? 20 : 3);
    }

    @OnEveryDevice
    void viewsServeAsOutputsOfSeveralAxes(Device device) {
        for (Layout layout : Layout.values()) {
            checkSpread(device, layout, 40, new int[] {9, 13});
        }
        checkSpread(device, Layout.WHOLE, 900, new int[] {21, 37});
    }

    @OnEveryDevice
    void anOperatorOfOnesOwnNeedNotBeAssociative(Device device) {
        checkVisits(device, 3, 50);
        checkVisits(device, 700, 5);
    }

    @Tag("large")
    @OnEveryDevice
    void everyScheduleKeepsTheOrder(Device device) {
        Forcing.each(device, List.of("one-block", "buckets", "serial"), () -> {
            checkGroups(device, 1, 1, 1);
            checkGroups(device, 1500, 1, 1);
            checkGroups(device, 1500, 900, 1);
            checkVisits(device, 3, 130);
        });
        Forcing.each(device, List.of("shared-bins", "global-bins"), () -> checkFreeOrder(device, 700, 90, 100));
    }

    /** Sorted keys give long runs of one cell, which end anywhere. */
    @Tag("large")
    @OnEveryDevice
    void runsOfOneCellKeepTheOrder(Device device) {
        int[] keys = Arrays.stream(keys(3000, 70)).sorted().toArray();
        Forcing.each(device, List.of("one-block", "buckets"), () -> checkGroups(device, keys, 70, 1));
    }

    @Tag("large")
    @OnEveryDevice
    void aValueMayBeAWideRecord(Device device) {
        int[] keys = keys(1100, 3);
        long[] fourthLast = new long[3];
        Arrays.setAll(fourthLast, cell -> {
            int[] rows =
                    IntStream.range(0, keys.length).filter(i -> keys[i] == cell).toArray();
            return rows[rows.length - 4] + 3L;
        });
        Cells.assertHolds(
                DepositsKernels.on(device).history(3, device.copyOf(keys)).a().d(), fourthLast);
    }

    @OnEveryDevice
    void anyOrderWillDoForExactOperatorsAndUnderFastMath(Device device) {
        checkFreeOrder(device, 10, 300, 200);
        checkFreeOrder(device, 3001, 5, 7);
    }

    @OnEveryDevice
    void withNoOperatorOneWholeValueStays(Device device) {
        int[] keys = keys(3000, 5 * 64);
        int[][][][] marks =
                DepositsKernels.on(device).mark(5, 3, 4, 4, device.copyOf(keys)).toArray();
        Cells.forEach(new int[4], new int[] {5, 3, 4, 4}, at -> {
            int key = at[0] << 6 | at[1] << 4 | at[2] << 2 | at[3];
            int serial = marks[at[0]][at[1]][at[2]][at[3]];
            assertThat(serial == 0 ? Arrays.stream(keys).noneMatch(other -> other == key) : keys[serial - 1] == key)
                    .isTrue();
        });

        int[] ys = keys(3000, 4);
        int[] xs = keys(3000, 5);
        DepositsKernels.PlaceResult placed =
                DepositsKernels.on(device).place(4, 5, device.copyOf(ys), device.copyOf(xs));
        int[][] serials = placed.serial().toArray();
        long[][] negated = placed.negated().toArray();
        Cells.forEach(new int[2], new int[] {4, 5}, at -> {
            int serial = serials[at[0]][at[1]];
            assertThat(new int[] {ys[serial - 1], xs[serial - 1]}).isEqualTo(at);
            assertThat(negated[at[0]][at[1]]).isEqualTo(-serial);
        });
    }

    @OnEveryDevice
    void anOutputMayBeItsOwnInput(Device device) {
        int[] keys = keys(500, 500);
        int[] expected = keys.clone();
        Arrays.stream(keys).filter(key -> key >= 0 && key < 500).forEach(key -> expected[key]++);
        Grid<int[]> grid = device.copyOf(keys);
        DepositsKernels.on(device).countInto(grid, grid);
        Cells.assertHolds(grid, expected);
    }

    @OnEveryDevice
    void elementsAndOperatorsFailAsInJava(Device device) {
        DepositsKernels kernels = DepositsKernels.on(device);
        Grid<int[]> keys = device.copyOf(new int[] {0, 7, 1});
        for (int length : new int[] {0, 2}) {
            assertThatThrownBy(() -> kernels.countExactly(length, keys, device.copyOf(new int[] {1, 0, 1}))
                            .toArray())
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageContaining("i=1");
        }
        Grid<int[]> nearlyFull = device.copyOf(new int[] {0, Integer.MAX_VALUE - 99});
        assertThatThrownBy(() -> {
                    kernels.countExactlyInto(nearlyFull, keys, device.copyOf(new int[] {1, 1, 1}));
                    device.synchronize();
                })
                .isInstanceOf(ArithmeticException.class)
                .hasMessageContaining("Overflow of Math.addExact");
    }

    /** The tuner rehearses a call on the program's own grids. */
    @OnTheCpu
    void tuningMergesEachElementOnce(@TempDir Path directory) {
        TunedDevice.run(
                "cpu",
                device -> {
                    addsToWhatTheCellsHold(device);
                    assertThat(SievesKernels.on(device)
                                    .large(device.copyOf(new float[] {0, 2}), 1)
                                    .toArray())
                            .containsExactly(1);
                },
                "tune=true",
                "tuning=" + directory.resolve("tuning"));
    }

    @OnEveryDevice
    void refusesShapesThatMakeNoSense(Device device) {
        DepositsKernels kernels = DepositsKernels.on(device);
        Grid<int[]> keys = device.copyOf(new int[3]);
        assertThatThrownBy(() -> kernels.peak(2, -1, keys, keys))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("the length is -1");
        assertThatThrownBy(() -> kernels.placeInto(
                        device.zeros(int[][].class, 2, 3), device.zeros(long[][].class, 2, 4), keys, keys))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("has shape [2, 4], but")
                .hasMessageContaining("has shape [2, 3]");
    }

    @Tag("large")
    @OnTheCpu
    void threadsDoNotChangeTheResult() {
        try (Cpus cpus = Cpus.withThreadCounts()) {
            cpus.each(device -> {
                checkGroups(device, 600_011, 5, 1);
                checkGroups(device, 600_011, 200_003, 1);
                checkGroups(device, 300_007, 3_000_017, 1);
                checkSpread(device, Layout.WHOLE, 50_000, new int[] {700, 500});
                checkVisits(device, 30, 3001);
                checkFreeOrder(device, 300_007, 5, 7);
            });
        }
    }

    @OnTheCpu
    void outputsMaySpanSeveralArrays() {
        try (Cpus cpus = Cpus.withSmallChunks()) {
            cpus.each(device -> checkSpread(device, Layout.WHOLE, 900, new int[] {61, 37}));
            cpus.each(device -> checkGroups(device, 5003, 3001, 1));
        }
    }

    private void checkGroups(Device device, int rows, int groups, int runs) {
        checkGroups(device, keys(rows, groups), groups, runs);
    }

    private void checkGroups(Device device, int[] keys, int groups, int runs) {
        int rows = keys.length;
        double[] values = random.doubles(rows)
                .map(value -> Math.scalb(value - 0.5, random.nextInt(30)))
                .toArray();
        double[] expected = new double[groups];
        for (int i = 0; i < rows; i++) {
            if (keys[i] >= 0 && keys[i] < groups) {
                expected[keys[i]] += values[i];
            }
        }
        try (Grid<int[]> keyGrid = device.copyOf(keys);
                Grid<double[]> valueGrid = device.copyOf(values)) {
            for (int run = 0; run < runs; run++) {
                try (Grid<double[]> sums = DepositsKernels.on(device).sum(groups, keyGrid, valueGrid)) {
                    assertThat(Arrays.mismatch(sums.toArray(), expected))
                            .as("%s rows in %s groups", rows, groups)
                            .isEqualTo(-1);
                }
            }
        }
    }

    private void checkSpread(Device device, Layout layout, int points, int[] shape) {
        int[][] cell = Stream.generate(() ->
                        new int[] {random.nextInt(shape[0] + 3) - 2, random.nextInt(shape[1] + 3) - 2})
                .limit(points)
                .toArray(int[][]::new);
        float[] charge = (float[]) Cells.random(Primitive.FLOAT, new int[] {points}, random);
        float[][] field = (float[][]) Cells.random(Primitive.FLOAT, shape, random);
        int[] lower = {1, -1, 0};
        int[] upper = {points, 1, 3};
        try (Layout.Placed placed = layout.place(device, field, shape)) {
            @SuppressWarnings("unchecked") // It was placed from that array.
            Grid<float[][]> view = (Grid<float[][]>) (Grid<?>) placed.view();
            DepositsKernels.on(device)
                    .within(Region.between(lower, upper))
                    .spreadInto(view, device.copyOf(cell), device.copyOf(charge));
            Cells.forEach(lower, upper, at -> {
                Deposits.Cell add = Deposits.spread(cell, charge, at[0], at[1], at[2]);
                if (isInside(add.y(), add.x(), shape[0], shape[1])) {
                    field[add.y()][add.x()] += add.value();
                }
            });
            placed.assertHolds(field, layout.name());
        }
    }

    private void checkVisits(Device device, int rows, int columns) {
        int[][] keys = Stream.generate(() -> keys(columns, 6 * 32)).limit(rows).toArray(int[][]::new);
        long[][][] hashes = new long[6][3][8];
        byte[][][] visits = new byte[6][3][8];
        Cells.forEach(new int[2], new int[] {rows, columns}, at -> {
            Deposits.Visit visit = Deposits.visit(keys, at[0], at[1]);
            if (isInside(visit.z(), visit.y(), 6, 3)) {
                long[] hash = hashes[visit.z()][visit.y()];
                byte[] count = visits[visit.z()][visit.y()];
                Deposits.Trail trail =
                        Deposits.follow(new Deposits.Trail(hash[visit.x()], count[visit.x()]), visit.trail());
                hash[visit.x()] = trail.hash();
                count[visit.x()] = trail.visits();
            }
        });
        DepositsKernels.VisitResult result = DepositsKernels.on(device).visit(6, 3, 8, device.copyOf(keys));
        Cells.assertHolds(result.hash(), hashes);
        Cells.assertHolds(result.visits(), visits);

        Grid<long[][][]> alone = device.zeros(long[][][].class, 6, 3, 8);
        DepositsKernels.on(device).visitInto(alone, null, device.copyOf(keys));
        Cells.assertHolds(alone, hashes, "with a component discarded");
    }

    private void checkFreeOrder(Device device, int count, int rows, int columns) {
        int[] ys = keys(count, rows);
        int[] xs = keys(count, columns);
        float[][] sums = new float[rows][columns];
        short[][] peaks = new short[rows][columns];
        Arrays.stream(sums).forEach(row -> Arrays.fill(row, 2));
        Arrays.stream(peaks).forEach(row -> Arrays.fill(row, Short.MIN_VALUE));
        Grid<float[][]> sumGrid = device.copyOf(sums);
        for (int i = 0; i < count; i++) {
            if (isInside(ys[i], xs[i], rows, columns)) {
                sums[ys[i]][xs[i]] += Deposits.quarters(ys, xs, i).value();
                peaks[ys[i]][xs[i]] = (short)
                        Math.max(peaks[ys[i]][xs[i]], Deposits.peak(ys, xs, i).value());
            }
        }
        DepositsKernels.on(device).quartersInto(sumGrid, device.copyOf(ys), device.copyOf(xs));
        Cells.assertHolds(sumGrid, sums);
        Cells.assertHolds(DepositsKernels.on(device).peak(rows, columns, device.copyOf(ys), device.copyOf(xs)), peaks);
    }

    private static boolean isInside(int y, int x, int rows, int columns) {
        return y >= 0 && y < rows && x >= 0 && x < columns;
    }

    /** Some lie just outside the output, and some far. */
    private int[] keys(int count, int length) {
        int[] keys = random.ints(count, -1, length + 1).toArray();
        if (count > 5) {
            keys[2] = Integer.MIN_VALUE;
            keys[4] = Integer.MAX_VALUE;
        }
        return keys;
    }
}
