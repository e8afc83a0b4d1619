package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Seeded runs of calls on three grids and a slab against plain loops: in any blocks, at any depth, and in batches or not. */
@Tag(Jobs.TAG)
@SuppressWarnings("try") // A batch need only be open.
class RandomPrograms {
    private static final int GRIDS = 3;
    private static final int CALLS = 14;

    @Test
    void haveTheBitsOfPlainLoops() {
        List<String> layouts = Jobs.layouts();
        int programs = Integer.getInteger("heddle.test.programs", Tools.LONG ? 300 : Jobs.isOnTheDouble() ? 6 : 16);
        for (int seed = 0; seed < programs; seed++) {
            Random random = new Random(7919L * seed);
            String blocks = layouts.get(random.nextInt(layouts.size()));
            try (Device device = Jobs.open(1, random.nextInt(4), blocks)) {
                Program program = new Program(device, random);
                try (Batch batch = seed % 3 > 0 ? device.batch() : null) {
                    IntStream.range(0, CALLS).forEach(call -> program.callAny());
                }
                program.check("Seed " + seed + " in blocks " + blocks);
            }
        }
    }

    private static final class Program {
        private final Random random;
        private final CubesKernels kernels;
        private final int[] shape;
        private final int[] profile;
        private final Grid<int[]> profileGrid;
        private final List<int[][][]> plain = new ArrayList<>();
        private final List<Grid<int[][][]>> grids = new ArrayList<>();
        private final Region layer;
        private final Grid<int[][][]> slabGrid;
        private int[][][] slab;
        private final List<String> calls = new ArrayList<>();

        /** The kinds of call that it makes. Without the later ones its grids stay in their blocks, and its chains are long. */
        private final int kinds;

        Program(Device device, Random random) {
            this.random = random;
            kernels = CubesKernels.on(device);
            shape = random.ints(3, 1, random.nextInt(4) == 0 ? 6 : 26).toArray();
            kinds = random.nextBoolean() ? 9 : 15;
            profile = random.ints(shape[2]).toArray();
            profileGrid = device.copyOf(profile);
            for (int grid = 0; grid < GRIDS; grid++) {
                plain.add(PlainCubes.random(shape, random));
                grids.add(device.copyOf(plain.get(grid)));
            }
            layer = layer();
            slab = PlainCubes.random(extents(layer), random);
            slabGrid = device.copyOf(slab);
        }

        void callAny() {
            int to = random.nextInt(GRIDS);
            int from = random.nextInt(GRIDS);
            int other = (to + 1) % GRIDS;
            int far = random.nextInt(5) - 2;
            int steps = 1 + random.nextInt(6);
            int kind = random.nextInt(kinds);
            Grid<int[][][]> target = grids.get(to);
            Grid<int[][][]> source = grids.get(from);
            int[][][] u = plain.get(from);
            Region region = region();
            CubesKernels within = kernels.within(region);
            calls.add(kind + ": " + from + " to " + to + " in " + region);
            switch (kind) {
                case 0, 1 -> {
                    within.starInto(target, source);
                    store(to, region, PlainCubes.star(u));
                }
                case 2 -> {
                    within.diagonalInto(target, source, grids.get(other));
                    store(to, region, PlainCubes.diagonal(u, plain.get(other)));
                }
                case 3 -> {
                    within.placedInto(target, source, profileGrid, far);
                    store(to, region, PlainCubes.placed(u, profile, far));
                }
                case 4 -> {
                    slice(target, region.lower(), region.upper()).fill(far);
                    store(to, region, PlainCubes.cells(shape, (z, y, x) -> far));
                }
                case 5 -> shift(to, from, region);
                case 6 -> starOfView(to, from, region);
                case 7, 8 -> absorb(to, from);
                case 9 -> {
                    within.starSteps(steps, target);
                    IntStream.range(0, steps).forEach(step -> store(to, region, PlainCubes.star(plain.get(to))));
                }
                case 10 -> {
                    within.diagonalSteps(steps, target, grids.get(other));
                    IntStream.range(0, steps)
                            .forEach(step -> store(to, region, PlainCubes.diagonal(plain.get(to), plain.get(other))));
                }
                case 11 -> {
                    within.placedSteps(steps, target, profileGrid, far);
                    IntStream.range(0, steps)
                            .forEach(step -> store(to, region, PlainCubes.placed(plain.get(to), profile, far)));
                }
                case 12 -> {
                    kernels.within(Region.of(shape)).upwardsInto(target, far, source);
                    plain.set(to, PlainCubes.upwards(far, u));
                }
                case 13 -> {
                    kernels.starSteps(steps, slabGrid);
                    IntStream.range(0, steps).forEach(step -> slab = PlainCubes.star(slab));
                    assertThat(kernels.norm(slabGrid)).isEqualTo(PlainCubes.norm(slab));
                }
                default -> {
                    assertThat(kernels.within(Region.of(shape)).norm(source)).isEqualTo(PlainCubes.norm(u));
                    within.coarsenedInto(target, source);
                    store(to, region, PlainCubes.coarsened(u, shape));
                }
            }
        }

