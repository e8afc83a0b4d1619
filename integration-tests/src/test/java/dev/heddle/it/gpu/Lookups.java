package dev.heddle.it.gpu;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** Two tables, of which either alone would fit 64 KiB. */
final class Lookups {
    private static final long[] TRIPLES = multiples(3);
    private static final long[] SEPTUPLES = multiples(7);

    private Lookups() {}

    @Stencil
    static long both(int[] keys, @Index int i) {
        return TRIPLES[keys[i] & 4095] + SEPTUPLES[keys[i] >>> 20];
    }

    private static long[] multiples(int factor) {
        long[] table = new long[4500];
        for (int i = 0; i < table.length; i++) {
            table[i] = (long) factor * i;
        }
        return table;
    }
}
