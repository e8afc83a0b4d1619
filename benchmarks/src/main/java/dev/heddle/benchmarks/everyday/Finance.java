package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.library.Philox;
import dev.heddle.library.PortableMath;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Prices of calls, by the library and as one would compute them without it. */
final class Finance {
    private static final double RATE = 0.05, VOLATILITY = 0.3;
    private static final long SEED = 1;

    private Finance() {}

    @Stencil
    static double blackScholes(double[] spots, double[] strikes, double[] years, @Index int i) {
        double spread = VOLATILITY * Math.sqrt(years[i]);
        double d = (PortableMath.log(spots[i] / strikes[i]) + RATE * years[i]) / spread + spread / 2;
        return spots[i] * normalBelow(d) - strikes[i] * PortableMath.exp(-RATE * years[i]) * normalBelow(d - spread);
    }

    private static double normalBelow(double x) {
        return 0.5 + 0.5 * PortableMath.erf(x * Math.sqrt(0.5));
    }

    private static double blackScholesByHand(double spot, double strike, double years) {
        double spread = VOLATILITY * Math.sqrt(years);
        double d = (Math.log(spot / strike) + RATE * years) / spread + spread / 2;
        return spot * roughlyNormalBelow(d) - strike * Math.exp(-RATE * years) * roughlyNormalBelow(d - spread);
    }

    /** The JDK has no erf. The usual stand-in is Abramowitz and Stegun's 26.2.17, which has seven digits. */
    private static double roughlyNormalBelow(double x) {
        double t = 1 / (1 + 0.2316419 * Math.abs(x));
        double series =
                t * (0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
        double tail = Math.exp(-0.5 * x * x) * series * (1 / Math.sqrt(2 * Math.PI));
        return 0.5 + Math.copySign(0.5 - tail, x);
    }

    static Workload ofClosedForms(int options) {
        var spots = between(50, 150, 1, options);
        var strikes = between(50, 150, 2, options);
        var years = between(0.1, 5, 3, options);
        var prices = Operand.zeros(double[].class, options);
        return new EverydayWorkload(
                        "black-scholes",
                        prices.shape,
                        1,
                        List.of(spots, strikes, years),
                        List.of(prices),
                        on -> FinanceKernels.on(on.device)
                                .blackScholesInto(on.grid(prices), on.grid(spots), on.grid(strikes), on.grid(years)),
                        in -> {
                            double[] s = in.array(spots), k = in.array(strikes), t = in.array(years);
                            double[] out = in.array(prices);
                            parallel(0, options, i -> out[i] = blackScholes(s, k, t, i));
                        },
                        in -> {
                            double[] s = in.array(spots), k = in.array(strikes), t = in.array(years);
                            double[] out = in.array(prices);
                            parallel(0, options, i -> out[i] = blackScholesByHand(s[i], k[i], t[i]));
                        })
                .whosePeerNeedOnly((peer, exact) -> IntStream.range(0, options)
                        .allMatch(i -> Math.abs(peer.array(prices)[i] - exact.array(prices)[i]) < 3e-5));
    }

    /** An Asian call's payoff along one path. */
    @Stencil
    static double path(int steps, double drift, double spread, @Index int path) {
        double price = 100, total = 0;
        for (int step = 0; step < steps; step++) {
            price *= PortableMath.exp(drift + spread * Philox.normal(SEED, path, step));
            total += price;
        }
        return Math.max(total / steps - 100, 0);
    }

    private static double pathByHand(int steps, double drift, double spread, SplittableRandom random) {
        double price = 100, total = 0;
        for (int step = 0; step < steps; step++) {
            price *= Math.exp(drift + spread * random.nextGaussian());
            total += price;
        }
        return Math.max(total / steps - 100, 0);
    }

    static Workload ofPaths(int paths, int steps) {
        double drift = (RATE - VOLATILITY * VOLATILITY / 2) / steps, spread = VOLATILITY / Math.sqrt(steps);
        var payoffs = Operand.zeros(double[].class, paths);
        return new EverydayWorkload(
                        "paths",
                        payoffs.shape,
                        steps,
                        List.of(),
                        List.of(payoffs),
                        on -> FinanceKernels.on(on.device).pathInto(on.grid(payoffs), steps, drift, spread),
                        in -> {
                            double[] out = in.array(payoffs);
                            parallel(0, paths, i -> out[i] = path(steps, drift, spread, i));
                        },
                        in -> {
                            double[] out = in.array(payoffs);
                            parallel(0, paths, i -> out[i] = pathByHand(steps, drift, spread, new SplittableRandom(i)));
                        })
                .whosePeerNeedOnly((peer, exact) -> haveOneMean(peer.array(payoffs), exact.array(payoffs)));
    }

    /** Within four standard errors. */
    private static boolean haveOneMean(double[] sample, double[] other) {
        double mean = Arrays.stream(other).sum() / other.length;
        double variance = Arrays.stream(other).map(x -> (x - mean) * (x - mean)).sum() / other.length;
        return Math.abs(Arrays.stream(sample).sum() / sample.length - mean)
                < 4 * Math.sqrt(2 * variance / other.length);
    }

    private static Operand<double[]> between(double low, double high, int seed, int count) {
        return new Operand<>(double[].class, i -> low + (high - low) * Data.fraction(i + Data.noise(seed)), count);
    }
}
