package dev.heddle.it.library;

import dev.heddle.library.PortableMath;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;

/** The functions of {@link PortableMath}, each beside the JDK's. Most ignore their second argument. */
enum Elementary {
    EXP((x, y) -> PortableMath.exp(x), (x, y) -> PortableMath.exp(x), (x, y) -> Math.exp(x)),
    EXPM1((x, y) -> PortableMath.expm1(x), (x, y) -> PortableMath.expm1(x), (x, y) -> Math.expm1(x)),
    LOG((x, y) -> PortableMath.log(x), (x, y) -> PortableMath.log(x), (x, y) -> Math.log(x)),
    LOG1P((x, y) -> PortableMath.log1p(x), (x, y) -> PortableMath.log1p(x), (x, y) -> Math.log1p(x)),
    // HotSpot's Math.pow takes 2^52 - 1/2 for an odd number.
    POW(PortableMath::pow, PortableMath::pow, StrictMath::pow),
    SIN((x, y) -> PortableMath.sin(x), (x, y) -> PortableMath.sin(x), (x, y) -> Math.sin(x)),
    COS((x, y) -> PortableMath.cos(x), (x, y) -> PortableMath.cos(x), (x, y) -> Math.cos(x)),
    TANH((x, y) -> PortableMath.tanh(x), (x, y) -> PortableMath.tanh(x), (x, y) -> Math.tanh(x)),
    ATAN2(PortableMath::atan2, PortableMath::atan2, Math::atan2),
    ERF((x, y) -> PortableMath.erf(x), (x, y) -> PortableMath.erf(x), (x, y) -> erfBySeries(x));

    interface OfFloats {
        float apply(float x, float y);
    }

    @SuppressWarnings("ImmutableEnumChecker")
    private final DoubleBinaryOperator ofDoubles, reference;

    @SuppressWarnings("ImmutableEnumChecker")
    private final OfFloats ofFloats;

    Elementary(DoubleBinaryOperator ofDoubles, OfFloats ofFloats, DoubleBinaryOperator reference) {
        this.ofDoubles = ofDoubles;
        this.ofFloats = ofFloats;
        this.reference = reference;
    }

    double of(Precision precision, double x, double y) {
        return precision == Precision.FLOAT ? ofFloats.apply((float) x, (float) y) : ofDoubles.applyAsDouble(x, y);
    }

    /** Has the special cases, and is exact as far as a float can tell. */
    double reference(double x, double y) {
        return reference.applyAsDouble(x, y);
    }

    boolean isBinary() {
        return this == POW || this == ATAN2;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The JDK has no erf. This is 2 exp(-x^2) / sqrt(pi) times the sum of 2^n x^(2n + 1) / (1 * 3 * ... * (2n + 1)). */
    private static double erfBySeries(double x) {
        if (Math.abs(x) > 6) {
            return Math.signum(x);
        }
        double sum = x;
        double term = x;
        for (int odd = 3; Math.abs(term) > 0x1p-53 * Math.abs(sum); odd += 2) {
            term *= 2 * x * x / odd;
            sum += term;
        }
        return 2 / Math.sqrt(Math.PI) * Math.exp(-x * x) * sum;
    }
}
