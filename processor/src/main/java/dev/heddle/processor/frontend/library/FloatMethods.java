package dev.heddle.processor.frontend.library;

import dev.heddle.processor.frontend.library.JdkMethods.Owners;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;

/** The methods of {@code Float} and {@code Double}, and those of {@code Math} that work on a number's bits. */
final class FloatMethods {
    private FloatMethods() {}

    static void define(Owners math) {
        Owners both = new Owners("Float", "Double");
        both.unary("isNaN", a -> a.isNot(a));
        both.unary("isInfinite", a -> a.call(Intrinsic.ABS).is(infinity(a)));
        both.unary("isFinite", a -> a.call(Intrinsic.ABS).below(infinity(a)));
        both.binary("compare", FloatMethods::compare);
        both.unary("hashCode", a -> BitMethods.hash(canonicalBits(a)));
        both.unary("floatToIntBits", FloatMethods::canonicalBits);
        both.unary("doubleToLongBits", FloatMethods::canonicalBits);
        both.intrinsic("floatToRawIntBits", Intrinsic.TO_BITS);
        both.intrinsic("doubleToRawLongBits", Intrinsic.TO_BITS);
        both.intrinsic("intBitsToFloat", Intrinsic.FROM_BITS);
        both.intrinsic("longBitsToDouble", Intrinsic.FROM_BITS);
        math.unary("round", FloatMethods::round);
        math.unary("signum", a -> a.above(0).choose(a.constant(1), a.below(0).choose(a.constant(-1), a)));
        math.unary(
                "getExponent",
                a -> bits(a.call(Intrinsic.ABS))
                        .and(bits(infinity(a)))
                        .shiftRight(fractionBits(a))
                        .plus(-bias(a)));
        math.unary("ulp", FloatMethods::ulp);
        math.unary("nextUp", FloatMethods::nextUp);
        math.unary("nextDown", FloatMethods::nextDown);
        math.binary("nextAfter", FloatMethods::nextAfter);

        new Owners("Math").binary("copySign", (a, sign) -> withSign(a, bits(sign)));
        new Owners("StrictMath").binary("copySign", (a, sign) -> withSign(a, canonicalBits(sign)));
    }

    private static int fractionBits(Term a) {
        return a.type() == Type.FLOAT ? 23 : 52;
    }

    private static int bias(Term a) {
        return a.type() == Type.FLOAT ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
    }

    private static Term infinity(Term a) {
        return a.real(Double.POSITIVE_INFINITY);
    }

    private static Term tiniest(Term a) {
        return a.real(a.type() == Type.FLOAT ? Float.MIN_VALUE : Double.MIN_VALUE);
    }

    private static Term bits(Term a) {
        return a.call(Intrinsic.TO_BITS);
    }

    private static Term number(Term bits) {
        return bits.call(Intrinsic.FROM_BITS);
    }

    private static Term canonicalBits(Term a) {
        Term quiet = bits(a).constant(
                        a.type() == Type.FLOAT ? Float.floatToIntBits(Float.NaN) : Double.doubleToLongBits(Double.NaN));
        return a.is(a).choose(bits(a), quiet);
    }

    private static Term withSign(Term a, Term signBits) {
        return number(bits(a).and(signBits.least().not()).or(signBits.and(signBits.least())));
    }

    /** Numbers that {@code <} cannot tell apart are zeros and NaNs, which their bits put in the right order. */
    static Term compare(Term a, Term b) {
        Term byValue = BitMethods.compare(a, b);
        return byValue.is(0).choose(BitMethods.compare(canonicalBits(a), canonicalBits(b)), byValue);
    }

    /** Adding a half first would round twice. The distance from the floor is exact wherever it is near a half. */
    private static Term round(Term a) {
        Term floor = a.call(Intrinsic.FLOOR);
        Term rounded = a.minus(floor).below(a.real(0.5)).choose(floor, floor.plus(1));
        return rounded.to(a.type() == Type.FLOAT ? Type.INT : Type.LONG);
    }

    private static Term ulp(Term a) {
        Term powerOfTwo = number(bits(a).and(bits(infinity(a))));
        Term spacing = powerOfTwo.times(a.real(Math.scalb(1.0, -fractionBits(a))));
        return a.is(a).choose(spacing.call(Intrinsic.MAX, tiniest(a)), a);
    }

    private static Term nextUp(Term a) {
        Term next = number(a.below(0).choose(bits(a).plus(-1), bits(a).plus(1)));
        return a.is(0).choose(tiniest(a), a.below(infinity(a)).choose(next, a));
    }

    private static Term nextDown(Term a) {
        return nextUp(a.negate()).negate();
    }

    private static Term nextAfter(Term a, Term direction) {
        Term start = a.to(Type.DOUBLE);
        Term still = a.is(a).choose(direction.to(a.type()), a);
        return start.below(direction).choose(nextUp(a), direction.below(start).choose(nextDown(a), still));
    }
}
