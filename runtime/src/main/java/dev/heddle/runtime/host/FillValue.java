package dev.heddle.runtime.host;

import dev.heddle.runtime.format.ElementType;

/** The bits of a value for a cell. Floats round to the nearest; a value that a type cannot hold is refused. */
public final class FillValue {
    private FillValue() {}

    public static long of(ElementType type, boolean value) {
        if (type != ElementType.BOOLEAN) {
            throw refusal(type, value);
        }
        return value ? 1 : 0;
    }

    public static long of(ElementType type, double value) {
        if (type == ElementType.DOUBLE) {
            return Double.doubleToRawLongBits(value);
        }
        if (type == ElementType.FLOAT && Float.isFinite((float) value) == Double.isFinite(value)) {
            return Float.floatToRawIntBits((float) value);
        }
        if (type == ElementType.FLOAT || value != Math.rint(value) || value < -0x1p63 || value >= 0x1p63) {
            throw refusal(type, value);
        }
        return of(type, (long) value);
    }

    @SuppressWarnings("UnnecessaryLongToIntConversion") // The narrowing is the check.
    public static long of(ElementType type, long value) {
        return switch (type) {
            case BOOLEAN -> throw refusal(type, value);
            case BYTE -> signedOrNot(type, value, (byte) value);
            case SHORT -> signedOrNot(type, value, (short) value);
            case CHAR -> unchanged(type, value, (char) value);
            case INT -> unchanged(type, value, (int) value);
            case LONG -> value;
            case FLOAT -> Float.floatToRawIntBits((float) value);
            case DOUBLE -> Double.doubleToRawLongBits((double) value);
        };
    }

    private static long signedOrNot(ElementType type, long value, long narrowed) {
        return value >>> (Byte.SIZE * type.bytes()) == 0 ? narrowed : unchanged(type, value, narrowed);
    }

    private static long unchanged(ElementType type, long value, long narrowed) {
        if (narrowed != value) {
            throw refusal(type, value);
        }
        return value;
    }

    private static IllegalArgumentException refusal(ElementType type, Object value) {
        return new IllegalArgumentException("A grid of " + type + " cannot hold the value " + value);
    }
}
