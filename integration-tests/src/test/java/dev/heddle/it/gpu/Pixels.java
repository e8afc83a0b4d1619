package dev.heddle.it.gpu;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;

/** Kernels for thin shapes: a last axis of channels, a slab, and few costly elements. */
final class Pixels {
    static final int COLOURS = 3;

    private Pixels() {}

    record Graded(short level, boolean bright) {}

    @Stencil
    static byte blur(@Boundary(Edge.CLAMP) byte[][][] image, @Index int y, @Index int x, @Index int c) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                sum += image[y + dy][x + dx][c] & 255;
            }
        }
        return (byte) (sum / 9);
    }

    /** The same on rows of bytes. */
    @Stencil
    static byte flatBlur(@Boundary(Edge.CLAMP) byte[][] image, @Index int y, @Index int x) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                sum += image[y + dy][x + COLOURS * dx] & 255;
            }
        }
        return (byte) (sum / 9);
    }

    /** Every other boundary, cells of other widths, and arrays that are read at the element's own pixel or channel. */
    @Stencil
    static Graded grade(
            @Boundary({Edge.MIRROR, Edge.WRAP, Edge.THROW}) short[][][] near,
            @Boundary(
                            value = {Edge.CONSTANT, Edge.REFLECT, Edge.THROW},
                            fill = 5)
                    double[][][] far,
            byte[][][] own,
            int[] gain,
            @Index int y,
            @Index int x,
            @Index int c) {
        int level = near[y - 1][x - 2][c] + 3 * near[y + 2][x + 1][c] - near[y][x][c] * gain[c] + own[y][x][c];
        return new Graded((short) level, far[y + 1][x - 1][c] > far[y - 1][x + 2][c]);
    }

    @Stencil
    @Interior({0, 0, 1, 0})
    static float slope(float[][][][] frames, @Index int t, @Index int y, @Index int x, @Index int c) {
        return frames[t][y][x + 1][c] - frames[t][y][x - 1][c] + t - y * c + x;
    }

    static int hailstone(int start) {
        int steps = 0;
        for (long n = start + 1L; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
            steps++;
        }
        return steps;
    }

    @Stencil
    static int flight(@Index int i) {
        return hailstone(i);
    }

    @Reduce(value = Op.SUM, along = "i")
    static float flights(@Index int i, @Index int column) {
        return 1f / (1 + hailstone(i + 1000 * column));
    }

    @Histogram
    static int flightLengths(@Index int i) {
        return hailstone(i);
    }
}
