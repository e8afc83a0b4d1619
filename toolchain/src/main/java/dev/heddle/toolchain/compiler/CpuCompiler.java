package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.Outcome;
import java.io.IOException;
import java.nio.file.Path;

/** clang and lld, which make a library for the CPU out of C. The source itself says whether operations may fuse. */
public record CpuCompiler(String name, Clang clang) implements Toolchain {
    public static Toolchain of(String name, String program) throws IOException, InterruptedException {
        return new CpuCompiler(name, Clang.of(program));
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
