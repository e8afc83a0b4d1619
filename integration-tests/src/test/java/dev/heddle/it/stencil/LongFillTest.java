package dev.heddle.it.stencil;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Random;
import java.util.stream.Stream;

/** A fill that no double can hold reaches taps, gathers and steps whole. */
class LongFillTest {
    @OnEveryDevice
    void twoCellsOfHalfTheRangeDoNotOverflow(Device device) {
        assertThat(DistancesKernels.on(device)
                        .beyond(device.copyOf(new long[1]), 5)
                        .toArray())
                .containsExactly(9223372036854775806L);
    }

    @OnEveryDevice
    void stepsSeeItAtEveryEdge(Device device) {
        Random random = new Random(1);
        long[][] expected =
                Stream.generate(() -> random.longs(68).toArray()).limit(40).toArray(long[][]::new);
        Grid<long[][]> grid = device.copyOf(expected);
        DistancesKernels.on(device).mixSteps(9, grid);
        for (int step = 0; step < 9; step++) {
            long[][] before = expected;
            expected = new long[40][68];
            for (int y = 0; y < 40; y++) {
                for (int x = 0; x < 68; x++) {
                    expected[y][x] = cell(before, y - 1, x)
                            + cell(before, y + 1, x)
                            + cell(before, y, x - 1)
                            + cell(before, y, x + 1);
                }
            }
        }
        assertThat(grid.toArray()).isDeepEqualTo(expected);
    }

    private static long cell(long[][] u, int y, int x) {
        return y < 0 || y >= u.length || x < 0 || x >= u[0].length ? Distances.FAR : u[y][x];
    }
}
