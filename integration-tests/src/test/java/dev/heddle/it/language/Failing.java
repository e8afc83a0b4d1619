package dev.heddle.it.language;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** Kernels that fail, and kernels that look as if they might. */
@SuppressWarnings({"unused", "UnusedVariable"})
final class Failing {
    static final int WAYS = 12;

    private static final int[] TABLE = {5, 6, 7};

    private Failing() {}

    /** Fails in the given way where {@code a[i]} is 0, and nowhere else. */
    @Stencil
    static long inOneWay(int way, int[] a, int[][] b, @Index int i) {
        int zero = a[i] == 0 ? 1 : 0;
        int[] local = new int[3];
        switch (way) {
            case 0 -> {
                return b[0][zero * b[0].length];
            }
            case 1 -> {
                int unused = b[-zero][0];
            }
            case 2 -> {
                return b[zero * b.length].length;
            }
            case 3 -> {
                return TABLE[2 + zero];
            }
            case 4 -> local[-zero] = 1;
            case 5 -> {
                return local[zero << 30];
            }
            case 6 -> {
                return 7 / a[i];
            }
            case 7 -> {
                long unused = 7L % a[i];
            }
            case 8 -> {
                return 0L * share(100, a[i]);
            }
            case 9 -> {
                return Math.addExact(Integer.MAX_VALUE, zero);
            }
            case 10 -> {
                return Math.floorMod(i, a[i]);
            }
            default -> {
                int quotient = 1 / a[i];
                return (long) quotient + TABLE[-zero];
            }
        }
        return local[0];
    }

    private static int share(int total, int parts) {
        return total / parts;
    }

    @Stencil
    static float unguarded(@State float[][] u, @Index int y, @Index int x) {
        float centre = u[y][x];
        return centre + u[y][x + 1];
    }

    @Reduce(Op.SUM)
    static int quotients(int[] a, @Index int i) {
        return 1000 / a[i];
    }

    /** Each read and division would fail somewhere but for its guard. */
    @Stencil
    static float guarded(float[][] u, @Index int y, @Index int x) {
        int rows = u.length;
        int columns = u[y].length;
        float sum = x > 0 ? u[y][x - 1] : 0;
        if (y + 2 < rows && u[y + 2][x] > 3) {
            sum += u[y + 2][x];
        }
        sum += y == 0 || u[y - 1][x] < 2 ? 1 : 2;
        sum += u[Math.min(y + 1, rows - 1)][Math.max(x - 3, 0)];
        int count = 0;
        for (int d = -2; d <= 2; d++) {
            if (x + d < 0 || x + d >= columns) {
                continue;
            }
            count += u[y][x + d] > 5 ? 1 : 0;
        }
        if (count != 0) {
            int share = 60 / count;
            sum += (float) share;
        }
        if (x == columns - 1) {
            return -sum;
        }
        return sum + u[y][x + 1];
    }
}
