package dev.heddle.benchmarks.everyday;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnDevice;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Poisson's equation on squares of 2^k + 1 points, with the spacing folded into the right-hand side. */
final class Multigrid {
    /** Red and black, twice. */
    private static final int HALF_SWEEPS = 4;

    /** The four operations of a cycle, on grids or arrays {@code G}. Each leaves its result's edges alone. */
    interface Operations<G> {
        /** Red first. */
        void relax(int halfSweeps, G u, G f);

        void residual(G r, G u, G f);

        void restrict(G coarse, G fine);

        void prolong(G fine, G coarse);

        void clear(G u);
    }

    /** A problem that is written once for all three implementations. */
    private interface Program {
        <G> void run(Operations<G> operations, Function<Operand<float[][]>, G> data);
    }

    private Multigrid() {}

    @Stencil
    @Interior(1)
    static float relax(@State float[][] u, float[][] f, @Step int colour, @Index int y, @Index int x) {
        if ((y + x + colour) % 2 != 0) {
            return u[y][x];
        }
        return 0.25f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] + f[y][x]);
    }

    @Stencil
    @Interior(1)
    static float residual(float[][] u, float[][] f, @Index int y, @Index int x) {
        return f[y][x] + u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x];
    }

    /** Full weighting, times four for the doubled spacing. */
    @Stencil
    @Interior(1)
    static float restrict(float[][] a, @Index int y, @Index int x) {
        float sides = a[2 * y - 1][2 * x] + a[2 * y + 1][2 * x] + a[2 * y][2 * x - 1] + a[2 * y][2 * x + 1];
        float corners =
                a[2 * y - 1][2 * x - 1] + a[2 * y - 1][2 * x + 1] + a[2 * y + 1][2 * x - 1] + a[2 * y + 1][2 * x + 1];
        return a[2 * y][2 * x] + 0.5f * sides + 0.25f * corners;
    }

    /** Adds the bilinear interpolation of the coarse grid. */
    @Stencil
    @Interior(1)
    static float prolong(float[][] u, float[][] a, @Index int y, @Index int x) {
        float left = a[y / 2][x / 2] + a[(y + 1) / 2][x / 2];
        float right = a[y / 2][(x + 1) / 2] + a[(y + 1) / 2][(x + 1) / 2];
        return u[y][x] + 0.25f * (left + right);
    }

    static Workload restricting(int side) {
        var fine = Operand.fractions(float[][].class, 0, side, side);
        var coarse = Operand.zeros(float[][].class, side / 2 + 1, side / 2 + 1);
        return workload("restriction", List.of(fine), List.of(coarse), new Program() {
            @Override
            public <G> void run(Operations<G> operations, Function<Operand<float[][]>, G> data) {
                operations.restrict(data.apply(coarse), data.apply(fine));
            }
        });
    }

    static Workload prolonging(int side) {
        var fine = Operand.fractions(float[][].class, 0, side, side);
        var coarse = Operand.fractions(float[][].class, 1, side / 2 + 1, side / 2 + 1);
        return workload("prolongation", List.of(coarse), List.of(fine), new Program() {
            @Override
            public <G> void run(Operations<G> operations, Function<Operand<float[][]>, G> data) {
                operations.prolong(data.apply(fine), data.apply(coarse));
            }
        });
    }

    /** One sweep of both colours, through {@code Steps} or through {@code Into} in place. */
    static Workload sweeping(int side, boolean into) {
        var u = Operand.fractions(float[][].class, 0, side, side);
        var f = Operand.fractions(float[][].class, 1, side, side);
        Consumer<OnDevice> twoCalls = on -> {
            for (int colour = 0; colour < 2; colour++) {
                MultigridKernels.on(on.device).relaxInto(on.grid(u), on.grid(u), on.grid(f), colour);
            }
        };
        return new EverydayWorkload(
                into ? "red-black-into" : "red-black",
                u.shape,
                1,
                List.of(f),
                List.of(u),
                into ? twoCalls : on -> new Launches(on).relax(2, on.grid(u), on.grid(f)),
                in -> MultigridLoops.BY_METHOD.relax(2, in.array(u), in.array(f)),
                in -> MultigridLoops.BY_HAND.relax(2, in.array(u), in.array(f)));
    }

    private record Level(Operand<float[][]> u, Operand<float[][]> f, Operand<float[][]> r) {}

    /** One V-cycle, down to a single unknown. */
    static Workload cycling(int side) {
        List<Level> levels = IntStream.iterate(side, n -> n >= 3, n -> n / 2 + 1)
                .mapToObj(n -> new Level(
                        Operand.zeros(float[][].class, n, n),
                        new Operand<>(float[][].class, Data::smallWhole, n, n),
                        Operand.zeros(float[][].class, n, n)))
                .toList();
        return workload(
                "v-cycle", List.of(levels.get(0).f()), List.of(levels.get(0).u()), new Program() {
                    @Override
                    public <G> void run(Operations<G> operations, Function<Operand<float[][]>, G> data) {
                        cycle(operations, data, levels);
                    }
                });
    }

    private static <G> void cycle(Operations<G> operations, Function<Operand<float[][]>, G> data, List<Level> levels) {
        G u = data.apply(levels.get(0).u()), f = data.apply(levels.get(0).f());
        operations.relax(HALF_SWEEPS, u, f);
        if (levels.size() > 1) {
            G r = data.apply(levels.get(0).r()),
                    correction = data.apply(levels.get(1).u());
            operations.residual(r, u, f);
            operations.restrict(data.apply(levels.get(1).f()), r);
            operations.clear(correction);
            cycle(operations, data, levels.subList(1, levels.size()));
            operations.prolong(u, correction);
            operations.relax(HALF_SWEEPS, u, f);
        }
    }

    private static Workload workload(String name, List<Operand<?>> inputs, List<Operand<?>> results, Program program) {
        return new EverydayWorkload(
                name,
                results.get(0).shape,
                1,
                inputs,
                results,
                on -> program.run(new Launches(on), on::grid),
                in -> program.run(MultigridLoops.BY_METHOD, in::array),
                in -> program.run(MultigridLoops.BY_HAND, in::array));
    }

    private record Launches(MultigridKernels kernels) implements Operations<Grid<float[][]>> {
        Launches(OnDevice on) {
            this(MultigridKernels.on(on.device));
        }

        @Override
        public void relax(int halfSweeps, Grid<float[][]> u, Grid<float[][]> f) {
            kernels.relaxSteps(halfSweeps, u, f, 0);
        }

        @Override
        public void residual(Grid<float[][]> r, Grid<float[][]> u, Grid<float[][]> f) {
            kernels.residualInto(r, u, f);
        }

        @Override
        public void restrict(Grid<float[][]> coarse, Grid<float[][]> fine) {
            kernels.restrictInto(coarse, fine);
        }

        @Override
        public void prolong(Grid<float[][]> fine, Grid<float[][]> coarse) {
            kernels.prolongInto(fine, fine, coarse);
        }

        @Override
        public void clear(Grid<float[][]> u) {
            u.fill(0);
        }
    }
}
