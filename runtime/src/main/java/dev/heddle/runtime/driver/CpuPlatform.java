package dev.heddle.runtime.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An operating system and a family of processors for which kernels can be compiled to machine code. */
public enum CpuPlatform {
    LINUX_X86_64(Os.LINUX, "x86_64", "x86_64-unknown-linux-gnu"),
    LINUX_AARCH64(Os.LINUX, "aarch64", "aarch64-unknown-linux-gnu"),
    MACOS_X86_64(Os.MACOS, "x86_64", "x86_64-apple-macos11"),
    MACOS_AARCH64(Os.MACOS, "aarch64", "arm64-apple-macos11"),
    WINDOWS_X86_64(Os.WINDOWS, "x86_64", "x86_64-pc-windows-msvc");

    /** An operating system, which decides the format of a library. */
    public enum Os {
        LINUX("linux", "Linux", "so"),
        MACOS("macos", "Mac", "dylib"),
        WINDOWS("windows", "Windows", "dll");

        private final String label;
        private final String reportedAs;
        private final String extension;

        Os(String label, String reportedAs, String extension) {
            this.label = label;
            this.reportedAs = reportedAs;
            this.extension = extension;
        }
    }

    private final Os os;
    private final String processor;
    private final String triple;

    CpuPlatform(Os os, String processor, String triple) {
        this.os = os;
        this.processor = processor;
        this.triple = triple;
    }

    /** The platform of this JVM. */
    public static Optional<CpuPlatform> current() {
        return of(System.getProperty("os.name"), System.getProperty("os.arch"));
    }

    /** The platform with this {@code os.name} and {@code os.arch}. */
    public static Optional<CpuPlatform> of(String system, String architecture) {
        String processor = architecture.equals("amd64") ? "x86_64" : architecture;
        for (CpuPlatform platform : values()) {
            if (system.startsWith(platform.os.reportedAs) && processor.equals(platform.processor)) {
                return Optional.of(platform);
            }
        }
        return Optional.empty();
    }

    public Os os() {
        return os;
    }

    /** How clang names it. */
    public String triple() {
        return triple;
    }

    /** The ending of a library's name, without the dot. */
    public String extension() {
        return os.extension;
    }

    /** Fastest first. */
    public List<InstructionSet> instructionSets() {
        return processor.equals("x86_64")
                ? List.of(InstructionSet.AVX512, InstructionSet.AVX2)
                : List.of(InstructionSet.NEON);
    }

    /** The library that every processor of the platform can run, as the bridge must be. */
    public Binary baseline() {
        return new Binary(toString());
    }

    public Binary binary(InstructionSet instructions) {
        return new Binary(this + "-" + instructions);
    }

    /** One for each instruction set. */
    public List<Binary> binaries() {
        List<Binary> binaries = new ArrayList<>();
        for (InstructionSet instructions : instructionSets()) {
            binaries.add(binary(instructions));
        }
        return binaries;
    }

    @Override
    public String toString() {
        return os.label + "-" + processor;
    }
}
