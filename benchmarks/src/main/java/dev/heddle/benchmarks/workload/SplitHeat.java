package dev.heddle.benchmarks.workload;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.mpi.link.World;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;

/**
 * The heat cases on whatever device {@code heddle.device} names, as a plain program, since a launcher has to start all
 * processes of an MPI job. No process ever holds a whole grid. The sum that it prints is the same on every device.
 */
public final class SplitHeat {
    private static final int WARM_UPS = 4;
    private static final int CALLS = 9;

    private SplitHeat() {}

    /** Takes {@code heat2d} or {@code heat3d}, the rows, the other sides' length, and the steps of a call. */
    public static void main(String[] arguments) {
        if (arguments.length != 4 || !arguments[0].matches("heat[23]d")) {
            throw new IllegalArgumentException("usage: SplitHeat heat2d|heat3d ROWS SIDE STEPS");
        }
        int rows = Integer.parseInt(arguments[1]);
        int side = Integer.parseInt(arguments[2]);
        int steps = Integer.parseInt(arguments[3]);
        try (Device device = Device.open()) {
            FloatStencilsKernels heat = FloatStencilsKernels.on(device);
            SplitHeatKernels own = SplitHeatKernels.on(device);
            if (arguments[0].equals("heat2d")) {
                Grid<float[][]> u = device.zeros(float[][].class, rows, side);
                own.plateInto(u);
                measure(device, u, steps, count -> heat.heat2dSteps(count, u, 0.2f), () -> own.plateSum(u));
            } else {
                Grid<float[][][]> u = device.zeros(float[][][].class, rows, side, side);
                own.cubeInto(u);
                measure(device, u, steps, count -> heat.heat3dSteps(count, u, 0.1f), () -> own.cubeSum(u));
            }
        }
    }

    @Stencil
    static float plate(@Index int y, @Index int x) {
        return cube(0, y, x);
    }

    @Stencil
    static float cube(@Index int z, @Index int y, @Index int x) {
        return 1 + ((z * 7919 + y * 104_729 + x * 31) & 1023) / 1024f;
    }

    @Reduce(Op.SUM)
    static double plateSum(float[][] u, @Index int y, @Index int x) {
        return u[y][x] * u[y][x];
    }

    @Reduce(Op.SUM)
    static double cubeSum(float[][][] u, @Index int z, @Index int y, @Index int x) {
        return u[z][y][x] * u[z][y][x];
    }

    private static void measure(Device device, Grid<?> u, int steps, IntConsumer advance, DoubleSupplier sum) {
        double[] seconds = new double[WARM_UPS + CALLS];
        World.Traffic sent = traffic(device);
        for (int call = 0; call < seconds.length; call++) {
            device.synchronize();
            long start = System.nanoTime();
            World.Traffic before = traffic(device);
            advance.accept(steps);
            sent = traffic(device).minus(before);
            device.synchronize();
            seconds[call] = (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(seconds, WARM_UPS, seconds.length);
        double total = sum.getAsDouble();
        System.gc();
        System.out.println(String.format(
                Locale.ROOT,
                "%s: %.2f billion updates/s, %d MiB of heap, %d messages and %d bytes sent in a call, sum %s",
                device,
                u.size() * (double) steps / seconds[WARM_UPS + CALLS / 2] / 1e9,
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
                sent.messages(),
                sent.bytes(),
                total));
    }

    private static World.Traffic traffic(Device device) {
        return device.processes() > 1 ? World.join().traffic() : new World.Traffic(0, 0);
    }
}
