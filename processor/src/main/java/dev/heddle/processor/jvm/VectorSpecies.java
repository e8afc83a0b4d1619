package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import java.util.EnumSet;
import java.util.Set;

/**
 * The vector types of one class. All have the same number of lanes, as many as the machine's vectors hold of the widest
 * type. Booleans in memory are bytes, and chars are shorts.
 */
final class VectorSpecies {
    private final JavaClass type;
    private final Type ints;
    private final Set<Type> used = EnumSet.noneOf(Type.class);
    private final Set<Type> numbered = EnumSet.noneOf(Type.class);

    /** @param ints the type whose lanes hold every {@code int} */
    VectorSpecies(JavaClass type, Type ints) {
        this.type = type;
        this.ints = ints;
        type.importVectors();
    }

    /** The type that a value is held as. */
    Type held(Expr value) {
        return value.type() == Type.INT ? ints : value.type();
    }

    static Type lane(Type type) {
        return type == Type.BOOLEAN ? Type.BYTE : type == Type.CHAR ? Type.SHORT : type;
    }

    static String vectorClass(Type type) {
        String name = lane(type).javaName();
        return Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Vector";
    }

    /** The name of the constant with a type's species. */
    String of(Type element) {
        used.add(lane(element));
        return lane(element).name() + "S";
    }

    /**
     * Casts a vector to its very class. The JIT compiler loses that late in a long method, and would guess it from the
     * profile of a final method that all kernels share. Where it cannot, each vector becomes an object.
     */
    String exact(String vector, Type element) {
        return of(element) + "_CLASS.cast(" + vector + ")";
    }

    /** The name of an array with each lane's number. Java 17 allocates wherever {@code addIndex} is called. */
    String numbers(Type element) {
        numbered.add(element);
        return of(element) + "_NUMBERS";
    }

    /** Declares the constants, once all code has been printed. No vector is narrower than 64 bits. */
    void declare() {
        int widest = used.stream().mapToInt(Type::bytes).max().orElseThrow();
        int narrowest = used.stream().mapToInt(Type::bytes).min().orElseThrow();
        type.member(
                "LANES",
                () ->
                        "private static final int LANES = Integer.highestOneBit(Math.min(512, VectorShape.preferredShape().vectorBitSize())) / "
                                + 8 * widest + ";");
        type.member(
                "lanes",
                () -> "public int lanes() { return LANES > 1 && LANES * " + narrowest + " >= 8 ? LANES : 0; }");
        for (Type lane : used) {
            type.member(
                    of(lane),
                    () -> "private static final VectorSpecies<"
                            + (lane == Type.INT ? "Integer" : vectorClass(lane).replace("Vector", ""))
                            + "> " + of(lane) + " = VectorSpecies.of(" + lane.javaName()
                            + ".class, VectorShape.forBitSize(Math.max(64, LANES * "
                            + 8 * lane.bytes() + ")));");
            type.member(
                    of(lane) + "_CLASS",
                    () -> "private static final Class<? extends " + vectorClass(lane) + "> " + of(lane) + "_CLASS = "
                            + of(lane) + ".vectorType().asSubclass(" + vectorClass(lane) + ".class);");
        }
        for (Type lane : numbered) {
            type.member(
                    numbers(lane),
                    () -> "private static final " + lane.javaName() + "[] " + numbers(lane) + " = " + vectorClass(lane)
                            + ".zero(" + of(lane) + ").addIndex(1).toArray();");
        }
    }
}
