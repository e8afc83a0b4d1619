package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.Cells;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What merging scatters and filters send. */
@Tag(Jobs.TAG)
class Deposits {
    private final Random random = new Random(8);

    @Test
    void aFewElementsTravelToAFieldThatIsTooLargeToGather() {
        assertThat(bytesToDeposit(50, 700, 600)).isLessThan(10_000);
    }

    @Test
    void aSmallOutputTravelsToElementsThatAreTooManyToGather() {
        assertThat(bytesToDeposit(Jobs.isOnTheDouble() ? 20_000 : 200_000, 5, 6))
                .isLessThan(10_000);
    }

    @Test
    void aScatterIsRefusedIfNeitherMayTravel() {
        try (Device device = Jobs.withoutGathering(0)) {
            assumeTrue(device.processes() > 1, "nothing travels within one process");
            assertThatThrownBy(() -> SpreadKernels.on(device)
                            .deposit(30, 20, device.copyOf(new int[9][2]), device.copyOf(new float[9])))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("the output [30, 20]")
                    .hasMessageContaining("heddle.mpi.gather");
        }
    }

    @Test
    void aFilterRunsOnWindowsAndKeepsTheTrueIndices() {
        try (Device device = Jobs.withoutGathering(0)) {
            for (int length : new int[] {1, 3, 10_007}) {
                float[] u = Jobs.floats(1, length)[0];
                Cells.assertHolds(
                        SpreadKernels.on(device).rises(device.copyOf(u)),
                        IntStream.range(0, length)
                                .filter(i -> u[i] > u[(i + length - 1) % length] && i % 3 != 0)
                                .toArray());
            }
        }
    }

    private long bytesToDeposit(int points, int rows, int columns) {
        int[][] cells = Stream.generate(() -> new int[] {random.nextInt(rows + 2) - 1, random.nextInt(3)})
                .limit(points)
                .toArray(int[][]::new);
        float[] values = Jobs.floats(1, points)[0];
        float[][] field = Jobs.floats(rows, columns);
        try (Device device = Jobs.open(1, 0)) {
            Grid<float[][]> grid = device.copyOf(field);
            Grid<int[][]> cellGrid = device.copyOf(cells);
            Grid<float[]> valueGrid = device.copyOf(values);
            long bytes = Jobs.sentDuring(() -> SpreadKernels.on(device).depositInto(grid, cellGrid, valueGrid))
                    .bytes();
            for (int p = 0; p < points; p++) {
                if (cells[p][0] >= 0 && cells[p][0] < rows) {
                    field[cells[p][0]][cells[p][1]] += values[p];
                }
            }
            Cells.assertHolds(grid, field);
            return bytes;
        }
    }
}
