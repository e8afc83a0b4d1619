package demo;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntFunction;

/** Checks the launchers of {@link Weather} against its plain methods, on the device that Heddle picks. */
public final class Main {
    private static final int[][] SHAPES = {{0, 0}, {3, 0}, {1, 1}, {2, 2}, {1, 257}, {53, 1}, {67, 131}, {64, 128}};
    private static final float WIND = 0.3f;
    private static final int STEPS = 5;

    private Main() {}

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            for (int[] shape : SHAPES) {
                check(device, random(shape[0], shape[1]));
            }
            System.out.println(SHAPES.length + " shapes agree on " + device.name());
        }
    }

    private static void check(Device device, float[][] start) {
        WeatherKernels weather = WeatherKernels.on(device);
        Grid<float[][]> u = device.copyOf(start);
        String shape = Arrays.toString(u.shape());

        float[][] expected = drift(start);
        require(Arrays.deepEquals(weather.drift(u, WIND).toArray(), expected), "one step on " + shape);

        for (int step = 1; step < STEPS; step++) {
            expected = drift(expected);
        }
        weather.driftSteps(STEPS, u, WIND);
        require(Arrays.deepEquals(u.toArray(), expected), STEPS + " steps on " + shape);
        require(Float.compare(weather.energy(u), energy(expected)) == 0, "the sum on " + shape);
    }

    /** The kernel's own method, on a copy that is extended by its boundaries. */
    private static float[][] drift(float[][] u) {
        int rows = u.length;
        int columns = rows == 0 ? 0 : u[0].length;
        int reach = Weather.REACH;
        float[][] extended = new float[rows + 2 * reach][columns + 2 * reach];
        for (int y = 0; y < extended.length && columns > 0; y++) {
            for (int x = 0; x < extended[y].length; x++) {
                extended[y][x] = u[Math.max(0, Math.min(rows - 1, y - reach))][Math.floorMod(x - reach, columns)];
            }
        }
        float[][] next = new float[rows][columns];
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                next[y][x] = Weather.drift(extended, WIND, y + reach, x + reach);
            }
        }
        return next;
    }

    private static float energy(float[][] u) {
        return treeSum(0, u.length, y -> treeSum(0, u[y].length, x -> Weather.energy(u, y, x)));
    }

    /** The promised order: split at the largest power of two below the count. */
    private static float treeSum(int from, int count, IntFunction<Float> element) {
        if (count <= 1) {
            return count == 0 ? 0f : element.apply(from);
        }
        int left = Integer.highestOneBit(count - 1);
        return treeSum(from, left, element) + treeSum(from + left, count - left, element);
    }

    private static float[][] random(int rows, int columns) {
        Random random = new Random(rows * 1000L + columns);
        float[][] cells = new float[rows][columns];
        for (float[] row : cells) {
            for (int x = 0; x < columns; x++) {
                row[x] = (float) random.nextGaussian();
            }
        }
        return cells;
    }

    private static void require(boolean equal, String what) {
        if (!equal) {
            throw new AssertionError("The device and the plain method differ: " + what);
        }
    }
}
