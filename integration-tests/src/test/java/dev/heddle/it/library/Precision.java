package dev.heddle.it.library;

import java.util.Locale;
import java.util.Random;

/** A floating type, whose values the tests hold in doubles. */
enum Precision {
    FLOAT(24, Float.MAX_EXPONENT),
    DOUBLE(53, Double.MAX_EXPONENT);

    final int digits;
    final int maxExponent;

    Precision(int digits, int maxExponent) {
        this.digits = digits;
        this.maxExponent = maxExponent;
    }

    /** That of the least subnormal number. */
    int minExponent() {
        return 2 - maxExponent - digits;
    }

    double round(double value) {
        return this == FLOAT ? (float) value : value;
    }

    /** So many numbers further from zero than the nearest to the value. */
    double step(double value, int steps) {
        return this == FLOAT
                ? Float.intBitsToFloat(Float.floatToIntBits((float) value) + steps)
                : Double.longBitsToDouble(Double.doubleToLongBits(value) + steps);
    }

    double anyBits(Random random) {
        return this == FLOAT ? Float.intBitsToFloat(random.nextInt()) : Double.longBitsToDouble(random.nextLong());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
