package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.nio.IntBuffer;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Who owns a grid, and what happens to it when something is closed. */
class LifetimeTest {
    @OnEveryDevice
    void aDeviceIsNamedAsItIsOpenedAndEachOpeningIsIndependent(Device device) {
        String name = device.name().substring(0, device.name().indexOf(" ("));
        assertThat(Device.available()).contains(name, "cpu", "reference");
        Grid<int[]> own = device.copyOf(new int[] {1, 2});
        try (Device twin = Device.open(name)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> SamplesKernels.on(twin).sum(own))
                    .withMessageStartingWith("Samples.sum: argument u is a grid of another device");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> SamplesKernels.on(device).sumInto(twin.zeros(long[].class, 1), own))
                    .withMessageStartingWith("Samples.sum: argument out is a grid of another device");
            assertThat(SamplesKernels.on(twin).sum(twin.copyOf(own))).isEqualTo(3);
        }
        assertThat(SamplesKernels.on(device).sum(own)).isEqualTo(3);
    }

    @OnEveryDevice
    void aClosedGridAndItsViewsRefuseEveryUse(Device device) {
        Grid<int[]> grid = device.zeros(int[].class, 2);
        Grid<int[]> view = grid.slice(0, 0, 2).reshape(int[].class, 2);
        grid.close();
        grid.close();
        assertUnusable(device, grid, "is closed");
        assertUnusable(device, view, "is a view of a closed grid");
        view.close();
    }

    @OnEveryDevice
    void closingAViewLeavesItsParentOpen(Device device) {
        Grid<int[]> grid = device.copyOf(new int[] {1, 2, 3});
        Grid<int[]> view = grid.slice(0, 1, 3);
        Grid<int[]> inner = view.slice(0, 0, 2);
        view.close();
        assertUnusable(device, inner, "is a view of a closed grid");
        assertThat(SamplesKernels.on(device).sum(grid)).isEqualTo(6);
    }

    @OnEveryDevice
    void closingADeviceClosesItsGridsAndLaunchers(Device device) {
        Grid<int[]> grid = device.zeros(int[].class, 2);
        SamplesKernels kernels = SamplesKernels.on(device);
        device.close();
        device.close();
        for (ThrowingCallable use : List.<ThrowingCallable>of(
                grid::toArray,
                () -> kernels.sum(grid),
                device::synchronize,
                () -> device.copyOf(new int[1]),
                () -> device.zeros(int[].class, 0),
                () -> SamplesKernels.on(device))) {
            assertThatIllegalStateException().isThrownBy(use).withMessage("Device " + device.name() + " is closed");
        }
        grid.close();
    }

    @OnEveryDevice
    void aRecordOfGridsClosesThemAll(Device device) {
        Grid<int[][]> cell = device.zeros(int[][].class, 1, 1);
        SamplesKernels.ExchangeResult result = SamplesKernels.on(device).exchange(cell, cell);
        result.close();
        assertThatIllegalStateException().isThrownBy(result.a()::toArray);
        assertThatIllegalStateException().isThrownBy(result.b()::toArray);
    }

    @OnEveryDevice
    void anInputMayBeClosedWhileItsKernelIsStillQueued(Device device) {
        Grid<long[]> total = device.zeros(long[].class, 1);
        try (Grid<int[]> input = device.copyOf(new int[] {4, 5})) {
            SamplesKernels.on(device).sumInto(total, input);
        }
        device.copyOf(new int[] {-1, -1}).close();
        assertThat(total.toArray()).containsExactly(9);
    }

    @OnEveryDevice
    void nullArgumentsAreNamed(Device device) {
        SamplesKernels kernels = SamplesKernels.on(device);
        Grid<int[][]> a = device.zeros(int[][].class, 1, 1);
        assertThatNullPointerException()
                .isThrownBy(() -> kernels.exchange(a, null))
                .withMessage("Samples.exchange: argument b is null");
        assertThatNullPointerException().isThrownBy(() -> kernels.within(null)).withMessageContaining("region");
        assertThatNullPointerException()
                .isThrownBy(() -> SamplesKernels.on(null))
                .withMessage("device is null");
    }

    @OnEveryDevice
    void aGridOfTheWrongTypeIsNamedThoughGenericsLetItPass(Device device) {
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        Reflection.call(SamplesKernels.on(device), "sum", List.of(device.zeros(byte[][].class, 1, 1))))
                .withMessage("Samples.sum: argument u holds byte[][], not int[]");
    }

    private static void assertUnusable(Device device, Grid<int[]> grid, String reason) {
        Grid<int[]> open = device.zeros(int[].class, 2);
        for (ThrowingCallable use : List.<ThrowingCallable>of(
                grid::toArray,
                grid::shape,
                grid::size,
                () -> grid.fill(1),
                () -> grid.copyFrom(new int[2]),
                () -> grid.copyTo(IntBuffer.allocate(2)),
                () -> grid.copyFrom(open),
                () -> open.copyFrom(grid),
                () -> grid.slice(0, 0, 1),
                () -> device.copyOf(grid))) {
            assertThatIllegalStateException()
                    .isThrownBy(use)
                    .withMessageContaining("Grid<int[]> [2]")
                    .withMessageEndingWith(reason);
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> SamplesKernels.on(device).sum(grid))
                .withMessage("Samples.sum: argument u " + reason);
    }
}
