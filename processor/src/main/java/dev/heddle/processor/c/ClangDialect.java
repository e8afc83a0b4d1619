package dev.heddle.processor.c;

import dev.heddle.processor.ir.Type;

/** What HIP and the CPU's C have in common: the builtins of clang. */
abstract class ClangDialect extends CppDialect {
    @Override
    public String bitCount(Type type, String value) {
        return (type == Type.LONG ? "__builtin_popcountll(" : "__builtin_popcount(") + value + ")";
    }

    @Override
    public String leadingZeros(Type type, String value) {
        return (type == Type.LONG ? "__builtin_clzll(" : "__builtin_clz(") + value + ")";
    }

    @Override
    public String reinterpret(Type target, String value) {
        return "__builtin_bit_cast(" + Types.name(target) + ", " + value + ")";
    }
}
