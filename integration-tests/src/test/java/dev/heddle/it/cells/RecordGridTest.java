package dev.heddle.it.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.heddle.it.cells.Waters.Ground;
import dev.heddle.it.cells.Waters.Site;
import dev.heddle.it.cells.Waters.Water;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Grids of records, in copies, views and kernels. */
@SuppressWarnings("EnumOrdinal") // A kernel may take an enum as a subscript.
class RecordGridTest {
    private static final double DT = 0.125;

    @OnEveryDevice
    void copiesKeepEveryComponent(Device device) {
        Site[] sites = sites(12);
        Grid<Site[]> grid = device.copyOf(sites);
        assertThat(grid.toArray()).isEqualTo(sites);
        assertThat(grid.toString()).startsWith("Grid<Site[]> [12]");
        try (Device other = Device.open("reference")) {
            assertThat(device.copyOf(other.copyOf(grid)).toArray()).isEqualTo(sites);
        }

        Site[][] folded = new Site[3][4];
        device.copyOf(Site[][].class, sites, 3, 4).copyTo(folded);
        assertThat(Stream.of(folded).flatMap(Stream::of)).containsExactly(sites);
        assertThat(grid.reshape(Site[][].class, 3, 4)
                        .transpose()
                        .slice(0, 1, 4, 2)
                        .toArray())
                .isDeepEqualTo(new Site[][] {{sites[1], sites[5], sites[9]}, {sites[3], sites[7], sites[11]}});

        grid.slice(0, 1, 12).copyFrom(grid.slice(0, 0, 11));
        System.arraycopy(sites, 0, sites, 1, 11);
        assertThat(grid.toArray()).isEqualTo(sites);

        assertThat(device.zeros(Site[].class, 1).toArray())
                .containsExactly(new Site(Ground.SAND, new Water(0, 0, 0), false));
        assertThat(device.zeros(Site[][][].class, 2, 0, 3).toArray()).isEqualTo(new Site[2][0][3]);
    }

    @OnEveryDevice
    void aComponentIsAView(Device device) {
        Site[] sites = sites(5);
        Grid<Site[]> grid = device.copyOf(sites);
        Grid<Site[]> tail = grid.slice(0, 3, 5);
        Grid<Water[]> water = tail.component(Water[].class, "water");
        water.fill(7);
        tail.component(float[].class, "water.hv").copyFrom(new float[] {1, 2});
        tail.component(int[].class, "ground").fill(2);

        sites[3] = new Site(Ground.CLAY, new Water(7, 7, 1), sites[3].wet());
        sites[4] = new Site(Ground.CLAY, new Water(7, 7, 2), sites[4].wet());
        assertThat(grid.toArray()).isEqualTo(sites);

        Grid<double[]> depth = water.component(double[].class, "h");
        water.close();
        assertThatIllegalStateException()
                .isThrownBy(depth::toArray)
                .withMessageEndingWith("is a view of a closed grid");
        Grid<boolean[]> wet = tail.component(boolean[].class, "wet");
        assertThat(wet.toArray()).containsExactly(sites[3].wet(), sites[4].wet());
        grid.close();
        assertThatIllegalStateException().isThrownBy(wet::toArray).withMessageEndingWith("is a view of a closed grid");
    }

    @OnEveryDevice
    @SuppressWarnings("try") // A batch need only be open.
    void aStateIsReplacedWhole(Device device) {
        WatersKernels waters = WatersKernels.on(device);
        Water[][] start = sea(9, 37);
        Grid<Water[][]> q = device.copyOf(start);
        assertThat(waters.advance(q, DT).toArray()).isDeepEqualTo(advanced(start, 1));

        waters.advanceSteps(5, q, DT);
        assertThat(q.toArray()).isDeepEqualTo(advanced(start, 5));

        Grid<Water[][]> view = device.zeros(Water[][].class, 40, 9).transpose().slice(1, 2, 39);
        try (Batch batch = device.batch()) {
            waters.advanceInto(q, q, DT);
            try (Grid<Water[][]> between = waters.advance(q, DT)) {
                waters.advanceInto(view, between, DT);
            }
            waters.advanceSteps(2, view, DT);
        }
        assertThat(view.toArray()).isDeepEqualTo(advanced(start, 10));
    }

