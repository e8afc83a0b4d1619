package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Workload;
import java.util.List;
import java.util.function.Consumer;

/** A filter that keeps edges, written as 64 calls of one helper. */
final class Helpers {
    private static final int REACH = 4;

    private Helpers() {}

    @Stencil
    @Interior(REACH)
    static float denoise(float[][] u, float sharpness, @Index int y, @Index int x) {
        float centre = u[y][x];
        float above = line(u[y - 4], x, centre, sharpness)
                + line(u[y - 3], x, centre, sharpness)
                + line(u[y - 2], x, centre, sharpness)
                + line(u[y - 1], x, centre, sharpness);
        float below = line(u[y + 1], x, centre, sharpness)
                + line(u[y + 2], x, centre, sharpness)
                + line(u[y + 3], x, centre, sharpness)
                + line(u[y + 4], x, centre, sharpness);
        return centre + (above + below) / 64;
    }

    private static float line(float[] row, int x, float centre, float sharpness) {
        return pull(row[x - 4] - centre, sharpness)
                + pull(row[x - 3] - centre, sharpness)
                + pull(row[x - 2] - centre, sharpness)
                + pull(row[x - 1] - centre, sharpness)
                + pull(row[x + 1] - centre, sharpness)
                + pull(row[x + 2] - centre, sharpness)
                + pull(row[x + 3] - centre, sharpness)
                + pull(row[x + 4] - centre, sharpness);
    }

    /** The gap, weighted by a bell: a Padé approximant of the exponential, which is cut off where it turns. */
    private static float pull(float gap, float sharpness) {
        float t = sharpness * gap * gap;
        if (t > 4) {
            return 0;
        }
        float even = 1680 + t * t * (180 + t * t);
        float odd = t * (840 + 20 * t * t);
        return gap * (even - odd) / (even + odd);
    }

    /** With rows already passed to the helpers, calling the method is what one would write by hand, too. */
    static Workload denoising(int side) {
        float sharpness = 4.5f;
        var image = Operand.fractions(float[][].class, 0, side, side);
        var out = Operand.zeros(float[][].class, side, side);
        Consumer<OnHeap> loop = in -> denoiseByMethod(in.array(out), in.array(image), sharpness);
        return new EverydayWorkload(
                "helpers",
                out.shape,
                1,
                List.of(image),
                List.of(out),
                on -> HelpersKernels.on(on.device).denoiseInto(on.grid(out), on.grid(image), sharpness),
                loop,
                loop);
    }

    private static void denoiseByMethod(float[][] out, float[][] image, float sharpness) {
        parallel(REACH, out.length - REACH, y -> {
            float[] target = out[y];
            for (int x = REACH; x < target.length - REACH; x++) {
                target[x] = denoise(image, sharpness, y, x);
            }
        });
    }
}
