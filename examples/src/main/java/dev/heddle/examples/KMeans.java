package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Clusters two million points of eight dimensions by Lloyd's algorithm. Writes clusters.png, which shows the first two.
 * Points are held as {@code [dimension][point]}, so that neighbouring threads read neighbouring cells.
 */
public final class KMeans {
    private static final int MAX_ROUNDS = 200;
    private static final int PICTURE_SIDE = 768;

    record Nearest(int cluster, float squaredDistance) {}

    record Term(int cluster, int axis, double value) {}

    private KMeans() {}

    @Stencil
    static Nearest assign(float[][] points, float[][] centres, @Index int point) {
        Nearest best = new Nearest(0, Float.POSITIVE_INFINITY);
        for (int cluster = 0; cluster < centres.length; cluster++) {
            float sum = 0;
            for (int axis = 0; axis < points.length; axis++) {
                float gap = points[axis][point] - centres[cluster][axis];
                sum += gap * gap;
            }
            if (sum < best.squaredDistance()) {
                best = new Nearest(cluster, sum);
            }
        }
        return best;
    }

    @Histogram
    static int sizes(int[] clusters, @Index int point) {
        return clusters[point];
    }

    /** Adds in the order of a loop, so every device finds the same centres. */
    @Scatter(Op.SUM)
    static Term totals(float[][] points, int[] clusters, @Index int axis, @Index int point) {
        return new Term(clusters[point], axis, points[axis][point]);
    }

    /** A centre that has no points stays where it is. */
    @Stencil
    static float move(float[][] centres, double[][] totals, long[] sizes, @Index int cluster, @Index int axis) {
        return sizes[cluster] == 0 ? centres[cluster][axis] : (float) (totals[cluster][axis] / sizes[cluster]);
    }

    @Reduce(Op.SUM)
    static double inertia(float[] squaredDistances, @Index int point) {
        return squaredDistances[point];
    }

    /** Moves the centres until the sum of the squared distances stops falling, and returns each point's cluster. */
    static int[] cluster(Device device, float[][] coordinates, float[][] centres) {
        int count = centres.length, dimensions = coordinates.length, size = coordinates[0].length;
        KMeansKernels kernels = KMeansKernels.on(device);
        Grid<float[][]> points = device.copyOf(coordinates);
        Grid<float[][]> means = device.copyOf(centres);
        Grid<int[]> clusters = device.zeros(int[].class, size);
        Grid<float[]> distances = device.zeros(float[].class, size);
        double before = Double.POSITIVE_INFINITY;
        long start = System.nanoTime();
        for (int round = 1; ; round++) {
            kernels.assignInto(clusters, distances, points, means);
            double inertia = kernels.inertia(distances);
            print("  round %3d: the mean squared distance is %.5f", round, inertia / size);
            if (inertia >= before * (1 - 1e-5) || round == MAX_ROUNDS) {
                printRate(start, (double) round * size * count, "distances");
                means.copyTo(centres);
                return clusters.toArray();
            }
            before = inertia;
            try (Grid<double[][]> totals = kernels.totals(count, dimensions, points, clusters);
                    Grid<long[]> sizes = kernels.sizes(count, clusters)) {
                kernels.moveInto(means, means, totals, sizes);
            }
        }
    }

    /** Bell-shaped clouds around random places in the unit cube. */
    static float[][] clouds(int dimensions, int size, int count) {
        Random random = new Random(3);
        float[][] points = new float[dimensions][size];
        for (float[] axis : points) {
            double[] places = random.doubles(count, 0.1, 0.9).toArray();
            for (int point = 0; point < size; point++) {
                axis[point] = (float) random.nextGaussian(places[point % count], 0.03);
            }
        }
        return points;
    }

    /** Each is the point, of the first thousand, that lies furthest from those before it. */
    static float[][] farApart(float[][] points, int count) {
        float[][] centres = new float[count][points.length];
        for (int cluster = 0; cluster < count; cluster++) {
            float[][] chosen = Arrays.copyOf(centres, cluster);
            // A kernel is still a plain method.
            int furthest = IntStream.range(0, Math.min(1000, points[0].length))
                    .boxed()
                    .max(Comparator.comparingDouble(
                            point -> assign(points, chosen, point).squaredDistance()))
                    .orElseThrow();
            for (int axis = 0; axis < points.length; axis++) {
                centres[cluster][axis] = points[axis][furthest];
            }
        }
        return centres;
    }

    static void run(Device device, int size, int count, Path picture) throws IOException {
        print("Sorting %,d points into %d clusters on %s", size, count, device.name());
        float[][] points = clouds(8, size, count);
        int[] clusters = cluster(device, points, farApart(points, count));
        int[][] pixels = new int[PICTURE_SIDE][PICTURE_SIDE];
        for (int point = 0; point < Math.min(size, 200_000); point++) {
            pixels[pixel(points[0][point])][pixel(points[1][point])] =
                    Color.HSBtoRGB((float) clusters[point] / count, 0.8f, 1);
        }
        Pictures.write(picture, PICTURE_SIDE, PICTURE_SIDE, (y, x) -> pixels[y][x]);
    }

    private static int pixel(float coordinate) {
        return Math.max(0, Math.min((int) (coordinate * PICTURE_SIDE), PICTURE_SIDE - 1));
    }

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            run(device, 2_000_000, 16, Path.of("clusters.png"));
        }
    }
}
