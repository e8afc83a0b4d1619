package dev.heddle.benchmarks;

import static dev.heddle.benchmarks.Contender.BATCH;
import static dev.heddle.benchmarks.Contender.COPY;
import static dev.heddle.benchmarks.Contender.CUB;
import static dev.heddle.benchmarks.Contender.HALIDE;
import static dev.heddle.benchmarks.Contender.HEDDLE;
import static dev.heddle.benchmarks.Contender.JAX;
import static dev.heddle.benchmarks.Contender.JVM;
import static dev.heddle.benchmarks.Contender.KERNEL;
import static dev.heddle.benchmarks.Contender.LOOP;
import static dev.heddle.benchmarks.Contender.METHOD;
import static dev.heddle.benchmarks.Contender.ONESTEP;
import static dev.heddle.benchmarks.Contender.OPENMP;
import static dev.heddle.benchmarks.Contender.READ;
import static dev.heddle.benchmarks.Contender.REFLECT;
import static dev.heddle.benchmarks.Contender.SEPARATE;
import static dev.heddle.benchmarks.Contender.STREAM;

import dev.heddle.benchmarks.Case.Target;
import dev.heddle.benchmarks.everyday.Chains;
import dev.heddle.benchmarks.everyday.Everyday;
import dev.heddle.benchmarks.everyday.Mathematics;
import dev.heddle.benchmarks.everyday.ShallowWater;
import dev.heddle.benchmarks.everyday.Tridiagonal;
import dev.heddle.benchmarks.everyday.Velocities;
import dev.heddle.benchmarks.everyday.Walls;
import dev.heddle.benchmarks.workload.Formula;
import dev.heddle.benchmarks.workload.Paired;
import dev.heddle.benchmarks.workload.Passes;
import dev.heddle.benchmarks.workload.Queries;
import dev.heddle.benchmarks.workload.ShotWorkload;
import dev.heddle.benchmarks.workload.Workload;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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

        /** Doubles get half as many cells, and the stencils wider than 7 points a quarter as many again and half the steps. */
        Workload steps(Formula<?> formula) {
            int halved = formula.cellBytes() == Double.BYTES ? 2 : 1;
            if (formula.rank() == 2) {
                return formula.over(64, List.of(square / halved, square));
            }
            return formula.name().startsWith("heat")
                    ? formula.over(16, List.of(cube / halved, cube, cube))
                    : formula.over(8, List.of(cube / 2 / halved, cube / 2, cube));
        }

        Workload once(String name) {
            Formula<?> formula = Formula.named(name);
            return formula.over(1, Collections.nCopies(formula.rank(), formula.rank() == 2 ? square : cube));
        }

        /** The same work on primes close to its extents: just below the first, and just above the others. */
        static Workload odd(Workload even) {
            List<Integer> shape = IntStream.range(0, even.shape().size())
                    .mapToObj(axis -> nextPrime(even.shape().get(axis), axis == 0 ? -1 : 1))
                    .toList();
            return Formula.named(even.name()).over(even.count(), shape);
        }

        private static int nextPrime(int from, int direction) {
            return IntStream.iterate(from, n -> n + direction)
                    .filter(n -> BigInteger.valueOf(n).isProbablePrime(64))
                    .findFirst()
                    .orElseThrow();
        }

        /** The same steps on about a tenth of the cells, in rows of whole vectors. */
        Workload tenth(String name) {
            Workload whole = steps(Formula.named(name));
            int rank = whole.shape().size();
            int side = 16 * (int) Math.max(2, Math.round(whole.shape().get(0) * Math.pow(0.1, 1.0 / rank) / 16));
            return Formula.named(name).over(whole.count(), Collections.nCopies(rank, side));
        }
    }

    final String device;

    Suite(String device) {
        this.device = device;
    }

    List<Case> cases(boolean small) {
        Sizes sizes = small ? Sizes.SMALL : Sizes.FULL;
        List<Case> everyday = Stream.of(
                        Everyday.all(small).stream().map(this::everydayCase),
                        Mathematics.all(small).stream().map(this::libraryCase),
                        ShallowWater.all(small).stream().map(Suite::cellsCase),
                        Velocities.paired(small).stream().map(Suite::cellsCase),
                        Stream.of(new Case(
                                Case.CELLS + "d3q19",
                                Velocities.inThreeDimensions(small),
                                List.of(HEDDLE, COPY),
                                new Target(HEDDLE, 0.7, COPY))),
                        Walls.all(small).stream().map(Suite::wallsCase),
                        Tridiagonal.all(small).stream().map(this::sweepCase))
                .flatMap(set -> set)
                .toList();
        List<Case> applied = Stream.concat(
                        everyday.stream(),
                        Stream.concat(
                                        Chains.all(small).stream(),
                                        Stream.of(new ShotWorkload(sizes.steps(Formula.named("wave")))))
                                .map(this::chainCase))
                .toList();
        return this == CPU
                ? cpuCases(sizes, applied).stream().map(Case::alsoBatched).toList()
                : gpuCases(sizes, applied);
    }

    private Case chainCase(Workload workload) {
        String name = Case.CHAIN + workload.name();
        List<Contender> both = List.of(HEDDLE, BATCH);
        return switch (this == GPU ? "" : workload.name()) {
            case "yee2d" -> new Case(name, workload, both, new Target(BATCH, 2.2, HEDDLE));
            case "yee3d" -> new Case(name, workload, both, new Target(BATCH, 1.4, HEDDLE));
            case "three-stages" -> new Case(name, workload, both, new Target(BATCH, 1.6, HEDDLE));
            case "pipeline" -> new Case(name, workload, List.of(HEDDLE, BATCH, HALIDE), new Target(BATCH, 1, HALIDE));
            default -> new Case(name, workload, both);
        };
    }

    private static Case wallsCase(Paired workload) {
        return new Case(
                Case.WALLS + workload.name(), workload, List.of(HEDDLE, REFLECT), new Target(HEDDLE, 1 / 1.1, REFLECT));
    }

    private static Case cellsCase(Paired workload) {
        return new Case(
                Case.CELLS + workload.name(),
                workload,
                List.of(HEDDLE, SEPARATE),
                new Target(HEDDLE, 1 / 1.05, SEPARATE));
    }

    private Case sweepCase(Workload workload) {
        String name = Case.SWEEP + workload.name();
        return this == GPU
                ? new Case(name, workload, List.of(HEDDLE))
                : new Case(name, workload, List.of(HEDDLE, JVM, STREAM), new Target(HEDDLE, 2, STREAM));
    }

    private Case libraryCase(Workload workload) {
        String name = Case.LIBRARY + workload.name();
        double factor = name.endsWith("-float") ? 6 : name.endsWith("-paths") ? 2 : 3;
        return this == GPU
                ? new Case(name, workload, List.of(HEDDLE))
                : new Case(name, workload, List.of(HEDDLE, STREAM), new Target(HEDDLE, factor, STREAM));
    }

    private Case everydayCase(Workload workload) {
        String name = Case.EVERYDAY + workload.name();
        if (this == GPU) {
            return new Case(name, workload, List.of(HEDDLE));
        }
        double factor =
                switch (workload.name()) {
                    case "product-fold", "product-loop" -> 2;
                    case "top-four" -> 1 / 3.0;
                    default -> 1;
                };
        return new Case(
                name,
                workload,
                List.of(HEDDLE, JVM, STREAM, METHOD),
                new Target(HEDDLE, factor, STREAM),
                new Target(JVM, 1 / 1.5, METHOD));
    }

    private static List<Case> cpuCases(Sizes s, List<Case> everyday) {
        List<Contender> sum = List.of(HEDDLE, JVM, READ);
        List<Contender> loop = List.of(HEDDLE, JVM, LOOP);
        int n = s.elements();
        List<Case> cases = new ArrayList<>(cpuStencils(s, "", UnaryOperator.identity()));
        cases.addAll(cpuStencils(s, Case.ODD, Sizes::odd));
        Collections.addAll(
                cases,
                new Case("heat2d" + Case.TENTH, s.tenth("heat2d"), List.of(HEDDLE)),
                new Case("heat3d" + Case.TENTH, s.tenth("heat3d"), List.of(HEDDLE)),
                new Case("sum-float", Passes.summingFloats(n), sum, new Target(HEDDLE, 0.9, READ)),
                new Case("sum-int", Passes.summingInts(n), sum, new Target(HEDDLE, 0.9, READ)),
                new Case("sum-rows", Passes.summingRows(s.rows, s.columns), sum, new Target(HEDDLE, 0.6, READ)),
                new Case("sum-columns", Passes.summingColumns(s.rows, s.columns), sum, new Target(HEDDLE, 0.6, READ)),
                new Case("sum-short-rows", Passes.summingRows(n / 32, 4), loop),
                new Case("sum-few-columns", Passes.summingColumns(n / 32, 4), loop),
                new Case("argmax", Passes.findingArgmax(n), loop, new Target(HEDDLE, 1.5, LOOP)),
                new Case("histogram-256", Passes.counting(n, 256), loop, new Target(HEDDLE, 1.5, LOOP)),
                new Case(
                        "scan",
                        Passes.scanning(n),
                        List.of(HEDDLE, JVM, LOOP, COPY),
                        new Target(HEDDLE, 0.8, COPY),
                        new Target(HEDDLE, 1, LOOP)));
        cases.addAll(queries(s, List.of(HEDDLE, JVM)));
        cases.addAll(everyday);
        return cases;
    }

    private static List<Case> queries(Sizes s, List<Contender> forms) {
        int rows = Math.min(s.elements(), 50_000_000);
        List<Contender> loop = Stream.concat(forms.stream(), Stream.of(LOOP)).toList();
        List<Contender> stream =
                Stream.concat(forms.stream(), Stream.of(STREAM)).toList();
        return List.of(
                new Case("group-by-few", new Queries.GroupBy(rows, 16), loop, new Target(HEDDLE, 1, LOOP)),
                new Case("group-by-many", new Queries.GroupBy(rows, rows / 50), loop, new Target(HEDDLE, 1, LOOP)),
                new Case("filter", new Queries.Selection(rows, 1), stream, new Target(HEDDLE, 1, STREAM)));
    }

    private static List<Case> cpuStencils(Sizes s, String suffix, UnaryOperator<Workload> reshape) {
        Target halide = new Target(HEDDLE, 1, HALIDE);
        Target tiled = new Target(HEDDLE, 1, OPENMP);
        List<Case> cases = new ArrayList<>();
        for (Formula<?> formula : Formula.all()) {
            String name = formula.name() + Case.STEPS + suffix;
            Workload workload = reshape.apply(s.steps(formula));
            cases.add(
                    formula.name().matches("heat.d")
                            ? new Case(
                                    name,
                                    workload,
                                    List.of(HEDDLE, JVM, STREAM, OPENMP, HALIDE),
                                    halide,
                                    tiled,
                                    new Target(JVM, formula.rank() == 2 ? 4 : 3, STREAM))
                            : new Case(name, workload, List.of(HEDDLE, JVM, HALIDE), halide));
        }
        for (String heat : List.of("heat2d", "heat3d")) {
            cases.add(new Case(
                    heat + "-once" + suffix,
                    reshape.apply(s.once(heat)),
                    List.of(HEDDLE, JVM, ONESTEP, STREAM, OPENMP, HALIDE),
                    halide,
                    tiled,
                    new Target(ONESTEP, 1, HEDDLE)));
        }
        return cases;
    }

    private static List<Case> gpuCases(Sizes s, List<Case> everyday) {
        List<Contender> once = List.of(HEDDLE, KERNEL, JAX, COPY);
        List<Contender> steps = List.of(HEDDLE, KERNEL, JAX);
        List<Contender> cub = List.of(HEDDLE, CUB);
        int n = s.elements();
        List<Case> cases = new ArrayList<>(List.of(
                new Case("heat2d-once", s.once("heat2d"), once, new Target(HEDDLE, 0.9, COPY)),
                new Case("heat3d-once", s.once("heat3d"), once, new Target(HEDDLE, 0.8, COPY)),
                new Case("star25-once", s.once("star25"), once, new Target(HEDDLE, 0.6, COPY)),
                new Case("heat2d-steps", s.steps(Formula.named("heat2d")), steps, List.of(), OptionalDouble.of(1200e9)),
                new Case("heat3d-steps", s.steps(Formula.named("heat3d")), steps, List.of(), OptionalDouble.of(550e9)),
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
                new Case("histogram-4096", Passes.counting(n, 4096), cub, new Target(HEDDLE, 1.5, CUB))));
        cases.addAll(queries(s, List.of(HEDDLE)));
        cases.addAll(everyday);
        // Those with no target come last, where a time limit cuts the run short.
        Formula.all().stream()
                .filter(formula -> !formula.name().matches("heat.d"))
                .forEach(formula -> cases.add(new Case(formula.name() + Case.STEPS, s.steps(formula), steps)));
        return cases;
    }
}
