package dev.heddle.toolchain;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.toolchain.compiler.Dialect;

/** One kernel, compiled for one target. */
record Compilation(KernelSource kernel, Binary target, CompilationCache.Entry result) {
    Dialect dialect() {
        return Dialect.of(target);
    }
}
