package dev.heddle.maven.toolchain;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.LlvmJar;
import dev.heddle.runtime.driver.clang.Outcome;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** clang and lld, which make a library for the CPU out of C. The source itself says whether operations may fuse. */
public record CpuCompiler(String name, Clang clang) implements Toolchain {
    public static Toolchain installed(String program) throws IOException, InterruptedException {
        return new CpuCompiler(program, Clang.of(program));
    }

    /**
     * The clang in a jar. It is unpacked beside the jar, where it outlasts {@code mvn clean} and serves every project.
     *
     * @param otherwise where to unpack it if the repository is read-only
     */
    public static Toolchain fromMaven(LlvmJar llvm, Artifacts artifacts, Path otherwise)
            throws IOException, InterruptedException {
        Path jar = artifacts.resolve(llvm.coordinates());
        Path beside = jar.resolveSibling("");
        Path parent = Files.isWritable(beside) || Files.exists(llvm.clang(beside)) ? beside : otherwise;
        try (URLClassLoader files = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            return new CpuCompiler(
                    "clang from Maven", Clang.of(llvm.unpack(files, parent).toString()));
        }
    }

    @Override
    public Dialect dialect() {
        return Dialect.C;
    }

    @Override
    public String fingerprint(Binary target, boolean fastMath) {
        return clang.fingerprint(target);
    }

    @Override
    public Outcome compile(Path directory, Binary target, boolean fastMath) throws IOException, InterruptedException {
        return clang.compile(directory, Dialect.C.fileName(), OUTPUT, target);
    }
}
