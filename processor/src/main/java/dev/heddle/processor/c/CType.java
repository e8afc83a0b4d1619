package dev.heddle.processor.c;

import dev.heddle.processor.ir.Type;
import java.util.List;

/**
 * A value's type in C. With lanes it is one of clang's vectors, where a boolean is an integer of all ones or all zeros.
 */
record CType(Type type, int lanes, Definitions definitions) {
    /** Most values that a mask selects between fill this many bytes. */
    private static final int MASK_BYTES = 64;

    boolean isVector() {
        return lanes > 1;
    }

    CType of(Type other) {
        return new CType(other, lanes, definitions);
    }

    /** The integers of the same width. */
    CType bits() {
        return of(integer(type == Type.BOOLEAN ? MASK_BYTES / lanes : type.bytes()));
    }

    String name() {
        return !isVector()
                ? Types.name(type)
                : type == Type.BOOLEAN ? bits().name() : vector(type.javaName(), Types.name(type));
    }

    String unsigned() {
        return isVector() ? vector(Types.unsigned(type), Types.unsigned(type)) : Types.unsigned(type);
    }

    /** The same at any address. */
    String unaligned() {
        String aligned = name();
        return definitions.define(
                aligned + "_u",
                () -> List.of("typedef " + aligned + " " + aligned + "_u __attribute__((aligned(1)));"));
    }

    /** What tells its functions from those of other types. */
    String suffix() {
        return type.javaName() + (isVector() ? "_x" + lanes : "");
    }

    /** C's conversion of a value that needs no parentheses. */
    String convert(String value) {
        return isVector() ? "__builtin_convertvector(" + value + ", " + name() + ")" : "(" + name() + ")" + value;
    }

    /** A comparison of other values, as a condition that can choose between values of this type. */
    String condition(String comparison) {
        return isVector() ? bits().convert(comparison) : comparison;
    }

    /** A scalar in every lane. It needs no parentheses. */
    String spread(String scalar) {
        return !isVector()
                ? scalar
                : "(" + name() + ")("
                        + (type == Type.BOOLEAN ? "(" + Types.name(bits().type) + ")-" : "(" + Types.name(type) + ")")
                        + scalar + ")";
    }

    private String vector(String stem, String cell) {
        String name = stem + "_x" + lanes;
        return definitions.define(
                name,
                () -> List.of("typedef " + cell + " " + name + " __attribute__((ext_vector_type(" + lanes + ")));"));
    }

    private static Type integer(int bytes) {
        return bytes == 1 ? Type.BYTE : bytes == 2 ? Type.SHORT : bytes == 4 ? Type.INT : Type.LONG;
    }
}
