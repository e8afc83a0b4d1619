package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Storage;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Frees the storage of grids that were dropped without being closed. A grid is a few bytes of heap whatever it holds on
 * the device, so the collector has to be asked to look for them. The caller has entered the device.
 */
final class DroppedGrids {
    private static final long LEAST_GROWTH_BYTES = 256L << 20;

    /** A collection takes time in proportion to the heap, so a large heap is collected more rarely. */
    private static final int GROWTH_PER_HEAP_BYTE = 4;

    private final Backend backend;
    private final ReferenceQueue<Component> reported = new ReferenceQueue<>();
    private final IdentityHashMap<Storage, Watch> watches = new IdentityHashMap<>();
    private long watchedBytes;
    private final AtomicLong freed = new AtomicLong();

    /** The least that {@link #watchedBytes} has been since the last collection. */
    private long settledBytes;

    private static final class Watch extends PhantomReference<Component> {
        private final Storage storage;

        Watch(Component cells, ReferenceQueue<Component> queue) {
            super(cells, queue);
            storage = cells.view().storage();
        }
    }

    DroppedGrids(Backend backend) {
        this.backend = backend;
    }

    void watch(Component cells) {
        if (!backend.isGarbageCollected()) {
            Watch watch = new Watch(cells, reported);
            synchronized (this) {
                watches.put(watch.storage, watch);
                watchedBytes += bytes(watch.storage);
            }
        }
    }

    synchronized void forget(Storage storage) {
        if (watches.remove(storage) != null) {
            watchedBytes -= bytes(storage);
            settledBytes = Math.min(settledBytes, watchedBytes);
        }
    }

    synchronized void forgetAll() {
        watches.clear();
    }

    /** Frees those that the collector has come across by itself. */
    void freeReported() {
        for (Reference<?> watch = reported.poll(); watch != null; watch = reported.poll()) {
            free((Watch) watch);
        }
    }

    /** Collects once unclosed grids have doubled, so that they never pile up until the device is full. */
    void collectIfGrown() {
        if (!backend.isGarbageCollected() && hasGrown()) {
            collect(0);
        }
    }

    /** How many grids it has freed. */
    long freed() {
        return freed.get();
    }

    /** Runs the collector, and tells whether any thread has freed a grid since so many were. */
    boolean collect(long freedBefore) {
        if (!watched().isEmpty()) {
            System.gc();
            // References are cleared during a collection, but reach their queue only some time after it.
            watched().stream().filter(watch -> watch.refersTo(null)).forEach(this::free);
            synchronized (this) {
                settledBytes = watchedBytes;
            }
        }
        return freed() > freedBefore;
    }

    private synchronized boolean hasGrown() {
        long growth = watchedBytes - settledBytes;
        return growth > Math.max(LEAST_GROWTH_BYTES, settledBytes) && growth > GROWTH_PER_HEAP_BYTE * usedHeapBytes();
    }

    private synchronized List<Watch> watched() {
        return List.copyOf(watches.values());
    }

    private void free(Watch watch) {
        synchronized (this) {
            if (!watch.equals(watches.get(watch.storage))) {
                return;
            }
            forget(watch.storage);
        }
        backend.free(watch.storage);
        freed.incrementAndGet();
    }

    private static long usedHeapBytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static long bytes(Storage storage) {
        return storage.size() * storage.type().bytes();
    }
}
