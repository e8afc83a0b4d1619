package dev.heddle.runtime.driver;

import java.nio.ByteBuffer;

/** Pinned memory through which data reaches the device. With two, one can be filled while the other travels. */
public final class Staging {
    private final CommandQueue queue;
    private final Pinned memory;
    private final CommandQueue.Event lastTransfer;

    public Staging(CommandQueue queue, int bytes) {
        this.queue = queue;
        this.memory = queue.pin(bytes);
        this.lastTransfer = queue.newEvent();
    }

    /** Waits for the last transfer of this area, then returns all its memory. */
    public ByteBuffer await() {
        lastTransfer.await();
        return memory.bytes().clear();
    }

    /** Queues a copy from the start of this area. */
    public void upload(Buffer target, long offset, int bytes) {
        queue.upload(memory, target, offset, bytes);
        lastTransfer.record();
    }

    /** Queues a copy to the start of this area. */
    public void download(Buffer source, long offset, int bytes) {
        queue.download(source, offset, memory, bytes);
        lastTransfer.record();
    }
}
