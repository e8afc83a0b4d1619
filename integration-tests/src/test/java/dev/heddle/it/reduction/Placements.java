package dev.heddle.it.reduction;

import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Scatter;

/** Histograms and a scatter, each sending the element to the bin or position that its key names. */
final class Placements {
    record Weighted(int bin, double weight) {}

    record Span(short least, long latest) {}

    record Spanned(int bin, Span span) {}

    record Stored(int position, int serial) {}

    static final Span NONE = new Span(Short.MAX_VALUE, -1);

    private Placements() {}

    @Histogram
    static int count(int[][] keys, @Index int y, @Index int x) {
        return keys[y][x];
    }

    /** Quarters add up exactly in any order. */
    @Histogram
    static Weighted weigh(int[][] keys, @Index int y, @Index int x) {
        return new Weighted(keys[y][x], 0.25 * (x % 9 - y));
    }

    @Histogram(combine = "join", identity = "NONE")
    static Spanned span(int[][] keys, @Index int y, @Index int x) {
        return new Spanned(keys[y][x], new Span((short) (7919 * x + y), ((long) y << 32) + x));
    }

    @Scatter
    static Stored store(int[][] keys, @Index int y, @Index int x) {
        return new Stored(keys[y][x], y * keys[y].length + x + 1);
    }

    static Span join(Span a, Span b) {
        return new Span((short) Math.min(a.least(), b.least()), Math.max(a.latest(), b.latest()));
    }
}
