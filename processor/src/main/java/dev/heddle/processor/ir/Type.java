package dev.heddle.processor.ir;

import java.util.Locale;

/** Java's primitive types. Arithmetic exists only on the last four; the narrow ones are widened by a cast first. */
public enum Type {
    BOOLEAN(1),
    BYTE(1),
    SHORT(2),
    CHAR(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8);

    private final int bytes;
    private final String javaName = name().toLowerCase(Locale.ROOT);

    Type(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    public boolean isIntOrLong() {
        return this == INT || this == LONG;
    }

    public boolean hasArithmetic() {
        return isFloating() || isIntOrLong();
    }

    /** The type after Java's unary numeric promotion. */
    public Type promoted() {
        return this == BYTE || this == SHORT || this == CHAR ? INT : this;
    }

    public String javaName() {
        return javaName;
    }
}
