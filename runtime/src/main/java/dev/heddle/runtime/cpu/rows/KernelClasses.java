package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.spi.cpu.RowKernel;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Defines a kernel's JVM classes, in a loader of their own. All devices share them, so the JIT compiler sees each once. */
public final class KernelClasses extends ClassLoader {
    private static final Map<CompiledKernel, KernelClasses> LOADERS = Collections.synchronizedMap(new WeakHashMap<>());

    private final Map<CpuForm, Object> instances = new HashMap<>();

    private KernelClasses() {
        super("heddle-kernel", RowKernel.class.getClassLoader());
    }

    public static <T> T instance(CompiledKernel kernel, CpuForm form, Class<T> type) {
        return type.cast(
                LOADERS.computeIfAbsent(kernel, key -> new KernelClasses()).instance(kernel, form));
    }

    private synchronized Object instance(CompiledKernel kernel, CpuForm form) {
        Object instance = instances.get(form);
        if (instance == null) {
            instance = define(kernel, form);
            instances.put(form, instance);
        }
        return instance;
    }

    private Object define(CompiledKernel kernel, CpuForm form) {
        Optional<byte[]> file = kernel.file(form.suffix());
        if (file.isEmpty()) {
            throw unusable(kernel, form, "missing", null);
        }
        try {
            return defineClass(null, file.get(), 0, file.get().length)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            throw unusable(kernel, form, "damaged", e);
        }
    }

    private static IllegalStateException unusable(
            CompiledKernel kernel, CpuForm form, String fault, @Nullable Throwable cause) {
        return new IllegalStateException(
                "The CPU code of kernel " + kernel.descriptor().name() + ", "
                        + Format.resource(kernel.stem(), form.suffix()) + ", is " + fault + ". Rebuild it, and package "
                        + Format.ROOT + " unchanged.",
                cause);
    }
}
