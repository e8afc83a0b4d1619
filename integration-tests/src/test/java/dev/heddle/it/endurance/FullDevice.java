package dev.heddle.it.endurance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.backend.DeviceMemoryException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The CUDA driver finds no memory for a kernel's code or for its threads' stacks. */
class FullDevice {
    private static final String OUT_OF_MEMORY = ":1:2";
    private static final byte[][][] CELLS = Chores.random(1, 2, 3, 4);

    @AfterEach
    void failNoMore() {
        DriverDouble.set("FAIL", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cuModuleLoadData", "cuModuleGetFunction", "cuLaunchKernel"})
    void idleBuffersAreGivenUpAndTheCallIsMadeAgain(String call) {
        try (Device device = Device.open()) {
            Grid<byte[][][]> u = device.copyOf(CELLS);
            device.zeros(byte[].class, 100_000).close();
            DriverDouble.calls();
            DriverDouble.set("FAIL", call + OUT_OF_MEMORY);

            assertThat(ChoresKernels.on(device).total(u)).isEqualTo(Chores.totalByLoop(CELLS));
            assertThat(DriverDouble.calls()).containsKey("cuMemFree_v2");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cuModuleLoadData", "cuLaunchKernel"})
    void withNoneToGiveUpTheKernelIsNamedAndTheDeviceGoesOn(String call) {
        try (Device device = Device.open()) {
            Grid<byte[][][]> u = device.copyOf(CELLS);
            DriverDouble.set("FAIL", call + OUT_OF_MEMORY);

            assertThatThrownBy(() -> ChoresKernels.on(device).total(u))
                    .isInstanceOf(DeviceMemoryException.class)
                    .hasMessageContainingAll("no room to run kernel Chores.total", "local arrays");
            assertThat(ChoresKernels.on(device).total(u)).isEqualTo(Chores.totalByLoop(CELLS));
        }
    }
}
