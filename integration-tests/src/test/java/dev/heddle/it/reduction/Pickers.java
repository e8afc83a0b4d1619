package dev.heddle.it.reduction;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Reduce;

/** Operators that pick one operand by a key, with each way to break a tie. */
final class Pickers {
    record Scored(int at, double score) {}

    record Counted(long count, int at) {}

    static final Scored UNSCORED = new Scored(-1, Double.POSITIVE_INFINITY);
    static final Counted UNCOUNTED = new Counted(Long.MIN_VALUE, -1);

    private Pickers() {}

    @Reduce(combine = "lastLeast", identity = "UNSCORED", along = "x")
    static Scored lastLeastOfRow(double[][] u, @Index int y, @Index int x) {
        return new Scored(x, u[y][x]);
    }

    @Reduce(combine = "firstLeast", identity = "UNSCORED", along = "x")
    static Scored nearestOfRow(double[][] u, @Index int y, @Index int x) {
        return new Scored(x, Math.abs(u[y][x] - 2));
    }

    @Reduce(combine = "mostThenOddest", identity = "UNCOUNTED", along = "x")
    static Counted mostOfRow(double[][] u, @Index int y, @Index int x) {
        return new Counted((long) u[y][x], x * 7919 % 1009);
    }

    static Scored lastLeast(Scored first, Scored second) {
        return first.score() < second.score() ? first : second;
    }

    static Scored firstLeast(Scored first, Scored second) {
        if (second.score() < first.score()) {
            return second;
        }
        return first;
    }

    static Counted mostThenOddest(Counted first, Counted second) {
        return first.count() > second.count() || (first.count() == second.count() && first.at() > second.at())
                ? first
                : second;
    }
}
