package dev.heddle.processor.c;

import dev.heddle.processor.ir.Type;

/** The C names of Java's types. Each dialect's prelude defines {@code i64}, {@code u32} and {@code u64}. */
final class Types {
    private Types() {}

    static String name(Type type) {
        return switch (type) {
            case BOOLEAN -> "bool";
            case BYTE -> "signed char";
            case CHAR -> "unsigned short";
            case LONG -> "i64";
            case SHORT, INT, FLOAT, DOUBLE -> type.javaName();
        };
    }

    static String unsigned(Type type) {
        return type == Type.LONG ? "u64" : "u32";
    }
}
