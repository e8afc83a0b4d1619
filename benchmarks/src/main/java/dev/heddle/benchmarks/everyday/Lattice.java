package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lattice Boltzmann flow around a disc: nine states in a record, a mask, and branches on the indices. */
final class Lattice {
    private static final float SPEED = 0.06f;
    private static final float VISCOSITY = 0.05f;
    private static final float[] WEIGHTS = {4 / 9f, 1 / 9f, 1 / 9f, 1 / 9f, 1 / 9f, 1 / 36f, 1 / 36f, 1 / 36f, 1 / 36f};

    /** Even, so that the Java loops end in the arrays that they start from. */
    private static final int STEPS = 8;

    record Cell(float o, float e, float w, float n, float s, float ne, float nw, float se, float sw) {
        float density() {
            return o + e + w + n + s + ne + nw + se + sw;
        }

        float eastward() {
            return e + ne + se - (w + nw + sw);
        }

        float southward() {
            return s + se + sw - (n + ne + nw);
        }

        Cell relaxed(float share, float density, float u, float v) {
            float rest = density - 1.5f * (u * u + v * v);
            return new Cell(
                    relax(o, share, 4 / 9f, rest, 0),
                    relax(e, share, 1 / 9f, rest, u),
                    relax(w, share, 1 / 9f, rest, -u),
                    relax(n, share, 1 / 9f, rest, -v),
                    relax(s, share, 1 / 9f, rest, v),
                    relax(ne, share, 1 / 36f, rest, u - v),
                    relax(nw, share, 1 / 36f, rest, -u - v),
                    relax(se, share, 1 / 36f, rest, u + v),
                    relax(sw, share, 1 / 36f, rest, v - u));
        }
    }

    /** Computes a row of the nine next states, which are in the order of a cell's components. */
    private interface Row {
        void flow(float[][][] next, float[][][] f, boolean[][] solid, float viscosity, int y);
    }

    private Lattice() {}

    @Stencil
    @Interior(1)
    static Cell flow(
            @State float[][] o,
            @State float[][] e,
            @State float[][] w,
            @State float[][] n,
            @State float[][] s,
            @State float[][] ne,
            @State float[][] nw,
            @State float[][] se,
            @State float[][] sw,
            boolean[][] solid,
            float viscosity,
            @Index int y,
            @Index int x) {
        Cell in = new Cell(
                o[y][x],
                e[y][x - 1],
                w[y][x + 1],
                n[y + 1][x],
                s[y - 1][x],
                ne[y + 1][x - 1],
                nw[y + 1][x + 1],
                se[y - 1][x - 1],
                sw[y - 1][x + 1]);
        if (solid[y][x]) {
            return new Cell(in.o, in.w, in.e, in.s, in.n, in.sw, in.se, in.nw, in.ne);
        }
        boolean inlet = x == 1, outlet = x == o[y].length - 2;
        return in.relaxed(
                inlet || outlet ? 1 : 1 / (3 * viscosity + 0.5f),
                outlet ? 1 : in.density(),
                inlet ? inflow(y, o.length) : in.eastward(),
                inlet ? 0 : in.southward());
    }

    private static float relax(float amount, float share, float weight, float rest, float along) {
        return amount + share * (weight * (rest + along * (3 + 4.5f * along)) - amount);
    }

    private static float inflow(int y, int rows) {
        float across = (y - 0.5f) / (rows - 2);
        return 6 * SPEED * across * (1 - across);
    }

    static Workload flowing(int rows, int columns) {
        List<Operand<float[][]>> states = IntStream.range(0, WEIGHTS.length)
                .mapToObj(i -> new Operand<>(
                        float[][].class,
                        position -> WEIGHTS[i] * (1 + Data.fraction(9 * position + i) / 64),
                        rows,
                        columns))
                .toList();
        List<Operand<float[][]>> spares = states.stream().map(Operand::twin).toList();
        var solid = new Operand<>(
                boolean[][].class,
                position -> inDisc(position / columns - rows / 2, position % columns - rows / 2, rows / 8) ? 1 : 0,
                rows,
                columns);
        Function<Row, Consumer<OnHeap>> loop = row -> in -> steps(
                states.stream().map(in::array).toArray(float[][][]::new),
                spares.stream().map(in::array).toArray(float[][][]::new),
                in.array(solid),
                row);
        return new EverydayWorkload(
                "lattice",
                solid.shape,
                STEPS,
                List.of(solid),
                List.copyOf(states),
                on -> {
                    List<Grid<float[][]>> f = states.stream().map(on::grid).toList();
                    LatticeKernels.on(on.device)
                            .flowSteps(
                                    STEPS,
                                    f.get(0),
                                    f.get(1),
                                    f.get(2),
                                    f.get(3),
                                    f.get(4),
                                    f.get(5),
                                    f.get(6),
                                    f.get(7),
                                    f.get(8),
                                    on.grid(solid),
                                    VISCOSITY);
                },
                loop.apply(Lattice::byMethod),
                loop.apply(Lattice::byHand));
    }

