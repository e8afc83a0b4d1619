package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.launch.Allocator;
import dev.heddle.runtime.launch.Dispatcher;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.IdentityHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Owns an open backend: lets one thread at a time in, and frees the storage of grids that were dropped without being
 * closed. It refers to no grid, so that they can be.
 */
final class DeviceOwner implements Allocator {
    /** How long a failed allocation waits to hear of the next dropped grid. */
    private static final long COLLECTION_MILLIS = 100;

    private final Backend backend;
    private final String name;
    private final Dispatcher dispatcher;
    private final ReentrantLock lock = new ReentrantLock();
    private final ReferenceQueue<Cells> dropped = new ReferenceQueue<>();
    private final IdentityHashMap<Storage, Watch> watches = new IdentityHashMap<>();
    private volatile boolean closed;

    private static final class Watch extends PhantomReference<Cells> {
        private final Storage storage;

        Watch(Cells cells, ReferenceQueue<Cells> queue) {
            super(cells, queue);
            storage = cells.view().storage();
        }
    }

    DeviceOwner(Backend backend) {
        this.backend = backend;
        this.name = backend.name();
        this.dispatcher = new Dispatcher(backend, this);
    }

    String name() {
        return name;
    }

    Backend backend() {
        return backend;
    }

    Dispatcher dispatcher() {
        return dispatcher;
    }

    void requireOpen() {
        if (closed) {
            throw new IllegalStateException("Device " + name + " is closed");
        }
    }

    /** Takes the lock of an open device, to be given back with {@link #exit}. */
    DeviceOwner enter() {
        lock.lock();
        try {
            requireOpen();
            for (Reference<?> watch = dropped.poll(); watch != null; watch = dropped.poll()) {
                freeWatched((Watch) watch);
            }
            return this;
        } catch (RuntimeException | Error e) {
            lock.unlock();
            throw e;
        }
    }

    void exit() {
        lock.unlock();
    }

    @Override
    public View allocate(ElementType type, int[] shape, boolean zeroed) {
        ArrayType.checkedSize(shape);
        try {
            return View.dense(backend.allocate(type, shape, zeroed), shape);
        } catch (DeviceMemoryException e) {
            // The collector cannot see that device memory is short, so dropped grids may still be holding it.
            if (!collectDroppedGrids()) {
                throw e;
            }
            return View.dense(backend.allocate(type, shape, zeroed), shape);
        }
    }

    /** Frees the cells' storage once they are unreachable. */
    void watch(Cells cells) {
        if (!backend.isGarbageCollected()) {
            watches.put(cells.view().storage(), new Watch(cells, dropped));
        }
    }

    void free(Storage storage) {
        lock.lock();
        try {
            if (!closed) {
                watches.remove(storage);
                backend.free(storage);
            }
        } finally {
            lock.unlock();
        }
    }

    void close() {
        lock.lock();
        try {
            if (!closed) {
                closed = true;
                watches.clear();
                backend.close();
            }
        } finally {
            lock.unlock();
        }
    }

    private void freeWatched(Watch watch) {
        if (watches.remove(watch.storage, watch)) {
            backend.free(watch.storage);
        }
    }

    private boolean collectDroppedGrids() {
        int before = watches.size();
        if (before == 0) {
            return false;
        }
        System.gc();
        try {
            for (Reference<?> watch; (watch = dropped.remove(COLLECTION_MILLIS)) != null; ) {
                freeWatched((Watch) watch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return watches.size() < before;
    }
}
