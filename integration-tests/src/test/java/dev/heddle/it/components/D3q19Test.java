package dev.heddle.it.components;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.DriverDouble.Traffic;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A step of a large lattice has its method's bits, and on the driver doubles moves little more than its cells. */
class D3q19Test {
    private static final int SECTOR = 32;
    private static final float OMEGA = 1.7f;

    static Stream<Device> countingDoubles() {
        return DriverDouble.countsTraffic() ? Forcing.gpus() : Stream.empty();
    }

    @OnEveryDevice
    void aStepIsTheMethods(Device device) {
        Random random = new Random(1);
        int[] shape = {D3q19.Q, 3, 4, 38};
        float[][][][] f = (float[][][][]) Cells.filled(Primitive.FLOAT, shape, at -> random.nextFloat());
        float[][][][] padded = Arrays.stream(f)
                .map(cells -> (float[][][]) Boundaries.extended(cells, Collections.nCopies(3, Edge.WRAP), 0, 1))
                .toArray(float[][][][]::new);
        Grid<float[][][][]> grid = device.copyOf(f);
        D3q19Kernels.on(device).collideSteps(1, grid, OMEGA);
        Cells.assertHolds(
                grid,
                Cells.filled(
                        Primitive.FLOAT,
                        shape,
                        at -> D3q19.collide(padded, OMEGA, at[1] + 1, at[2] + 1, at[3] + 1)[at[0]]));
    }

    /** The least is one read and one write of each cell. No cache helps, so a sector counts each time that a warp touches it. */
    @Tag("device")
    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("countingDoubles")
    void aStepMovesAtMostATenthMoreThanItMust(Device device) {
        for (int side : new int[] {64, 128, 256}) {
            Grid<float[][][][]> f = device.zeros(float[][][][].class, D3q19.Q, 4, 8, side);
            device.synchronize();
            List<Traffic> traffic = DriverDouble.traffic(() -> {
                D3q19Kernels.on(device).collideSteps(1, f, OMEGA);
                device.synchronize();
            });
            long sectors = traffic.stream()
                    .mapToLong(
                            launch -> launch.reads().sectors() + launch.writes().sectors())
                    .sum();
            double ratio = (double) sectors * SECTOR / (2 * f.size() * Float.BYTES);
            System.out.printf(
                    Locale.ROOT,
                    "%s moves %.3f times the least in rows of %d%n",
                    traffic.get(0).function(),
                    ratio,
                    side);
            assertThat(ratio).isBetween(1.0, 1.1);
        }
    }
}
