package dev.heddle.runtime.cpu.binary;

import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.InstructionSet;
import dev.heddle.runtime.driver.clang.BridgeFiles;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Loads the bridge once: the one that was packaged with a kernel or the program, or else one compiled now. */
final class BridgeLoader {
    private static volatile boolean loaded;
    private static boolean searchedWithoutKernel;
    private static int instructionSets;

    /** Whether a library is in the process. If that one is of no use, no other would be. */
    private static boolean opened;

    private BridgeLoader() {}

    static boolean isLoaded() {
        return loaded;
    }

    static synchronized boolean supports(InstructionSet instructions) {
        int bit =
                switch (instructions) {
                    case AVX2 -> 1;
                    case AVX512 -> 2;
                    case NEON -> 4;
                };
        return (instructionSets & bit) != 0;
    }

    static synchronized void load(CompiledKernel kernel, CpuPlatform platform) throws Unavailable {
        if (opened) {
            verify();
        } else {
            Optional<byte[]> built = packaged(kernel, platform);
            load(platform, built.isPresent() ? built.get() : compiler(platform).library());
        }
    }

    /** Loads a packaged or cached bridge. Whatever is amiss is left for the first kernel to report. */
    static synchronized boolean loadIfBuilt() {
        Optional<CpuPlatform> platform = CpuPlatform.current();
        if (opened || searchedWithoutKernel || platform.isEmpty()) {
            return loaded;
        }
        try {
            if (CodeChoice.fromProperties() != CodeChoice.JVM) {
                searchedWithoutKernel = true;
                Optional<byte[]> built = packaged(null, platform.get());
                built = built.isPresent() ? built : compiler(platform.get()).cached();
                if (built.isPresent()) {
                    load(platform.get(), built.get());
                }
            }
            return loaded;
        } catch (Unavailable | IllegalStateException e) {
            return false;
        }
    }

    private static void load(CpuPlatform platform, byte[] library) throws Unavailable {
        new LibraryFiles(platform, library).loadBridge();
        opened = true;
        verify();
    }

    private static void verify() throws Unavailable {
        try {
            // Threads that share an array would each write back a whole copy, over the others' results.
            if (!Bridge.pinsInPlace(new long[1])) {
                throw new Unavailable("the JVM gives native code copies of arrays", "Run without -Xcheck:jni.");
            }
        } catch (UnsatisfiedLinkError e) {
            throw new Unavailable(
                    Bridge.class.getName() + " is not the name that its library knows",
                    "Package heddle-runtime without relocating it.");
        }
        instructionSets = Bridge.instructionSets();
        loaded = true;
    }

    private static FirstUseCompiler compiler(CpuPlatform platform) {
        try {
            return new FirstUseCompiler(
                    platform.baseline(), BridgeFiles.source().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private static Optional<byte[]> packaged(@Nullable CompiledKernel kernel, CpuPlatform platform) {
        String library = BridgeFiles.library(platform);
        String checksum = BridgeFiles.checksum(platform);
        Optional<byte[]> contents = kernel == null ? Optional.empty() : kernel.resource(library);
        if (kernel != null && contents.isPresent()) {
            return checked(library, contents.get(), kernel.resource(checksum));
        }
        for (ClassLoader loader :
                Arrays.asList(Thread.currentThread().getContextClassLoader(), Bridge.class.getClassLoader())) {
            contents = loader == null ? Optional.empty() : read(loader, library);
            if (contents.isPresent()) {
                return checked(library, contents.get(), read(loader, checksum));
            }
        }
        return Optional.empty();
    }

    private static Optional<byte[]> checked(String path, byte[] contents, Optional<byte[]> checksum) {
        String expected = new String(checksum.orElse(new byte[0]), StandardCharsets.UTF_8).strip();
        if (!expected.equals(BinaryIndex.checksum(contents))) {
            throw new IllegalStateException("The bridge to the CPU code of kernels, " + path
                    + ", is damaged. Rebuild it, and package " + Format.ROOT + " unchanged.");
        }
        return Optional.of(contents);
    }

    private static Optional<byte[]> read(ClassLoader loader, String path) {
        try (InputStream in = loader.getResourceAsStream(path)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new IllegalStateException("Cannot read " + path, e);
        }
    }
}
