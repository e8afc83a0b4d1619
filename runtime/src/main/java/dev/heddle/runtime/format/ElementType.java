package dev.heddle.runtime.format;

/**
 * The type of a cell or scalar argument. Where a value travels as a {@code long}, it is an integer's value, 0 or 1 for
 * a boolean, or the raw bits of a float (sign-extended) or double.
 */
public enum ElementType {
    BOOLEAN(boolean.class, 1),
    BYTE(byte.class, 1),
    SHORT(short.class, 2),
    CHAR(char.class, 2),
    INT(int.class, 4),
    LONG(long.class, 8),
    FLOAT(float.class, 4),
    DOUBLE(double.class, 8);

    private final Class<?> primitive;
    private final int bytes;

    ElementType(Class<?> primitive, int bytes) {
        this.primitive = primitive;
        this.bytes = bytes;
    }

    public static ElementType of(Class<?> primitive) {
        for (ElementType type : values()) {
            if (type.primitive == primitive) {
                return type;
            }
        }
        throw new IllegalArgumentException(primitive + " is not a primitive type");
    }

    public Class<?> primitive() {
        return primitive;
    }

    public int bytes() {
        return bytes;
    }

    @Override
    public String toString() {
        return primitive.getName();
    }
}
