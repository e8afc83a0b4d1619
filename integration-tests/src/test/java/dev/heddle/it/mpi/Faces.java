package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.mpi.link.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What grids in blocks hold and send. */
@Tag(Jobs.TAG)
class Faces {
    private static final int SIDE = 24;

    /** The blocks of a cube with the smallest faces, by the number of processes. */
    private static final Map<Integer, int[]> CUBIC =
            Map.of(4, new int[] {2, 2, 1}, 6, new int[] {3, 2, 1}, 8, new int[] {2, 2, 2});

    @Test
    void aStarSendsTheSmallestFacesAndNoEdges() {
        try (Device device = Jobs.open(0, 0, "")) {
            int[] counts = CUBIC.getOrDefault(device.processes(), new int[] {device.processes(), 1, 1});
            long faces = IntStream.of(counts).map(count -> count - 1).sum();
            Grid<int[][][]> u = device.zeros(int[][][].class, SIDE, SIDE, SIDE);
            World.Traffic sent =
                    Jobs.sentByAllDuring(() -> CubesKernels.on(device).star(u));
            assertThat(sent.bytes()).isEqualTo(2 * faces * SIDE * SIDE * Integer.BYTES);
            assertThat(sent.messages())
                    .isEqualTo(IntStream.of(counts)
                            .map(count -> 2 * (count - 1) * device.processes() / count)
                            .sum());
        }
    }

    /** The least is every cell from which so many steps of the star lead into another block. */
    @Test
    void deepHalosAreWithinAFifthOfTheLeast() {
        int[] counts = CUBIC.get(World.join().size());
        assumeTrue(counts != null, "a cube is cut along one axis");
        for (int depth : new int[] {1, 2, 3}) {
            long[] least = {0};
            Cells.forEach(
                    new int[3],
                    counts,
                    block -> Cells.forEach(new int[3], new int[] {SIDE, SIDE, SIDE}, cell -> {
                        int distance = 0;
                        for (int axis = 0; axis < 3; axis++) {
                            int width = SIDE / counts[axis];
                            distance += Math.max(
                                    0,
                                    Math.max(
                                            block[axis] * width - cell[axis],
                                            cell[axis] - ((block[axis] + 1) * width - 1)));
                        }
                        least[0] += distance > 0 && distance <= depth ? Integer.BYTES : 0;
                    }));
            try (Device device = Jobs.open(0, depth, "")) {
                Grid<int[][][]> u = device.zeros(int[][][].class, SIDE, SIDE, SIDE);
                assertThat(Jobs.sentByAllDuring(() -> CubesKernels.on(device).starSteps(depth, u))
                                .bytes())
                        .isBetween(least[0], least[0] * 6 / 5);
            }
        }
    }

    @Test
    void aGridWithAShortFirstAxisIsSharedOutEvenly() {
        assumeTrue(!Jobs.isOnTheDouble(), "the heap is watched");
        try (Device device = Jobs.open(0, 0, "")) {
            AtomicLong largest = new AtomicLong();
            Heap.watch(bytes -> largest.accumulateAndGet(bytes, Math::max));
            try (Grid<int[][][]> u = device.zeros(int[][][].class, 2, 480, 480)) {
                CubesKernels.on(device).starSteps(2, u);
                CubesKernels.on(device).norm(u);
                assertThat((double) largest.get()).isBetween(1.0, 1.2 * u.size() * Integer.BYTES / device.processes());
            } finally {
                Heap.watch(null);
            }
        }
    }

    /** The norm needs whole rows, and the other grid follows. */
    @Test
    void aSolverWithANormInEachStepMovesItsGridsOnce() {
        int[] shape = {40, SIDE, SIDE};
        try (Device device = Jobs.open(0, 0, Jobs.layouts().get(0))) {
            CubesKernels kernels = CubesKernels.on(device);
            int[][][] plain = PlainCubes.random(shape, new Random(1));
            List<Grid<int[][][]>> u =
                    new ArrayList<>(List.of(device.copyOf(plain), device.zeros(int[][][].class, shape)));
            for (int step = 0; step < 4; step++) {
                plain = PlainCubes.star(plain);
                float expected = PlainCubes.norm(plain);
                World.Traffic sent = Jobs.sentDuring(() -> {
                    kernels.starInto(u.get(1), u.get(0));
                    assertThat(kernels.norm(u.get(1))).isEqualTo(expected);
                    kernels.star(u.get(1)).close();
                });
                Collections.reverse(u);
                if (step > 1) {
                    assertThat(sent.bytes()).isLessThan(5L * SIDE * SIDE * Integer.BYTES);
                }
            }
        }
    }

    @Test
    void aSweepHandsItsCarriesOnBandByBand() {
        int[] shape = {SIDE, 32, 16};
        try (Device device = Jobs.withoutGathering(0)) {
            int[][][] plain = PlainCubes.random(shape, new Random(2));
            Grid<int[][][]> u = device.copyOf(plain);
            Grid<int[][][]> out = device.zeros(int[][][].class, shape);
            World.Traffic sent =
                    Jobs.sentByAllDuring(() -> CubesKernels.on(device).upwardsInto(out, 5, u));
            long cuts = device.processes() - 1L;
            // A halo and eight bands of carries cross each cut.
            assertThat(sent).isEqualTo(new World.Traffic(9 * cuts, 2 * cuts * 32 * 16 * Integer.BYTES));
            Cells.assertHolds(out, PlainCubes.upwards(5, plain));
        }
    }

    @Test
    void aKernelPacksTheFacesThatGoFromGpuToGpu() {
        assumeTrue(Jobs.isOnTheDouble() && World.join().takesPointersOf("cuda"), "halos pass through the host");
        try (Device device = Jobs.open(0, 2, Jobs.layouts().get(0))) {
            int[][][] plain = PlainCubes.random(new int[] {SIDE, SIDE, SIDE}, new Random(4));
            Grid<int[][][]> u = device.copyOf(plain);
            Grid<int[][][]> out = device.zeros(int[][][].class, u.shape());
            DriverDouble.calls();
            CubesKernels.on(device).starInto(out, u);
            assertThat(DriverDouble.calls()).containsKey("cuLaunchKernel").doesNotContainKey("cuMemcpy3DAsync_v2");
            Cells.assertHolds(out, PlainCubes.star(plain));
        }
    }

    @Test
    void aFailureNamesItsElementInTheWholeGrid() {
        try (Device device = Jobs.open(0, 0, Jobs.layouts().get(0))) {
            Grid<int[][][]> u = device.copyOf(
                    PlainCubes.cells(new int[] {9, 11, 13}, (z, y, x) -> z == 7 && y == 9 && x == 11 ? 0 : 1));
            assertThatThrownBy(() -> CubesKernels.on(device).quotients(u))
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageContainingAll("z=7", "y=9", "x=11");
        }
    }

    @Test
    void blocksThatDoNotFitTheJobAreRefused() {
        assertThatThrownBy(() -> Jobs.open(0, 0, "7x11"))
                .hasMessageContaining("heddle.mpi.blocks is '7x11', which makes 77 blocks");
        assertThatThrownBy(() -> Jobs.open(0, 0, "2x0"))
                .hasMessageContaining("heddle.mpi.blocks is '2x0', not the processes along");
    }
}
