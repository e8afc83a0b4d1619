package dev.heddle.it.serving;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** What a server's threads ask of a device. */
final class Requests {
    private Requests() {}

    @Stencil
    static long churn(int[] table, long turns, @Index int i) {
        long state = table[i];
        for (long turn = 0; turn < turns; turn++) {
            state = state * 6364136223846793005L + (state >>> 29);
        }
        return state;
    }

    @Reduce(Op.SUM)
    static long dot(int[] a, int[] b, @Index int i) {
        return (long) a[i] * b[i];
    }

    @Reduce(Op.SUM)
    static long total(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Stencil
    static int hundredOver(@State int[] u, @Index int i) {
        return 100 / u[i];
    }

    @Stencil
    static int checked(int[] u, @Index int i) {
        if (u[i] < 0) {
            throw new IllegalArgumentException("negative");
        } else if (u[i] == 0) {
            throw new IllegalStateException("empty");
        }
        return u[i];
    }

    @Stencil
    static int lookUp(int[] table, int[] keys, @Index int i) {
        return table[keys[i]];
    }
}
