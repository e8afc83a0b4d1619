package dev.heddle.runtime.cpu.binary;

import dev.heddle.runtime.driver.InstructionSet;
import dev.heddle.runtime.format.CompiledKernel;
import java.util.function.IntToLongFunction;

/** A kernel's machine code for this processor, or the reason that the JVM form runs in its place. */
public sealed interface NativeCode {
    /**
     * Loads a kernel's code, and the bridge with it, or finds it loaded.
     *
     * @throws IllegalStateException if a binary is damaged, or the choice demands native code that cannot run
     */
    static NativeCode of(CompiledKernel kernel, CodeChoice choice) {
        return KernelLoader.of(kernel, choice);
    }

    /** For the profiler and the doctor: "native avx2", or "JVM, since ...". */
    String form();

    /** Its entries are valid only while it is reachable, so a caller fences it after {@link Bridge#run}. */
    final class Loaded implements NativeCode {
        private final InstructionSet instructions;
        private final long[] entries;

        @SuppressWarnings({"unused", "FieldCanBeLocal"}) // Keeps the library loaded.
        private final IntToLongFunction library;

        Loaded(InstructionSet instructions, IntToLongFunction library, int entryCount) {
            this.instructions = instructions;
            this.library = library;
            entries = new long[entryCount];
            for (int number = 0; number < entryCount; number++) {
                entries[number] = library.applyAsLong(number);
            }
        }

        /** Such as "avx2". */
        public String target() {
            return instructions.toString();
        }

        /** The address of the entry at this position in the kernel's CPU module. */
        public long entry(int number) {
            return entries[number];
        }

        @Override
        public String form() {
            return "native " + target();
        }
    }

    /** The reason is a clause that can follow "since", and the remedy a sentence or nothing. */
    record Absent(String reason, String remedy) implements NativeCode {
        @Override
        public String form() {
            return "JVM, since " + reason;
        }
    }
}
