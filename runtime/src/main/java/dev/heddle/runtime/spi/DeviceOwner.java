package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.launch.Allocator;
import dev.heddle.runtime.launch.Dispatcher;

/** Owns an open backend, and lets calls in as their grids allow. It refers to no grid, so that they can be collected. */
final class DeviceOwner implements Allocator {
    private final Backend backend;
    private final String name;
    private final Dispatcher dispatcher;
    private final Claims claims = new Claims();
    private final boolean takesTurns;
    private final DroppedGrids dropped;
    private volatile boolean closed;

    DeviceOwner(Backend backend) {
        this.backend = backend;
        this.name = backend.name();
        this.takesTurns = !backend.isConcurrent();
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

    /**
     * Waits for some grids of an open device, to be given back with {@link #exit}. They may have been closed meanwhile.
     *
     * @param written how many of them, from the first, the call writes
     */
    Claim enter(int written, Cells... grids) {
        Claim claim = new Claim(grids, written, takesTurns);
        claims.take(claim);
        try {
            requireOpen();
            dropped.freeReported();
            return claim;
        } catch (RuntimeException | Error e) {
            claims.release(claim);
            throw e;
        }
    }

    void exit(Claim claim) {
        claims.release(claim);
    }

    @Override
    public View allocate(ElementType type, int[] shape, boolean zeroed) {
        ArrayType.checkedSize(shape);
        dropped.collectIfGrown();
        long freedBefore = dropped.freed();
        try {
            return View.dense(backend.allocate(type, shape, zeroed), shape);
        } catch (DeviceMemoryException e) {
            // The collector cannot see that device memory is short, so dropped grids may still be holding it.
            // Another thread or process may have found some, where this one finds none.
            if (!dropped.collect(freedBefore) && backend.processes() == 1) {
                throw e;
            }
            return View.dense(backend.allocate(type, shape, zeroed), shape);
        }
    }

    /** Frees the cells' storage once they are unreachable. */
    void watch(Cells cells) {
        dropped.watch(cells);
    }

    void free(Cells grid) {
        Claim claim = new Claim(new Cells[] {grid}, 1, takesTurns);
        claims.take(claim);
        try {
            if (!closed) {
                dropped.forget(grid.view().storage());
                backend.free(grid.view().storage());
            }
        } finally {
            claims.release(claim);
        }
    }

    void close() {
        Claim claim = new Claim(new Cells[0], 0, true);
        claims.take(claim);
        try {
            if (!closed) {
                closed = true;
                dropped.forgetAll();
                backend.close();
            }
        } finally {
            claims.release(claim);
        }
    }
}
