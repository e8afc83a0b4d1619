package dev.heddle.runtime.spi.cpu;

import dev.heddle.annotations.Edge;

/** The cell that a subscript names on an axis that is not empty. */
public final class Edges {
    private Edges() {}

    public static boolean inside(int subscript, int extent) {
        return subscript >= 0 && subscript < extent;
    }

    public static int clamp(int subscript, int extent) {
        return Math.max(0, Math.min(subscript, extent - 1));
    }

    public static int wrap(int subscript, int extent) {
        return inside(subscript, extent) ? subscript : Math.floorMod(subscript, extent);
    }

    public static int reflect(int subscript, int extent) {
        if (inside(subscript, extent)) {
            return subscript;
        }
        long phase = Math.floorMod(subscript, 2L * extent);
        return (int) (phase < extent ? phase : 2L * extent - 1 - phase);
    }

    public static int mirror(int subscript, int extent) {
        if (inside(subscript, extent)) {
            return subscript;
        }
        long period = Math.max(1, 2L * extent - 2);
        long phase = Math.floorMod(subscript, period);
        return (int) (phase < extent ? phase : period - phase);
    }

    /** The cell under any rule, or -1 where there is none. */
    public static int resolve(Edge edge, int subscript, int extent) {
        if (inside(subscript, extent)) {
            return subscript;
        }
        return switch (edge) {
            case THROW, CONSTANT -> -1;
            case CLAMP -> clamp(subscript, extent);
            case WRAP -> wrap(subscript, extent);
            case REFLECT -> reflect(subscript, extent);
            case MIRROR -> mirror(subscript, extent);
        };
    }
}
