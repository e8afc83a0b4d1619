package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** What goes wrong on one process is thrown on all, and the job goes on. */
@Tag(Jobs.TAG)
class Troubles {
    @Test
    void aKernelsFailureReachesAllAndSpoilsNoLaterHalo() {
        try (Device device = Jobs.withoutGathering(0)) {
            SpreadKernels kernels = SpreadKernels.on(device);
            for (int row : new int[] {0, 10, 19}) {
                Grid<int[][]> u = device.zeros(int[][].class, 20, 3);
                Grid<int[][]> bystander = device.zeros(int[][].class, 20, 3);
                u.fill(1);
                bystander.fill(row + 1);
                u.slice(0, row, row + 1).fill(0);
                assertThatThrownBy(() -> kernels.quotientsInto(u, u))
                        .isInstanceOf(ArithmeticException.class)
                        .hasMessageStartingWith("Division by zero in kernel Spread.quotients (Spread.java:");
                kernels.blurSteps(1, bystander);
                Cells.assertHolds(bystander, Cells.filled(Primitive.INT, u.shape(), at -> 9 * (row + 1)));
            }
        }
    }

    /** The grid has one row, so only the first process asks for memory. */
    @Test
    void aLackOfMemoryReachesAll() {
        try (Device device = Jobs.withoutGathering(0)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> device.zeros(double[][][].class, 1, 1 << 20, 1 << 20))
                    .withMessageStartingWith("Process 0: ")
                    .withMessageContaining("room for");
            assertThat(SpreadKernels.on(device).sum(device.copyOf(new float[] {1, 2, 3})))
                    .isEqualTo(6);
        }
    }

    /** The job's double has two GPUs. */
    @Test
    @EnabledIf("dev.heddle.it.mpi.Jobs#isOnTheDouble")
    void eachProcessTakesAGpuByItsRankOnTheHostAndAllHearOfOneThatFails() {
        int process;
        int last;
        try (Device device = Jobs.withoutGathering(0)) {
            process = device.process();
            last = device.processes() - 1;
            assertThat(device.name()).contains(" on cuda:" + process % 2 + " (");
        }
        DriverDouble.set("FAIL", process == last ? "cuDevicePrimaryCtxRetain:1:2" : "");
        try {
            assertThatIllegalStateException()
                    .isThrownBy(() -> Jobs.withoutGathering(0))
                    .withMessageStartingWith("Process " + last + ": ");
        } finally {
            DriverDouble.set("FAIL", "");
        }
    }
}
