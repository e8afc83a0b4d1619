package dev.heddle.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.it.sweep.Recurrences.Pivot;
import dev.heddle.it.sweep.Recurrences.Wave;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** Sweeps against loops over their methods. */
public class SweepTest {
    private static final List<String> BOTH = List.of("general", "staged");
    private static final Pivot NO_PIVOT = new Pivot(0, 0);
    private static final Wave BOTTOM = new Wave(2, -3);

    private final Random random = new Random(3);

    @OnEveryDevice
    void sumsFromTheFarEnd(Device device) {
        RecurrencesKernels kernels = RecurrencesKernels.on(device);
        Grid<int[]> v = device.copyOf(new int[] {1, 2, 3});
        assertThat(kernels.fromTheEnd(0, v).toArray()).containsExactly(6, 5, 3);
        assertThat(kernels.within(Region.of(2)).fromTheEnd(10, v).toArray()).containsExactly(13, 12, 0);
    }

    @OnEveryDevice
    void takesAndGivesGridsOfRecords(Device device) {
        Wave[] waves = {new Wave(1, 2), new Wave(3, 4), new Wave(5, 6)};
        Grid<Wave[]> grid = RecurrencesKernels.on(device).swing(BOTTOM, device.copyOf(waves));
        assertThat(grid.toArray()).containsExactly(new Wave(-2, 4), new Wave(7, -8), new Wave(-3, 42));
        RecurrencesKernels.on(device).swingSteps(1, BOTTOM, grid);
        assertThat(grid.toArray()).containsExactly(new Wave(-5, 8), new Wave(15, 40), new Wave(37, 630));
    }

    /** The CPU cuts such a line into runs and into calls. */
    @OnEveryDevice
    @Tag("large")
    void aLongLineKeepsItsCarry(Device device) {
        int[] v = random.ints(150_001).toArray();
        long[] sums = new long[v.length];
        for (int i = v.length - 1; i >= 0; i--) {
            sums[i] = (i == v.length - 1 ? 7 : sums[i + 1]) + v[i];
        }
        Cells.assertHolds(RecurrencesKernels.on(device).fromTheEnd(7, device.copyOf(v)), sums);
    }

    @OnEveryDevice
    void solvesRowsOfAnyShapeInPlace(Device device) {
        for (int[] shape : new int[][] {{1, 1}, {3, 70}, {37, 35}, {35, 3}}) {
            Forcing.each(device, BOTH, () -> solve(device, shape));
        }
    }

    @OnTheCpu
    void solvesMoreAndLongerRowsThanAThreadTakesAtOnce() {
        try (Cpus cpus = new Cpus("threads=1", "threads=3", "chunk=5000")) {
            cpus.each(cpu -> {
                solve(cpu, new int[] {4200, 17});
                solve(cpu, new int[] {9, 9001});
                step(cpu, new int[] {3, 2, 4500}, 2);
                step(cpu, new int[] {5, 170, 90}, 1);
            });
        }
    }

    /** The grids are large enough for the CPU to store past its caches. */
    @OnTheCpu
    @SuppressWarnings("try") // A batch is only closed.
    void aBatchHasTheSameBits() {
        double[][] b = doubles(new int[] {1201, 1100}, 2.5);
        double[][] d = doubles(Cells.shape(b), 0);
        double[][] expected = solution(b, d);
        try (Device cpu = Device.open("cpu")) {
            Grid<double[][]> diagonal = cpu.copyOf(b);
            Grid<double[][]> alone = cpu.copyOf(d);
            Grid<double[][]> together = cpu.copyOf(d);
            solveInPlace(cpu, diagonal, alone);
            try (Batch batch = cpu.batch()) {
                solveInPlace(cpu, diagonal, together);
            }
            Cells.assertHolds(alone, expected);
            Cells.assertHolds(together, expected);
        }
    }

    @OnEveryDevice
    void stepsShowEachElementTheOldValues(Device device) {
        for (int steps = 1; steps <= 3; steps++) {
            int taken = steps;
            Forcing.each(device, BOTH, () -> step(device, new int[] {taken == 2 ? 2 : 37, 3, 35}, taken));
        }
    }

    @OnEveryDevice
    void aDiscardedComponentIsStillCarriedThroughViewsAndRegions(Device device) {
        int[] shape = {11, 4, 19};
        Region region = Region.between(new int[] {2, 1, 3}, new int[] {10, 4, 17});
        float[][][] u = (float[][][]) Cells.random(Primitive.FLOAT, shape, random);
        float[][][] before = (float[][][]) Cells.random(Primitive.FLOAT, shape, random);
        float[][][] expected = risen(u, before, 4, region).get(0);
        for (Layout layout : Layout.values()) {
            try (Layout.Placed own = layout.place(device, u, shape);
                    Layout.Placed other = layout.next().place(device, before, shape)) {
                Reflection.call(
                        RecurrencesKernels.on(device).within(region),
                        "riseInto",
                        Arrays.asList(own.view(), null, own.view(), other.view(), BOTTOM, 4));
                own.assertHolds(expected, layout.name());
            }
        }
    }

