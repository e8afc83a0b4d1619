package dev.heddle.examples;

import static dev.heddle.examples.Console.print;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** A spiral heater warms a square plate whose rim is kept at room temperature. Writes heat.png. */
public final class HeatPlate {
    private static final float ROOM = 20;
    private static final float ALPHA = 0.2f;

    private HeatPlate() {}

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            run(device, 2048, 4000, Path.of("heat.png"));
        }
    }

    static void run(Device device, int size, int steps, Path picture) throws IOException {
        print("Heating a %d x %d plate for %d steps on %s", size, size, steps, device.name());
        float[][] heater = spiral(size);
        HeatKernels heat = HeatKernels.on(device);
        Grid<float[][]> plate = device.copyOf(coldPlate(size));
        Grid<float[][]> power = device.copyOf(heater);

        // The first steps are also taken by a plain loop, to compare answers and speed.
        int sample = steps / 40;
        long start = System.nanoTime();
        float[][] expected = plainLoop(coldPlate(size), heater, sample);
        double plainRate = rate(size, sample, start);
        heat.spreadSteps(sample, plate, power, ALPHA);
        if (!Arrays.deepEquals(plate.toArray(), expected)) {
            throw new IllegalStateException("The plate differs from the plain loop's after " + sample + " steps");
        }

        start = System.nanoTime();
        for (int tenth = 1, done = sample; tenth <= 10; tenth++) {
            int next = steps * tenth / 10;
            heat.spreadSteps(next - done, plate, power, ALPHA);
            done = next;
            print("  step %5d: the hottest cell is at %5.1f C", done, heat.hottest(plate));
        }
        double heddleRate = rate(size, steps - sample, start);

        print("Plain Java loop, one thread: %7.2f billion cells/s", plainRate);
        print(
                "Heddle:                      %7.2f billion cells/s, %.1f times as fast, with the same bits",
                heddleRate, heddleRate / plainRate);
        float[][] degrees = plate.toArray();
        float hottest = heat.hottest(plate);
        Pictures.write(picture, size, size, (y, x) -> Pictures.glow((degrees[y][x] - ROOM) / (hottest - ROOM)));
    }

    /** A kernel is still a plain method, so a loop can call it. */
    private static float[][] plainLoop(float[][] plate, float[][] heater, int steps) {
        float[][] now = plate;
        float[][] next = coldPlate(plate.length);
        for (int step = 0; step < steps; step++) {
            for (int y = 1; y < plate.length - 1; y++) {
                for (int x = 1; x < plate.length - 1; x++) {
                    next[y][x] = Heat.spread(now, heater, ALPHA, y, x);
                }
            }
            float[][] old = now;
            now = next;
            next = old;
        }
        return now;
    }

    private static float[][] coldPlate(int size) {
        float[][] plate = new float[size][size];
        Arrays.stream(plate).forEach(row -> Arrays.fill(row, ROOM));
        return plate;
    }

    /** The degrees that each cell gains per step: a wire that winds four times around the centre. */
    private static float[][] spiral(int size) {
        float[][] heater = new float[size][size];
        for (int y = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                double dy = y - size / 2.0;
                double dx = x - size / 2.0;
                double turns = Math.hypot(dy, dx) / (0.1 * size) - Math.atan2(dy, dx) / (2 * Math.PI);
                boolean onWire = turns > 0.5 && turns < 4.5 && Math.abs(turns - Math.rint(turns)) < 0.05;
                heater[y][x] = onWire ? 0.2f : 0;
            }
        }
        return heater;
    }

    private static double rate(int size, int steps, long start) {
        return (size - 2.0) * (size - 2.0) * steps / (System.nanoTime() - start);
    }
}
