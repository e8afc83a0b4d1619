package dev.heddle.processor.frontend.library;

import dev.heddle.processor.frontend.library.JdkMethods.Owners;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.function.BinaryOperator;

/** The integer methods of {@code Math}: rounded division, wide products and the {@code Exact} family. */
final class IntegerArithmetic {
    private IntegerArithmetic() {}

    static void define(Owners math) {
        math.widening("floorDiv", IntegerArithmetic::floorDiv);
        math.widening("floorMod", IntegerArithmetic::floorMod);
        math.widening("ceilDiv", IntegerArithmetic::ceilDiv);
        math.widening("ceilMod", (a, b) -> a.minus(ceilDiv(a, b).times(b)));
        math.binary("multiplyFull", (a, b) -> a.to(Type.LONG).times(b.to(Type.LONG)));
        math.binary("multiplyHigh", IntegerArithmetic::multiplyHigh);
        math.binary("unsignedMultiplyHigh", IntegerArithmetic::unsignedMultiplyHigh);

        math.binary("addExact", IntegerArithmetic::addExact);
        math.binary(
                "subtractExact",
                (a, b) -> a.minus(b).exactIf(a.xor(b).and(a.xor(a.minus(b))).atLeast(0)));
        math.unary("incrementExact", a -> a.plus(1).exactIf(a.isNot(a.least().not())));
        math.unary("decrementExact", a -> a.plus(-1).exactIf(a.isNot(a.least())));
        math.unary("negateExact", a -> a.negate().exactIf(a.isNot(a.least())));
        math.unary("absExact", a -> a.call(Intrinsic.ABS).exactIf(a.isNot(a.least())));
        math.unary("toIntExact", IntegerArithmetic::toIntExact);
        math.widening("multiplyExact", IntegerArithmetic::multiplyExact);
        math.binary("unsignedMultiplyExact", IntegerArithmetic::unsignedMultiplyExact);
        math.binary("divideExact", (a, b) -> a.over(b).exactIf(quotientFits(a, b)));
        math.binary("floorDivExact", (a, b) -> floorDiv(a, b).exactIf(quotientFits(a, b)));
        math.binary("ceilDivExact", (a, b) -> ceilDiv(a, b).exactIf(quotientFits(a, b)));
        math.binary("powExact", (a, n) -> power(a, n, IntegerArithmetic::multiplyExact));
        math.binary("unsignedPowExact", (a, n) -> power(a, n, IntegerArithmetic::unsignedMultiplyExact));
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

    private static Term toIntExact(Term a) {
        return a.to(Type.INT).exactIf(a.to(Type.INT).to(Type.LONG).is(a));
    }

    private static Term multiplyExact(Term a, Term b) {
        if (a.type() == Type.INT) {
            return toIntExact(a.to(Type.LONG).times(b.to(Type.LONG)));
        }
        Term product = a.times(b);
        return product.exactIf(multiplyHigh(a, b).is(product.shiftRight(63)));
    }

    private static Term unsignedMultiplyExact(Term a, Term b) {
        if (a.type() == Type.INT) {
            return a.times(b)
                    .exactIf(BitMethods.unsigned(a)
                            .times(BitMethods.unsigned(b))
                            .shiftRightUnsigned(32)
                            .is(0));
        }
        Term factor = b.type() == Type.INT ? BitMethods.unsigned(b) : b;
        return a.times(factor).exactIf(unsignedMultiplyHigh(a, factor).is(0));
    }

    /** Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the high half. */
    private static Term multiplyHigh(Term a, Term b) {
        return unsignedMultiplyHigh(a, b)
                .minus(a.shiftRight(63).and(b))
                .minus(b.shiftRight(63).and(a));
    }

    /** Long multiplication with two 32-bit digits. */
    private static Term unsignedMultiplyHigh(Term a, Term b) {
        Term across = high(a).times(low(b));
        Term back = low(a).times(high(b));
        Term carry = high(high(low(a).times(low(b))).plus(low(across)).plus(low(back)));
        return high(a).times(high(b)).plus(high(across)).plus(high(back)).plus(carry);
    }

    private static Term high(Term a) {
        return a.shiftRightUnsigned(32);
    }

    private static Term low(Term a) {
        return a.and(0xffff_ffffL);
    }

    /** By repeated squaring. A square is only taken if the result needs it, so no overflow is a false one. */
    private static Term power(Term base, Term exponent, BinaryOperator<Term> multiply) {
        Builder code = base.code();
        Var rest = code.mutable("", exponent.exactIf(exponent.atLeast(0)).value());
        Var square = code.mutable("", base.value());
        Var result = code.mutable("", base.constant(1).value());
        code.loop("power", done -> {
            Term bits = base.of(rest);
            Term factor = base.of(square);
            code.when(
                    bits.and(1).is(1).value(),
                    () -> code.assign(
                            result, multiply.apply(base.of(result), factor).value()));
            code.leaveIf(bits.below(2).value(), done);
            code.assign(square, multiply.apply(factor, factor).value());
            code.assign(rest, bits.shiftRight(1).value());
        });
        return base.of(result);
    }
}
