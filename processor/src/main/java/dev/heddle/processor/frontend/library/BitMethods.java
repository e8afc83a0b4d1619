package dev.heddle.processor.frontend.library;

import dev.heddle.processor.frontend.library.JdkMethods.Owners;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;

/** The methods of {@code Integer}, {@code Long}, {@code Short} and {@code Byte}. */
final class BitMethods {
    private BitMethods() {}

    static void define() {
        Owners wide = new Owners("Integer", "Long");
        wide.intrinsics(Intrinsic.BIT_COUNT, Intrinsic.LEADING_ZEROS, Intrinsic.TRAILING_ZEROS);
        wide.unary("signum", a -> compare(a, a.constant(0)));
        wide.binary("compare", BitMethods::compare);
        wide.binary("compareUnsigned", (a, b) -> compare(a.xor(a.least()), b.xor(b.least())));
        wide.unary("hashCode", BitMethods::hash);
        wide.unary("lowestOneBit", a -> a.and(a.negate()));
        wide.unary("highestOneBit", a -> a.and(a.least().shiftRightUnsigned(a.call(Intrinsic.LEADING_ZEROS))));
        wide.binary("rotateLeft", (a, n) -> a.shiftLeft(n).or(a.shiftRightUnsigned(n.negate())));
        wide.binary("rotateRight", (a, n) -> a.shiftRightUnsigned(n).or(a.shiftLeft(n.negate())));
        wide.unary("reverse", a -> reverse(a, 1));
        wide.unary("reverseBytes", a -> reverse(a, Byte.SIZE));
        new Owners("Integer").unary("toUnsignedLong", a -> a.to(Type.LONG).and(0xffff_ffffL));

        defineNarrow(new Owners("Byte"), 0xff);
        defineNarrow(new Owners("Short"), 0xffff);
        new Owners("Short")
                .unary("reverseBytes", a -> a.shiftLeft(8).or(a.shiftRight(8).and(0xff)));
    }

    private static void defineNarrow(Owners owner, int mask) {
        owner.binary("compare", Term::minus);
        owner.binary("compareUnsigned", (a, b) -> a.and(mask).minus(b.and(mask)));
        owner.unary("hashCode", a -> a);
        owner.unary("toUnsignedInt", a -> a.and(mask));
        owner.unary("toUnsignedLong", a -> a.and(mask));
    }

    /** The {@code int} -1, 0 or 1. */
    static Term compare(Term a, Term b) {
        Term zero = a.of(Const.of(0));
        return a.below(b).choose(zero.constant(-1), b.below(a).choose(zero.constant(1), zero));
    }

    static Term hash(Term a) {
        return a.type() == Type.INT ? a : a.xor(a.shiftRightUnsigned(32)).to(Type.INT);
    }

    /** Reverses the order of groups of bits, by swapping ever larger neighbours. */
    private static Term reverse(Term a, int group) {
        Term result = a;
        for (int width = group; width < a.size(); width *= 2) {
            long lowHalves = Long.divideUnsigned(-1L, (1L << width) + 1);
            result = result.and(lowHalves)
                    .shiftLeft(width)
                    .or(result.shiftRightUnsigned(width).and(lowHalves));
        }
        return result;
    }
}
