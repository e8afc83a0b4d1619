package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import org.junit.jupiter.api.Test;

class SeismicShotTest {
    /** In uniform rock, the pressure at distance r is the source's strength of r / c earlier, over 4 pi r. */
    @Test
    void followsTheSolutionForAPointSource() {
        int size = 64;
        float speed = 0.3f;
        try (Device device = Device.open("cpu")) {
            Grid<float[][][]> rock = device.zeros(float[][][].class, size, size, size);
            rock.fill(speed);
            float[][] traces = SeismicShot.shoot(device, rock, new SeismicShot.Point(31, 33, 28), 70);

            for (int distance : new int[] {6, 13}) {
                double peak = 1 / (4 * Math.PI * distance);
                for (int sample = 0; sample < traces.length; sample++) {
                    double expected =
                            peak * SeismicShot.ricker(distance / speed, sample * SeismicShot.STEPS_PER_SAMPLE);
                    assertThat((double) traces[sample][28 + distance]).isCloseTo(expected, within(0.03 * peak));
                }
            }
        }
    }
}
