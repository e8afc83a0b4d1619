package dev.heddle.it.endurance;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import java.util.Random;

/** Kernels on bytes, so that 2³¹ cells fit in memory, and plain loops that do the same. */
final class Chores {
    private Chores() {}

    /** Triples the total, while no cell overflows. */
    @Stencil
    static byte spread(@State @Boundary(Edge.WRAP) byte[][][] u, @Index int z, @Index int y, @Index int x) {
        return (byte) (u[z - 1][y][x] + 2 * u[z][y][x + 1]);
    }

    @Reduce(Op.SUM)
    static long total(byte[][][] u, @Index int z, @Index int y, @Index int x) {
        return u[z][y][x];
    }

    @Scan(value = Op.SUM, along = "z")
    static byte running(byte[][][] u, @Index int z, @Index int y, @Index int x) {
        return u[z][y][x];
    }

    @Histogram
    static int count(byte[][][] u, @Index int z, @Index int y, @Index int x) {
        return u[z][y][x];
    }

    static byte[][][] random(long seed, int planes, int rows, int columns) {
        Random random = new Random(seed);
        byte[][][] u = new byte[planes][rows][columns];
        for (byte[][] plane : u) {
            for (byte[] row : plane) {
                random.nextBytes(row);
            }
        }
        return u;
    }

    static byte[][][] spreadByLoop(byte[][][] u) {
        byte[][][] next = new byte[u.length][u[0].length][u[0][0].length];
        for (int z = 0; z < u.length; z++) {
            for (int y = 0; y < u[z].length; y++) {
                byte[] row = u[z][y];
                for (int x = 0; x < row.length; x++) {
                    next[z][y][x] = (byte) (u[Math.floorMod(z - 1, u.length)][y][x] + 2 * row[(x + 1) % row.length]);
                }
            }
        }
        return next;
    }

    static long totalByLoop(byte[][][] u) {
        long total = 0;
        for (byte[][] plane : u) {
            for (byte[] row : plane) {
                for (byte cell : row) {
                    total += cell;
                }
            }
        }
        return total;
    }
}
