package dev.heddle.it.language;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;

/** Kernels with enums, lambdas, argument checks and the methods of {@code Arrays}. */
@SuppressWarnings({"EnumOrdinal", "ImmutableEnumChecker"})
final class Everyday {
    /** It would end a string or a comment in any emitted source, or be taken for a format. */
    static final String MESSAGE = "\"depth\" */ must be %s > 0 \\\n#error \u00e9";

    enum Rock {
        SAND("sand", 1.5f, 1, 2, 1),
        CLAY("clay", 2.25f, -1, 0, 1),
        SALT("salt", 4f, 3, 5, 7) {
            @Override
            float delay(float depth) {
                return super.delay(depth) + 1;
            }
        };

        final String label;
        final float speed;
        final int[] weights;

        Rock(String label, float speed, int... weights) {
            this.label = label;
            this.speed = speed;
            this.weights = weights;
        }

        float delay(float depth) {
            return depth / speed;
        }
    }

    record Layer(Rock rock, float depth) {
        static final Layer NONE = new Layer(Rock.SAND, 0);

        Layer {
            if (rock == null || depth < 0) {
                throw new IllegalArgumentException(MESSAGE);
            }
        }

        static Layer deeper(Layer first, Layer second) {
            return second.depth > first.depth ? second : first;
        }
    }

    record Survey(float delay, int weight, int kind) {}

    record Sorted(float low, double middle, long hash, int copied) {}

    private Everyday() {}

    @Stencil
    static Survey enums(int[] codes, float[] depths, Rock given, Layer top, @Index int i) {
        Rock rock = Rock.values()[Math.floorMod(codes[i], 3)];
        int kind =
                switch (rock) {
                    case SAND -> given.ordinal();
                    case CLAY, SALT -> rock == top.rock() ? 10 : 20;
                };
        return new Survey(
                rock.delay(depths[i]) + given.delay(top.depth()), rock.weights[i % 3] + given.weights[1], kind);
    }

    @Reduce(combine = "deeper", identity = "NONE")
    static Layer deepest(float[] depths, @Index int i) {
        return new Layer(Rock.values()[i % 3], depths[i]);
    }

    private static double integrate(DoubleUnaryOperator f, double from, double to, int strips) {
        double sum = 0;
        for (int strip = 0; strip < strips; strip++) {
            sum += f.applyAsDouble(from + (to - from) * (strip + 0.5) / strips);
        }
        return sum;
    }

    private static int fold(IntBinaryOperator operator, int... values) {
        int total = values[0];
        for (int value : values) {
            total = operator.applyAsInt(total, value);
        }
        return total;
    }

    @Stencil
    static double lambdas(double[] a, int[] b, @Index int i) {
        double scale = a[i];
        return integrate(x -> scale * integrate(Math::abs, -x, b[i], 2), 0, 1, b[i] & 3)
                + fold(Math::max, b[i], 7, -b[i]);
    }

    @Stencil
    static int checks(int[] a, @Index int i) {
        if (a[i] == -1) {
            throw new IllegalStateException("state");
        }
        return switch (a[i]) {
            case -2 -> throw new ArithmeticException("arithmetic " + Integer.SIZE);
            case -3 -> throw new IndexOutOfBoundsException("index");
            default -> (int) new Layer(Rock.CLAY, a[i]).depth();
        };
    }

    @Stencil
    static float median(@Boundary(Edge.CLAMP) float[][] u, @Index int y, @Index int x) {
        float[] window = new float[9];
        for (int k = 0; k < window.length; k++) {
            window[k] = u[y + k / 3 - 1][x + k % 3 - 1];
        }
        Arrays.sort(window);
        return window[4];
    }

    @Stencil
    static Sorted arrays(float[] a, double[] b, int[] c, @Index int i) {
        float[] few = {a[i], -a[i], 0f, -0f, (float) b[i]};
        Arrays.sort(few);
        double[] some = {b[i], -b[i], a[i], 1, -0.0};
        Arrays.sort(some, c[i] & 1, 2 + (i & 3));
        long[] many = new long[67];
        for (int k = 0; k < many.length; k++) {
            many[k] = Long.rotateLeft(c[i], 5 * k);
        }
        Arrays.sort(many);
        int[] moved = new int[6];
        Arrays.fill(moved, 1, 1 + i % 5, c[i]);
        System.arraycopy(c, i / 2, moved, 4, 2);
        System.arraycopy(moved, i % 3, moved, 1, 4);
        return new Sorted(few[i % 5], some[2], many[i % 67] - many[0], moved[i % 6]);
    }
}
