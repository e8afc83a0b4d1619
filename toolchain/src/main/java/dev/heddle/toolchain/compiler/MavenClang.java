package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.clang.LlvmJar;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** The clang in a jar, which builds for CPUs and for AMD GPUs. */
public final class MavenClang {
    public static final String NAME = "clang from Maven";

    private MavenClang() {}

    /**
     * Unpacks it beside the jar, where it outlasts {@code mvn clean} and serves every project.
     *
     * @param otherwise where to unpack it if the repository is read-only
     */
    public static Path fetch(LlvmJar llvm, Artifacts artifacts, Path otherwise) throws IOException {
        Path jar = artifacts.resolve(llvm.coordinates());
        Path beside = jar.resolveSibling("");
        Path parent = Files.isWritable(beside) || Files.exists(llvm.clang(beside)) ? beside : otherwise;
        try (URLClassLoader files = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            return llvm.unpack(files, parent);
        }
    }
}
