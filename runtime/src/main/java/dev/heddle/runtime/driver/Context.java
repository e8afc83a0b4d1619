package dev.heddle.runtime.driver;

import dev.heddle.runtime.format.CompiledKernel;

/**
 * One in-order queue on one device. Calls on it and on what it hands out may come from any thread, one at a time. They
 * only queue their work unless they say that they wait. Offsets and sizes are in bytes; a size of zero is not allowed.
 * A call that the vendor's library refuses throws {@link DriverException}.
 */
public interface Context extends AutoCloseable {
    DeviceProperties properties();

    /**
     * Allocates memory that holds anything and is aligned to at least 128 bytes. This is slow, so keep what is needed
     * again.
     *
     * @throws DriverException for which {@link DriverException#isOutOfMemory} holds, if there is no room
     */
    Buffer allocate(long bytes);

    /** Frees a buffer once the queued work is done with it, and may wait for that. */
    void free(Buffer buffer);

    /**
     * Repeats a value.
     *
     * @param width of the value: 1, 2, 4 or 8 bytes. The offset and the size are multiples of it.
     */
    void fill(Buffer target, long offset, long bytes, int width, long bits);

    /** Copies between ranges that do not overlap. */
    void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes);

    /** Copies rows between two different buffers. No pitch is less than a row. */
    void copyRows(Rows source, Rows target, long rowBytes, long rows);

    /** Allocates pinned host memory, which lasts until this context closes. */
    Staging staging(int bytes);

    /**
     * Loads a kernel's code, which lasts until this context closes. Every call loads it anew.
     *
     * @throws IllegalStateException if the kernel has no code for this device, saying how to build it
     */
    Program load(CompiledKernel kernel);

    /**
     * Throws what {@link #load} would for want of a binary or a compiler, but loads and compiles nothing. OpenCL always
     * has a compiler.
     */
    default void requireCode(CompiledKernel kernel) {}

    /** Waits for all queued work. */
    void synchronize();

    /** Waits for queued work and frees every buffer, staging area and program. A second call does nothing. */
    @Override
    void close();

    /** Rows that start {@code pitch} bytes apart. */
    record Rows(Buffer buffer, long offset, long pitch) {}
}
