package dev.heddle.benchmarks.latency;

import java.util.Arrays;

/** Times of repeated work, in the order of the repetitions. */
public final class Timings {
    private Timings() {}

    public static double median(double... samples) {
        return Arrays.stream(samples).sorted().toArray()[samples.length / 2];
    }

    /** That of the second half. */
    static double lateMedian(double[] samples) {
        return median(Arrays.copyOfRange(samples, samples.length / 2, samples.length));
    }

    static double[] millis(int repetitions, Runnable work) {
        double[] millis = new double[repetitions];
        for (int i = 0; i < repetitions; i++) {
            long start = System.nanoTime();
            work.run();
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        return millis;
    }
}
