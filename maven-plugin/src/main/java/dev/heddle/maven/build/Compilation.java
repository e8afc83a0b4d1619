package dev.heddle.maven.build;

import dev.heddle.maven.toolchain.Dialect;
import dev.heddle.runtime.driver.Binary;

/** One kernel, compiled for one target. */
record Compilation(KernelSource kernel, Binary target, CompilationCache.Entry result) {
    Dialect dialect() {
        return Dialect.of(target);
    }
}
