package dev.heddle.it.scatter;

import dev.heddle.annotations.FastMath;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Scatter;

/** Scatters with operators, and with several coordinates. */
final class Deposits {
    record Add(int at, double value) {}

    record Count(int at, int value) {}

    record Cell(int y, int x, float value) {}

    record Peak(int y, int x, short value) {}

    record Trail(long hash, byte visits) {}

    record Visit(int z, int y, int x, Trail trail) {}

    record Mark(int w, int z, int y, int x, int serial) {}

    record Twins(int serial, long negated) {}

    record Placed(int y, int x, Twins twins) {}

    record Quad(long a, long b, long c, long d) {}

    record Sixteen(Quad a, Quad b, Quad c, Quad d) {}

    record Wide(int at, Sixteen value) {}

    private Deposits() {}

    @Scatter(Op.SUM)
    static Add sum(int[] keys, double[] values, @Index int i) {
        return new Add(keys[i], values[i]);
    }

    @Scatter(Op.SUM)
    static Count count(int[] keys, @Index int i) {
        return new Count(keys[i], 1);
    }

    @Scatter(combine = "exactly")
    static Count countExactly(int[] keys, int[] values, @Index int i) {
        return new Count(keys[i], 100 / values[i]);
    }

    @Scatter(Op.SUM)
    static Cell spread(int[][] cell, float[] charge, @Index int p, @Index int dy, @Index int dx) {
        return new Cell(cell[p][0] + dy, cell[p][1] + dx, charge[p] / (3 + dy + 2 * dx));
    }

    /** Quarters add up exactly in any order. */
    @FastMath
    @Scatter(Op.SUM)
    static Cell quarters(int[] ys, int[] xs, @Index int i) {
        return new Cell(ys[i], xs[i], 0.25f * (i % 7 - 3));
    }

    @Scatter(Op.MAX)
    static Peak peak(int[] ys, int[] xs, @Index int i) {
        return new Peak(ys[i], xs[i], (short) (7919 * i));
    }

    /** Its loop makes some elements dearer than others. */
    @Scatter(combine = "follow")
    static Visit visit(int[][] keys, @Index int y, @Index int x) {
        int key = keys[y][x];
        long hash = y;
        for (int turn = 0; turn < (key & 3); turn++) {
            hash = 17 * hash + x;
        }
        return new Visit(key >> 5, key >> 3 & 3, key & 7, new Trail(hash, (byte) 1));
    }

    @Scatter
    static Mark mark(int[] keys, @Index int i) {
        return new Mark(keys[i] >> 6, keys[i] >> 4 & 3, keys[i] >> 2 & 3, keys[i] & 3, i + 1);
    }

    @Scatter
    static Placed place(int[] ys, int[] xs, @Index int i) {
        return new Placed(ys[i], xs[i], new Twins(i + 1, -1L - i));
    }

    /** So wide that a GPU's block has fewer threads. */
    @Scatter(combine = "remember")
    static Wide history(int[] keys, @Index int i) {
        Quad quad = new Quad(i, i + 1, i + 2, i + 3);
        return new Wide(keys[i], new Sixteen(quad, quad, quad, quad));
    }

    /** Keeps the last four values. */
    static Sixteen remember(Sixteen cell, Sixteen value) {
        return new Sixteen(cell.b(), cell.c(), cell.d(), value.a());
    }

    static int exactly(int cell, int value) {
        return Math.addExact(cell, value);
    }

    /** Neither associative nor commutative, and one component needs the other. */
    static Trail follow(Trail cell, Trail value) {
        return new Trail(31 * cell.hash() + value.hash() + cell.visits(), (byte) (cell.visits() + value.visits()));
    }
}
