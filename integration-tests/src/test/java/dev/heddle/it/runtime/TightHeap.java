package dev.heddle.it.runtime;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;

/** A program for a JVM whose heap holds {@link #HEAP_MIB} MiB. Each state takes 24 MiB. */
final class TightHeap {
    /** Room for two states and a copy of each, but not for a fifth grid. */
    static final int HEAP_MIB = 116;

    private static final int ROWS = 1536;
    private static final int COLUMNS = 4096;

    private TightHeap() {}

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            System.out.println("opened " + device.name());
            SamplesKernels kernels = SamplesKernels.on(device);
            for (int dropped = 0; dropped < 8; dropped++) {
                grid(device).fill(1);
            }
            Grid<int[][]> a = grid(device);
            Grid<int[][]> b = grid(device);
            b.fill(1);
            List<Grid<int[][]>> ballast = List.of(grid(device), grid(device));
            kernels.exchangeInto(a, b, a, b);
            kernels.aboveInto(ballast.get(0), ballast.get(0));
            try {
                grid(device).close();
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
            ballast.forEach(Grid::close);
            kernels.exchangeSteps(5, a, b);
            kernels.exchangeSteps(1, a, b);
            System.out.println("mean " + kernels.sum(a.reshape(int[].class, ROWS * COLUMNS)) / a.size());
        }
    }

    private static Grid<int[][]> grid(Device device) {
        return device.zeros(int[][].class, ROWS, COLUMNS);
    }
}
