package dev.heddle.benchmarks.latency;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;

/** Prints as soon as it has a kernel's result. Whoever starts it holds the clock. */
public final class FirstResult {
    private FirstResult() {}

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            Grid<float[][]> plate = device.zeros(float[][].class, 64, 64);
            plate.fill(1);
            float cell = ProbesKernels.on(device).heat(plate).toArray()[9][9];
            System.out.println(cell);
            // An evenly warm plate stays so.
            Probes.expect(cell, 1);
        }
    }
}
