package dev.heddle.runtime.spi.cpu;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.Sides;

/** The cell that a subscript names on an axis that is not empty. */
public final class Edges {
    /** In place of a cell, beyond a constant edge. */
    public static final int FILLED = -1;

    /** In place of a cell, where the read fails. */
    public static final int MISSING = -2;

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
            case REFLECT, REFLECT_ODD -> reflect(subscript, extent);
            case MIRROR -> mirror(subscript, extent);
        };
    }

    /** The cell under any two rules, {@link #FILLED} or {@link #MISSING}. The axis may be empty. */
    public static int locate(Sides sides, int subscript, int extent) {
        if (inside(subscript, extent)) {
            return subscript;
        }
        Edge edge = sides.toward(subscript);
        if (edge == Edge.CONSTANT) {
            return FILLED;
        } else if (edge == Edge.THROW || extent == 0) {
            return MISSING;
        } else if (sides.lower() == sides.upper() || !turnsBack(edge, extent)) {
            return resolve(edge, subscript, extent);
        }
        long turn = 2L * extent - 2 + repeated(sides.upper());
        long reflected = subscript < 0 ? -(long) subscript - repeated(edge) : turn - subscript;
        Edge other = subscript < 0 ? sides.upper() : sides.lower();
        if (turnsBack(other, extent)) {
            long phase = Math.floorMod(reflected, period(sides, extent));
            return (int) (phase < extent ? phase : turn - phase);
        }
        return locate(sides, (int) Math.min(reflected, extent), extent);
    }

    /**
     * How often a read that has a cell takes that from twice the fill. Four times give the bits that two do, also in floating
     * point, where rounding to even stops the drift. So this is at most 3.
     */
    public static int flips(Sides sides, int subscript, int extent) {
        if (inside(subscript, extent) || !sides.include(Edge.REFLECT_ODD)) {
            return 0;
        } else if (!turnsBack(sides.lower(), extent) || !turnsBack(sides.upper(), extent)) {
            return sides.toward(subscript) == Edge.REFLECT_ODD ? 1 : 0;
        }
        long distance = subscript < 0 ? -(long) subscript - repeated(sides.lower()) : subscript;
        long period = period(sides, extent);
        long low = distance / period + (subscript < 0 ? 1 : 0);
        long high = distance / period + (distance % period < extent ? 0 : 1);
        long flips = (sides.lower() == Edge.REFLECT_ODD ? low : 0) + (sides.upper() == Edge.REFLECT_ODD ? high : 0);
        return (int) (flips < 2 ? flips : 2 + flips % 2);
    }

    /** Takes and gives bits, as {@link Primitives} does. */
    public static long flipped(ElementType type, long fill, long cell) {
        return switch (type) {
            case FLOAT ->
                Float.floatToRawIntBits(2 * Float.intBitsToFloat((int) fill) - Float.intBitsToFloat((int) cell));
            case DOUBLE ->
                Double.doubleToRawLongBits(2 * Double.longBitsToDouble(fill) - Double.longBitsToDouble(cell));
            default -> 2 * fill - cell;
        };
    }

    /** A mirror about an axis's only cell gives that cell. */
    private static boolean turnsBack(Edge edge, int extent) {
        return Sides.reflects(edge) && (edge != Edge.MIRROR || extent > 1);
    }

    /** How often a reflection repeats the end cell. */
    private static int repeated(Edge edge) {
        return edge == Edge.MIRROR ? 0 : 1;
    }

    private static long period(Sides sides, int extent) {
        return 2L * extent - 2 + repeated(sides.lower()) + repeated(sides.upper());
    }
}
