package dev.heddle.it.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PortableMathTest {
    /** Wherever an argument or the JDK's result is zero, infinite or NaN, the result is the JDK's. */
    @ParameterizedTest
    @EnumSource
    void hasTheSpecialCasesOfMath(Elementary function) {
        for (Precision precision : Precision.values()) {
            Arguments edges = Arguments.edges(function, precision);
            double[] results = edges.results(function, precision);
            List<String> wrong = new ArrayList<>();
            for (int i = 0; i < edges.count(); i++) {
                double x = edges.x()[i], y = edges.y()[i], expected = precision.round(function.reference(x, y));
                boolean special = isSpecial(x) || isSpecial(expected) || (function.isBinary() && isSpecial(y));
                // At the ends of the range, a result may round either way.
                boolean rounds = function.isBinary() && !isSpecial(x) && !isSpecial(y) && !isSpecial(results[i]);
                if (special
                        && Double.compare(results[i], expected) != 0
                        && !(rounds && isLast(precision, results[i]))) {
                    wrong.add(edges.describe(i) + " gives " + results[i] + " for " + expected);
                }
            }
            assertThat(wrong).as("%s", precision).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void wholePowersAreExactWhereTheyFit(Precision precision) {
        List<String> wrong = new ArrayList<>();
        for (int base = -3000; base <= 3000; base++) {
            for (int scale : new int[] {0, 7, 20, -30}) {
                BigInteger power = BigInteger.ONE;
                for (int n = 0;
                        n < 1100 && power.abs().bitLength() - power.getLowestSetBit() <= precision.digits;
                        n++) {
                    double expected = Math.scalb(power.doubleValue(), scale * n);
                    double result = Elementary.POW.of(precision, Math.scalb((double) base, scale), n);
                    boolean fits = Math.abs(Math.getExponent(expected)) < precision.maxExponent;
                    if (fits && result != expected) {
                        wrong.add(base + " * 2^" + scale + " to the " + n + " is " + result);
                    }
                    power = power.multiply(BigInteger.valueOf(base));
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void firstPowersAndTheRootsOfSquaresAreExact(Precision precision) {
        Random random = new Random(1);
        List<Double> wrong = new ArrayList<>();
        for (int i = 0; i < 1_000_000; i++) {
            double x = precision.anyBits(random);
            double root = random.nextInt(1 << (precision.digits / 2));
            if (Double.compare(Elementary.POW.of(precision, x, 1), x) != 0) {
                wrong.add(x);
            } else if (Elementary.POW.of(precision, root * root, 0.5) != root) {
                wrong.add(root * root);
            }
        }
        assertThat(wrong).isEmpty();
    }

    /** These digests are of the first release's own results. They show no accuracy, but that nothing has changed. */
    @ParameterizedTest
    @CsvSource({
        "EXP, 608856171, -154822542",
        "EXPM1, 166870285, -1445768378",
        "LOG, -2081295682, -1551962756",
        "LOG1P, 1218562260, 340187812",
        "POW, -836751482, -1778623679",
        "SIN, -1915554509, 635213361",
        "COS, 1718519406, 899119390",
        "TANH, -1198857253, 1757038328",
        "ATAN2, -2118032028, 672150770",
        "ERF, -1859701256, 480057441"
    })
    void resultsNeverChange(Elementary function, int ofFloats, int ofDoubles) {
        assertThat(List.of(digest(function, Precision.FLOAT), digest(function, Precision.DOUBLE)))
                .containsExactly(ofFloats, ofDoubles);
    }

    private static int digest(Elementary function, Precision precision) {
        return 31 * Arrays.hashCode(Arguments.edges(function, precision).results(function, precision))
                + Arrays.hashCode(
                        Arguments.random(function, precision, 100_000, 0).results(function, precision));
    }

    private static boolean isSpecial(double value) {
        return value == 0 || !Double.isFinite(value);
    }

    private static boolean isLast(Precision precision, double value) {
        return isSpecial(precision.step(value, 1)) || isSpecial(precision.step(value, -1));
    }
}
