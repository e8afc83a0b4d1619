package dev.heddle.benchmarks;

import static dev.heddle.benchmarks.Contender.COPY;
import static dev.heddle.benchmarks.Contender.CUB;
import static dev.heddle.benchmarks.Contender.HALIDE;
import static dev.heddle.benchmarks.Contender.HEDDLE;
import static dev.heddle.benchmarks.Contender.KERNEL;
import static dev.heddle.benchmarks.Contender.LOOP;
import static dev.heddle.benchmarks.Contender.NOFLAG;
import static dev.heddle.benchmarks.Contender.OPENMP;
import static dev.heddle.benchmarks.Contender.READ;
import static dev.heddle.benchmarks.Contender.STREAM;
import static dev.heddle.benchmarks.workload.Stencils.HEAT_2D;
import static dev.heddle.benchmarks.workload.Stencils.HEAT_3D;

import dev.heddle.benchmarks.Case.Target;
import dev.heddle.benchmarks.workload.Passes;
import java.util.List;

/** The cases and targets for one kind of device. */
enum Suite {
    CPU("cpu"),
    GPU("cuda");

    /** The side of a square and of a cube, and the rows and columns that reductions see. */
    private record Sizes(int square, int cube, int rows, int columns) {
        static final Sizes FULL = new Sizes(8192, 512, 1 << 13, 1 << 14);
        static final Sizes SMALL = new Sizes(128, 32, 1 << 7, 1 << 9);

        int elements() {
            return rows * columns;
        }
    }

    final String device;

    Suite(String device) {
        this.device = device;
    }

    List<Case> cases(boolean small) {
        Sizes sizes = small ? Sizes.SMALL : Sizes.FULL;
        return this == CPU ? cpuCases(sizes) : gpuCases(sizes);
    }

    private static List<Case> cpuCases(Sizes s) {
        List<Contender> stencil = List.of(HEDDLE, NOFLAG, STREAM, OPENMP, HALIDE);
        List<Contender> sum = List.of(HEDDLE, NOFLAG, READ);
        List<Contender> loop = List.of(HEDDLE, NOFLAG, LOOP);
        int n = s.elements();
        return List.of(
                new Case(
                        "heat2d-steps",
                        HEAT_2D.over(64, s.square, s.square),
                        stencil,
                        new Target(HEDDLE, 1.2, HALIDE),
                        new Target(HEDDLE, 0.8, OPENMP),
                        new Target(NOFLAG, 4, STREAM)),
                new Case(
                        "heat3d-steps",
                        HEAT_3D.over(16, s.cube, s.cube, s.cube),
                        stencil,
                        new Target(HEDDLE, 1, HALIDE),
                        new Target(NOFLAG, 3, STREAM)),
                new Case("heat2d-once", HEAT_2D.over(1, s.square, s.square), stencil),
                new Case("heat3d-once", HEAT_3D.over(1, s.cube, s.cube, s.cube), stencil),
                new Case("sum-float", Passes.summingFloats(n), sum, new Target(HEDDLE, 0.7, READ)),
                new Case("sum-int", Passes.summingInts(n), sum, new Target(HEDDLE, 0.9, READ)),
                new Case("sum-rows", Passes.summingRows(s.rows, s.columns), sum, new Target(HEDDLE, 0.6, READ)),
                new Case("sum-columns", Passes.summingColumns(s.rows, s.columns), sum, new Target(HEDDLE, 0.6, READ)),
                new Case("argmax", Passes.findingArgmax(n), loop, new Target(HEDDLE, 1.5, LOOP)),
                new Case("histogram-256", Passes.counting(n, 256), loop, new Target(HEDDLE, 1.5, LOOP)),
                new Case("scan", Passes.scanning(n), loop, new Target(HEDDLE, 1, LOOP)));
    }

    private static List<Case> gpuCases(Sizes s) {
        List<Contender> once = List.of(HEDDLE, KERNEL, COPY);
        List<Contender> steps = List.of(HEDDLE, KERNEL);
        List<Contender> cub = List.of(HEDDLE, CUB);
        int n = s.elements();
        return List.of(
                new Case("heat2d-once", HEAT_2D.over(1, s.square, s.square), once, new Target(HEDDLE, 0.9, COPY)),
                new Case("heat3d-once", HEAT_3D.over(1, s.cube, s.cube, s.cube), once),
                new Case("heat2d-steps", HEAT_2D.over(64, s.square, s.square), steps),
                new Case("heat3d-steps", HEAT_3D.over(16, s.cube, s.cube, s.cube), steps),
                new Case(
                        "sum-float",
                        Passes.summingFloats(n),
                        List.of(HEDDLE, CUB, COPY),
                        new Target(HEDDLE, 0.9, COPY),
                        new Target(HEDDLE, 0.95, CUB)),
                new Case("sum-int", Passes.summingInts(n), cub, new Target(HEDDLE, 0.95, CUB)),
                new Case("argmax", Passes.findingArgmax(n), cub, new Target(HEDDLE, 0.95, CUB)),
                new Case("scan", Passes.scanning(n), cub, new Target(HEDDLE, 0.9, CUB)),
                new Case("sum-rows", Passes.summingRows(s.rows, s.columns), cub, new Target(HEDDLE, 1, CUB)),
                new Case("sum-short-rows", Passes.summingRows(n / 64, 64), cub, new Target(HEDDLE, 1, CUB)),
                new Case("sum-columns", Passes.summingColumns(s.rows, s.columns), List.of(HEDDLE, COPY)),
                new Case("histogram-256", Passes.counting(n, 256), cub, new Target(HEDDLE, 1, CUB)),
                new Case("histogram-4096", Passes.counting(n, 4096), cub, new Target(HEDDLE, 1.5, CUB)));
    }
}
