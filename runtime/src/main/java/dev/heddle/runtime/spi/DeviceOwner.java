package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.launch.Allocator;
import dev.heddle.runtime.launch.Dispatcher;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Owns an open backend, and lets calls in as their grids allow. It refers to no grid, so that they can be collected. */
final class DeviceOwner implements Allocator {
    private final Backend backend;
    private final String name;
    private final Dispatcher dispatcher;
    private final Claims claims = new Claims();
    private final boolean takesTurns;
    private final DroppedGrids dropped;
    private final List<OpenBatch> batches = new CopyOnWriteArrayList<>();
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

    /** What the calling thread's calls go to. */
    Backend backend() {
        OpenBatch batch = ownBatch();
        return batch == null ? backend : batch.recorder;
    }

    Dispatcher dispatcher() {
        OpenBatch batch = ownBatch();
        return batch == null ? dispatcher : batch.dispatcher;
    }

    /** Opens a batch for the calling thread, or one within its batch. */
    void beginBatch() {
        requireOpen();
        OpenBatch batch = ownBatch();
        if (batch == null) {
            batch = new OpenBatch(backend, this);
            batches.add(batch);
        }
        batch.depth++;
    }

    void endBatch() {
        OpenBatch batch = Objects.requireNonNull(ownBatch());
        if (--batch.depth > 0) {
            return;
        }
        Claim claim = new Claim(new Component[0], 0, takesTurns);
        take(claim);
        try {
            if (!closed) {
                batch.recorder.synchronize();
            }
        } finally {
            exit(claim);
            batches.remove(batch);
        }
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
    Claim enter(int written, Component... grids) {
        Claim claim = new Claim(grids, written, takesTurns);
        take(claim);
        try {
            requireOpen();
            dropped.freeReported();
            return claim;
        } catch (RuntimeException | Error e) {
            exit(claim);
            throw e;
        }
    }

    void exit(Claim claim) {
        try {
            OpenBatch batch = ownBatch();
            if (batch != null) {
                batch.endCall(claim);
            }
        } finally {
            claims.release(claim);
        }
    }

    @Override
    public View allocate(ElementType type, int[] shape, boolean zeroed) {
        // The other extents of an empty grid may have any product.
        int[] held = ArrayType.checkedSize(shape) == 0 ? new int[shape.length] : shape;
        dropped.collectIfGrown();
        long freedBefore = dropped.freed();
        try {
            return View.dense(backend().allocate(type, held, zeroed), shape);
        } catch (DeviceMemoryException e) {
            // The collector cannot see that device memory is short, so dropped grids may still be holding it.
            // Another thread or process may have found some, where this one finds none.
            if (!dropped.collect(freedBefore) && backend.processes() == 1) {
                throw e;
            }
            return View.dense(backend().allocate(type, held, zeroed), shape);
        }
    }

    /** Frees the cells' storage once they are unreachable. */
    void watch(Component cells) {
        dropped.watch(cells);
        OpenBatch batch = ownBatch();
        if (batch != null) {
            batch.keep(cells);
        }
    }

    void free(Component grid) {
        Claim claim = new Claim(new Component[] {grid}, 1, takesTurns);
        take(claim);
        try {
            if (!closed) {
                dropped.forget(grid.view().storage());
                backend().free(grid.view().storage());
            }
        } finally {
            exit(claim);
        }
    }

    void close() {
        Claim claim = new Claim(new Component[0], 0, true);
        claims.take(claim);
        try {
            if (!closed) {
                closed = true;
                dropped.forgetAll();
                try (backend) {
                    batches.forEach(OpenBatch::runForOther);
                    batches.forEach(OpenBatch::catchUp);
                }
            }
        } finally {
            claims.release(claim);
            RecordLinkage.forget();
        }
    }

    /** Then runs the calls of other threads' batches that this one must come after. */
    private void take(Claim claim) {
        claims.take(claim);
        if (batches.isEmpty()) {
            return;
        }
        OpenBatch own = ownBatch();
        try {
            for (OpenBatch batch : batches) {
                if (!batch.equals(own) && claim.anyGrid(batch::conflictsWith)) {
                    batch.runForOther();
                }
            }
        } catch (RuntimeException | Error e) {
            claims.release(claim);
            throw e;
        }
        if (own != null) {
            own.beginCall();
        }
    }

    private @Nullable OpenBatch ownBatch() {
        if (batches.isEmpty()) {
            return null;
        }
        for (OpenBatch batch : batches) {
            if (batch.thread.equals(Thread.currentThread())) {
                return batch;
            }
        }
        return null;
    }
}
