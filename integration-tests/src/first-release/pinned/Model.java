package pinned;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** A kernel of each kind, for the first release to compile. */
final class Model {
    record Wave(double now, double before) {}

    record Best(float value, int at) {}

    record Store(int position, float value) {}

    static final Best NONE = new Best(Float.NEGATIVE_INFINITY, -1);

    private Model() {}

    @Stencil
    static float heat(@State @Boundary(Edge.CLAMP) float[][] u, float alpha, @Index int y, @Index int x) {
        return u[y][x] + alpha * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    }

    @Stencil
    static Wave wave(
            @State @Boundary(Edge.WRAP) double[][][] now,
            @State double[][][] before,
            @Index int z,
            @Index int y,
            @Index int x) {
        double around = now[z - 1][y][x] + now[z][y + 1][x] + now[z][y][x - 2] + now[z][y][x + 2];
        return new Wave(1.6 * now[z][y][x] - before[z][y][x] + 0.1 * around, now[z][y][x]);
    }

    @Stencil
    static byte parity(@State @Boundary(Edge.CONSTANT) byte[][] u, @Index int y, @Index int x) {
        return (byte) (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] == 1 ? 1 : 0);
    }

    @Stencil
    static float pick(int[] positions, float[] values, @Index int i) {
        return values[positions[i]];
    }

    @Stencil
    static float slope(float[][] u, @Index int y, @Index int x) {
        return u[y][x + 1] - u[y][x];
    }

    @Reduce(combine = "better", identity = "NONE")
    static Best greatest(float[] values, @Index int i) {
        return new Best(values[i], i);
    }

    static Best better(Best left, Best right) {
        return right.value() > left.value() ? right : left;
    }

    @Reduce(value = Op.SUM, along = "y")
    static float columnSums(float[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Scan(Op.SUM)
    static int runningSum(int[] values, @Index int i) {
        return values[i];
    }

    @Histogram
    static int lastDigit(int[] values, @Index int i) {
        return values[i] % 10;
    }

    @Scatter
    static Store place(int[] positions, float[] values, @Index int i) {
        return new Store(positions[i], values[i]);
    }
}
