package dev.heddle.it.scatter;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Filter;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;

/** Filters with taps, with a loop, and with a test that can fail. */
final class Sieves {
    private Sieves() {}

    @Filter
    static boolean large(float[] v, float limit, @Index int i) {
        return v[i] > limit;
    }

    @Filter
    @Interior(1)
    static boolean peak(byte[] v, @Index int i) {
        return v[i] > v[i - 1] && v[i] > v[i + 1];
    }

    @Filter
    static boolean fresh(@Boundary(Edge.WRAP) long[] v, @Index int i) {
        return v[i] != v[i - 1];
    }

    @Filter
    static boolean prime(@Index int n) {
        for (int divisor = 2; divisor <= n / divisor; divisor++) {
            if (n % divisor == 0) {
                return false;
            }
        }
        return n > 1;
    }

    @Filter
    static boolean chosen(boolean[] table, int[] keys, @Index int i) {
        return table[keys[i]];
    }
}
