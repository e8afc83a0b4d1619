package dev.heddle.processor.c;

import dev.heddle.processor.gpu.GpuProgram;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.runtime.format.GpuModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** OpenCL C 1.2, which has no warps. */
final class OpenCl implements Dialect {
    /**
     * {@code mem_fence} orders memory within a block alone, and OpenCL 1.2 has nothing wider, so this takes the
     * compiler's own fence. Where it knows none, the host misses the marker and launches a single block.
     */
    private static final List<String> DEVICE_FENCE = List.of(
            "#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__)",
            "#define DEVICE_FENCE __asm__ volatile(\"membar.gl;\" ::: \"memory\")",
            "#elif defined(__AMDGCN__)",
            "#define DEVICE_FENCE __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"agent\")",
            "#elif defined(__x86_64__) || defined(__aarch64__)",
            "#define DEVICE_FENCE __sync_synchronize()",
            "#endif",
            "#ifdef DEVICE_FENCE",
            "__kernel void " + GpuModule.DEVICE_FENCE_MARKER + "(int unused) {}",
            "#else",
            "#define DEVICE_FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)",
            "#endif");

    @Override
    public String suffix() {
        return ".cl";
    }

    @Override
    public List<String> prelude(List<GpuModule.Need> needs, boolean fastMath) {
        List<String> lines = new ArrayList<>();
        lines.add("#pragma OPENCL FP_CONTRACT " + (fastMath ? "ON" : "OFF"));
        if (needs.contains(GpuModule.Need.DOUBLE)) {
            lines.add("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
        }
        if (needs.contains(GpuModule.Need.LONG_ATOMICS)) {
            lines.add("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable");
        }
        lines.addAll(List.of("typedef long i64;", "typedef uint u32;", "typedef ulong u64;"));
        lines.addAll(List.of(
                "#if defined(__x86_64__) || defined(__aarch64__)",
                "#define ON_GPU false",
                "#else",
                "#define ON_GPU true",
                "#endif"));
        return lines;
    }

    @Override
    public List<Ambient> packed(LoopEntry entry) {
        return GpuProgram.packed(entry.parameters());
    }

    @Override
    public String entry(LoopEntry entry) {
        return "__kernel __attribute__((reqd_work_group_size(" + entry.threads() + ", 1, 1))) void ";
    }

    /** PoCL loses what a function that is not inlined writes to its kernel's local arrays. */
    @Override
    public String function() {
        return "static inline __attribute__((always_inline)) ";
    }

    @Override
    public String table() {
        return "__constant ";
    }

    @Override
    public String sharedArray() {
        return "__local ";
    }

    @Override
    public String pointerTo(Memory memory) {
        return memory.isShared() ? "__local " : "__global ";
    }

    @Override
    public String longSuffix() {
        return "L";
    }

    @Override
    public String vectorType(Type type, int length, Definitions definitions) {
        return type.javaName() + length;
    }

    @Override
    public String vector(String vectorType, String members) {
        return "(" + vectorType + ")(" + members + ")";
    }

    @Override
    public String place(LoopExpr.Place place) {
        return switch (place) {
            case THREAD -> "(int)get_local_id(0)";
            case BLOCK -> "(int)get_group_id(0)";
            case ON_GPU -> "ON_GPU";
            case BLOCKS_MAY_WAIT, WIDE_REGISTERS -> "false";
        };
    }

    @Override
    public String math(String name, Type type, List<String> arguments, Definitions definitions) {
        return name + "(" + String.join(", ", arguments) + ")";
    }

    /**
     * Oclgrind cannot run the instruction that its compiler makes of a comparison and a negation, and pocl's {@code abs}
     * leaves that of the least integer undefined.
     */
    @Override
    public Optional<String> magnitude(Type type, String value) {
        String bits = "(" + Types.unsigned(type) + ")" + value;
        return Optional.of("(" + Types.name(type) + ")min(" + bits + ", -" + bits + ")");
    }

    @Override
    public String bitCount(Type type, String value) {
        return "(int)popcount(" + value + ")";
    }

    @Override
    public String leadingZeros(Type type, String value) {
        return "(int)clz(" + value + ")";
    }

    @Override
    public String reinterpret(Type target, String value) {
        return "as_" + target.javaName() + "(" + value + ")";
    }

    @Override
    public String barrier() {
        return "barrier(CLK_LOCAL_MEM_FENCE);";
    }

    @Override
    public String fence(boolean blockOnly, Definitions definitions) {
        return blockOnly
                ? "mem_fence(CLK_LOCAL_MEM_FENCE);"
                : definitions.define("DEVICE_FENCE", () -> DEVICE_FENCE) + ";";
    }

    @Override
    public String shuffle(String value, String mask) {
        throw new IllegalStateException("A shuffle was not lowered to shared memory");
    }

    /** OpenCL 1.2 has no atomic load or store, but can add zero and exchange. */
    @Override
    public String atomic(LoopStmt.Atomic atomic, String address, List<String> values, Definitions definitions) {
        String type = Types.name(atomic.type());
        String operation =
                switch (atomic.operation()) {
                    case LOAD -> "add";
                    case STORE, EXCHANGE -> "xchg";
                    case COMPARE_AND_SWAP -> "cmpxchg";
                    default -> atomic.operation().name().toLowerCase(Locale.ROOT);
                };
        String operands = values.isEmpty() ? "(" + type + ")0" : String.join(", ", values);
        return (atomic.type() == Type.LONG ? "atom_" : "atomic_") + operation + "((volatile "
                + pointerTo(atomic.memory()) + type + " *)" + address + ", " + operands + ")";
    }
}
