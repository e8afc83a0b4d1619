package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Ranking;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.List;

/** Finds the element that an operator with a {@link Ranking} picks from a run, with one well-predicted branch a key. */
final class BestKey {
    static final int UNDECIDED = -1;

    private final Ranking ranking;
    private final ElementType type;

    BestKey(Ranking ranking, List<ElementType> components) {
        this.ranking = ranking;
        this.type = components.get(ranking.key());
    }

    int component() {
        return ranking.key();
    }

    /** Its position in the run; {@link #UNDECIDED} if a NaN or a tie leaves it to the tree. */
    int find(Strip values, int count) {
        Object keys = values.arrays[ranking.key()];
        int start = values.at[ranking.key()];
        int first = start;
        int last = start;
        for (int i = start; i < start + count; i = skipWorse(keys, i + 1, start + count, first)) {
            if (isNaN(Primitives.get(type, keys, i))) {
                return UNDECIDED;
            }
            boolean better = skipWorse(keys, first, first + 1, i) > first;
            first = better ? i : first;
            last = i;
        }
        return switch (first == last ? Ranking.Ties.EARLIER : ranking.ties()) {
            case EARLIER -> first - start;
            case LATER -> last - start;
            case UNKNOWN -> UNDECIDED;
        };
    }

    /** The first position from {@code from} on whose key is not worse than that at {@code best}, or else {@code to}. */
    private int skipWorse(Object keys, int from, int to, int best) {
        boolean greatest = ranking.greatestWins();
        int i = from;
        if (keys instanceof float[] floats) {
            float bound = floats[best];
            while (i < to && (greatest ? floats[i] < bound : floats[i] > bound)) {
                i++;
            }
        } else if (keys instanceof double[] doubles) {
            double bound = doubles[best];
            while (i < to && (greatest ? doubles[i] < bound : doubles[i] > bound)) {
                i++;
            }
        } else if (keys instanceof int[] ints) {
            int bound = ints[best];
            while (i < to && (greatest ? ints[i] < bound : ints[i] > bound)) {
                i++;
            }
        } else if (keys instanceof long[] longs) {
            long bound = longs[best];
            while (i < to && (greatest ? longs[i] < bound : longs[i] > bound)) {
                i++;
            }
        }
        return i;
    }

    private boolean isNaN(long bits) {
        return type == ElementType.FLOAT
                ? Float.isNaN(Float.intBitsToFloat((int) bits))
                : type == ElementType.DOUBLE && Double.isNaN(Double.longBitsToDouble(bits));
    }
}
