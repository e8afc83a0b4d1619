package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnDevice;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Paired;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The shallow-water equations by the Lax-Friedrichs method, on a grid of records and on three arrays. */
public final class ShallowWater {
    private static final float RATE = 0.1f;
    private static final List<String> COMPONENTS = List.of("h", "hu", "hv");

    record Water(float h, float hu, float hv) {}

    private ShallowWater() {}

    public static List<Paired> all(boolean small) {
        int side = small ? 70 : 4096;
        return List.of(inSteps(side / 2, 32), once(side));
    }

    @Stencil
    static Water advance(@State @Boundary(Edge.WRAP) Water[][] q, @Index int y, @Index int x) {
        return next(q[y][x - 1], q[y][x + 1], q[y - 1][x], q[y + 1][x]);
    }

    @Stencil
    static Water advanceApart(
            @State @Boundary(Edge.WRAP) float[][] h,
            @State @Boundary(Edge.WRAP) float[][] hu,
            @State @Boundary(Edge.WRAP) float[][] hv,
            @Index int y,
            @Index int x) {
        return next(at(h, hu, hv, y, x - 1), at(h, hu, hv, y, x + 1), at(h, hu, hv, y - 1, x), at(h, hu, hv, y + 1, x));
    }

    private static Water at(float[][] h, float[][] hu, float[][] hv, int y, int x) {
        return new Water(h[y][x], hu[y][x], hv[y][x]);
    }

    private static Water next(Water w, Water e, Water n, Water s) {
        float uw = w.hu / w.h, ue = e.hu / e.h, vn = n.hv / n.h, vs = s.hv / s.h;
        float east = ue * e.hu - uw * w.hu + 0.5f * (e.h * e.h - w.h * w.h) + vs * s.hu - vn * n.hu;
        float south = vs * s.hv - vn * n.hv + 0.5f * (s.h * s.h - n.h * n.h) + ue * e.hv - uw * w.hv;
        return new Water(
                0.25f * (w.h + e.h + n.h + s.h) - RATE * (e.hu - w.hu + s.hv - n.hv),
                0.25f * (w.hu + e.hu + n.hu + s.hu) - RATE * east,
                0.25f * (w.hv + e.hv + n.hv + s.hv) - RATE * south);
    }

    /** An operand for each component. */
    private record Sea(Operand<float[][]> h, Operand<float[][]> hu, Operand<float[][]> hv) {
        static Sea choppy(int side) {
            return new Sea(
                    new Operand<>(float[][].class, position -> 1 + Data.fraction(position), side, side),
                    Operand.fractions(float[][].class, 1, side, side),
                    Operand.fractions(float[][].class, 2, side, side));
        }

        List<Operand<?>> operands() {
            return List.of(h, hu, hv);
        }

        Grid<Water[][]> records(OnDevice on) {
            return on.records(Water[][].class, COMPONENTS, operands());
        }
    }

    private static Paired inSteps(int side, int steps) {
        Sea sea = Sea.choppy(side);
        return paired(
                "water",
                steps,
                sea,
                sea,
                on -> kernels(on).advanceSteps(steps, sea.records(on)),
                on -> kernels(on).advanceApartSteps(steps, on.grid(sea.h), on.grid(sea.hu), on.grid(sea.hv)));
    }

    private static Paired once(int side) {
        Sea from = Sea.choppy(side), to = Sea.choppy(side);
        return paired(
                "water-once",
                1,
                from,
                to,
                on -> kernels(on).advanceInto(to.records(on), from.records(on)),
                on -> kernels(on)
                        .advanceApartInto(
                                on.grid(to.h),
                                on.grid(to.hu),
                                on.grid(to.hv),
                                on.grid(from.h),
                                on.grid(from.hu),
                                on.grid(from.hv)));
    }

    private static ShallowWaterKernels kernels(OnDevice on) {
        return ShallowWaterKernels.on(on.device);
    }

    private static Paired paired(
            String name, int steps, Sea from, Sea to, Consumer<OnDevice> together, Consumer<OnDevice> separate) {
        Consumer<OnHeap> loop = in -> {
            for (int step = 0; step < steps; step++) {
                stepByMethod(in, from, to);
            }
        };
        List<Operand<?>> inputs = from.equals(to) ? List.of() : from.operands();
        return new Paired(
                new EverydayWorkload(name, from.h.shape, steps, inputs, to.operands(), together, loop, loop),
                new EverydayWorkload(name, from.h.shape, steps, inputs, to.operands(), separate, loop, loop));
    }

    private static void stepByMethod(OnHeap in, Sea from, Sea to) {
        List<float[][]> old = Stream.of(from.h, from.hu, from.hv)
                .map(operand -> wrapped(in.array(operand)))
                .toList();
        float[][] h = in.array(to.h), hu = in.array(to.hu), hv = in.array(to.hv);
        parallel(0, h.length, y -> {
            for (int x = 0; x < h.length; x++) {
                Water next = advanceApart(old.get(0), old.get(1), old.get(2), y + 1, x + 1);
                h[y][x] = next.h;
                hu[y][x] = next.hu;
                hv[y][x] = next.hv;
            }
        });
    }

    /** A copy of a square with one more cell at each side, since a direct call knows no boundary. */
    private static float[][] wrapped(float[][] square) {
        int side = square.length;
        float[][] copy = new float[side + 2][side + 2];
        for (int y = 0; y < side + 2; y++) {
            float[] row = square[Math.floorMod(y - 1, side)];
            System.arraycopy(row, 0, copy[y], 1, side);
            copy[y][0] = row[side - 1];
            copy[y][side + 1] = row[0];
        }
        return copy;
    }
}
