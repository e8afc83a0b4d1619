package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.launch.Allocator;
import dev.heddle.runtime.launch.Dispatcher;
import java.util.concurrent.locks.ReentrantLock;

/** Owns an open backend, and lets one thread at a time in. It refers to no grid, so that they can be collected. */
final class DeviceOwner implements Allocator {
    private final Backend backend;
    private final String name;
    private final Dispatcher dispatcher;
    private final ReentrantLock lock = new ReentrantLock();
    private final DroppedGrids dropped;
    private volatile boolean closed;

    DeviceOwner(Backend backend) {
        this.backend = backend;
        this.name = backend.name();
        this.dispatcher = new Dispatcher(backend, this);
        this.dropped = new DroppedGrids(backend);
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
            dropped.freeReported();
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
        dropped.collectIfGrown();
        try {
            return View.dense(backend.allocate(type, shape, zeroed), shape);
        } catch (DeviceMemoryException e) {
            // The collector cannot see that device memory is short, so dropped grids may still be holding it.
            // Processes that share a device all try again, since any of them may have found some.
            if (!dropped.collect() && backend.processes() == 1) {
                throw e;
            }
            return View.dense(backend.allocate(type, shape, zeroed), shape);
        }
    }

    /** Frees the cells' storage once they are unreachable. */
    void watch(Cells cells) {
        dropped.watch(cells);
    }

    void free(Storage storage) {
        lock.lock();
        try {
            if (!closed) {
                dropped.forget(storage);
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
                dropped.forgetAll();
                backend.close();
            }
        } finally {
            lock.unlock();
        }
    }
}
