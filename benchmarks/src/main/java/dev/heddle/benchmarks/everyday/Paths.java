package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Workload;
import java.util.List;
import java.util.function.Consumer;

/** Each element is a long loop that reads no array. Calling the method is then what one would write by hand, too. */
final class Paths {
    private Paths() {}

    /** An Asian option's payoff along one path of Euler steps. */
    @Stencil
    static float euler(int steps, float drift, float volatility, @Index int path) {
        int state = (path + 1) * 0x9E3779B1;
        float price = 100, total = 0;
        for (int step = 0; step < steps; step++) {
            state ^= state << 13;
            state ^= state >>> 17;
            state ^= state << 5;
            price += price * (drift + volatility * (state * 0x1p-31f));
            total += price;
        }
        return Math.max(total / steps - 100, 0);
    }

    static Workload ofEulerSteps(int paths, int steps) {
        float drift = 0.05f / steps, volatility = 0.35f / (float) Math.sqrt(steps);
        var payoffs = Operand.zeros(float[].class, paths);
        Consumer<OnHeap> loop = in -> {
            float[] out = in.array(payoffs);
            parallel(0, paths, path -> out[path] = euler(steps, drift, volatility, path));
        };
        return new EverydayWorkload(
                "monte-carlo",
                payoffs.shape,
                steps,
                List.of(),
                List.of(payoffs),
                on -> PathsKernels.on(on.device).eulerInto(on.grid(payoffs), steps, drift, volatility),
                loop,
                loop);
    }

    /** The same with exact steps. It is in whole cents, which the last bits of a GPU's exponential do not reach. */
    @Stencil
    static int exponential(int steps, double drift, double volatility, @Index int path) {
        int state = (path + 1) * 0x9E3779B1;
        double price = 100, total = 0;
        for (int step = 0; step < steps; step++) {
            state ^= state << 13;
            state ^= state >>> 17;
            state ^= state << 5;
            price *= Math.exp(drift + volatility * (state * 0x1p-31));
            total += price;
        }
        return (int) (100 * Math.max(total / steps - 100, 0));
    }

    static Workload ofExponentials(int paths, int steps) {
        double drift = 0.03 / steps, volatility = 0.35 / Math.sqrt(steps);
        var payoffs = Operand.zeros(int[].class, paths);
        Consumer<OnHeap> loop = in -> {
            int[] out = in.array(payoffs);
            parallel(0, paths, path -> out[path] = exponential(steps, drift, volatility, path));
        };
        return new EverydayWorkload(
                "monte-carlo-exp",
                payoffs.shape,
                steps,
                List.of(),
                List.of(payoffs),
                on -> PathsKernels.on(on.device).exponentialInto(on.grid(payoffs), steps, drift, volatility),
                loop,
                loop);
    }

    /** Where Duffing's oscillator is after some steps from rest. */
    @Stencil
    static double swing(double[] starts, int steps, double dt, @Index int i) {
        double position = starts[i], velocity = 0;
        for (int step = 0; step < steps; step++) {
            velocity += dt * (position - position * position * position);
            position += dt * velocity;
        }
        return position;
    }

    static Workload ofFewOscillators(int count, int steps) {
        double dt = 1e-3;
        var starts = Operand.fractions(double[].class, 0, count);
        var ends = Operand.zeros(double[].class, count);
        Consumer<OnHeap> loop = in -> {
            double[] from = in.array(starts), out = in.array(ends);
            parallel(0, count, i -> out[i] = swing(from, steps, dt, i));
        };
        return new EverydayWorkload(
                "few-costly",
                ends.shape,
                steps,
                List.of(starts),
                List.of(ends),
                on -> PathsKernels.on(on.device).swingInto(on.grid(ends), on.grid(starts), steps, dt),
                loop,
                loop);
    }
}
