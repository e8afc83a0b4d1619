package jdk;

/** {@code compress} and {@code expand} of {@code Integer} and {@code Long}: bit n pairs with the mask's n-th set bit. */
final class MaskedBits {
    private MaskedBits() {}

    static int compress(int a, int mask) {
        return (int) compress(a, Integer.toUnsignedLong(mask));
    }

    static long compress(long a, long mask) {
        long result = 0;
        for (long rest = mask, packed = 1; rest != 0; rest &= rest - 1, packed <<= 1) {
            result |= (a & rest & -rest) == 0 ? 0 : packed;
        }
        return result;
    }

    static int expand(int a, int mask) {
        return (int) expand(a, Integer.toUnsignedLong(mask));
    }

    static long expand(long a, long mask) {
        long result = 0;
        for (long rest = mask, packed = 1; rest != 0; rest &= rest - 1, packed <<= 1) {
            result |= (a & packed) == 0 ? 0 : rest & -rest;
        }
        return result;
    }
}
