package forecast;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;
import org.junit.jupiter.api.Test;

class ForecastTest {
    @Reduce(Op.MAX)
    static float warmest(float[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Test
    void warmthIsCapped() {
        try (Device device = Device.open("cpu")) {
            var warmth = ForecastKernels.on(device).within(Region.of(9, 9)).warmth();
            assertEquals(2, ForecastTestKernels.on(device).warmest(warmth));
        }
    }
}
