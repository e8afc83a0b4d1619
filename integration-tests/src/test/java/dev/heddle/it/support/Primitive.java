package dev.heddle.it.support;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Java's primitive types, each with the values at which arithmetic tends to go wrong. */
public enum Primitive {
    BOOLEAN(boolean.class, false, true),
    BYTE(byte.class, (byte) 0, (byte) 1, (byte) -1, (byte) 8, (byte) 100, Byte.MIN_VALUE, Byte.MAX_VALUE),
    SHORT(
            short.class,
            (short) 0,
            (short) 1,
            (short) -1,
            (short) 128,
            (short) -129,
            (short) 0x1234,
            Short.MIN_VALUE,
            Short.MAX_VALUE),
    CHAR(char.class, (char) 0, (char) 1, (char) 127, (char) 128, (char) 256, (char) 0x7fff, (char) 0x8000, (char)
            0xffff),
    INT(
            int.class,
            0,
            1,
            -1,
            2,
            -2,
            3,
            -7,
            31,
            32,
            33,
            63,
            64,
            -33,
            128,
            -150,
            255,
            1024,
            -1075,
            46_341,
            65_536,
            (1 << 24) + 1,
            0x1234_5678,
            1 << 30,
            Integer.MIN_VALUE,
            Integer.MIN_VALUE + 1,
            Integer.MAX_VALUE - 1,
            Integer.MAX_VALUE),
    LONG(
            long.class,
            0L,
            1L,
            -1L,
            2L,
            3L,
            -7L,
            32L,
            63L,
            64L,
            -65L,
            1L << 31,
            -(1L << 31),
            -(1L << 31) - 1,
            (1L << 32) - 1,
            1L << 32,
            3_037_000_500L,
            (1L << 53) + 1,
            (1L << 60) + (1L << 36) + 1,
            0x0123_4567_89ab_cdefL,
            Long.MIN_VALUE,
            Long.MIN_VALUE + 1,
            Long.MAX_VALUE - 1,
            Long.MAX_VALUE),
    FLOAT(
            float.class,
            0f,
            -0f,
            1f,
            -1f,
            0.1f,
            0.5f,
            -0.5f,
            0x1.fffffep-2f,
            1.5f,
            2.5f,
            -2.5f,
            3f,
            255.9f,
            -32769f,
            0x1.000002p23f,
            0x1p31f,
            -0x1p31f,
            0x1p63f,
            1e20f,
            -1e-20f,
            Float.MIN_VALUE,
            -3 * Float.MIN_VALUE,
            Float.MIN_NORMAL,
            Float.MAX_VALUE,
            -Float.MAX_VALUE,
            Float.POSITIVE_INFINITY,
            Float.NEGATIVE_INFINITY,
            Float.NaN),
    DOUBLE(
            double.class,
            0.0,
            -0.0,
            1.0,
            -1.0,
            0.1,
            0.5,
            -0.5,
            0x1.fffffffffffffp-2,
            1.5,
            2.5,
            -2.5,
            3.0,
            65535.9,
            0x1.0000010000001p0,
            2147483647.5,
            -2147483648.5,
            0x1.0000000000001p52,
            0x1p63,
            -0x1p63,
            1e-40,
            1e39,
            -1e200,
            Double.MIN_VALUE,
            -3 * Double.MIN_VALUE,
            Double.MIN_NORMAL,
            Double.MAX_VALUE,
            -Double.MAX_VALUE,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.NaN);

    private final Class<?> type;

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of boxed primitives.
    private final List<Object> edges;

    Primitive(Class<?> type, Object... edges) {
        this.type = type;
        this.edges = List.of(edges);
    }

    /** A primitive type, or that of an array's cells. */
    public static Primitive of(Class<?> type) {
        return type.isArray()
                ? of(type.getComponentType())
                : valueOf(type.getName().toUpperCase(Locale.ROOT));
    }

    /** The types of a record's components, or else the type itself. */
    public static List<Primitive> components(Class<?> type) {
        return type.isRecord()
                ? Stream.of(type.getRecordComponents())
                        .map(component -> of(component.getType()))
                        .toList()
                : List.of(of(type));
    }

    public Class<?> type() {
        return type;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Whether Java widens it to {@code int} before any arithmetic. */
    public boolean isNarrow() {
        return this == BYTE || this == SHORT || this == CHAR;
    }

    public List<Object> edges() {
        return edges;
    }

    public Object edge(Random random) {
        return edges.get(random.nextInt(edges.size()));
    }

    /** A value of everyday size, with all its digits in use if it is floating. */
    public Object ordinary(Random random) {
        return this == BOOLEAN ? (Object) random.nextBoolean() : cast(random.nextGaussian() * 8);
    }

    /** A value with random bits. */
    public Object any(Random random) {
        long bits = random.nextLong();
        return switch (this) {
            case BOOLEAN -> bits < 0;
            case BYTE -> (byte) bits;
            case SHORT -> (short) bits;
            case CHAR -> (char) bits;
            case INT -> (int) bits;
            case LONG -> bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
        };
    }

    public Object cast(double value) {
        return switch (this) {
            case BOOLEAN -> value != 0;
            case BYTE -> (byte) value;
            case SHORT -> (short) value;
            case CHAR -> (char) value;
            case INT -> (int) value;
            case LONG -> (long) value;
            case FLOAT -> (float) value;
            case DOUBLE -> value;
        };
    }

    /** A one-dimensional array of this type. */
    public Object array(int length, IntFunction<Object> cell) {
        Object array = Array.newInstance(type, length);
        for (int i = 0; i < length; i++) {
            Array.set(array, i, cell.apply(i));
        }
        return array;
    }

    @Override
    public String toString() {
        return type.getName();
    }
}
