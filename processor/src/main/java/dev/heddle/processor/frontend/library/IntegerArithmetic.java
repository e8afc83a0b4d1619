package dev.heddle.processor.frontend.library;

import dev.heddle.processor.frontend.library.JdkMethods.Owners;
import dev.heddle.processor.ir.Intrinsic;

/** The integer methods of {@code Math} that are alike for {@code int} and {@code long}: rounded division and exact sums. */
final class IntegerArithmetic {
    private IntegerArithmetic() {}

    static void define(Owners math) {
        math.widening("floorDiv", IntegerArithmetic::floorDiv);
        math.widening("floorMod", IntegerArithmetic::floorMod);
        math.widening("ceilDiv", IntegerArithmetic::ceilDiv);
        math.widening("ceilMod", (a, b) -> a.minus(ceilDiv(a, b).times(b)));
        math.binary("addExact", IntegerArithmetic::addExact);
        math.binary(
                "subtractExact",
                (a, b) -> a.minus(b).exactIf(a.xor(b).and(a.xor(a.minus(b))).atLeast(0)));
        math.unary("incrementExact", a -> a.plus(1).exactIf(a.isNot(a.least().not())));
        math.unary("decrementExact", a -> a.plus(-1).exactIf(a.isNot(a.least())));
        math.unary("negateExact", a -> a.negate().exactIf(a.isNot(a.least())));
        math.unary("absExact", a -> a.call(Intrinsic.ABS).exactIf(a.isNot(a.least())));
        math.binary("divideExact", (a, b) -> a.over(b).exactIf(quotientFits(a, b)));
        math.binary("floorDivExact", (a, b) -> floorDiv(a, b).exactIf(quotientFits(a, b)));
        math.binary("ceilDivExact", (a, b) -> ceilDiv(a, b).exactIf(quotientFits(a, b)));
    }

    private static Term floorDiv(Term a, Term b) {
        Term quotient = a.over(b);
        Term rest = a.minus(quotient.times(b));
        return opposes(rest, b).choose(quotient.plus(-1), quotient);
    }

    private static Term floorMod(Term a, Term b) {
        Term rest = a.remainder(b);
        return opposes(rest, b).choose(rest.plus(b), rest);
    }

    private static Term ceilDiv(Term a, Term b) {
        Term quotient = a.over(b);
        Term rest = a.minus(quotient.times(b));
        return rest.isNot(0).and(rest.xor(b).atLeast(0)).choose(quotient.plus(1), quotient);
    }

    /** Whether a remainder is not zero and has the other sign than its divisor. */
    private static Term opposes(Term rest, Term divisor) {
        return divisor.above(0).choose(rest.below(0), rest.above(0));
    }

    private static Term quotientFits(Term a, Term b) {
        return a.isNot(a.least()).or(b.isNot(-1));
    }

    private static Term addExact(Term a, Term b) {
        Term sum = a.plus(b);
        return sum.exactIf(sum.below(a).is(b.below(0)));
    }
}
