package dev.heddle.maven.toolchain;

import dev.heddle.runtime.driver.Binary;

/** A GPU language that is compiled at build time. */
public enum Dialect {
    CUDA(".cu"),
    HIP(".hip");

    private final String suffix;

    Dialect(String suffix) {
        this.suffix = suffix;
    }

    public static Dialect of(Binary target) {
        return target.kind() == Binary.Kind.HSACO ? HIP : CUDA;
    }

    public String suffix() {
        return suffix;
    }

    /** The name under which a toolchain finds its source. */
    public String fileName() {
        return "module" + suffix;
    }

    /** A source that compiles only if the compiler knows the target and has its math library. */
    public String probe() {
        return switch (this) {
            case CUDA -> "extern \"C\" __global__ void probe(float* x) { *x = expf(*x); }\n";
            case HIP -> """
            extern "C" __attribute__((device)) float __ocml_exp_f32(float);
            extern "C" __attribute__((global)) void probe(float* x) { *x = __ocml_exp_f32(*x); }
            """;
        };
    }
}
