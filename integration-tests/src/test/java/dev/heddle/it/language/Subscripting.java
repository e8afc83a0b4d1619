package dev.heddle.it.language;

import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** Kernels whose subscripts leave their arrays, each under other schedules. */
final class Subscripting {
    private Subscripting() {}

    @Stencil
    static int lookUp(@State int[][] keys, int[] table, @Index int y, @Index int x) {
        return table[keys[y][x]];
    }

    @Stencil
    static int either(int[][] keys, int[][] table, @Index int y, @Index int x) {
        return table[keys[y][x] % 7][keys[y][x] / 7];
    }

    @Stencil
    static int below(@State int[][] u, @Index int y, @Index int x) {
        return u[y][x] + u[y + 2][x];
    }

    @Stencil
    static int everyOther(int[][] u, @Index int y, @Index int x) {
        return u[2 * y][x];
    }

    @Stencil
    static int byRow(int[][] u, int[] weights, int shift, @Index int y, @Index int x) {
        return u[y][x] * weights[y * shift];
    }

    @Reduce(value = Op.SUM, along = "k")
    static int product(int[][] keys, int[][] b, int[] table, @Index int i, @Index int j, @Index int k) {
        return table[keys[i][k] + b[k][j]];
    }

    @Scan(Op.SUM)
    static int running(int[][] keys, int[] table, @Index int y, @Index int x) {
        return table[keys[y][x]];
    }

    @Histogram
    static int counted(int[][] keys, int[] table, @Index int y, @Index int x) {
        return table[keys[y][x]];
    }
}
