package dev.heddle.runtime.driver;

import dev.heddle.runtime.format.CompiledKernel;
import java.util.Optional;

/**
 * The memory and code of one device, which its queues share. Any threads may call it at once, but none while it closes.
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

    /** Frees a buffer that no queued work uses. A driver may wait here for the whole device. */
    void free(Buffer buffer);

    /** The queue lasts until this context closes. */
    CommandQueue openQueue();

    /**
     * Compiles and loads a source of the runtime's own, unless there is no compiler for it.
     *
     * @param source in what CUDA and HIP have in common, with {@code THREAD} and {@code BLOCK} for a thread's place
     */
    default Optional<Program> compile(String name, String source) {
        return Optional.empty();
    }

    /** Whether the handle of a buffer is its address. */
    default boolean hasAddresses() {
        return false;
    }

    /** Makes it the calling thread's, where a vendor has such a notion. */
    default void enter() {}

    /** Whether its queues are {@link GraphQueue}s. */
    default boolean hasGraphs() {
        return false;
    }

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

    /** Waits for queued work and frees everything. A second call does nothing. */
    @Override
    void close();
}
