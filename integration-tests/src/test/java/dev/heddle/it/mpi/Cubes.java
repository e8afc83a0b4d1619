package dev.heddle.it.mpi;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.CONSTANT;
import static dev.heddle.annotations.Edge.MIRROR;
import static dev.heddle.annotations.Edge.WRAP;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Carry;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Sweep;

/** Kernels that would notice where their grids are cut along any axis. */
final class Cubes {
    record Magnetic(float hx, float hy) {}

    record Absorbed(float field, float memory) {}

    private Cubes() {}

    @Stencil
    static int star(@State @Boundary(CLAMP) int[][][] u, @Index int z, @Index int y, @Index int x) {
        return 3 * u[z - 1][y][x]
                + 5 * u[z + 1][y][x]
                + 7 * u[z][y - 1][x]
                + 9 * u[z][y + 1][x]
                + 11 * u[z][y][x - 1]
                + 13 * u[z][y][x + 1];
    }

    @Stencil
    static int diagonal(@State @Boundary(WRAP) int[][][] u, int[][][] c, @Index int z, @Index int y, @Index int x) {
        return 3 * u[z - 1][y + 1][x - 2] + 5 * u[z + 1][y][x + 1] + c[z][y][x];
    }

    /** Knows its place and its grid's shape, and reads as far as an argument says. */
    @Stencil
    static int placed(
            @State @Boundary({WRAP, MIRROR, CONSTANT}) int[][][] u,
            int[] profile,
            int far,
            @Index int z,
            @Index int y,
            @Index int x) {
        return u[z + far][y - far][x + far] * (z + 3 * y + 5 * x) + u[0].length * u[0][0].length + profile[x];
    }

    @Stencil
    static int coarsened(@Boundary(CLAMP) int[][][] fine, @Index int z, @Index int y, @Index int x) {
        return fine[2 * z][2 * y - 1][2 * x] + 3 * fine[2 * z + 1][2 * y][2 * x + 1];
    }

    /** Updates a slab from a larger grid, in which that starts at a corner. */
    @Stencil
    static int remembered(
            int[][][] slab,
            @Boundary({CLAMP, CONSTANT, WRAP}) int[][][] u,
            int top,
            int north,
            int west,
            @Index int z,
            @Index int y,
            @Index int x) {
        return 3 * slab[z][y][x] + u[z + top - 1][y + north + 1][x + west] + 5 * u[z + top][y + north][x + west - 1];
    }

    @Stencil
    static int quotients(@Boundary(CLAMP) int[][][] u, @Index int z, @Index int y, @Index int x) {
        return 100 / u[z][y][x] + u[z][y][x - 1];
    }

    @Reduce(Op.SUM)
    static float norm(@Boundary(CLAMP) int[][][] u, @Index int z, @Index int y, @Index int x) {
        return (u[z][y + 1][x] % 1000 + x) / 7f;
    }

    @Sweep(along = "z", reverse = true)
    static int upwards(@Carry int below, @Boundary(CLAMP) int[][][] u, @Index int z, @Index int y, @Index int x) {
        return 3 * below + u[z][y - 1][x] + u[z - 1][y][x + 1] + x;
    }

    @Stencil
    static Magnetic magnetic(float[][] hx, float[][] hy, @Boundary(CONSTANT) float[][] ez, @Index int y, @Index int x) {
        return new Magnetic(hx[y][x] - 0.5f * (ez[y + 1][x] - ez[y][x]), hy[y][x] + 0.5f * (ez[y][x + 1] - ez[y][x]));
    }

    @Stencil
    static float electric(
            float[][] ez,
            @Boundary(CONSTANT) float[][] hx,
            @Boundary(CONSTANT) float[][] hy,
            @Index int y,
            @Index int x) {
        return ez[y][x] + 0.5f * (hy[y][x] - hy[y][x - 1] - (hx[y][x] - hx[y - 1][x]));
    }

    /** An absorbing layer, on a view of one field that lies at a corner in the other. */
    @Stencil
    static Absorbed absorb(
            float[][] field, float[][] memory, float[][] other, int top, int left, @Index int y, @Index int x) {
        float next = 0.9f * memory[y][x] - 0.1f * (other[y + top + 1][x + left] - other[y + top][x + left + 1]);
        return new Absorbed(field[y][x] + 0.5f * next, next);
    }
}
