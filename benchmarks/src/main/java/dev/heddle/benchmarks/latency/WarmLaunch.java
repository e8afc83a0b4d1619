package dev.heddle.benchmarks.latency;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;

/** Prints the microseconds that a launch on 8 × 8 cells takes, once the JVM has compiled its path. */
public final class WarmLaunch {
    private static final int LAUNCHES = 100_000;

    private WarmLaunch() {}

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            ProbesKernels kernels = ProbesKernels.on(device);
            Grid<float[][]> plate = device.zeros(float[][].class, 8, 8);
            Grid<float[][]> next = device.copyOf(plate);
            plate.fill(1);
            double[] millis = Timings.millis(15, () -> {
                for (int i = 0; i < LAUNCHES; i++) {
                    kernels.heatInto(next, plate);
                }
                device.synchronize();
            });
            Probes.expect(next.toArray()[3][3], 1);
            System.out.println(Timings.lateMedian(millis) * 1e3 / LAUNCHES);
        }
    }
}
