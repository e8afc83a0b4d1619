package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.format.ElementType;

/** Cells at the start of a buffer. */
public final class GpuStorage implements Storage {
    private final ElementType type;
    private final long size;
    private Buffer buffer;

    public GpuStorage(ElementType type, long size, Buffer buffer) {
        this.type = type;
        this.size = size;
        this.buffer = buffer;
    }

    public static GpuStorage of(View view) {
        return (GpuStorage) view.storage();
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public long size() {
        return size;
    }

    public Buffer buffer() {
        return buffer;
    }

    /** Trades contents with a storage of the same type and size. Work that is already queued is not affected. */
    public void swap(GpuStorage other) {
        Buffer own = buffer;
        buffer = other.buffer;
        other.buffer = own;
    }
}
