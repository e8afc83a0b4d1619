package forecast;

import demo.WeatherKernels;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;

public final class Forecast {
    private Forecast() {}

    @Stencil
    static float warmth(@Index int y, @Index int x) {
        return Math.clamp(y + x, 1, 2);
    }

    /** The cells are 1, 1, 2 and 1, 2, 2, so the library's energy is 15 - 6 / 4. */
    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            var warmth = ForecastKernels.on(device).within(Region.of(2, 3)).warmth();
            System.out.println("energy " + WeatherKernels.on(device).energy(warmth) + " on " + device.name());
        }
    }
}
