package dev.heddle.processor.c;

import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.runtime.format.GpuModule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** HIP in terms of clang's builtins and AMD's device library, so that it compiles without ROCm's headers. */
final class Hip extends ClangDialect {
    private static final Set<String> BUILT_IN_MATH = Set.of("fabs", "sqrt", "floor", "ceil", "rint", "fma");

    /** Clang's {@code __HIP_MEMORY_SCOPE_WORKGROUP}. */
    private static final int BLOCK_SCOPE = 3;

    /** Clang's {@code __HIP_MEMORY_SCOPE_AGENT}. */
    private static final int DEVICE_SCOPE = 4;

    /** So many pointers, offsets and strides take half of a wavefront's scalar registers. */
    private static final int MAX_WIDE_ARGUMENTS = 26;

    @Override
    public String suffix() {
        return ".hip";
    }

    @Override
    public List<String> prelude(List<GpuModule.Need> needs, boolean fastMath) {
        List<String> lines = new ArrayList<>(List.of(
                "#ifndef __global__",
                "#define __global__ __attribute__((global))",
                "#define __device__ __attribute__((device))",
                "#define __shared__ __attribute__((shared))",
                "#define __launch_bounds__(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))",
                "#endif",
                "#pragma clang fp contract(" + (fastMath ? "fast" : "off") + ")"));
        lines.addAll(TYPES);
        return lines;
    }

    @Override
    public String entry(LoopEntry entry) {
        return "extern \"C\" __global__ void __launch_bounds__(" + entry.threads() + ") ";
    }

    @Override
    public List<String> prologue(LoopEntry entry, Function<Ambient, String> names) {
        long wide = entry.parameters().stream()
                .filter(parameter -> parameter instanceof Memory || parameter.type() == Type.LONG)
                .count();
        if (wide <= MAX_WIDE_ARGUMENTS) {
            return List.of();
        }
        // Clang loads arguments again rather than spill them, yet reserves the stack for that. Pinned, they are its
        // own.
        List<String> lines = new ArrayList<>(List.of("#ifdef __AMDGCN__"));
        for (Ambient parameter : entry.parameters()) {
            if (parameter instanceof LoopExpr.Uniform && parameter.type().isIntOrLong()) {
                lines.add("asm(\"\" : \"+s\"(" + names.apply(parameter) + "));");
            }
        }
        lines.add("#endif");
        return lines;
    }

    @Override
    public String function() {
        return "static __device__ inline __attribute__((always_inline)) ";
    }

    /** Clang takes a struct's load apart, and then merges the parts with those of a scalar branch beside it. */
    @Override
    public String vectorType(Type type, int length, Definitions definitions) {
        String name = type.javaName() + "_x" + length;
        return definitions.define(
                name,
                () -> List.of("typedef " + Types.name(type) + " " + name + " __attribute__((vector_size("
                        + length * type.bytes() + ")));"));
    }

    @Override
    public String member(String vector, int index) {
        return vector + "[" + index + "]";
    }

    @Override
    public String fresh(Type type, Definitions definitions) {
        return fresh(type, "__AMDGCN__", "v", definitions);
    }

    @Override
    public String place(LoopExpr.Place place) {
        return switch (place) {
            case THREAD -> "(int)__builtin_amdgcn_workitem_id_x()";
            case BLOCK -> "(int)__builtin_amdgcn_workgroup_id_x()";
            case BLOCKS_MAY_WAIT, ON_GPU -> "true";
            case WIDE_REGISTERS -> "false";
        };
    }

    @Override
    public String math(String name, Type type, List<String> arguments, Definitions definitions) {
        String call = "(" + String.join(", ", arguments) + ")";
        if (BUILT_IN_MATH.contains(name)) {
            return "__builtin_" + name + (type == Type.FLOAT ? "f" : "") + call;
        }
        String function = "__ocml_" + name + (type == Type.FLOAT ? "_f32" : "_f64");
        String parameters = String.join(", ", Collections.nCopies(arguments.size(), Types.name(type)));
        String declaration = "extern \"C\" __device__ " + Types.name(type) + " " + function + "(" + parameters + ");";
        return definitions.define(function, () -> List.of(declaration)) + call;
    }

    @Override
    public String barrier() {
        return "__builtin_amdgcn_fence(__ATOMIC_RELEASE, \"workgroup\"); __builtin_amdgcn_s_barrier();"
                + " __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, \"workgroup\");";
    }

    @Override
    public String fence(boolean blockOnly, Definitions definitions) {
        return "__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"" + (blockOnly ? "workgroup" : "agent") + "\");";
    }

    /** The two counts give the lane's number at either warp width; the permutation takes it in bytes. */
    @Override
    public String shuffle(String value, String mask) {
        String lane = "__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0u))";
        return "__builtin_amdgcn_ds_bpermute(((int)" + lane + " ^ " + mask + ") * 4, " + value + ")";
    }

    @Override
    public String atomic(LoopStmt.Atomic atomic, String address, List<String> values, Definitions definitions) {
        String type = Types.name(atomic.type());
        int scope = atomic.memory().isShared() ? BLOCK_SCOPE : DEVICE_SCOPE;
        String arguments = values.stream()
                .map(value -> ", " + value)
                .collect(Collectors.joining("", "((" + type + " *)" + address, ""));
        String operation = atomic.operation().name().toLowerCase(Locale.ROOT);
        return switch (atomic.operation()) {
            case COMPARE_AND_SWAP -> compareAndSwap(type, scope, definitions) + arguments + ")";
            case LOAD, STORE, EXCHANGE ->
                "__hip_atomic_" + operation + arguments + ", __ATOMIC_RELAXED, " + scope + ")";
            default -> "__hip_atomic_fetch_" + operation + arguments + ", __ATOMIC_RELAXED, " + scope + ")";
        };
    }

    private String compareAndSwap(String type, int scope, Definitions definitions) {
        String name = "compare_and_swap_" + type + (scope == BLOCK_SCOPE ? "_shared" : "_global");
        return definitions.define(
                name,
                () -> List.of(
                        function() + type + " " + name + "(" + type + " *cell, " + type + " seen, " + type
                                + " value) {",
                        "    __hip_atomic_compare_exchange_strong(cell, &seen, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, "
                                + scope + ");",
                        "    return seen;",
                        "}"));
    }
}
