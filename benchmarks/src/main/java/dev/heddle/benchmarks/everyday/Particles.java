package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Each element loops over all of another array: the forces between bodies, and the nearest of some centres. */
final class Particles {
    private static final float SOFTENING = 1e-3f;

    /** So many points that their sums stay in the first-level cache. */
    private static final int BLOCK = 1024;

    record Pull(float x, float y, float z) {}

    record Nearest(int cluster, float squaredDistance) {}

    private Particles() {}

    @Stencil
    static Pull gravity(float[] x, float[] y, float[] z, float[] mass, @Index int i) {
        float ax = 0, ay = 0, az = 0;
        for (int j = 0; j < mass.length; j++) {
            float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
            float squared = dx * dx + dy * dy + dz * dz + SOFTENING;
            float strength = mass[j] / (squared * (float) Math.sqrt(squared));
            ax += strength * dx;
            ay += strength * dy;
            az += strength * dz;
        }
        return new Pull(ax, ay, az);
    }

    static Workload attracting(int bodies) {
        var x = Operand.fractions(float[].class, 0, bodies);
        var y = Operand.fractions(float[].class, 1, bodies);
        var z = Operand.fractions(float[].class, 2, bodies);
        var mass = Operand.fractions(float[].class, 3, bodies);
        var ax = Operand.zeros(float[].class, bodies);
        var ay = ax.twin();
        var az = ax.twin();
        Function<OnHeap, Bodies> system = in -> new Bodies(
                in.array(x), in.array(y), in.array(z), in.array(mass), in.array(ax), in.array(ay), in.array(az));
        return new EverydayWorkload(
                "n-body",
                x.shape,
                bodies,
                List.of(x, y, z, mass),
                List.of(ax, ay, az),
                on -> ParticlesKernels.on(on.device)
                        .gravityInto(
                                on.grid(ax),
                                on.grid(ay),
                                on.grid(az),
                                on.grid(x),
                                on.grid(y),
                                on.grid(z),
                                on.grid(mass)),
                in -> parallel(0, bodies, system.apply(in)::pullByMethod),
                in -> parallel(0, bodies, system.apply(in)::pullByHand));
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Bodies(float[] x, float[] y, float[] z, float[] mass, float[] ax, float[] ay, float[] az) {
        void pullByMethod(int i) {
            Pull pull = gravity(x, y, z, mass, i);
            ax[i] = pull.x();
            ay[i] = pull.y();
            az[i] = pull.z();
        }

        void pullByHand(int i) {
            float xi = x[i], yi = y[i], zi = z[i];
            float sumX = 0, sumY = 0, sumZ = 0;
            for (int j = 0; j < mass.length; j++) {
                float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
                float squared = dx * dx + dy * dy + dz * dz + SOFTENING;
                float strength = mass[j] / (squared * (float) Math.sqrt(squared));
                sumX += strength * dx;
                sumY += strength * dy;
                sumZ += strength * dz;
            }
            ax[i] = sumX;
            ay[i] = sumY;
            az[i] = sumZ;
        }
    }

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

    static Workload clustering(int size, int dimensions, int count) {
        var points = Operand.fractions(float[][].class, 0, dimensions, size);
        var centres = Operand.fractions(float[][].class, 1, count, dimensions);
        var clusters = Operand.zeros(int[].class, size);
        var distances = Operand.zeros(float[].class, size);
        return new EverydayWorkload(
                "k-means",
                clusters.shape,
                count,
                List.of(points, centres),
                List.of(clusters, distances),
                on -> ParticlesKernels.on(on.device)
                        .assignInto(on.grid(clusters), on.grid(distances), on.grid(points), on.grid(centres)),
                in -> assignByMethod(in.array(clusters), in.array(distances), in.array(points), in.array(centres)),
                in -> assignByHand(in.array(clusters), in.array(distances), in.array(points), in.array(centres)));
    }

    private static void assignByMethod(int[] clusters, float[] distances, float[][] points, float[][] centres) {
        parallel(0, clusters.length, point -> {
            Nearest nearest = assign(points, centres, point);
            clusters[point] = nearest.cluster();
            distances[point] = nearest.squaredDistance();
        });
    }

    /** A block of points at a time, with the points as the inner loop, which lets the JIT compiler use vectors. */
    private static void assignByHand(int[] clusters, float[] distances, float[][] points, float[][] centres) {
        ThreadLocal<float[][]> buffers = ThreadLocal.withInitial(() -> new float[points.length + 1][BLOCK]);
        parallel(0, (clusters.length + BLOCK - 1) / BLOCK, block -> {
            int from = block * BLOCK, size = Math.min(BLOCK, clusters.length - from);
            float[][] copies = buffers.get();
            float[] sums = copies[points.length];
            for (int axis = 0; axis < points.length; axis++) {
                System.arraycopy(points[axis], from, copies[axis], 0, size);
            }
            Arrays.fill(distances, from, from + size, Float.POSITIVE_INFINITY);
            for (int cluster = 0; cluster < centres.length; cluster++) {
                Arrays.fill(sums, 0);
                for (int axis = 0; axis < points.length; axis++) {
                    addSquaredGaps(sums, copies[axis], centres[cluster][axis]);
                }
                for (int i = 0; i < size; i++) {
                    if (sums[i] < distances[from + i]) {
                        distances[from + i] = sums[i];
                        clusters[from + i] = cluster;
                    }
                }
            }
        });
    }

    private static void addSquaredGaps(float[] sums, float[] coordinates, float centre) {
        for (int i = 0; i < sums.length; i++) {
            float gap = coordinates[i] - centre;
            sums[i] += gap * gap;
        }
    }
}
