package dev.heddle.processor.c;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.runtime.format.GpuModule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** CUDA C++ that needs no header, so that NVRTC takes it as nvcc does. */
final class Cuda extends CppDialect {
    @Override
    public String suffix() {
        return ".cu";
    }

    @Override
    public List<String> prelude(List<GpuModule.Need> needs, boolean fastMath) {
        return TYPES;
    }

    @Override
    public String entry(LoopEntry entry) {
        String blocks = entry.residentBlocks() > 0 ? ", " + entry.residentBlocks() : "";
        return "extern \"C\" __global__ void __launch_bounds__(" + entry.threads() + blocks + ") ";
    }

    @Override
    public String function() {
        return "static __device__ __forceinline__ ";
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
    public String displaced(String cell, String distance, Definitions definitions) {
        // Given pointers, NVVM adds the subscripts first, which takes two more instructions for each access.
        String name = definitions.define(
                "displaced",
                () -> List.of(
                        "template <class T> " + function() + "T *displaced(T *cell, i64 distance) {",
                        "    return (T *)__cvta_global_to_generic(__cvta_generic_to_global(cell) + distance * sizeof(T));",
                        "}"));
        return name + "(&" + cell + ", " + distance + ")[0]";
    }

    @Override
    public String fresh(Type type, Definitions definitions) {
        return fresh(type, "__CUDA_ARCH__", type == Type.LONG ? "l" : "r", definitions);
    }

    @Override
    public String place(LoopExpr.Place place) {
        return switch (place) {
            case THREAD -> "(int)threadIdx.x";
            case BLOCK -> "(int)blockIdx.x";
            case BLOCKS_MAY_WAIT, ON_GPU -> "true";
            case WIDE_REGISTERS -> "false";
        };
    }

    /** CUDA has no pragma against contraction. A division counts because it may be turned into a multiplication. */
    @Override
    public Optional<String> unfused(BinaryOp op, Type type) {
        String prefix = type == Type.FLOAT ? "__f" : "__d";
        return switch (op) {
            case MULTIPLY -> Optional.of(prefix + "mul_rn");
            case DIVIDE -> Optional.of(prefix + "div_rn");
            default -> Optional.empty();
        };
    }

    @Override
    public String math(String name, Type type, List<String> arguments, Definitions definitions) {
        return name + (type == Type.FLOAT ? "f(" : "(") + String.join(", ", arguments) + ")";
    }

    @Override
    public String bitCount(Type type, String value) {
        return (type == Type.LONG ? "__popcll(" : "__popc(") + value + ")";
    }

    @Override
    public String leadingZeros(Type type, String value) {
        return (type == Type.LONG ? "__clzll(" : "__clz(") + value + ")";
    }

    @Override
    public String reinterpret(Type target, String value) {
        String function =
                switch (target) {
                    case INT -> "__float_as_int";
                    case LONG -> "__double_as_longlong";
                    case FLOAT -> "__int_as_float";
                    default -> "__longlong_as_double";
                };
        return function + "(" + value + ")";
    }

    @Override
    public String barrier() {
        return "__syncthreads();";
    }

    @Override
    public String fence(boolean blockOnly, Definitions definitions) {
        return blockOnly ? "__threadfence_block();" : "__threadfence();";
    }

    @Override
    public String shuffle(String value, String mask) {
        return "__shfl_xor_sync(0xffffffffu, " + value + ", " + mask + ")";
    }

    @Override
    public String atomic(LoopStmt.Atomic atomic, String address, List<String> values, Definitions definitions) {
        String signed = Types.name(atomic.type());
        String unsigned = Types.unsigned(atomic.type());
        return switch (atomic.operation()) {
            case LOAD ->
                atomic.memory().isShared()
                        ? "*(volatile " + signed + " *)" + address
                        : call(relaxed(true, atomic.type(), definitions), signed, address, values);
            case STORE ->
                atomic.memory().isShared()
                        ? "*(volatile " + signed + " *)" + address + " = " + values.get(0)
                        : call(relaxed(false, atomic.type(), definitions), signed, address, values);
            case EXCHANGE -> call("atomicExch", unsigned, address, values);
            case COMPARE_AND_SWAP -> call("atomicCAS", unsigned, address, values);
            case ADD -> call("atomicAdd", unsigned, address, values);
            case AND -> call("atomicAnd", unsigned, address, values);
            case OR -> call("atomicOr", unsigned, address, values);
            case XOR -> call("atomicXor", unsigned, address, values);
            case MIN -> call("atomicMin", signed, address, values);
            case MAX -> call("atomicMax", signed, address, values);
        };
    }

    /** A volatile access has the scope of the whole system. That of one GPU needs PTX, and sm_70. */
    private String relaxed(boolean loads, Type type, Definitions definitions) {
        String name = (loads ? "load_" : "store_") + type.javaName();
        String cell = Types.name(type);
        String width = ".relaxed.gpu.global.b" + type.bytes() * Byte.SIZE;
        String register = type == Type.LONG ? "l" : "r";
        String address = "\"l\"(__cvta_generic_to_global(cell))";
        return definitions.define(
                name,
                () -> List.of(
                        function() + cell + " " + name + "(" + cell + " *cell, " + cell + " value = 0) {",
                        "#if defined(__CUDACC_VER_MAJOR__) && __CUDA_ARCH__ >= 700",
                        loads
                                ? "    asm volatile(\"ld" + width + " %0, [%1];\" : \"=" + register + "\"(value) : "
                                        + address + " : \"memory\");"
                                : "    asm volatile(\"st" + width + " [%0], %1;\" : : " + address + ", \"" + register
                                        + "\"(value) : \"memory\");",
                        "#else",
                        loads
                                ? "    value = *(volatile " + cell + " *)cell;"
                                : "    *(volatile " + cell + " *)cell = value;",
                        "#endif",
                        "    return value;",
                        "}"));
    }

    private static String call(String function, String type, String address, List<String> values) {
        return values.stream()
                .map(value -> ", (" + type + ")" + value)
                .collect(Collectors.joining("", function + "((" + type + " *)" + address, ")"));
    }
}
