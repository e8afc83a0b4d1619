package dev.heddle.processor.c;

import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Memory;
import java.util.List;

/** What CUDA, HIP and the CPU's C have in common, with the GPUs' spelling where they differ. */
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
    public String vector(String vectorType, String members) {
        return vectorType + "{" + members + "}";
    }

    /** Takes a macro that the target defines, and how its inline assembly asks for a thread's own register. */
    final String fresh(Type type, String target, String constraint, Definitions definitions) {
        String name = "fresh_" + type.javaName();
        String spelled = Types.name(type);
        return definitions.define(
                name,
                () -> List.of(
                        function() + spelled + " " + name + "(" + spelled + " value) {",
                        "#ifdef " + target,
                        "    asm volatile(\"\" : \"+" + constraint + "\"(value));",
                        "#endif",
                        "    return value;",
                        "}"));
    }
}
