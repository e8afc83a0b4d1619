package dev.heddle.benchmarks.everyday;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Reduce;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The four greatest cells, by an operator on a record. */
final class TopFour {
    private static final float LEAST = Float.NEGATIVE_INFINITY;
    private static final int CHUNKS = 64;

    /** In falling order. */
    record Four(float first, float second, float third, float fourth) {
        Four with(float value) {
            if (value <= fourth) {
                return this;
            }
            if (value > first) {
                return new Four(value, first, second, third);
            }
            if (value > second) {
                return new Four(first, value, second, third);
            }
            return value > third ? new Four(first, second, value, third) : new Four(first, second, third, value);
        }
    }

    static final Four NONE = new Four(LEAST, LEAST, LEAST, LEAST);

    private interface Chunk {
        Four greatest(float[] a, int from, int to);
    }

    private TopFour() {}

    @Reduce(combine = "merge", identity = "NONE")
    static Four greatest(float[] a, @Index int i) {
        return new Four(a[i], LEAST, LEAST, LEAST);
    }

    static Four merge(Four left, Four right) {
        return left.with(right.first()).with(right.second()).with(right.third()).with(right.fourth());
    }

    static Workload of(int size) {
        // Reciprocals, so that the greatest all differ.
        var a = new Operand<>(
                float[].class, position -> 1 / (1.0 + Integer.toUnsignedLong(Data.noise(position))), size);
        List<Operand<float[]>> tops =
                Stream.generate(() -> Operand.zeros(float[].class, 1)).limit(4).toList();
        return new EverydayWorkload(
                "top-four",
                a.shape,
                1,
                List.of(a),
                List.copyOf(tops),
                on -> TopFourKernels.on(on.device)
                        .greatestInto(
                                on.grid(tops.get(0)),
                                on.grid(tops.get(1)),
                                on.grid(tops.get(2)),
                                on.grid(tops.get(3)),
                                on.grid(a)),
                in -> inChunks(tops.stream().map(in::array).toList(), in.array(a), TopFour::byMethod),
                in -> inChunks(tops.stream().map(in::array).toList(), in.array(a), TopFour::byHand));
    }

    private static void inChunks(List<float[]> tops, float[] a, Chunk chunk) {
        int length = (a.length + CHUNKS - 1) / CHUNKS;
        Four four = IntStream.range(0, CHUNKS)
                .parallel()
                .mapToObj(i -> chunk.greatest(a, i * length, Math.min(a.length, (i + 1) * length)))
                .reduce(NONE, TopFour::merge);
        tops.get(0)[0] = four.first();
        tops.get(1)[0] = four.second();
        tops.get(2)[0] = four.third();
        tops.get(3)[0] = four.fourth();
    }

    private static Four byMethod(float[] a, int from, int to) {
        Four four = NONE;
        for (int i = from; i < to; i++) {
            four = merge(four, greatest(a, i));
        }
        return four;
    }

    /** As with a heap, nearly every cell costs one comparison with the least that is kept. */
    private static Four byHand(float[] a, int from, int to) {
        Four four = NONE;
        float least = LEAST;
        for (int i = from; i < to; i++) {
            if (a[i] > least) {
                four = four.with(a[i]);
                least = four.fourth();
            }
        }
        return four;
    }
}
