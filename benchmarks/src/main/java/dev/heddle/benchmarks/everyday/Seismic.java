package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The wave equation with a source and a sponge: two states, indices that are compared, and a read at the step. */
final class Seismic {
    private static final int REACH = 4;

    /** Even, so that the Java loops end with each state in its own array. */
    private static final int STEPS = 4;

    record Point(int z, int y, int x) {}

    record Pressure(float now, float before) {}

    /** Computes a row of the next state in place of the one before. */
    private interface Row {
        void advance(Medium medium, float[][][] now, float[][][] before, int step, int z, int y);
    }

    private Seismic() {}

    @Stencil
    @Interior(REACH)
    static Pressure advance(
            @State float[][][] now,
            @State float[][][] before,
            float[][][] speed,
            float[][][] damping,
            Point source,
            float[] wavelet,
            @Step int step,
            @Index int z,
            @Index int y,
            @Index int x) {
        float laplacian = -205 / 24f * now[z][y][x]
                + 8 / 5f * shell(now, 1, z, y, x)
                - 1 / 5f * shell(now, 2, z, y, x)
                + 8 / 315f * shell(now, 3, z, y, x)
                - 1 / 560f * shell(now, 4, z, y, x);
        float push = wavelet[step] * (z == source.z() && y == source.y() && x == source.x() ? 1 : 0);
        float c = speed[z][y][x];
        float d = damping[z][y][x];
        float next = (2 * now[z][y][x] - (1 - d) * before[z][y][x] + c * c * (laplacian + push)) / (1 + d);
        return new Pressure(next, now[z][y][x]);
    }

    private static float shell(float[][][] u, int d, int z, int y, int x) {
        return u[z - d][y][x] + u[z + d][y][x] + u[z][y - d][x] + u[z][y + d][x] + u[z][y][x - d] + u[z][y][x + d];
    }

    static Workload shooting(int side) {
        var now = Operand.fractions(float[][][].class, 0, side, side, side);
        var before = now.twin();
        var speed = new Operand<>(float[][][].class, position -> 4 * Data.speed(position), side, side, side);
        var damping = new Operand<>(float[][][].class, position -> Data.speed(~position), side, side, side);
        var wavelet = Operand.fractions(float[].class, 1, STEPS);
        Point source = new Point(side / 3, side / 2, side / 2);
        Function<Row, Consumer<OnHeap>> loop =
                row -> in -> new Medium(in.array(speed), in.array(damping), source, in.array(wavelet))
                        .steps(in.array(now), in.array(before), row);
        return new EverydayWorkload(
                "seismic",
                now.shape,
                STEPS,
                List.of(speed, damping, wavelet),
                List.of(now, before),
                on -> SeismicKernels.on(on.device)
                        .advanceSteps(
                                STEPS,
                                on.grid(now),
                                on.grid(before),
                                on.grid(speed),
                                on.grid(damping),
                                source,
                                on.grid(wavelet),
                                0),
                loop.apply(Medium::byMethod),
                loop.apply(Medium::byHand));
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Medium(float[][][] speed, float[][][] damping, Point source, float[] wavelet) {
        void steps(float[][][] even, float[][][] odd, Row row) {
            int end = even.length - REACH;
            IntStream.range(0, STEPS)
                    .forEach(step -> parallel(REACH, end, z -> {
                        for (int y = REACH; y < end; y++) {
                            row.advance(this, step % 2 == 0 ? even : odd, step % 2 == 0 ? odd : even, step, z, y);
                        }
                    }));
        }

        void byMethod(float[][][] now, float[][][] before, int step, int z, int y) {
            float[] target = before[z][y];
            for (int x = REACH; x < target.length - REACH; x++) {
                target[x] = advance(now, before, speed, damping, source, wavelet, step, z, y, x)
                        .now();
            }
        }

        void byHand(float[][][] now, float[][][] before, int step, int z, int y) {
            float[] row = now[z][y], target = before[z][y], speeds = speed[z][y], losses = damping[z][y];
            float[] front1 = now[z - 1][y], back1 = now[z + 1][y], above1 = now[z][y - 1], below1 = now[z][y + 1];
            float[] front2 = now[z - 2][y], back2 = now[z + 2][y], above2 = now[z][y - 2], below2 = now[z][y + 2];
            float[] front3 = now[z - 3][y], back3 = now[z + 3][y], above3 = now[z][y - 3], below3 = now[z][y + 3];
            float[] front4 = now[z - 4][y], back4 = now[z + 4][y], above4 = now[z][y - 4], below4 = now[z][y + 4];
            int pushed = z == source.z() && y == source.y() ? source.x() : -1;
            float push = wavelet[step];
            for (int x = REACH; x < row.length - REACH; x++) {
                float laplacian = -205 / 24f * row[x]
                        + 8 / 5f * (front1[x] + back1[x] + above1[x] + below1[x] + row[x - 1] + row[x + 1])
                        - 1 / 5f * (front2[x] + back2[x] + above2[x] + below2[x] + row[x - 2] + row[x + 2])
                        + 8 / 315f * (front3[x] + back3[x] + above3[x] + below3[x] + row[x - 3] + row[x + 3])
                        - 1 / 560f * (front4[x] + back4[x] + above4[x] + below4[x] + row[x - 4] + row[x + 4]);
                if (x == pushed) {
                    laplacian += push;
                }
                float c = speeds[x], d = losses[x];
                target[x] = (2 * row[x] - (1 - d) * target[x] + c * c * laplacian) / (1 + d);
            }
        }
    }
}
