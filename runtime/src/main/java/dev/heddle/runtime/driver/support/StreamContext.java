package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Staging;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A context as CUDA and HIP both have it: one stream, and buffers whose handles are addresses. */
public abstract class StreamContext extends OwningContext {
    protected StreamContext(DeviceProperties properties) {
        super(properties);
    }

    /** Queues {@code count} copies of a value that is 1, 2 or 4 bytes wide. */
    protected abstract void memset(long address, long count, int width, int bits);

    /** Returns the address of pinned memory that is released on close. */
    protected abstract long allocatePinned(int bytes);

    protected abstract void copyToDevice(long host, long device, int bytes);

    protected abstract void copyToHost(long device, long host, int bytes);

    /** Returns an event that is released on close. */
    protected abstract long createEvent();

    protected abstract void recordEvent(long event);

    protected abstract void awaitEvent(long event);

    @Override
    protected final void queueFill(long target, long offset, long bytes, int width, long bits) {
        long start = target + offset;
        int low = (int) bits;
        int high = (int) (bits >>> Integer.SIZE);
        if (width < Long.BYTES || low == high) {
            int unit = Math.min(width, Integer.BYTES);
            memset(start, bytes / unit, unit, low);
            return;
        }
        // Neither vendor has a 64-bit memset: write one value, then keep doubling what is there.
        memset(start, 1, Integer.BYTES, low);
        memset(start + Integer.BYTES, 1, Integer.BYTES, high);
        for (long done = Long.BYTES; done < bytes; done *= 2) {
            queueCopy(start, 0, start, done, Math.min(done, bytes - done));
        }
    }

    @Override
    public final Staging staging(int bytes) {
        enter();
        return new Pinned(allocatePinned(bytes), bytes, createEvent());
    }

    private final class Pinned implements Staging {
        private final long address;
        private final ByteBuffer memory;
        private final long lastTransfer;

        Pinned(long address, int bytes, long event) {
            this.address = address;
            this.memory = NativeBytes.view(address, bytes);
            this.lastTransfer = event;
        }

        @Override
        public ByteBuffer await() {
            enter();
            awaitEvent(lastTransfer);
            return memory.clear();
        }

        @Override
        public void upload(Buffer target, long offset, int bytes) {
            copyToDevice(address, prepare(target, offset, bytes), bytes);
            recordEvent(lastTransfer);
        }

        @Override
        public void download(Buffer source, long offset, int bytes) {
            copyToHost(prepare(source, offset, bytes), address, bytes);
            recordEvent(lastTransfer);
        }

        private long prepare(Buffer buffer, long offset, int bytes) {
            enter();
            check(buffer, offset, bytes);
            Objects.checkFromIndexSize(0, bytes, memory.capacity());
            return buffer.handle() + offset;
        }
    }
}
