package dev.heddle.runtime.gpu;

import dev.heddle.runtime.backend.Addresses;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.memory.BoxCopier;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.stream.GpuStream;
import dev.heddle.runtime.gpu.stream.Streams;
import org.jspecify.annotations.Nullable;

/** Those of a context whose handles are addresses. */
record GpuAddresses(
        Context context, Streams streams, @Nullable BoxCopier copier) implements Addresses {
    @Override
    public long of(Storage storage) {
        context.enter();
        return ((GpuStorage) storage).buffer().handle();
    }

    @Override
    public Storage as(ElementType type, Storage bytes) {
        return ((GpuStorage) bytes).as(type);
    }

    @Override
    public void copyBox(View source, View target) {
        try (GpuStream stream = streams.enter()) {
            stream.copy(source, target, copier);
        }
    }
}
