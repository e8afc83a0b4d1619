package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.GraphQueue;
import dev.heddle.runtime.driver.KernelLaunch;
import dev.heddle.runtime.driver.Pinned;
import java.util.List;

/** A stream as CUDA and HIP both have it: handles are addresses, and a kernel reaches pinned memory at the host's. */
public abstract class StreamQueue extends CheckedQueue implements GraphQueue {
    protected StreamQueue(OwningContext context) {
        super(context);
    }

    /** Queues {@code count} copies of a value that is 1, 2 or 4 bytes wide. */
    protected abstract void memset(long address, long count, int width, int bits);

    /** Returns the address of pinned memory that is released on close. */
    protected abstract long allocatePinned(int bytes);

    /** One that is still to be built. */
    protected abstract OwnedGraph newGraph();

    @Override
    public final Graph instantiate(List<KernelLaunch> launches) {
        OwnedGraph graph = newGraph();
        graph.instantiate(launches);
        return graph;
    }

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
    public final Pinned pin(int bytes) {
        long address = allocatePinned(bytes);
        return new Pinned(NativeBytes.view(address, bytes), address, new Buffer(address, bytes));
    }
}
