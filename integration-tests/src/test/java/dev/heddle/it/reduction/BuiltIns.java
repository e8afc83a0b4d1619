package dev.heddle.it.reduction;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;

/** Each built-in operator, on records of the types that it takes. */
final class BuiltIns {
    record Numbers(byte b, short s, char c, int i, long l, float f, double d) {}

    record Bits(boolean z, byte b, short s, char c, int i, long l) {}

    private BuiltIns() {}

    @Reduce(Op.SUM)
    static Numbers sum(long[] whole, double[] real, @Index int i) {
        return numbers(whole[i], real[i]);
    }

    @Reduce(Op.PRODUCT)
    static Numbers product(long[] whole, double[] real, @Index int i) {
        return numbers(whole[i], real[i]);
    }

    @Reduce(Op.MIN)
    static Numbers min(long[] whole, double[] real, @Index int i) {
        return numbers(whole[i], real[i]);
    }

    @Reduce(Op.MAX)
    static Numbers max(long[] whole, double[] real, @Index int i) {
        return numbers(whole[i], real[i]);
    }

    @Reduce(Op.AND)
    static Bits and(long[] whole, double[] real, @Index int i) {
        return bits(whole[i], real[i]);
    }

    @Reduce(Op.OR)
    static Bits or(long[] whole, double[] real, @Index int i) {
        return bits(whole[i], real[i]);
    }

    @Reduce(Op.XOR)
    static Bits xor(long[] whole, double[] real, @Index int i) {
        return bits(whole[i], real[i]);
    }

    static Numbers numbers(long whole, double real) {
        return new Numbers((byte) whole, (short) whole, (char) whole, (int) whole, whole, (float) real, real);
    }

    static Bits bits(long whole, double real) {
        return new Bits(real > 0, (byte) whole, (short) whole, (char) whole, (int) whole, whole);
    }
}
