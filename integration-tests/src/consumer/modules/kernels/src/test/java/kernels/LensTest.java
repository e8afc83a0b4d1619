package kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;
import formulas.Optics;
import org.junit.jupiter.api.Test;

class LensTest {
    @Reduce(Op.SUM)
    static double midpoints(@Index int i) {
        return Optics.mean(Math::abs, i, i + 1) + Lens.path(new double[] {2}, Optics.Glass.FLINT, 0);
    }

    @Test
    void aKernelOfTheTestsUsesTheFormulasAndTheMainClasses() {
        try (Device device = Device.open()) {
            assertEquals(8 + 4 * 2, LensTestKernels.on(device).within(Region.of(4)).midpoints());
        }
    }
}
