package dev.heddle.benchmarks.latency;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Prints how many milliseconds longer a kernel's first call on a million cells takes than its later ones. */
public final class FirstCall {
    private static final int SIDE = 1024;
    private static final int CALLS = 14;
    private static final int MIDDLE = SIDE / 2;

    private FirstCall() {}

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            double[] millis =
                    switch (arguments[0]) {
                        case "heat" -> heat(device);
                        case "sum" -> sum(device);
                        case "weno" -> weno(device);
                        default -> throw new IllegalArgumentException("Expected heat, sum or weno: " + arguments[0]);
                    };
            System.out.println(millis[0] - Timings.lateMedian(millis));
        }
    }

    private static double[] heat(Device device) {
        float[][] plate = stripes();
        Grid<float[][]> from = device.copyOf(plate);
        Grid<float[][]> to = device.copyOf(plate);
        double[] millis = time(device, () -> ProbesKernels.on(device).heatInto(to, from));
        Probes.expect(to.toArray()[MIDDLE][MIDDLE], Probes.heat(plate, MIDDLE, MIDDLE));
        return millis;
    }

    private static double[] sum(Device device) {
        Grid<float[][]> plate = device.copyOf(stripes());
        return time(device, () -> Probes.expect(ProbesKernels.on(device).total(plate), SIDE * MIDDLE));
    }

    private static double[] weno(Device device) {
        List<double[][]> gas =
                Stream.of(1.0, 0.3, 0.2, 2.5).map(FirstCall::ripples).toList();
        List<Grid<double[][]>> from = gas.stream().map(device::copyOf).toList();
        List<Grid<double[][]>> to = gas.stream().map(device::copyOf).toList();
        double[] millis = time(
                device,
                () -> EulerKernels.on(device)
                        .stepInto(
                                to.get(0),
                                to.get(1),
                                to.get(2),
                                to.get(3),
                                from.get(0),
                                from.get(1),
                                from.get(2),
                                from.get(3)));
        Probes.expect(
                to.get(3).toArray()[MIDDLE][MIDDLE],
                Euler.step(gas.get(0), gas.get(1), gas.get(2), gas.get(3), MIDDLE, MIDDLE)
                        .energy());
        return millis;
    }

    private static double[] time(Device device, Runnable call) {
        device.synchronize();
        return Timings.millis(CALLS, () -> {
            call.run();
            device.synchronize();
        });
    }

    /** Every other row is 1. */
    private static float[][] stripes() {
        float[][] cells = new float[SIDE][SIDE];
        for (int y = 0; y < SIDE; y += 2) {
            Arrays.fill(cells[y], 1);
        }
        return cells;
    }

    private static double[][] ripples(double mean) {
        double[][] cells = new double[SIDE][SIDE];
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                cells[y][x] = mean * (1 + 0.01 * ((x + 3 * y) % 11));
            }
        }
        return cells;
    }
}
