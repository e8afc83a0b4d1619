package dev.heddle.runtime.driver;

/**
 * Runs work in order, beside that of the context's other queues. One thread at a time queues work, while any may wait for
 * it. Offsets and sizes are in bytes; a size of zero is not allowed.
 */
public interface CommandQueue {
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

    /** Allocates memory that lasts until the context closes. */
    Pinned pin(int bytes);

    /** Copies from the start of pinned memory. */
    void upload(Pinned source, Buffer target, long offset, int bytes);

    /** Copies to the start of pinned memory. */
    void download(Buffer source, long offset, Pinned target, int bytes);

    /** The arguments may be changed as soon as this returns. */
    void launch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments);

    /** The event lasts until the context closes. */
    Event newEvent();

    /** Waits for all that is queued. */
    void synchronize();

    /** A place in its queue. Any thread may move it or wait for it. */
    interface Event {
        /** Moves it behind all that is queued. */
        void record();

        /** Waits for the work before it, which at first is none. */
        void await();
    }

    /** Rows that start {@code pitch} bytes apart. */
    record Rows(Buffer buffer, long offset, long pitch) {}
}
