package dev.heddle.runtime.cpu.binary;

import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.InstructionSet;
import dev.heddle.runtime.driver.KernelFiles;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.CpuModule;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Picks a kernel's binary by the processor's features, and says once in a JVM's life when there is none. */
final class KernelLoader {
    private static final Map<CompiledKernel, Map<CodeChoice, NativeCode>> KNOWN = new WeakHashMap<>();
    private static final AtomicBoolean ADVISED = new AtomicBoolean();

    private KernelLoader() {}

    static NativeCode of(CompiledKernel kernel, CodeChoice choice) {
        Map<CodeChoice, NativeCode> byChoice;
        synchronized (KNOWN) {
            KNOWN.putIfAbsent(kernel, new EnumMap<>(CodeChoice.class));
            byChoice = Objects.requireNonNull(KNOWN.get(kernel));
        }
        // One kernel's compilation holds up no other kernel.
        synchronized (byChoice) {
            NativeCode code = byChoice.get(choice);
            if (code == null) {
                code = find(kernel, choice);
                byChoice.put(choice, code);
            }
            return code;
        }
    }

    private static NativeCode find(CompiledKernel kernel, CodeChoice choice) {
        CpuModule module = kernel.descriptor().cpu();
        if (choice == CodeChoice.JVM) {
            return new NativeCode.Absent(CodeChoice.PROPERTY + " is jvm", "");
        }
        if (module.entries().isEmpty()) {
            if (module.declined().equals(CpuModule.OF_FIRST_FORMAT.declined())) {
                return advised(kernel, module.declined(), "Rebuild it with this version of Heddle.");
            }
            return new NativeCode.Absent(module.declined(), "");
        }
        try {
            return load(kernel, choice);
        } catch (Unavailable e) {
            if (choice != CodeChoice.BEST) {
                throw new IllegalStateException((CodeChoice.PROPERTY + " is " + choice + ", but kernel "
                                + kernel.descriptor().name() + " cannot run so, since " + e.reason() + ". "
                                + e.remedy())
                        .strip());
            }
            return advised(kernel, e.reason(), e.remedy());
        }
    }

    private static NativeCode load(CompiledKernel kernel, CodeChoice choice) throws Unavailable {
        Optional<CpuPlatform> current = CpuPlatform.current();
        if (current.isEmpty()) {
            throw new Unavailable(
                    "Heddle has no native code for " + System.getProperty("os.name") + " on "
                            + System.getProperty("os.arch"),
                    "");
        }
        CpuPlatform platform = current.get();
        BridgeLoader.load(kernel, platform);
        List<InstructionSet> usable = usable(platform, choice);
        BinaryIndex index = BinaryIndex.ofCpu(kernel);
        for (InstructionSet instructions : usable) {
            if (index.lists(platform.binary(instructions))) {
                return load(kernel, platform, instructions, index.read(platform.binary(instructions)));
            }
        }
        byte[] source = KernelFiles.require(kernel, CpuModule.SOURCE_SUFFIX);
        InstructionSet best = usable.get(0);
        return load(kernel, platform, best, new FirstUseCompiler(platform.binary(best), source).library());
    }

    private static NativeCode load(
            CompiledKernel kernel, CpuPlatform platform, InstructionSet instructions, byte[] library)
            throws Unavailable {
        String name = kernel.stem().substring(kernel.stem().lastIndexOf('/') + 1);
        return new NativeCode.Loaded(
                instructions,
                new LibraryFiles(platform, library).loadKernel(name),
                kernel.descriptor().cpu().entries().size());
    }

    /** Fastest first. */
    private static List<InstructionSet> usable(CpuPlatform platform, CodeChoice choice) throws Unavailable {
        List<InstructionSet> usable = new ArrayList<>();
        for (InstructionSet instructions : platform.instructionSets()) {
            if (choice.allows(instructions) && BridgeLoader.supports(instructions)) {
                usable.add(instructions);
            }
        }
        if (usable.isEmpty()) {
            throw new Unavailable(
                    "the processor lacks " + (choice.allows(InstructionSet.AVX2) ? InstructionSet.AVX2 : choice), "");
        }
        return usable;
    }

    private static NativeCode advised(CompiledKernel kernel, String reason, String remedy) {
        if (!ADVISED.getAndSet(true)) {
            System.getLogger(KernelLoader.class.getPackageName())
                    .log(
                            Level.WARNING,
                            ("Kernel " + kernel.descriptor().name() + " runs in its slower JVM form, since " + reason
                                            + ". " + remedy)
                                    .strip());
        }
        return new NativeCode.Absent(reason, remedy);
    }
}
