package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.format.CpuModule;

/** A language that is compiled at build time. */
public enum Dialect {
    C(CpuModule.SOURCE_SUFFIX),
    CUDA(".cu"),
    HIP(".hip");

    private final String suffix;

    Dialect(String suffix) {
        this.suffix = suffix;
    }

    public static Dialect of(Binary target) {
        return switch (target.kind()) {
            case LIBRARY -> C;
            case CUBIN, PTX -> CUDA;
            case HSACO -> HIP;
        };
    }

    public String suffix() {
        return suffix;
    }

    /** The name under which a toolchain finds its source. */
    public String fileName() {
        return "module" + suffix;
    }

    /**
     * A source that compiles only if the compiler knows the target and has its math library or its linker. An old clang
     * takes a square root with AMD's bare instruction, which for a double may be off by 2^29 ulp.
     */
    public String probe() {
        return switch (this) {
            case C -> "int probe(int x) { return x + 1; }\n";
            case CUDA -> "extern \"C\" __global__ void probe(float* x) { *x = expf(*x); }\n";
            case HIP -> """
            #if __clang_major__ < 18
            #error square roots need clang 18 or later, as in ROCm 6.2, to be rounded correctly
            #endif
            extern "C" __attribute__((global)) void probe(float* x) { *x += 1; }
            """;
        };
    }
}
