package dev.heddle.benchmarks.workload;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Prints how long a new JVM takes to give a first result, and what a warm launch on 8 × 8 cells costs. */
public final class Latency {
    private static final int SAMPLES = 9;
    private static final int LAUNCHES = 200_000;

    private Latency() {}

    /** The arguments are options for the new JVMs. */
    public static void main(String[] options) throws IOException, InterruptedException {
        double[] seconds = new double[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            seconds[i] = secondsToFirstResult(options);
        }
        try (Device device = Device.open()) {
            double[] micros = new double[SAMPLES];
            Arrays.setAll(micros, i -> microsPerLaunch(device));
            System.out.printf(
                    Locale.ROOT,
                    "%s: first result after %.2f s, a launch in %.2f us (medians of %d)%n",
                    device.name(),
                    median(seconds),
                    median(micros),
                    SAMPLES);
        }
    }

    private static double secondsToFirstResult(String[] options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(options));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Hello.class.getName()));
        long start = System.nanoTime();
        Process hello = new ProcessBuilder(command).start();
        int result = hello.getInputStream().read();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (hello.waitFor() != 0 || result != '1') {
            throw new IllegalStateException(command + " did not print 1");
        }
        return seconds;
    }

    private static double microsPerLaunch(Device device) {
        FloatStencilsKernels kernels = FloatStencilsKernels.on(device);
        try (Grid<float[][]> u = device.zeros(float[][].class, 8, 8);
                Grid<float[][]> next = device.copyOf(u)) {
            long start = System.nanoTime();
            for (int i = 0; i < LAUNCHES; i++) {
                kernels.heat2dInto(next, u, 0.2f);
            }
            device.synchronize();
            return (System.nanoTime() - start) / 1e3 / LAUNCHES;
        }
    }

    private static double median(double[] samples) {
        Arrays.sort(samples);
        return samples[samples.length / 2];
    }

    /** An evenly warm plate stays so. */
    static final class Hello {
        private Hello() {}

        public static void main(String[] arguments) {
            try (Device device = Device.open()) {
                Grid<float[][]> plate = device.zeros(float[][].class, 64, 64);
                plate.fill(1);
                System.out.println(
                        FloatStencilsKernels.on(device).heat2d(plate, 0.2f).toArray()[9][9]);
            }
        }
    }
}
