package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Solves a sparse system for the shape of a membrane under pressure, pinned around some holes. Writes membrane.png. */
public final class ConjugateGradient {
    private static final int STEPS_PER_CHECK = 100;

    /** Compressed rows: the entries of row i are those from {@code starts[i]} up to {@code starts[i + 1]}. */
    @SuppressWarnings("ArrayRecordComponent") // Matrices are never compared.
    record Matrix(int[] starts, int[] columns, double[] values) {}

    private ConjugateGradient() {}

    @Stencil
    static double multiply(int[] starts, int[] columns, double[] values, double[] x, @Index int row) {
        double sum = 0;
        for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
            sum += values[entry] * x[columns[entry]];
        }
        return sum;
    }

    @Reduce(Op.SUM)
    static double dot(double[] a, double[] b, @Index int i) {
        return a[i] * b[i];
    }

    /** The factor is a ratio of two dot products that have stayed on the device. Both are 0 once nothing is left to solve. */
    @Stencil
    static double addScaled(double[] a, double sign, double[] above, double[] below, double[] b, @Index int i) {
        double factor = sign * above[0] / below[0];
        return a[i] + (Double.isNaN(factor) ? 0 : factor) * b[i];
    }

    /** For a symmetric, positive definite matrix. It ends when the residual has fallen by the factor {@code tolerance}. */
    static double[] solve(Device device, Matrix matrix, double[] load, double tolerance) {
        ConjugateGradientKernels kernels = ConjugateGradientKernels.on(device);
        Grid<int[]> starts = device.copyOf(matrix.starts());
        Grid<int[]> columns = device.copyOf(matrix.columns());
        Grid<double[]> values = device.copyOf(matrix.values());
        Grid<double[]> x = device.zeros(double[].class, load.length);
        Grid<double[]> residual = device.copyOf(load);
        Grid<double[]> direction = device.copyOf(load);
        Grid<double[]> product = device.zeros(double[].class, load.length);
        Grid<double[]> curvature = device.zeros(double[].class, 1);
        List<Grid<double[]>> squares = List.of(device.zeros(double[].class, 1), device.zeros(double[].class, 1));
        kernels.dotInto(squares.get(0), residual, residual);
        double initial = squares.get(0).toArray()[0];
        long start = System.nanoTime();
        for (int step = 1; step <= STEPS_PER_CHECK + 10L * load.length; step++) {
            Grid<double[]> square = squares.get((step - 1) % 2), next = squares.get(step % 2);
            kernels.multiplyInto(product, starts, columns, values, direction);
            kernels.dotInto(curvature, direction, product);
            kernels.addScaledInto(x, x, 1, square, curvature, direction);
            kernels.addScaledInto(residual, residual, -1, square, curvature, product);
            kernels.dotInto(next, residual, residual);
            kernels.addScaledInto(direction, residual, 1, next, square, direction);
            // The host waits only here.
            if (step % STEPS_PER_CHECK == 0) {
                double left = next.toArray()[0];
                print("  step %5d: the residual is %.2e", step, Math.sqrt(left));
                if (left <= tolerance * tolerance * initial) {
                    printRate(start, (double) step * values.size(), "matrix entries");
                    return x.toArray();
                }
            }
        }
        throw new ArithmeticException("No convergence. Is the matrix symmetric and positive definite?");
    }

    /** Numbers the free points of a square, and gives -1 to those on its rim or in a hole. */
    static int[][] freePoints(int size) {
        int[][] numbers = new int[size][size];
        for (int y = 0, count = 0; y < size; y++) {
            for (int x = 0; x < size; x++) {
                double north = (double) y / size, east = (double) x / size;
                boolean pinned = Math.min(y, x) == 0
                        || Math.max(y, x) == size - 1
                        || Math.hypot(north - 0.3, east - 0.35) < 0.12
                        || Math.hypot(north - 0.7, east - 0.6) < 0.05;
                numbers[y][x] = pinned ? -1 : count++;
            }
        }
        return numbers;
    }

    /** The five-point Laplacian, negated, with a row for each free point. */
    static Matrix laplacian(int[][] numbers) {
        int most = 5 * numbers.length * numbers.length, entries = 0;
        IntStream.Builder starts = IntStream.builder().add(0);
        int[] columns = new int[most];
        double[] values = new double[most];
        for (int y = 0; y < numbers.length; y++) {
            for (int x = 0; x < numbers.length; x++) {
                int row = numbers[y][x];
                if (row < 0) {
                    continue;
                }
                for (int column :
                        new int[] {numbers[y - 1][x], numbers[y][x - 1], row, numbers[y][x + 1], numbers[y + 1][x]}) {
                    if (column >= 0) {
                        columns[entries] = column;
                        values[entries++] = column == row ? 4 : -1;
                    }
                }
                starts.add(entries);
            }
        }
        return new Matrix(starts.build().toArray(), Arrays.copyOf(columns, entries), Arrays.copyOf(values, entries));
    }

    static void run(Device device, int size, Path picture) throws IOException {
        int[][] numbers = freePoints(size);
        Matrix matrix = laplacian(numbers);
        double[] load = new double[matrix.starts().length - 1];
        Arrays.fill(load, 1);
        print("Solving for %,d unknowns on %s", load.length, device.name());
        double[] height = solve(device, matrix, load, 1e-8);
        double highest = Arrays.stream(height).max().orElseThrow();
        Pictures.write(
                picture, size, size, (y, x) -> numbers[y][x] < 0 ? 0 : Pictures.glow(height[numbers[y][x]] / highest));
    }

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            run(device, 768, Path.of("membrane.png"));
        }
    }
}
