package dev.heddle.runtime.spi;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.host.RecordAccess;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A launcher's link to one compiled kernel, which is read at its first call. */
public final class Kernel {
    private final Class<?> launcher;
    private final String stem;
    private final String signature;
    private volatile @Nullable CompiledKernel compiled;

    public Kernel(Class<?> launcher, String stem, String signature) {
        this.launcher = launcher;
        this.stem = stem;
        this.signature = signature;
    }

    /** Lets the runtime read and build records that the launcher's module may hide from it. */
    public static void lend(MethodHandles.Lookup launcher, Class<?>... records) {
        RecordAccess.lend(launcher, List.of(records));
    }

    CompiledKernel compiled() {
        CompiledKernel known = compiled;
        return known != null ? known : load();
    }

    private synchronized CompiledKernel load() {
        CompiledKernel known = compiled;
        if (known == null) {
            known = CompiledKernel.load(launcher, stem, signature);
            compiled = known;
        }
        return known;
    }
}