        void check(String what) {
            for (int grid = 0; grid < GRIDS; grid++) {
                Cells.assertHolds(
                        grids.get(grid), plain.get(grid), what + " of " + Arrays.toString(shape) + " after " + calls);
            }
            Cells.assertHolds(slabGrid, slab, what + " in " + layer + " after " + calls);
        }

        /** The slab takes from one grid, mostly at its own place, and gives to another. */
        private void absorb(int to, int from) {
            int[] lower = layer.lower();
            int[] corner =
                    random.nextInt(6) == 0 ? plus(lower, random.ints(3, -9, 10).toArray()) : lower;
            kernels.rememberedInto(slabGrid, slabGrid, grids.get(from), corner[0], corner[1], corner[2]);
            slab = PlainCubes.remembered(slab, plain.get(from), corner);
            slice(grids.get(to), lower, layer.upper()).copyFrom(slabGrid);
            store(to, layer, (z, y, x) -> slab[z - lower[0]][y - lower[1]][x - lower[2]]);
        }

        /** A few cells thick on one axis, and often clear of the edges on the others. */
        private Region layer() {
            int[] lower = new int[3];
            int[] upper = shape.clone();
            int thin = random.nextInt(3);
            for (int axis = 0; axis < 3; axis++) {
                if (axis == thin) {
                    int depth = Math.min(shape[axis], 1 + random.nextInt(5));
                    lower[axis] = random.nextInt(shape[axis] - depth + 1);
                    upper[axis] = lower[axis] + depth;
                } else if (shape[axis] > 2 && random.nextBoolean()) {
                    lower[axis]++;
                    upper[axis]--;
                }
            }
            return Region.between(lower, upper);
        }

        /** Copies a box from as near its place as a cell. */
        private void shift(int to, int from, Region region) {
            int[] by = new int[3];
            Arrays.setAll(
                    by,
                    axis -> Math.max(
                            -region.lower()[axis],
                            Math.min(shape[axis] - region.upper()[axis], random.nextInt(3) - 1)));
            slice(grids.get(to), region.lower(), region.upper())
                    .copyFrom(slice(grids.get(from), plus(region.lower(), by), plus(region.upper(), by)));
            int[][][] u = plain.get(from);
            store(to, region, (z, y, x) -> u[z + by[0]][y + by[1]][x + by[2]]);
        }

        /** The boundary rule then applies inside the grids. */
        private void starOfView(int to, int from, Region region) {
            int[] lower = region.lower();
            int[][][] u = plain.get(from);
            int[][][] star = PlainCubes.star(
                    PlainCubes.cells(extents(region), (z, y, x) -> u[z + lower[0]][y + lower[1]][x + lower[2]]));
            kernels.starInto(
                    slice(grids.get(to), lower, region.upper()), slice(grids.get(from), lower, region.upper()));
            store(to, region, (z, y, x) -> star[z - lower[0]][y - lower[1]][x - lower[2]]);
        }

        /** Mostly everything, and else an interior, a face or any box. */
        private Region region() {
            int[] lower = new int[3];
            int[] upper = shape.clone();
            int form = random.nextInt(8);
            int face = random.nextInt(3);
            for (int axis = 0; axis < 3; axis++) {
                if (form == 0 && shape[axis] > 2) {
                    lower[axis]++;
                    upper[axis]--;
                } else if (form == 1 && axis == face) {
                    lower[axis] = random.nextBoolean() ? 0 : shape[axis] - 1;
                    upper[axis] = lower[axis] + 1;
                } else if (form == 2) {
                    lower[axis] = random.nextInt(shape[axis]);
                    upper[axis] -= random.nextInt(shape[axis] - lower[axis]);
                }
            }
            return Region.between(lower, upper);
        }

        private void store(int grid, Region region, int[][][] cells) {
            store(grid, region, (z, y, x) -> cells[z][y][x]);
        }

        private void store(int grid, Region region, PlainCubes.Cell cell) {
            int[][][] next = (int[][][]) Cells.copy(plain.get(grid));
            Cells.forEach(
                    region.lower(), region.upper(), at -> next[at[0]][at[1]][at[2]] = cell.at(at[0], at[1], at[2]));
            plain.set(grid, next);
        }

        private static Grid<int[][][]> slice(Grid<int[][][]> grid, int[] lower, int[] upper) {
            return grid.slice(0, lower[0], upper[0])
                    .slice(1, lower[1], upper[1])
                    .slice(2, lower[2], upper[2]);
        }

        private static int[] extents(Region region) {
            return plus(
                    region.upper(),
                    IntStream.of(region.lower()).map(start -> -start).toArray());
        }

        private static int[] plus(int[] point, int[] by) {
            return IntStream.range(0, 3).map(axis -> point[axis] + by[axis]).toArray();
        }
    }
}
