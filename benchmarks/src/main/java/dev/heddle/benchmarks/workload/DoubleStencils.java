package dev.heddle.benchmarks.workload;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import java.util.List;

/** {@link FloatStencils} on doubles. */
final class DoubleStencils {
    static final List<Formula<?>> ALL = List.of(
            new Formula<>(
                    "heat2d-double",
                    double[][].class,
                    1,
                    (on, to, u) -> DoubleStencilsKernels.on(on).heat2dInto(to, u.get(0), 0.2),
                    (on, steps, u) -> DoubleStencilsKernels.on(on).heat2dSteps(steps, u.get(0), 0.2),
                    (to, u, z, y, x) -> to[y][x] = heat2d(u.get(0), 0.2, y, x)),
            new Formula<>(
                    "box9-double",
                    double[][].class,
                    1,
                    (on, to, u) -> DoubleStencilsKernels.on(on).box9Into(to, u.get(0)),
                    (on, steps, u) -> DoubleStencilsKernels.on(on).box9Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[y][x] = box9(u.get(0), y, x)),
            new Formula<>(
                    "heat3d-double",
                    double[][][].class,
                    1,
                    (on, to, u) -> DoubleStencilsKernels.on(on).heat3dInto(to, u.get(0), 0.1),
                    (on, steps, u) -> DoubleStencilsKernels.on(on).heat3dSteps(steps, u.get(0), 0.1),
                    (to, u, z, y, x) -> to[z][y][x] = heat3d(u.get(0), 0.1, z, y, x)),
            new Formula<>(
                    "star13-double",
                    double[][][].class,
                    2,
                    (on, to, u) -> DoubleStencilsKernels.on(on).star13Into(to, u.get(0)),
                    (on, steps, u) -> DoubleStencilsKernels.on(on).star13Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[z][y][x] = star13(u.get(0), z, y, x)),
            new Formula<>(
                    "star25-double",
                    double[][][].class,
                    4,
                    (on, to, u) -> DoubleStencilsKernels.on(on).star25Into(to, u.get(0)),
                    (on, steps, u) -> DoubleStencilsKernels.on(on).star25Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[z][y][x] = star25(u.get(0), z, y, x)),
            new Formula<>(
                    "box27-double",
                    double[][][].class,
                    1,
                    (on, to, u) -> DoubleStencilsKernels.on(on).box27Into(to, u.get(0)),
                    (on, steps, u) -> DoubleStencilsKernels.on(on).box27Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[z][y][x] = box27(u.get(0), z, y, x)),
            new Formula<>(
                    "box125-double",
                    double[][][].class,
                    2,
                    (on, to, u) -> DoubleStencilsKernels.on(on).box125Into(to, u.get(0)),
                    (on, steps, u) -> DoubleStencilsKernels.on(on).box125Steps(steps, u.get(0)),
                    (to, u, z, y, x) -> to[z][y][x] = box125(u.get(0), z, y, x)),
            new Formula<>(
                    "wave-double",
                    double[][][].class,
                    4,
                    (on, to, u) -> DoubleStencilsKernels.on(on).waveInto(to, null, u.get(0), u.get(1), u.get(2)),
                    (on, steps, u) -> DoubleStencilsKernels.on(on).waveSteps(steps, u.get(0), u.get(1), u.get(2)),
                    (to, u, z, y, x) -> to[z][y][x] =
                            wave(u.get(0), u.get(1), u.get(2), z, y, x).now()));

    record Wave(double now, double before) {}

    private DoubleStencils() {}

    @Stencil
    static double heat2d(@State @Boundary(Edge.CLAMP) double[][] u, double alpha, @Index int y, @Index int x) {
        return u[y][x] + alpha * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    }

    @Stencil
    static double box9(@State @Boundary(Edge.CLAMP) double[][] u, @Index int y, @Index int x) {
        double sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                sum += (7 - Math.abs(dy) - Math.abs(dx)) / 51d * u[y + dy][x + dx];
            }
        }
        return sum;
    }

    @Stencil
    static double heat3d(
            @State @Boundary(Edge.CLAMP) double[][][] u, double alpha, @Index int z, @Index int y, @Index int x) {
        return u[z][y][x] + alpha * (shell(u, 1, z, y, x) - 6 * u[z][y][x]);
    }

    @Stencil
    static double star13(@State @Boundary(Edge.CLAMP) double[][][] u, @Index int z, @Index int y, @Index int x) {
        return star(u, 2, z, y, x);
    }

    @Stencil
    static double star25(@State @Boundary(Edge.CLAMP) double[][][] u, @Index int z, @Index int y, @Index int x) {
        return star(u, 4, z, y, x);
    }

    @Stencil
    static double box27(@State @Boundary(Edge.CLAMP) double[][][] u, @Index int z, @Index int y, @Index int x) {
        return box(u, 1, 135, z, y, x);
    }

    @Stencil
    static double box125(@State @Boundary(Edge.CLAMP) double[][][] u, @Index int z, @Index int y, @Index int x) {
        return box(u, 2, 425, z, y, x);
    }

    /** The wave equation, to 8th order in space. {@code speed} holds the square of each cell's Courant number. */
    @Stencil
    static Wave wave(
            @State @Boundary(Edge.CLAMP) double[][][] now,
            @State double[][][] before,
            double[][][] speed,
            @Index int z,
            @Index int y,
            @Index int x) {
        double laplacian = -205 / 24d * now[z][y][x]
                + 8 / 5d * shell(now, 1, z, y, x)
                - 1 / 5d * shell(now, 2, z, y, x)
                + 8 / 315d * shell(now, 3, z, y, x)
                - 1 / 560d * shell(now, 4, z, y, x);
        return new Wave(2 * now[z][y][x] - before[z][y][x] + speed[z][y][x] * laplacian, now[z][y][x]);
    }

    /** The six cells at one distance. */
    private static double shell(double[][][] u, int d, int z, int y, int x) {
        return u[z - d][y][x] + u[z + d][y][x] + u[z][y - d][x] + u[z][y + d][x] + u[z][y][x - d] + u[z][y][x + d];
    }

    private static double star(double[][][] u, int radius, int z, int y, int x) {
        double sum = 0.25d * u[z][y][x];
        for (int d = 1; d <= radius; d++) {
            sum += (radius + 1 - d) / (4d * radius * (radius + 1)) * shell(u, d, z, y, x);
        }
        return sum;
    }

    private static double box(double[][][] u, int radius, double total, int z, int y, int x) {
        double sum = 0;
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
