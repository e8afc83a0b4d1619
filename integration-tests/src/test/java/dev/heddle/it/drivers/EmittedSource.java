package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.Device;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The processor's own output, on a GPU that the build made no binary for. */
class EmittedSource {
    @Test
    void isCompiledAtFirstUse() {
        Vendor vendor = Vendor.underTest();
        vendor.driver().devices();
        DriverDouble.set("ARCHITECTURE", vendor == Vendor.CUDA ? "sm_86" : "gfx908");
        double[] angles = new Random(1).doubles(3000).toArray();
        try (Device device = Device.open(vendor.kind())) {
            assertThat(PlaceholderKernels.on(device).sines(device.copyOf(angles)))
                    .isCloseTo(Arrays.stream(angles).map(Math::sin).sum(), within(1e-9));
        } finally {
            DriverDouble.set("ARCHITECTURE", "");
        }
    }
}
