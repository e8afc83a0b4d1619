package dev.heddle.it.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Tools;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the functions of one float to 2 ulp: for all 2^32 arguments in a long run, and otherwise for every 4,099th. */
class EveryFloatTest {
    private static final int STRIDE = Tools.LONG ? 1 : 4099;

    private record Worst(double ulps, float argument) {}

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"POW", "ATAN2"})
    void staysWithinTwoUlp(Elementary function) {
        Worst worst = IntStream.range(0, 256)
                .parallel()
                .mapToObj(exponent -> worst(function, exponent))
                .max(Comparator.comparingDouble(Worst::ulps))
                .orElseThrow();
        System.out.println(function + ": " + worst);
        assertThat(worst.ulps()).as("%s(%s)", function, worst.argument()).isBetween(0.49, 2.0);
    }

    private static Worst worst(Elementary function, int exponent) {
        Worst worst = new Worst(0, 0);
        for (int fraction = 0; fraction < 1 << 23; fraction += STRIDE) {
            float x = Float.intBitsToFloat(exponent << 23 | fraction);
            double ofPositive = function.reference(x, 0);
            // The reference takes most of the time.
            double ofNegative =
                    switch (function) {
                        case SIN, TANH, ERF -> -ofPositive;
                        case COS -> ofPositive;
                        default -> function.reference(-x, 0);
                    };
            double above = ulps(ofPositive, function.of(Precision.FLOAT, x, 0));
            double below = ulps(ofNegative, function.of(Precision.FLOAT, -x, 0));
            if (above > worst.ulps() || below > worst.ulps()) {
                worst = above > below ? new Worst(above, x) : new Worst(below, -x);
            }
        }
        return worst;
    }

    /** A NaN, an infinity or a sign that only one side has is infinitely wrong. */
    private static double ulps(double exact, double result) {
        float rounded = (float) exact;
        if (!Float.isFinite(rounded) || !Double.isFinite(result)) {
            return Double.compare(rounded, result) == 0 ? 0 : Double.POSITIVE_INFINITY;
        } else if (Math.copySign(1, exact) != Math.copySign(1, result)) {
            return Double.POSITIVE_INFINITY;
        }
        return Math.abs(result - exact) / Math.max(Math.ulp(exact) * 0x1p29, Float.MIN_VALUE);
    }
}