    private static boolean inDisc(int y, int x, int radius) {
        return y * y + x * x < radius * radius;
    }

    private static void steps(float[][][] even, float[][][] odd, boolean[][] solid, Row row) {
        for (int step = 0; step < STEPS; step += 2) {
            parallel(1, solid.length - 1, y -> row.flow(odd, even, solid, VISCOSITY, y));
            parallel(1, solid.length - 1, y -> row.flow(even, odd, solid, VISCOSITY, y));
        }
    }

    private static void byMethod(float[][][] next, float[][][] f, boolean[][] solid, float viscosity, int y) {
        for (int x = 1; x < solid[y].length - 1; x++) {
            Cell cell = flow(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8], solid, viscosity, y, x);
            next[0][y][x] = cell.o;
            next[1][y][x] = cell.e;
            next[2][y][x] = cell.w;
            next[3][y][x] = cell.n;
            next[4][y][x] = cell.s;
            next[5][y][x] = cell.ne;
            next[6][y][x] = cell.nw;
            next[7][y][x] = cell.se;
            next[8][y][x] = cell.sw;
        }
    }

    private static void byHand(float[][][] next, float[][][] f, boolean[][] solid, float viscosity, int y) {
        float[] fromO = f[0][y], fromE = f[1][y], fromW = f[2][y], fromN = f[3][y + 1], fromS = f[4][y - 1];
        float[] fromNe = f[5][y + 1], fromNw = f[6][y + 1], fromSe = f[7][y - 1], fromSw = f[8][y - 1];
        float[] toO = next[0][y], toE = next[1][y], toW = next[2][y], toN = next[3][y], toS = next[4][y];
        float[] toNe = next[5][y], toNw = next[6][y], toSe = next[7][y], toSw = next[8][y];
        boolean[] walls = solid[y];
        int last = walls.length - 2;
        float usualShare = 1 / (3 * viscosity + 0.5f), inflow = inflow(y, solid.length);
        for (int x = 1; x <= last; x++) {
            float o = fromO[x], e = fromE[x - 1], w = fromW[x + 1], n = fromN[x], s = fromS[x];
            float ne = fromNe[x - 1], nw = fromNw[x + 1], se = fromSe[x - 1], sw = fromSw[x + 1];
            if (walls[x]) {
                toO[x] = o;
                toE[x] = w;
                toW[x] = e;
                toN[x] = s;
                toS[x] = n;
                toNe[x] = sw;
                toNw[x] = se;
                toSe[x] = nw;
                toSw[x] = ne;
                continue;
            }
            float share = x == 1 || x == last ? 1 : usualShare;
            float density = x == last ? 1 : o + e + w + n + s + ne + nw + se + sw;
            float u = x == 1 ? inflow : e + ne + se - (w + nw + sw);
            float v = x == 1 ? 0 : s + se + sw - (n + ne + nw);
            float rest = density - 1.5f * (u * u + v * v);
            toO[x] = relax(o, share, 4 / 9f, rest, 0);
            toE[x] = relax(e, share, 1 / 9f, rest, u);
            toW[x] = relax(w, share, 1 / 9f, rest, -u);
            toN[x] = relax(n, share, 1 / 9f, rest, -v);
            toS[x] = relax(s, share, 1 / 9f, rest, v);
            toNe[x] = relax(ne, share, 1 / 36f, rest, u - v);
            toNw[x] = relax(nw, share, 1 / 36f, rest, -u - v);
            toSe[x] = relax(se, share, 1 / 36f, rest, u + v);
            toSw[x] = relax(sw, share, 1 / 36f, rest, v - u);
        }
    }
}
