package dev.heddle.benchmarks.workload;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import java.util.List;

/** The benchmark set on floats. Edges clamp, and the weights of each smoothing stencil add up to 1. */
final class FloatStencils {
    static final List<Formula<?>> ALL = List.of(
            new Formula<>(
                    "heat2d",
                    float[][].class,
                    1,
                    (on, to, u) -> FloatStencilsKernels.on(on).heat2dInto(to, u.get(0), 0.2f),
                    (on, steps, u) -> FloatStencilsKernels.on(on).heat2dSteps(steps, u.get(0), 0.2f),
                    (to, u, z, y, x) -> to[y][x] = heat2d(u.get(0), 0.2f, y, x)),
            new Formula<>(
                    "box9",
                    float[][].class,
                    1,
                    (on, to, u) -> FloatStencilsKernels.on(on).box9Into(to, u.get(0)),
                    (on, steps, u) -> FloatStencilsKernels.on(on).box9Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[y][x] = box9(u.get(0), y, x)),
            new Formula<>(
                    "heat3d",
                    float[][][].class,
                    1,
                    (on, to, u) -> FloatStencilsKernels.on(on).heat3dInto(to, u.get(0), 0.1f),
                    (on, steps, u) -> FloatStencilsKernels.on(on).heat3dSteps(steps, u.get(0), 0.1f),
                    (to, u, z, y, x) -> to[z][y][x] = heat3d(u.get(0), 0.1f, z, y, x)),
            new Formula<>(
                    "star13",
                    float[][][].class,
                    2,
                    (on, to, u) -> FloatStencilsKernels.on(on).star13Into(to, u.get(0)),
                    (on, steps, u) -> FloatStencilsKernels.on(on).star13Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[z][y][x] = star13(u.get(0), z, y, x)),
            new Formula<>(
                    "star25",
                    float[][][].class,
                    4,
                    (on, to, u) -> FloatStencilsKernels.on(on).star25Into(to, u.get(0)),
                    (on, steps, u) -> FloatStencilsKernels.on(on).star25Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[z][y][x] = star25(u.get(0), z, y, x)),
            new Formula<>(
                    "box27",
                    float[][][].class,
                    1,
                    (on, to, u) -> FloatStencilsKernels.on(on).box27Into(to, u.get(0)),
                    (on, steps, u) -> FloatStencilsKernels.on(on).box27Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[z][y][x] = box27(u.get(0), z, y, x)),
            new Formula<>(
                    "box125",
                    float[][][].class,
                    2,
                    (on, to, u) -> FloatStencilsKernels.on(on).box125Into(to, u.get(0)),
                    (on, steps, u) -> FloatStencilsKernels.on(on).box125Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[z][y][x] = box125(u.get(0), z, y, x)),
            new Formula<>(
                    "wave",
                    float[][][].class,
                    4,
                    (on, to, u) -> FloatStencilsKernels.on(on).waveInto(to, null, u.get(0), u.get(1), u.get(2)),
                    (on, steps, u) -> FloatStencilsKernels.on(on).waveSteps(steps, u.get(0), u.get(1), u.get(2)),
                    (to, u, z, y, x) -> to[z][y][x] =
                            wave(u.get(0), u.get(1), u.get(2), z, y, x).now()));

    record Wave(float now, float before) {}

    private FloatStencils() {}

    @Stencil
    static float heat2d(@State @Boundary(Edge.CLAMP) float[][] u, float alpha, @Index int y, @Index int x) {
        return u[y][x] + alpha * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    }

    @Stencil
    static float box9(@State @Boundary(Edge.CLAMP) float[][] u, @Index int y, @Index int x) {
        float sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                sum += (7 - Math.abs(dy) - Math.abs(dx)) / 51f * u[y + dy][x + dx];
            }
        }
        return sum;
    }

    @Stencil
    static float heat3d(
            @State @Boundary(Edge.CLAMP) float[][][] u, float alpha, @Index int z, @Index int y, @Index int x) {
        return u[z][y][x] + alpha * (shell(u, 1, z, y, x) - 6 * u[z][y][x]);
    }

    @Stencil
    static float star13(@State @Boundary(Edge.CLAMP) float[][][] u, @Index int z, @Index int y, @Index int x) {
        return star(u, 2, z, y, x);
    }

    @Stencil
    static float star25(@State @Boundary(Edge.CLAMP) float[][][] u, @Index int z, @Index int y, @Index int x) {
        return star(u, 4, z, y, x);
    }

    @Stencil
    static float box27(@State @Boundary(Edge.CLAMP) float[][][] u, @Index int z, @Index int y, @Index int x) {
        return box(u, 1, 135, z, y, x);
    }

    @Stencil
    static float box125(@State @Boundary(Edge.CLAMP) float[][][] u, @Index int z, @Index int y, @Index int x) {
        return box(u, 2, 425, z, y, x);
    }

    /** The wave equation, to 8th order in space. {@code speed} holds the square of each cell's Courant number. */
    @Stencil
    static Wave wave(
            @State @Boundary(Edge.CLAMP) float[][][] now,
            @State float[][][] before,
            float[][][] speed,
            @Index int z,
            @Index int y,
            @Index int x) {
        float laplacian = -205 / 24f * now[z][y][x]
                + 8 / 5f * shell(now, 1, z, y, x)
                - 1 / 5f * shell(now, 2, z, y, x)
                + 8 / 315f * shell(now, 3, z, y, x)
                - 1 / 560f * shell(now, 4, z, y, x);
        return new Wave(2 * now[z][y][x] - before[z][y][x] + speed[z][y][x] * laplacian, now[z][y][x]);
    }

    /** The six cells at one distance. */
    private static float shell(float[][][] u, int d, int z, int y, int x) {
        return u[z - d][y][x] + u[z + d][y][x] + u[z][y - d][x] + u[z][y + d][x] + u[z][y][x - d] + u[z][y][x + d];
    }

    private static float star(float[][][] u, int radius, int z, int y, int x) {
        float sum = 0.25f * u[z][y][x];
        for (int d = 1; d <= radius; d++) {
            sum += (radius + 1 - d) / (4f * radius * (radius + 1)) * shell(u, d, z, y, x);
        }
        return sum;
    }

    private static float box(float[][][] u, int radius, float total, int z, int y, int x) {
        float sum = 0;
        for (int dz = -radius; dz <= radius; dz++) {
            for (int dy = -radius; dy <= radius; dy++) {
                for (int dx = -radius; dx <= radius; dx++) {
                    sum += (7 - Math.abs(dz) - Math.abs(dy) - Math.abs(dx)) / total * u[z + dz][y + dy][x + dx];
                }
            }
        }
        return sum;
    }
}
