package dev.heddle.it.endurance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import org.junit.jupiter.api.Tag;

class ExtremesTest {
    /** CUDA allows 65,535 blocks along the second and third axes of a launch. */
    @OnEveryDevice
    @Tag("large")
    void anyAxisMayBe70000LongAndTheOthers2(Device device) {
        ChoresKernels kernels = ChoresKernels.on(device);
        for (int[] shape : new int[][] {{70_000, 2, 2}, {2, 70_000, 2}, {2, 2, 70_000}}) {
            byte[][][] cells = Chores.random(1, shape[0], shape[1], shape[2]);
            byte[][][] running = (byte[][][]) Cells.copy(cells);
            Cells.forEach(new int[] {1, 0, 0}, shape, at -> {
                running[at[0]][at[1]][at[2]] += running[at[0] - 1][at[1]][at[2]];
            });
            Grid<byte[][][]> u = device.copyOf(cells);

            assertThat(kernels.total(u)).isEqualTo(Chores.totalByLoop(cells));
            Cells.assertHolds(kernels.running(u), running);
            kernels.spreadSteps(2, u);
            Cells.assertHolds(u, Chores.spreadByLoop(Chores.spreadByLoop(cells)));
        }
    }

    @OnEveryDevice
    void aGridThatCannotFitNamesBothSizesAndTheDeviceGoesOn(Device device) {
        Grid<byte[][][]> earlier = device.copyOf(new byte[][][] {{{1, 2}}});

        assertThatIllegalStateException()
                .isThrownBy(() -> device.zeros(byte[][][].class, 100_000, 100_000, 1024))
                .withMessageMatching(".* 10240000000000 bytes: .*(has|at most) \\d+.*");

        assertThat(ChoresKernels.on(device).total(device.copyOf(earlier))).isEqualTo(3);
    }
}
