package dev.heddle.processor.c;

import dev.heddle.processor.ir.loop.Memory;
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
    public String vector(String vectorType, String members) {
        return vectorType + "{" + members + "}";
    }
}
