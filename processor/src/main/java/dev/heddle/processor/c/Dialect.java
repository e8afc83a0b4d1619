package dev.heddle.processor.c;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.runtime.format.GpuModule;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** How one target spells what the targets do not share. Operands arrive as text that needs no parentheses. */
interface Dialect {
    String suffix();

    /** Whether values may have several lanes. Where none has, the printer need not look into each to find out. */
    default boolean hasLanes() {
        return false;
    }

    /** What a file starts with. */
    List<String> prelude(List<GpuModule.Need> needs, boolean fastMath);

    /** The last parameters of an entry, where they come in one buffer of {@code long}s. */
    default List<Ambient> packed(LoopEntry entry) {
        return List.of();
    }

    /** What precedes an entry's name. */
    String entry(LoopEntry entry);

    /** What precedes another function's result type. */
    String function();

    /** The same for a function that is seldom called. */
    default String coldFunction() {
        return function();
    }

    /** What precedes a constant table's type. */
    String table();

    /** What precedes a shared array's type where it is declared. */
    String sharedArray();

    /** What precedes the type in a pointer to this memory. */
    String pointerTo(Memory memory);

    String longSuffix();

    /** The type of a vector of 2 or 4 values, which is aligned to its size. */
    String vectorType(Type type, int length, Definitions definitions);

    String vector(String vectorType, String members);

    default String member(String vector, int index) {
        return vector + "." + "xyzw".charAt(index);
    }

    String place(LoopExpr.Place place);

    /** The function that multiplies or divides floats and is never fused with an addition, if the operator can be. */
    default Optional<String> unfused(BinaryOp op, Type type) {
        return Optional.empty();
    }

    /** A call of the C library's function with this name for doubles. */
    String math(String name, Type type, List<String> arguments, Definitions definitions);

    /** The absolute value of an integer, where the target has a function that wraps as Java's does. */
    default Optional<String> magnitude(Type type, String value) {
        return Optional.empty();
    }

    String bitCount(Type type, String value);

    /** May be undefined for 0. */
    String leadingZeros(Type type, String value);

    String reinterpret(Type target, String value);

    String barrier();

    String fence(boolean blockOnly, Definitions definitions);

    String shuffle(String value, String mask);

    /** An expression that gives the old value, unless the operation is a store. */
    String atomic(LoopStmt.Atomic atomic, String address, List<String> values, Definitions definitions);

    /** The function that returns its argument and hides that from the compiler, or nothing if there is no way to. */
    default String fresh(Type type, Definitions definitions) {
        return "";
    }

    /** Statements with which an entry starts, given the names of its parameters. */
    default List<String> prologue(LoopEntry entry, Function<Ambient, String> names) {
        return List.of();
    }

    /** The cell at a distance from one in device memory. */
    default String displaced(String cell, String distance, Definitions definitions) {
        return "(&" + cell + ")[" + distance + "]";
    }
}
