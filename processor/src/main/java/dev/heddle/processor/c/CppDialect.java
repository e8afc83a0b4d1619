package dev.heddle.processor.c;

import dev.heddle.processor.ir.Memory;
import dev.heddle.processor.ir.Type;
import java.util.List;

/** What CUDA and HIP have in common. */
abstract class CppDialect implements Dialect {
    static final List<String> TYPES =
            List.of("typedef long long i64;", "typedef unsigned int u32;", "typedef unsigned long long u64;");

    @Override
    public String table() {
        return "static __device__ const ";
    }

    @Override
    public String sharedArray() {
        return "__shared__ ";
    }

    @Override
    public String pointerTo(Memory memory) {
        return "";
    }

    @Override
    public String longSuffix() {
        return "LL";
    }

    @Override
    public String vectorType(Type type, int length, Definitions definitions) {
        String name = type.javaName() + "_x" + length;
        return definitions.define(
                name,
                () -> List.of("struct alignas(" + length * type.bytes() + ") " + name + " { " + Types.name(type)
                        + (length == 2 ? " x, y; };" : " x, y, z, w; };")));
    }

    @Override
    public String vector(String vectorType, String members) {
        return vectorType + "{" + members + "}";
    }
}
