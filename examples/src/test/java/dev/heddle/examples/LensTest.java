package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import org.junit.jupiter.api.Test;

class LensTest {
    private static final double[] LAMP = {70.4, 60.7};
    private static final double FREQUENCY = 2 * Math.PI / Lens.PERIOD;

    /** They lie along both axes and beside the layer, where any echo would make a standing wave. */
    private static final double[][] PROBES = {
        {70.4, 100}, {70.4, 105.2}, {22.5, 60}, {27.5, 61}, {128, 58.3}, {69, 21.1}, {127.7, 157.2}, {23, 23}
    };

    /**
     * Far from a line source the amplitude is that of a Hankel function, which falls as the root of the distance. The grid's
     * dispersion adds a term in the square of the wave number, which is greatest along the diagonals.
     */
    @Test
    void spreadsAsInEndlessSpace() {
        double[] amplitudes = shine();
        double waveNumber = FREQUENCY / Lens.COURANT;
        for (int probe = 0; probe < PROBES.length; probe++) {
            double down = PROBES[probe][0] - LAMP[0], along = PROBES[probe][1] - LAMP[1];
            double hankel = Math.sqrt(2 / (Math.PI * waveNumber * Math.hypot(down, along)));
            double diagonal = Math.pow(Math.sin(2 * Math.atan2(down, along)), 2);
            double dispersion = 1 + waveNumber * waveNumber * (2 + 3 * diagonal) / 32;
            assertThat(amplitudes[probe])
                    .isCloseTo(waveNumber / (4 * Lens.COURANT) * hankel * dispersion, withinPercentage(0.2));
        }
    }

    private static double[] shine() {
        try (Device device = Device.open("cpu")) {
            Grid<float[][]> vacuum = device.zeros(float[][].class, 150, 180);
            vacuum.fill(1);
            return Lens.shine(device, vacuum, LAMP, PROBES, 1200).amplitudes();
        }
    }
}
