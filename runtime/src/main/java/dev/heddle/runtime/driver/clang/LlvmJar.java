package dev.heddle.runtime.driver.clang;

import dev.heddle.runtime.driver.CpuPlatform;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/** The jar of {@code org.bytedeco:llvm} for one host, which holds a clang and an lld that need nothing installed. */
public record LlvmJar(CpuPlatform host) {
    public static final String VERSION = "20.1.7-1.5.12";

    /** lld learns the format to link from the name under which it is started, or for AMD GPUs from an option. */
    private static final List<String> LINKERS = List.of("lld", "ld.lld", "ld64.lld", "lld-link");

    public String coordinates() {
        return "org.bytedeco:llvm:jar:" + classifier() + ":" + VERSION;
    }

    /** Whether a loader has this jar, in a version whose libraries have the same names. */
    public boolean isIn(ClassLoader loader) {
        return loader.getResource(entry("lib/clang/20/include/stddef.h")) != null;
    }

    /** Where {@link #unpack} leaves clang. */
    public Path clang(Path parent) {
        return parent.resolve("clang-" + VERSION + "-" + classifier()).resolve(program("clang"));
    }

    /** Unpacks the compiler and the linker unless that has been done. Processes may race to do so. */
    public Path unpack(ClassLoader jar, Path parent) throws IOException {
        Path clang = clang(parent);
        if (Files.exists(clang)) {
            return clang;
        }
        try (ScratchDirectory scratch = ScratchDirectory.in(parent)) {
            Path partial = Files.createDirectory(scratch.path().resolve("llvm"));
            for (Map.Entry<String, String> library : libraries().entrySet()) {
                copy(jar, library.getKey(), partial.resolve(library.getValue()));
            }
            copy(jar, program("clang"), partial.resolve(program("clang")));
            for (String linker : LINKERS) {
                copy(jar, program("lld"), partial.resolve(program(linker)));
            }
            Files.move(partial, clang.getParent(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (!Files.exists(clang)) {
                throw e;
            }
        }
        return clang;
    }

    private void copy(ClassLoader jar, String name, Path file) throws IOException {
        try (InputStream in = jar.getResourceAsStream(entry(name))) {
            if (in == null) {
                throw new FileNotFoundException(coordinates() + " lacks " + entry(name));
            }
            Files.copy(in, file);
        }
        if (!file.toFile().setExecutable(true, false)) {
            throw new IOException("Cannot make " + file + " executable");
        }
    }

    /** Each by its name in the jar, with the name under which the programs ask for it. */
    private Map<String, String> libraries() {
        return switch (host.os()) {
            case LINUX -> Map.of("libLLVM.so", "libLLVM.so.20.1", "libclang-cpp.so", "libclang-cpp.so.20.1");
            case MACOS -> Map.of("libLLVM.dylib", "libLLVM.dylib", "libclang-cpp.dylib", "libclang-cpp.dylib");
            case WINDOWS -> Map.of();
        };
    }

    private String program(String name) {
        return host.os() == CpuPlatform.Os.WINDOWS ? name + ".exe" : name;
    }

    private String entry(String name) {
        return "org/bytedeco/llvm/" + classifier() + "/" + name;
    }

    private String classifier() {
        return host.toString().replace("macos", "macosx").replace("aarch64", "arm64");
    }
}
