package dev.heddle.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * One case's default against what the tuner found.
 *
 * @param gain the default's time over the tuned one, round by round
 * @param choice empty if the tuner came to no result
 */
record TuningOutcome(double defaultMillis, double tunedMillis, Quartiles gain, String choice) {
    static final List<String> HEADER =
            List.of("Case", "Default, ms", "Tuned, ms", "Default / tuned (quartiles)", "Verdict", "Tuned to");

    private static final double NOISE = 1.03;
    private static final double NEAR_THE_BEST = 1.2;

    record Quartiles(double lower, double median, double upper) {
        static Quartiles of(DoubleStream values) {
            double[] sorted = values.sorted().toArray();
            int quarter = sorted.length / 4;
            return new Quartiles(sorted[quarter], sorted[sorted.length / 2], sorted[sorted.length - 1 - quarter]);
        }
    }

    /** From the times of rounds in which each ran once. */
    static TuningOutcome of(double[] standard, double[] tuned, String choice) {
        return new TuningOutcome(
                Quartiles.of(DoubleStream.of(standard)).median(),
                Quartiles.of(DoubleStream.of(tuned)).median(),
                Quartiles.of(IntStream.range(0, tuned.length).mapToDouble(round -> standard[round] / tuned[round])),
                choice);
    }

    String verdict() {
        if (choice.isEmpty()) {
            return "missed: not tuned";
        } else if (gain.upper() * NOISE < 1) {
            return "missed: tuned is slower";
        }
        return gain.median() > NEAR_THE_BEST ? "missed: default is over 20% slower" : "met";
    }

    List<String> row(String name) {
        return List.of(
                name,
                String.format(Locale.ROOT, "%.2f", defaultMillis),
                String.format(Locale.ROOT, "%.2f", tunedMillis),
                String.format(Locale.ROOT, "%.2f (%.2f to %.2f)", gain.median(), gain.lower(), gain.upper()),
                verdict(),
                choice);
    }
}
