package dev.heddle.library;

import dev.heddle.annotations.KernelLibrary;

/**
 * Random numbers that are a function of a seed, a stream and an index, so that any element can draw any of them in any
 * order. The generator is Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
 * (2011).
 *
 * <p>All three methods draw on the same bits. Numbers that must be independent need different arguments.
 */
@KernelLibrary
public final class Philox {
    private static final int ROUNDS = 10;
    private static final long MULTIPLIER_0 = 0xD2511F53L, MULTIPLIER_1 = 0xCD9E8D57L;
    private static final long KEY_STEP_0 = 0x9E3779B9L, KEY_STEP_1 = 0xBB67AE85L;
    private static final long WORD = 0xFFFFFFFFL;

    /** The four words of a result, two to a {@code long} and the low one first. */
    private record Block(long first, long second) {}

    private Philox() {}

    /**
     * 64 random bits: words 0 and 1 of the result, the low one first. The key is {@code seed}, and the counter is {@code
     * index} and then {@code stream}, each with its low word first.
     */
    public static long bits(long seed, long stream, long index) {
        return block(seed, stream, index).first();
    }

    /** A multiple of 2^-53 from 0 up to but not including 1: the high 53 of {@link #bits}. */
    public static double uniform(long seed, long stream, long index) {
        return (double) (bits(seed, stream, index) >>> 11) * 0x1p-53;
    }

    /** A normal variate of mean 0 and variance 1, by Box and Muller's method on all four words. It stays within 8.58. */
    public static double normal(long seed, long stream, long index) {
        Block block = block(seed, stream, index);
        double radius = Math.sqrt(-2 * DoubleLogarithms.logOfNormal(betweenZeroAndOne(block.first())));
        // Over half a turn, the sine takes each of its values as often as over a whole one.
        double halfTurns = betweenZeroAndOne(block.second()) - 0.5;
        return radius * halfTurns * DoublePolynomials.sinPi(halfTurns * halfTurns);
    }

    /** An odd multiple of 2^-53. */
    private static double betweenZeroAndOne(long bits) {
        return Double.longBitsToDouble(bits >>> 12 | Double.doubleToRawLongBits(1)) - (1 - 0x1p-53);
    }

    /** A word is the low half of a {@code long}, as a vector's widening multiplication takes it. */
    private static Block block(long seed, long stream, long index) {
        long word0 = index, word1 = index >>> 32, word2 = stream, word3 = stream >>> 32;
        for (int round = 0; round < ROUNDS; round++) {
            long product0 = MULTIPLIER_0 * (word0 & WORD), product1 = MULTIPLIER_1 * (word2 & WORD);
            word0 = (product1 >>> 32) ^ word1 ^ (seed + round * KEY_STEP_0);
            word1 = product1;
            word2 = (product0 >>> 32) ^ word3 ^ ((seed >>> 32) + round * KEY_STEP_1);
            word3 = product0;
        }
        return new Block((word0 & WORD) | word1 << 32, (word2 & WORD) | word3 << 32);
    }
}
