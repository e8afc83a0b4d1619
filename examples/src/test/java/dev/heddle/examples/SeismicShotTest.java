package dev.heddle.examples;

import static dev.heddle.examples.SeismicShot.WATER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class SeismicShotTest {
    private static final int SIZE = 64;
    private static final int PLANE = 32;
    private static final double CHANGE = 0.01;

    /**
     * In uniform water, the pressure at distance r is the source's strength of r / c earlier, over 4 pi r c². A trace is a step
     * ahead, since it is recorded after the step.
     */
    @Test
    void followsTheSolutionForAPointSource() {
        double[] shot = {31.3, 32.6, 27.5};
        double[][] line = {{31.3, 32.6, 33.7}, {35.9, 30.2, 38.1}};
        try (Device device = Device.open("cpu");
                SeismicShot survey = new SeismicShot(device, SIZE, 150, shot, line)) {
            float[][] traces = survey.shoot(device.copyOf(water(0, 0))).toArray();

            for (int receiver = 0; receiver < line.length; receiver++) {
                double[] at = line[receiver];
                double distance = Math.hypot(at[0] - shot[0], Math.hypot(at[1] - shot[1], at[2] - shot[2]));
                double peak = 1 / (4 * Math.PI * distance * WATER * WATER);
                for (int step = 0; step < traces.length; step++) {
                    double expected = peak * SeismicShot.ricker(distance / WATER, step + 1, 0);
                    assertThat((double) traces[step][receiver]).isCloseTo(expected, within(0.03 * peak));
                }
            }
        }
    }

    /** The model and its change are bumps in the gradient's plane, and the change reaches into the sponge. */
    @Test
    void theGradientAgreesWithAFiniteDifference() {
        double[][] line = {{24.5, 31.8, 25.2}, {24.2, 32, 30.9}, {24.2, 32.4, 31.3}, {25, 33.1, 38.6}};
        try (Device device = Device.open("cpu");
                SeismicShot survey = new SeismicShot(device, SIZE, 220, new double[] {24.3, 32.2, 28.7}, line)) {
            Grid<float[][]> observed = survey.shoot(device.copyOf(water(0.1, 0)));
            float[][] gradient = survey.gradient(device.copyOf(water(0.02, 0)), observed, PLANE);

            float[][][] faster = water(0.02, CHANGE), slower = water(0.02, -CHANGE);
            double predicted = 0;
            for (int z = 0; z < SIZE; z++) {
                for (int x = 0; x < SIZE; x++) {
                    predicted += gradient[z][x] * (double) (faster[z][PLANE][x] - slower[z][PLANE][x]);
                }
            }
            DoubleUnaryOperator central = change -> misfit(survey.shoot(device.copyOf(water(0.02, change))), observed)
                    - misfit(survey.shoot(device.copyOf(water(0.02, -change))), observed);
            // Of fourth order, so that the change can be far greater than the floats' noise.
            double difference = (8 * central.applyAsDouble(CHANGE) - central.applyAsDouble(2 * CHANGE)) / 6;
            assertThat(predicted).isNotZero().isCloseTo(difference, withinPercentage(0.1));
        }
    }

    private static float[][][] water(double anomaly, double change) {
        float[][][] speed = new float[SIZE][SIZE][SIZE];
        for (int z = 0; z < SIZE; z++) {
            for (int y = 0; y < SIZE; y++) {
                Arrays.fill(speed[z][y], WATER);
            }
            for (int x = 0; x < SIZE; x++) {
                speed[z][PLANE][x] += (float) (anomaly * bump(z - 38, x - 33) + change * bump(z - 40, x - 31));
            }
        }
        return speed;
    }

    private static double bump(int z, int x) {
        return Math.max(0, 1 - (z * z + x * x) / 36.0);
    }

    private static double misfit(Grid<float[][]> traces, Grid<float[][]> observed) {
        float[][] got = traces.toArray(), wanted = observed.toArray();
        double sum = 0;
        for (int step = 0; step < got.length; step++) {
            for (int receiver = 0; receiver < got[step].length; receiver++) {
                sum += Math.pow((double) got[step][receiver] - wanted[step][receiver], 2) / 2;
            }
        }
        return sum;
    }
}