    @OnEveryDevice
    void aFillIsEveryComponents(Device device) {
        Site[] sites = sites(7);
        Grid<Site[]> grid = device.copyOf(sites);
        Grid<int[]> visits = device.zeros(int[].class, 7);
        WatersKernels.on(device).shiftSteps(2, grid, visits);

        Site fill = new Site(Ground.ROCK, new Water(1, 1, 1), true);
        Site[] extended = Stream.concat(Stream.of(fill, fill), Stream.of(sites)).toArray(Site[]::new);
        assertThat(grid.toArray()).isEqualTo(Arrays.copyOf(extended, 7));
        assertThat(visits.toArray())
                .isEqualTo(IntStream.range(0, 7)
                        .map(i -> (int) Stream.of(extended[i], extended[i + 1])
                                .filter(site -> site.ground() == Ground.ROCK)
                                .count())
                        .toArray());
    }

    @OnEveryDevice
    @Tag("large")
    void otherKernelsWriteAGridOfRecords(Device device) {
        WatersKernels waters = WatersKernels.on(device);
        Water[][] sea = sea(6, 11);
        Water most = Stream.of(sea)
                .flatMap(Stream::of)
                .reduce((a, b) -> new Water(5, Math.max(a.hu(), b.hu()), Math.max(a.hv(), b.hv())))
                .orElseThrow();
        Grid<Water[]> out = device.zeros(Water[].class, 3);
        waters.mostInto(out.slice(0, 1, 2), device.copyOf(sea), 0);
        Water[] expected = {new Water(0, 0, 0), most, new Water(0, 0, 0)};
        assertThat(out.toArray()).isEqualTo(expected);

        Site[] sites = sites(50);
        waters.pourInto(out, device.copyOf(sites));
        Stream.of(sites).filter(Site::wet).forEach(site -> {
            Water held = expected[site.ground().ordinal()];
            Water added = site.water();
            expected[site.ground().ordinal()] =
                    new Water(held.h() + added.h(), held.hu() + added.hu(), held.hv() + added.hv());
        });
        assertThat(out.toArray()).isEqualTo(expected);
    }

    @OnEveryDevice
    void aFailureNamesTheParameter(Device device) {
        Grid<Water[][]> q = device.copyOf(sea(1, 11));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> WatersKernels.on(device).most(q, 1))
                .withMessageStartingWith("Index 11 out of bounds for length 11 on axis 1 of q in kernel Waters.most")
                .withMessageEndingWith("at y=0, x=10");
    }

    @OnEveryDevice
    @SuppressWarnings("unchecked") // The types are wrong on purpose.
    void aWrongArgumentIsNamed(Device device) {
        WatersKernels waters = WatersKernels.on(device);
        Grid<Water[][]> q = device.zeros(Water[][].class, 2, 2);
        Grid<?> sites = device.zeros(Site[][].class, 2, 2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> waters.advance((Grid<Water[][]>) sites, DT))
                .withMessage("Waters.advance: argument q holds Site[][], not Water[][]");
        assertThatNullPointerException()
                .isThrownBy(() -> waters.advanceInto(null, q, DT))
                .withMessage("Waters.advance: argument out is null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> waters.mostInto(device.zeros(Water[].class, 2), q, 0))
                .withMessageContaining("has length 2");
        q.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> waters.advanceSteps(1, q, DT))
                .withMessage("Waters.advance: argument q is closed");
    }

    /** By the method, on a copy with the cells that wrap around. */
    private static Water[][] advanced(Water[][] start, int steps) {
        int rows = start.length, columns = start[0].length;
        Water[][] extended = new Water[rows + 2][columns + 2];
        for (int y = 0; y < rows + 2; y++) {
            Water[] row = start[Math.floorMod(y - 1, rows)];
            Arrays.setAll(extended[y], x -> row[Math.floorMod(x - 1, columns)]);
        }
        Water[][] next = new Water[rows][columns];
        IntStream.range(0, rows).forEach(y -> Arrays.setAll(next[y], x -> Waters.advance(extended, DT, y + 1, x + 1)));
        return steps == 1 ? next : advanced(next, steps - 1);
    }

    private static Water[][] sea(int rows, int columns) {
        Random random = new Random(rows);
        return Stream.generate(() ->
                        Stream.generate(() -> water(random)).limit(columns).toArray(Water[]::new))
                .limit(rows)
                .toArray(Water[][]::new);
    }

    private static Site[] sites(int count) {
        Random random = new Random(count);
        return Stream.generate(() -> new Site(Ground.values()[random.nextInt(3)], water(random), random.nextBoolean()))
                .limit(count)
                .toArray(Site[]::new);
    }

    private static Water water(Random random) {
        return new Water(random.nextDouble(), random.nextGaussian(), random.nextFloat());
    }
}
