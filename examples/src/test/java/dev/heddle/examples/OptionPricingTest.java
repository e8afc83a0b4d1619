package dev.heddle.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.runtime.Device;
import org.junit.jupiter.api.Test;

class OptionPricingTest {
    private static final int PATHS = 2_000_000;

    /** The European price is Black and Scholes's. */
    @Test
    void pricesAreWithinThreeStandardErrors() {
        try (Device device = Device.open("cpu")) {
            OptionPricing.Payoffs sums =
                    OptionPricing.run(device, new OptionPricing.Contract(100, 100, 0.05, 0.2, 1, 2), PATHS);
            assertThat(sums.european().standardError(PATHS)).isBetween(0.01, 0.011);
            assertThat(sums.european().price(PATHS)).isCloseTo(10.4506, within(0.032));
            assertThat(sums.asian().price(PATHS)).isCloseTo(asianByQuadrature(), within(0.024));
        }
    }

    /** Integrates over the two half-years' normal variates. */
    private static double asianByQuadrature() {
        double step = 0.02, sum = 0;
        for (double first = -7; first < 7; first += step) {
            for (double second = -7; second < 7; second += step) {
                double half = 100 * Math.exp(0.015 + 0.2 * Math.sqrt(0.5) * first);
                double end = half * Math.exp(0.015 + 0.2 * Math.sqrt(0.5) * second);
                sum += Math.max((half + end) / 2 - 100, 0) * Math.exp(-(first * first + second * second) / 2);
            }
        }
        return Math.exp(-0.05) * sum * step * step / (2 * Math.PI);
    }
}