    @OnEveryDevice
    void aCarryMayBeASubscriptOfTheGridThatIsWritten(Device device) {
        int[][] links = links();
        int[][] expected = new int[links.length][links[0].length];
        for (int y = 0; y < links.length; y++) {
            for (int x = 0; x < links[0].length; x++) {
                expected[y][x] = Recurrences.chase(y == 0 ? 6 : expected[y - 1][x], links, y, x);
            }
        }
        Forcing.each(device, BOTH, () -> {
            Grid<int[][]> grid = device.copyOf(links);
            RecurrencesKernels.on(device).chaseInto(grid, 6, grid);
            Cells.assertHolds(grid, expected);
        });
    }

    @OnEveryDevice
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aFailureEndsItsLine(Device device) {
        int[][] links = links();
        Arrays.fill(links[4], 50);
        RecurrencesKernels kernels = RecurrencesKernels.on(device).within(Region.of(links.length, 40));
        Grid<int[][]> grid = device.copyOf(links);
        Forcing.each(
                device,
                BOTH,
                () -> assertThatThrownBy(() -> kernels.chase(6, grid).toArray())
                        .isInstanceOf(IndexOutOfBoundsException.class)
                        .hasMessageMatching(
                                "Index 100 out of bounds for length 41 on axis 1 of links in kernel Recurrences.chase .*, at y=5, x=\\d+"));
    }

    private int[][] links() {
        return (int[][]) Cells.filled(Primitive.INT, new int[] {13, 41}, at -> 1 + random.nextInt(20));
    }

    private void solve(Device device, int[] shape) {
        double[][] b = doubles(shape, 2.5);
        double[][] d = doubles(shape, 0);
        Grid<double[][]> grid = device.copyOf(d);
        solveInPlace(device, device.copyOf(b), grid);
        Cells.assertHolds(grid, solution(b, d));
    }

    private static void solveInPlace(Device device, Grid<double[][]> b, Grid<double[][]> d) {
        RecurrencesKernels kernels = RecurrencesKernels.on(device);
        try (RecurrencesKernels.EliminateResult pivots = kernels.eliminate(NO_PIVOT, b, d)) {
            kernels.substituteInto(pivots.rest(), 0, pivots.ratio(), pivots.rest());
            d.copyFrom(pivots.rest());
        }
    }

    private static double[][] solution(double[][] b, double[][] d) {
        double[][] ratio = new double[b.length][b[0].length];
        double[][] rest = new double[b.length][b[0].length];
        for (int y = 0; y < b.length; y++) {
            Pivot pivot = NO_PIVOT;
            for (int x = 0; x < b[y].length; x++) {
                pivot = Recurrences.eliminate(pivot, b, d, y, x);
                ratio[y][x] = pivot.ratio();
                rest[y][x] = pivot.rest();
            }
            double next = 0;
            for (int x = b[y].length - 1; x >= 0; x--) {
                next = Recurrences.substitute(next, ratio, rest, y, x);
                rest[y][x] = next;
            }
        }
        return rest;
    }

    private void step(Device device, int[] shape, int steps) {
        List<float[][][]> states = Stream.generate(() -> (float[][][]) Cells.random(Primitive.FLOAT, shape, random))
                .limit(2)
                .toList();
        Grid<float[][][]> u = device.copyOf(states.get(0));
        Grid<float[][][]> before = device.copyOf(states.get(1));
        RecurrencesKernels.on(device).riseSteps(steps, u, before, BOTTOM, 5);
        for (int step = 0; step < steps; step++) {
            states = risen(states.get(0), states.get(1), 5 + step, Region.of(shape));
        }
        Cells.assertHolds(u, states.get(0));
        Cells.assertHolds(before, states.get(1));
    }

    /** A direct call knows no boundary, so it gets the arrays with a margin of one cell. */
    private static List<float[][][]> risen(float[][][] u, float[][][] before, int t, Region region) {
        List<float[][][]> old = List.of(wrapped(u), wrapped(before));
        List<float[][][]> next = List.of((float[][][]) Cells.copy(u), (float[][][]) Cells.copy(before));
        for (int y = region.lower()[1]; y < region.upper()[1]; y++) {
            for (int x = region.lower()[2]; x < region.upper()[2]; x++) {
                Wave wave = BOTTOM;
                for (int z = region.upper()[0] - 1; z >= region.lower()[0]; z--) {
                    wave = Recurrences.rise(old.get(0), old.get(1), wave, t, z + 1, y + 1, x + 1);
                    next.get(0)[z][y][x] = wave.u();
                    next.get(1)[z][y][x] = wave.before();
                }
            }
        }
        return next;
    }

    private static float[][][] wrapped(float[][][] cells) {
        int[] shape = Cells.shape(cells);
        return (float[][][]) Cells.filled(
                Primitive.FLOAT,
                Arrays.stream(shape).map(extent -> extent + 2).toArray(),
                at -> cells[Math.floorMod(at[0] - 1, shape[0])][Math.floorMod(at[1] - 1, shape[1])][
                        Math.floorMod(at[2] - 1, shape[2])]);
    }

    private double[][] doubles(int[] shape, double least) {
        return Stream.generate(() -> random.doubles(shape[1], least, least + 1).toArray())
                .limit(shape[0])
                .toArray(double[][]::new);
    }
}
