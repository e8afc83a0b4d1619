package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.ArrayType;
import java.util.Arrays;

/** The part of a device that launchers use. */
public abstract class DeviceHandle {
    final DeviceOwner owner;

    protected DeviceHandle(Backend backend) {
        owner = new DeviceOwner(backend);
    }

    /** Gives cells the public type of a grid. */
    protected abstract GridHandle wrap(Cells cells);

    protected final String deviceName() {
        return owner.name();
    }

    protected final int processNumber() {
        return owner.backend().process();
    }

    protected final int processCount() {
        return owner.backend().processes();
    }

    protected final Cells allocate(ArrayType type, int[] shape, boolean zeroed) {
        Claim claim = owner.enter(0);
        try {
            return Cells.owning(this, owner.allocate(type.element(), shape, zeroed));
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted("a grid of " + type + " " + Arrays.toString(shape), e);
        } finally {
            owner.exit(claim);
        }
    }

    protected final void awaitQueuedWork() {
        Claim claim = owner.enter(0);
        try {
            owner.backend().synchronize();
        } finally {
            owner.exit(claim);
        }
    }

    /** Gives what ends it. */
    protected final Runnable beginBatch() {
        owner.beginBatch();
        return owner::endBatch;
    }

    protected final void closeBackend() {
        owner.close();
    }

    final GridHandle adopt(View view) {
        return wrap(Cells.owning(this, view));
    }
}
