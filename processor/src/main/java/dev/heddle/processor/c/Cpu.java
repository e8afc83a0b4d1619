package dev.heddle.processor.c;

import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.GpuModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Freestanding C for clang, on any processor. An entry is a block of one thread, so it has nothing to share. */
final class Cpu extends ClangDialect {
    private static final List<String> HEADER = read("cpu-prelude.h");

    @Override
    public String suffix() {
        return CpuModule.SOURCE_SUFFIX;
    }

    @Override
    public boolean hasLanes() {
        return true;
    }

    @Override
    public List<String> prelude(List<GpuModule.Need> needs, boolean fastMath) {
        List<String> lines = new ArrayList<>(TYPES);
        lines.addAll(HEADER);
        lines.add("#pragma clang fp contract(" + (fastMath ? "fast" : "off") + ")");
        return lines;
    }

    @Override
    public String entry(LoopEntry entry) {
        return function() + "void ";
    }

    @Override
    public String function() {
        return "static inline __attribute__((always_inline)) ";
    }

    @Override
    public String coldFunction() {
        return "static __attribute__((cold, noinline)) ";
    }

    @Override
    public String table() {
        return "static const ";
    }

    @Override
    public String math(String name, Type type, List<String> arguments, Definitions definitions) {
        String call = "(" + String.join(", ", arguments) + ")";
        return name.equals("fmod") || name.equals("remainder")
                ? "(" + Types.name(type) + ")exact_" + name + call
                : "__builtin_" + name + (type == Type.FLOAT ? "f" : "") + call;
    }

    @Override
    public String fence(boolean blockOnly, Definitions definitions) {
        return "FENCE();";
    }

    @Override
    public String atomic(LoopStmt.Atomic atomic, String address, List<String> values, Definitions definitions) {
        if (atomic.operation() != LoopStmt.Atomic.Operation.COMPARE_AND_SWAP) {
            throw onlyOnGpus("atomic " + atomic.operation());
        }
        return "__sync_val_compare_and_swap(" + address + ", " + String.join(", ", values) + ")";
    }

    @Override
    public String sharedArray() {
        throw onlyOnGpus("shared memory");
    }

    @Override
    public String vectorType(Type type, int length, Definitions definitions) {
        throw onlyOnGpus("a vector of scalars");
    }

    @Override
    public String vector(String vectorType, String members) {
        throw onlyOnGpus("a vector of scalars");
    }

    @Override
    public String place(LoopExpr.Place place) {
        if (place != LoopExpr.Place.WIDE_REGISTERS) {
            throw onlyOnGpus(place.name());
        }
        return "WIDE_REGISTERS";
    }

    @Override
    public String barrier() {
        throw onlyOnGpus("a barrier");
    }

    @Override
    public String shuffle(String value, String mask) {
        throw onlyOnGpus("a shuffle");
    }

    private static List<String> read(String resource) {
        try (InputStream header = Objects.requireNonNull(Cpu.class.getResourceAsStream(resource))) {
            return new String(header.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static IllegalArgumentException onlyOnGpus(String what) {
        return new IllegalArgumentException("A CPU schedule has " + what + ", which only GPUs do");
    }
}
