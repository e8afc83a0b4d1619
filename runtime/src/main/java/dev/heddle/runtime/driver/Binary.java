package dev.heddle.runtime.driver;

import java.util.Locale;
import java.util.Optional;

/**
 * A kernel's module as compiled for one architecture. Its file is {@code <stem>.<module hash>.sm_90.cubin} or the like,
 * and a {@link BinaryIndex} lists it.
 *
 * @param architecture such as {@code sm_90} (a cubin), {@code compute_75} (PTX), {@code gfx942} (an AMD code object) or
 *     {@code linux-x86_64-avx2} (a library for the CPU)
 */
public record Binary(String architecture) {
    private static final String GPU = "(sm|compute)_[1-9][0-9]{1,2}|gfx[0-9a-f]{3,4}";

    /** The format of a binary, which decides the devices that can load it. */
    public enum Kind {
        CUBIN,
        PTX,
        HSACO,
        LIBRARY
    }

    public Binary {
        if (!isArchitecture(architecture)) {
            throw new IllegalArgumentException(
                    "'" + architecture + "' is no GPU architecture; write one like sm_90, compute_75 or gfx942");
        }
    }

    static boolean isArchitecture(String name) {
        return platform(name).isPresent() || name.matches(GPU);
    }

    public Kind kind() {
        if (platform().isPresent()) {
            return Kind.LIBRARY;
        }
        if (architecture.startsWith("gfx")) {
            return Kind.HSACO;
        }
        return architecture.startsWith("sm") ? Kind.CUBIN : Kind.PTX;
    }

    /** Where a library runs. */
    public Optional<CpuPlatform> platform() {
        return platform(architecture);
    }

    /** What a library needs beyond its platform's baseline. */
    public Optional<InstructionSet> instructions() {
        for (InstructionSet instructions : InstructionSet.values()) {
            if (architecture.endsWith("-" + instructions)) {
                return Optional.of(instructions);
            }
        }
        return Optional.empty();
    }

    /** What follows a kernel's stem in the name of this binary. */
    public String suffix(String moduleHash) {
        Optional<CpuPlatform> platform = platform();
        String extension = platform.isPresent()
                ? platform.get().extension()
                : kind().name().toLowerCase(Locale.ROOT);
        return "." + moduleHash + "." + architecture + "." + extension;
    }

    private static Optional<CpuPlatform> platform(String name) {
        for (CpuPlatform platform : CpuPlatform.values()) {
            boolean named = name.equals(platform.toString());
            for (InstructionSet instructions : platform.instructionSets()) {
                named |= name.equals(platform + "-" + instructions);
            }
            if (named) {
                return Optional.of(platform);
            }
        }
        return Optional.empty();
    }
}
