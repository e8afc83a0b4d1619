package dev.heddle.it.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import org.junit.jupiter.api.Test;

/** A grid of ones with more than 2³¹ cells, the last of which is a five. Two such grids exist at a time. */
class HugeGrid {
    static final long MEMORY_BYTES = 5L << 30;

    private static final int SIDE = 26_757;
    private static final long CELLS = 3L * SIDE * SIDE;

    @Test
    void everyCellIsReached() {
        try (Device device = Device.open()) {
            ChoresKernels kernels = ChoresKernels.on(device);
            Grid<byte[][][]> u = device.zeros(byte[][][].class, 3, SIDE, SIDE);
            assertThat(u.size()).isEqualTo(CELLS).isGreaterThan(1L << 31);
            u.fill(1);
            corner(u).copyFrom(new byte[][][] {{{1, 1}}, {{1, 1}}, {{1, 5}}});

            assertThat(kernels.count(6, u).toArray()).containsExactly(0, CELLS - 1, 0, 0, 0, 1);
            try (Grid<byte[][][]> next = kernels.spread(u)) {
                assertThat(corner(next).toArray()).isEqualTo(new byte[][][] {{{3, 7}}, {{3, 3}}, {{11, 3}}});
                assertThat(kernels.total(next)).isEqualTo(3 * (CELLS + 4));
            }
            try (Grid<byte[][][]> running = kernels.running(u)) {
                assertThat(corner(running).toArray()).isEqualTo(new byte[][][] {{{1, 1}}, {{2, 2}}, {{3, 7}}});
            }
        }
    }

    /** The last two cells of each plane. */
    private static Grid<byte[][][]> corner(Grid<byte[][][]> grid) {
        return grid.slice(1, SIDE - 1, SIDE).slice(2, SIDE - 2, SIDE);
    }
}
